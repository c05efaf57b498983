// The names of a file's columns, and which of them the options ask for.
#ifndef BOLTZLAB_CORE_IO_COLUMN_CHOICE_H_
#define BOLTZLAB_CORE_IO_COLUMN_CHOICE_H_

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/io/read.h"

namespace boltzlab {

// "V1" for position 0: the name of a column that has none.
std::string DefaultName(size_t position);

struct ChosenColumn {
  size_t position = 0;
  Variable variable;
  bool wanted = false;
};

// In the order of the result. `names` has an empty string for a column without one.
std::vector<ChosenColumn> ChooseColumns(const std::string& source, std::vector<std::string> names,
                                        const ReadOptions& options, Diagnostics& diagnostics);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_COLUMN_CHOICE_H_
