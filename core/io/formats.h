// One reader for each format, behind ReadData. Each takes decoded input.
#ifndef BOLTZLAB_CORE_IO_FORMATS_H_
#define BOLTZLAB_CORE_IO_FORMATS_H_

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "core/io/input.h"
#include "core/io/read.h"
#include "core/io/tally.h"

namespace boltzlab {

LabelledTable ReadTextTable(Input& input, const ReadOptions& options);
LabelledTable ReadNpy(Input& input, const ReadOptions& options);
LabelledTable ReadMatrixMarket(Input& input, const ReadOptions& options);

struct TextRow {
  size_t line = 0;
  std::vector<std::string> cells;

  std::string Cell(size_t column) const { return column < cells.size() ? cells[column] : ""; }
  // The number of cells up to the last that is not empty.
  size_t Used() const {
    size_t used = cells.size();
    while (used > 0 && cells[used - 1].empty()) --used;
    return used;
  }
};

// The cells of a small table that is about the variables, such as a graph, from raw input. Blank
// lines and remarks are left out, but not a line that starts with what `is_name`.
std::vector<TextRow> ReadTextRows(Input input,
                                  const std::function<bool(const std::string&)>& is_name);

// A sheet of a workbook has titles and headers as text does. `rows` is CSV, a line for each row.
LabelledTable ReadSheet(Input& rows, const PlaceName& place_name, const ReadOptions& options);

// The number that was typed, so that a float of 0.7 is not below a threshold of 0.7.
double AsTyped(float number);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_FORMATS_H_
