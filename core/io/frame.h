// A table whose columns are in memory, as a data frame or a statistics package holds them. It is
// read under the same options and rules as a file, and nothing is copied but the bits.
#ifndef BOLTZLAB_CORE_IO_FRAME_H_
#define BOLTZLAB_CORE_IO_FRAME_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/io/read.h"

namespace boltzlab {

// Both ends belong to it. An end that is NaN is open, which is how SPSS's LOWEST and HIGHEST
// arrive.
struct MissingRange {
  double low = 0;
  double high = 0;
};

bool IsInAny(std::span<const MissingRange> ranges, double number);

struct FrameColumn {
  std::string name;  // May be empty. All text is UTF-8.
  // The first cell. NaN is an empty cell, and so is the smallest int32_t, as in R. A NaN that
  // haven has tagged, for Stata's .a to .z, is declared missing.
  std::variant<const double*, const int32_t*, const uint8_t*> cells;
  ptrdiff_t stride = 1;  // From one row to the next, in cells.
  // What some or all of the numbers stand for, as 1 for "Yes" and 2 for "No".
  std::map<double, std::string> labels;
  // Whether the numbers only index the labels, as a factor's do. One without a label is then an
  // empty cell.
  bool categorical = false;
  std::vector<MissingRange> missing;  // Numbers that are declared to mean missing.
};

struct Frame {
  std::string name = "the data";   // For messages.
  std::string format = "a frame";  // For the first notice.
  size_t rows = 0;
  std::vector<FrameColumn> columns;
};

// A place is named as "row 3, column 'age'". A frame cannot be transposed.
LabelledTable ReadFrame(const Frame& frame, const ReadOptions& options);

// For each column, whether ReadFrame will look at its cells. Only their names need be there.
std::vector<bool> NeededColumns(const Frame& frame, const ReadOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_FRAME_H_
