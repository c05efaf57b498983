// A small text file about the variables, such as a graph. It has the dialects of any text table.
#ifndef BOLTZLAB_CORE_IO_SIDE_FILE_H_
#define BOLTZLAB_CORE_IO_SIDE_FILE_H_

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "core/io/input.h"

namespace boltzlab {

struct TextRow {
  size_t line = 0;
  std::vector<std::string> cells;
  size_t used = 0;  // The number of cells up to the last that is not empty.

  std::string Cell(size_t column) const { return column < cells.size() ? cells[column] : ""; }
};

// From the header on, if there is one. Titles, blank lines and remarks are left out, but no line
// that starts with the name of a variable.
std::vector<TextRow> ReadSideFile(Input input, const std::string& encoding,
                                  const std::function<bool(const std::string&)>& is_name);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_SIDE_FILE_H_
