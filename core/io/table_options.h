// How to read a table, in the words of a person. ReadOptions is the same, parsed.
#ifndef BOLTZLAB_CORE_IO_TABLE_OPTIONS_H_
#define BOLTZLAB_CORE_IO_TABLE_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/option.h"
#include "core/io/read.h"

namespace boltzlab {

struct TableOptions {
  std::vector<std::string> columns;
  std::vector<std::string> drop;
  std::vector<std::string> threshold;
  std::vector<std::string> na;
  std::string missing = "use";
  std::string header = "auto";
  uint64_t skip = 0;
  bool transpose = false;
  std::vector<std::string> one;
  std::vector<std::string> zero;
  std::string blank = "auto";
  std::optional<uint64_t> header_rows;
  std::string sheet;
  std::string encoding;
  std::string weights;
  std::string cluster;
  std::vector<std::string> label_columns;  // Set by the command that needs them.
};

// They point into `options`.
std::vector<Option> Declare(TableOptions& options);
// Apart from the others, so that only the commands that honour weights and clusters offer them.
std::vector<Option> DeclareWeights(TableOptions& options);

// Throws InputError.
ReadOptions Parsed(TableOptions options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_TABLE_OPTIONS_H_
