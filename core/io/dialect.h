// Works out from the first records of a text file how its table is laid out.
#ifndef BOLTZLAB_CORE_IO_DIALECT_H_
#define BOLTZLAB_CORE_IO_DIALECT_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/read.h"
#include "core/io/records.h"

namespace boltzlab {

struct Dialect {
  Separator separator = Separator::kComma;
  size_t width = 0;
  std::optional<size_t> header;    // An index into the sample.
  std::vector<std::string> names;  // `width` of them if there is a header.
  size_t first_row = 0;            // An index into the sample.
  bool row_names = false;          // Whether each record starts with a word of its own.
};

// A comment after "# ", a Markdown code fence or table rule, or Excel's "sep=" line.
bool IsRemark(std::string_view line);

// `sample` has no blank records, and at least one that is no remark.
Dialect SniffDialect(std::span<const Record> sample, const ReadOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_DIALECT_H_
