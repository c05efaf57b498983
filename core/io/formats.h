// One reader for each format, behind ReadData. Each fills a RawTable.
#ifndef BOLTZLAB_CORE_IO_FORMATS_H_
#define BOLTZLAB_CORE_IO_FORMATS_H_

#include <deque>

#include "core/io/raw_table.h"

namespace boltzlab {

// A sheet of a workbook is read as text too: as CSV with a line for each row, and with an `origin`
// that names its format and its cells.
LabelledTable ReadTextTable(Input& text, const ReadOptions& options, TableOrigin origin = {});
LabelledTable ReadMatrixMarket(Input& text, const ReadOptions& options);
LabelledTable ReadNpy(Input& input, const ReadOptions& options);

// A record of numbers as the text of its cells, in which NaN is an empty cell.
class NumberCells {
 public:
  // Valid until the next call.
  std::span<const std::string_view> Of(std::span<const double> numbers);

 private:
  std::vector<std::string_view> cells_;
  std::deque<std::string> texts_;
};

// The library does not read these, but tells them from text.
bool IsStata(Input& bytes);

// The number that was typed, so that a float of 0.7 is not below a threshold of 0.7.
double AsTyped(float number);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_FORMATS_H_
