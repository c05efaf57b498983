// Pairs of columns whose dependence is beyond chance, even as the strongest of all pairs.
#ifndef BOLTZLAB_CORE_SELECT_STRONG_PAIRS_H_
#define BOLTZLAB_CORE_SELECT_STRONG_PAIRS_H_

#include <vector>

#include "core/data/edge.h"
#include "core/data/pairs.h"
#include "core/kernels/context.h"
#include "core/select/known_cells.h"

namespace boltzlab {

// -2 ln likelihood of a column with these counts, at its own mean.
double Deviance(double zeros, double ones);

// The likelihood ratio statistic of independence, G^2.
double Dependence(const PairCounts& counts);

// Whether one statistic is the greater by more than rounding.
bool Exceeds(double statistic, double other);

// The statistic that a strong pair exceeds, in a table of so many columns.
double LeastStrongDependence(size_t columns);

// The forest of Chow and Liu, less the pairs that chance would give to one table in 100,000, with
// the strongest edge first. Columns that tie are joined to the first of them, as a star. A column
// that has one of its values in a single row is left out.
std::vector<Edge> StrongForest(const Context& context, const KnownCells& cells);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_STRONG_PAIRS_H_
