// Once a file has been read, decides what each column was: a variable with some coding, something
// to set aside, or a fault.
#ifndef BOLTZLAB_CORE_IO_CODING_H_
#define BOLTZLAB_CORE_IO_CODING_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/data/data_table.h"
#include "core/io/tally.h"

namespace boltzlab {

struct Column {
  Variable variable;    // With a coding if that was fixed beforehand.
  size_t position = 0;  // Among the file's columns, from 0.
  bool unnamed = false;
  bool wanted = false;  // Asked for by name, so never set aside.
  Tally tally;
};

struct ColumnVerdict {
  std::optional<Coding> coding;      // None if the column is set aside.
  bool flip = false;                 // Whether its provisional bits are the wrong way round.
  std::optional<Diagnostic> remark;  // Why it is set aside, or what is odd about it.
};

// "data.csv, line 3, column 2".
using PlaceName = std::function<std::string(Place)>;

std::vector<ColumnVerdict> JudgeColumns(std::span<const Column> columns,
                                        const PlaceName& place_name);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_CODING_H_
