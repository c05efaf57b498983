// Looks for columns that have changed beyond recognition between two runs. Flags and error bars are
// too coarse, or their replicates too few, for a t test to see even that.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_GROSS_CHANGES_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_GROSS_CHANGES_H_

#include <span>

#include "experiments/harness/row_match.h"
#include "experiments/harness/table.h"
#include "experiments/harness/table_check.h"

namespace boltzlab {

// Adds its failures to `check`. Both tables have the column, and `tolerance` widens its allowance.
void FindGrossChange(const RoughColumn& rough, const Table& run, const Table& reference,
                     std::span<const RowPair> pairs, double tolerance, TableCheck& check);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_GROSS_CHANGES_H_
