// The names of a file's columns, and which of them the options ask for.
#ifndef BOLTZLAB_CORE_IO_COLUMN_CHOICE_H_
#define BOLTZLAB_CORE_IO_COLUMN_CHOICE_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/io/read.h"

namespace boltzlab {

// "V1" for position 0: the name of a column that has none.
std::string DefaultName(size_t position);

// The labels that a person has put on either side.
struct Sides {
  std::vector<std::string> zero;
  std::vector<std::string> one;

  bool empty() const { return zero.empty() && one.empty(); }
};

struct ChosenColumn {
  size_t position = 0;
  Variable variable;
  bool wanted = false;   // Asked for by name, so never set aside.
  bool padding = false;  // Whether, if it is empty, it is only a stray separator.
  Sides sides;
};

struct ColumnChoice {
  std::vector<ChosenColumn> variables;  // In the order of the result.
  std::optional<ChosenColumn> weights;
  std::vector<ChosenColumn> labels;  // The column of clusters, if there is one, is the last.
  Sides sides;                       // For any column.
};

// `names` has an empty string for a column without one.
ColumnChoice ChooseColumns(const std::string& source, std::vector<std::string> names,
                           const ReadOptions& options, Diagnostics& diagnostics);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_COLUMN_CHOICE_H_
