// Looks for estimates that have moved between two runs with different random draws.
//
// A fault seldom moves one row alone. So each estimate is tested over the whole table, over the
// rows with each value of each key, and row by row. It is tested so once as it stands, and once
// more for each kind of arm, as the difference between an arm and the others on the same data.
//
// Each test is on a weighted sum of differences of means. Its error comes from how that sum varies
// between replicates, so any correlation among the rows of a replicate is allowed for. Each weight
// falls with the variance of both runs' values taken together. That is blind to which run a value
// is from, so choosing weights by the data costs no false alarms (Läuter, Biometrics 1996).
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_SHIFTS_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_SHIFTS_H_

#include "experiments/harness/regression.h"
#include "experiments/harness/row_match.h"

namespace boltzlab {

// Adds its failures, notes and power to `check`. Both tables have all that the schema names, and
// rows without a finite number are passed over. The tests share out `false_alarm` (Bonferroni).
// Returns whether it could have seen, in any column, a shift as large as the values themselves.
bool FindShifts(const TableSchema& schema, const MatchedRows& rows, double false_alarm,
                double tolerance, TableCheck& check);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_SHIFTS_H_
