// The one policy on when inference is exact: whenever all the passes that an answer needs over its
// tables, together, visit no more entries than the budget.
#ifndef BOLTZLAB_CORE_INFER_BUDGET_H_
#define BOLTZLAB_CORE_INFER_BUDGET_H_

#include <cmath>
#include <cstddef>

namespace boltzlab {

inline constexpr double kExactBudget = 1 << 25;

// The entries in a table over all states of so many units.
inline double StatesOf(size_t units) { return std::exp2(static_cast<double>(units)); }

inline bool Affordable(double cost, double passes = 1) { return cost * passes <= kExactBudget; }

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_BUDGET_H_
