// Works out from the first records of a text file how its table is laid out.
#ifndef BOLTZLAB_CORE_IO_DIALECT_H_
#define BOLTZLAB_CORE_IO_DIALECT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/read.h"
#include "core/io/records.h"
#include "core/io/sample_profile.h"

namespace boltzlab {

enum class LineKind : uint8_t {
  kRow,
  kRemark,
  kCommentedOut,  // A row with "# " before its first cell, which is no ID.
};

struct Dialect {
  Separator separator = Separator::kComma;
  size_t width = 0;
  std::optional<size_t> header;  // An index into the sample.
  size_t header_rows = 0;
  std::vector<std::string> names;  // `width` of them if there is a header.
  size_t first_row = 0;            // An index into the sample.
  bool row_names = false;          // Whether each record starts with a word of its own.
  bool has_ids = false;            // Whether each starts with a cell of its own, word or number.
  SampleProfile profile;

  LineKind KindOf(const std::string& line) const;
};

// By its own looks: a comment after "# ", a Markdown code fence or table rule, or Excel's "sep=".
bool IsRemark(std::string_view line);
// Whether it is a remark that only the table can tell from a row, as "# 10,1,0" is.
bool MayBeRow(std::string_view line);

// Whether a row of empty cells is an observation.
bool KeepsBlankRows(const ReadOptions& options);

// The separator that leaves the most cells free of the other separators.
Separator SniffSeparator(std::span<const Record> sample);

// `sample` is not empty. The separator is guessed if it is not given. Throws InputError.
Dialect SniffDialect(const std::string& source, std::span<const Record> sample,
                     std::optional<Separator> separator, const ReadOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_DIALECT_H_
