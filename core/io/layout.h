// Works out from the first records of a text file where its table is: titles, header and rows.
#ifndef BOLTZLAB_CORE_IO_LAYOUT_H_
#define BOLTZLAB_CORE_IO_LAYOUT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/io/read.h"
#include "core/io/sample.h"

namespace boltzlab {

enum class LineKind : uint8_t {
  kRow,
  kRemark,
  kCommentedOut,  // A row with "# " before its first cell, which is no ID.
};

struct TextLayout {
  Separator separator = Separator::kComma;
  size_t width = 0;
  std::optional<size_t> header;  // An index into the sample.
  size_t header_rows = 0;
  std::vector<std::string> names;  // `width` of them, which are empty without a header.
  size_t first_row = 0;            // An index into the sample.
  bool row_names = false;          // Whether each record starts with a word of its own.
  bool keeps_empty_rows = false;   // Whether a row of empty cells is an observation.
  SampleProfile profile;

  LineKind KindOf(const std::string& line) const;
};

// Throws InputError.
TextLayout FindLayout(const std::string& source, std::span<const Record> sample,
                      Separator separator, const ReadOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_LAYOUT_H_
