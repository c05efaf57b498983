// Two families at which the complexities of CD-1 and of the log-likelihood can be put in order by
// bounds, where a search gives only lower estimates. docs/rademacher.md derives both.
#ifndef BOLTZLAB_CORE_BOUNDS_EXTREMES_H_
#define BOLTZLAB_CORE_BOUNDS_EXTREMES_H_

#include <cstddef>
#include <span>

#include "core/base/statistics.h"
#include "core/bounds/formulas.h"

namespace boltzlab {

// Its sample has the row (0, 1, p) for each p in {0,1}^8.
inline constexpr RbmFamily kWideFamily{.k = 10, .m = 2048, .W = 100};
inline constexpr size_t kWideRows = 256;

// J of the class CD on that sample, at a member of the family that is built to follow `signs`, one
// for each row. Its mean over the signs is a lower bound on R(CD).
double WideMachineObjective(std::span<const double> signs);

// R(CD) for k = m = n = 1 and the row x = 1, between a lower and an upper bound.
Interval SmallestMachineComplexity(double radius);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BOUNDS_EXTREMES_H_
