// Finds what was worked out from observations, and is none: a column of totals, and the matrix of a
// network.
#ifndef BOLTZLAB_CORE_IO_DERIVED_H_
#define BOLTZLAB_CORE_IO_DERIVED_H_

#include <cstddef>
#include <map>
#include <span>
#include <string>

#include "core/io/column.h"

namespace boltzlab {

// The columns under a threshold that, in nearly all sampled rows, are the sum, the mean or the
// count of the nonzero cells of a run of others. By index, each has words such as "the sum of 'a'
// to 'f'".
std::map<size_t, std::string> FindTotals(std::span<const Column> columns);

// Throws InputError for a square table whose rows have the names of its variables, or that is
// symmetric. `columns` are all that were read, and `cells` has those that became `variables`.
void RefuseAdjacencyMatrix(const std::string& source, std::span<const Column> columns,
                           std::span<const Variable> variables, const Observations& cells);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_DERIVED_H_
