// Compares the verdicts of two runs, from their tables alone. How a claim is worded does not count.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_VERDICT_CHECK_H_
#define BOLTZLAB_EXPERIMENTS_RUN_VERDICT_CHECK_H_

#include "experiments/harness/table.h"
#include "experiments/harness/table_check.h"

namespace boltzlab {

// Verdicts, grades, and the numbers that they rest on.
TableCheck CheckVerdictsExactly(const TableSchema& schema, const Table& run, const Table& reference,
                                double tolerance);

// Borderline verdicts and grades move with the seed, so only a reversal, or a claim that is no
// longer tested, is a failure; the others are notes. With `few_replicates` chance alone reverses
// verdicts, so that is a note too if the value moved and the claim is no identity.
TableCheck CheckVerdictsStatistically(const TableSchema& schema, const Table& run,
                                      const Table& reference, bool few_replicates);

// For a table with a verdict under each single setting, of which chance reverses a few. It fails if
// a quarter are reversed or no longer tested, and on a missing row or a NaN.
TableCheck CheckShareReversed(const TableSchema& schema, const Table& run, const Table& reference);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_VERDICT_CHECK_H_
