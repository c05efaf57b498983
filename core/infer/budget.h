// The one policy on when inference is exact: whenever all the passes that an answer needs over its
// tables, together, visit no more entries than the budget.
#ifndef BOLTZLAB_CORE_INFER_BUDGET_H_
#define BOLTZLAB_CORE_INFER_BUDGET_H_

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace boltzlab {

inline constexpr double kExactBudget = 1 << 25;

// The budget suits an answer that is a step of a longer job, such as a fit or a bootstrap. An
// answer that is the whole job counts as a fraction of a pass, and so may take a few seconds.
inline constexpr double kWholeJobPasses = 1.0 / 8;
// An answer that must be exact may take a few minutes.
inline constexpr double kDemandedPasses = 1.0 / 512;
// A query about a row gets this share of the budget, however many rows there are.
inline constexpr double kRowPasses = 8;
// With edges among hidden units even a complete row needs a sum, so the rows share the budget.
// Beyond this many, annealing a row would take longer than its share.
inline constexpr double kMostRowPasses = 256;

// Draws and marginals need even weights, but no precise ln Z. They allow it this many times the
// error.
inline constexpr double kPrecisionOfDraws = 4;

// Planning an elimination takes about as long as this many entries for each unit.
inline constexpr double kPlanningCost = 64;
// In a small layer, so many summed units take as long as one entry's exp and log.
inline constexpr double kSummedPerEntry = 32;
// A small layer holds no tables, so a single answer from it may take this many times as long.
inline constexpr double kWithoutTables = 32;

// The entries in a table over all states of so many units.
inline double StatesOf(size_t units) { return std::exp2(static_cast<double>(units)); }

inline bool Affordable(double cost, double passes = 1) { return cost * passes <= kExactBudget; }

// The entries that an elimination may hold at once: 128 MB for a step of a job, 512 MB for a whole
// job, and 2 GB on demand.
inline double MostEntriesHeld(double passes) {
  return 0x1p24 * std::clamp(0.5 / passes, 1.0, 16.0);
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_BUDGET_H_
