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
#include "core/io/column.h"

namespace boltzlab {

// "data.csv, line 3, column 2 ('age')".
using CellName = std::function<std::string(Place, const std::string& column)>;

// What holds for the whole table.
struct Judging {
  CellName cell_name;
  Sides sides;
  bool blank_is_zero = false;
  bool blank_is_missing = false;
  bool for_model = false;        // Whether the variables are those that a model expects.
  bool clustered = false;        // Whether another column says which rows belong together.
  bool grouped = false;          // Whether one names groups to compare, and none pairs their rows.
  size_t line_below_header = 0;  // 0 if there is none.
};

struct ColumnVerdict {
  std::optional<Coding> coding;  // None if the column is set aside.
  bool flip = false;             // Whether its provisional bits are the wrong way round.
  bool blank_is_zero = false;
  Diagnostics remarks;  // Why it is set aside, or what is odd about it.
};

// Throws one InputError for all the columns that are at fault.
std::vector<ColumnVerdict> JudgeColumns(std::span<const Column> columns, const Judging& judging);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_CODING_H_
