// Compares the verdicts of two runs, from their tables alone. How a claim is worded does not count.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_VERDICT_CHECK_H_
#define BOLTZLAB_EXPERIMENTS_RUN_VERDICT_CHECK_H_

#include "experiments/harness/regression.h"

namespace boltzlab {

// Verdicts, grades, and the numbers that they rest on.
TableCheck CheckVerdictsExactly(const TableSchema& schema, const Table& run, const Table& reference,
                                double tolerance);

// Borderline verdicts and grades move with the seed, so a move is a note. These are failures: a
// reversal, a claim that is no longer tested, and any move of an identity or of a claim that rests
// on the same exact number. With `few_replicates` chance alone reverses the others, so that is a
// note too if the value moved.
TableCheck CheckVerdictsStatistically(const TableSchema& schema, const Table& run,
                                      const Table& reference, bool few_replicates);

// For a table with a verdict under each single setting, of which chance moves some. It fails if a
// quarter are reversed or no longer tested, if three quarters of those for or of those against the
// claims are lost, and on a missing row or a NaN.
TableCheck CheckShareReversed(const TableSchema& schema, const Table& run, const Table& reference);

// Chance explains a finding that differs from the reference's only if the run's own tables give it.
// `derived` is what they give. Adds a failure to `check` for each finding that they do not.
void HoldToOwnTables(const TableSchema& schema, const Table& run, const Table& reference,
                     const Table& derived, TableCheck& check);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_VERDICT_CHECK_H_
