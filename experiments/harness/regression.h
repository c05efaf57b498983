// Compares a table of one run with the same table of a reference run.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_REGRESSION_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_REGRESSION_H_

#include <cstddef>
#include <string>
#include <vector>

#include "experiments/harness/table.h"

namespace boltzlab {

// Two runs with one seed agree bit for bit on one platform. This leaves room for the last digits of
// another C library's logarithm, and for nothing else.
inline constexpr double kRelativeTolerance = 1e-9;
inline constexpr double kAbsoluteTolerance = 1e-11;

struct TableCheck {
  std::string table;
  size_t comparisons = 0;
  std::vector<std::string> failures;  // Each names the row, both values and the tolerance.
  std::vector<std::string> notes;     // Worth a look, and no failure.
};

// Cell by cell. A missing or extra row, a missing column and a NaN all fail.
TableCheck CheckExactly(const TableSchema& schema, const Table& run, const Table& reference);

// For runs with different random draws: the same rows, no NaN, equal constants, and each estimate
// within a two-sample t test. If both runs come from the same program, the chance of any false
// alarm in this table is about `false_alarm` at most (Bonferroni).
TableCheck CheckStatistically(const TableSchema& schema, const Table& run, const Table& reference,
                              double false_alarm);

// One test case for each table.
std::string ToJunit(const std::vector<TableCheck>& checks);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_REGRESSION_H_
