// Looks for estimates that have moved between two runs with different random draws.
//
// A fault seldom moves one row alone. So each estimate is tested over the whole table, over the
// rows with each value of each key, and row by row. It is tested so once as it stands, and once
// more for each kind of arm, as the difference between an arm and the others on the same data.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_SHIFTS_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_SHIFTS_H_

#include <vector>

#include "experiments/harness/row_match.h"
#include "experiments/harness/table.h"
#include "experiments/harness/table_check.h"

namespace boltzlab {

struct ShiftSearch {
  const TableSchema& schema;  // Both tables have all that its keys and estimates name.
  const Table& run;
  const Table& reference;
  const std::vector<RowPair>& pairs;
  double false_alarm = 0;  // Shared out among all the tests (Bonferroni).
  double tolerance = 0;    // The share of a value's size by which it may shift in any case.
};

// Adds its failures, notes and power to `check`. Rows without a finite number are passed over.
// Returns whether it could have seen, in any column, a shift as large as the values themselves.
bool FindShifts(const ShiftSearch& search, TableCheck& check);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_SHIFTS_H_
