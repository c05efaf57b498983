// Compares a table of one run with the same table of a reference run.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_REGRESSION_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_REGRESSION_H_

#include <cmath>
#include <string>
#include <vector>

#include "experiments/harness/table.h"

namespace boltzlab {

struct Failure {
  std::string text;          // Names the rows, both values and the tolerance.
  std::string column;        // Empty if it is about whole rows or the whole table.
  double excess = HUGE_VAL;  // How many times the tolerance.
};

struct TableCheck {
  std::string table;
  size_t comparisons = 0;
  std::vector<Failure> failures;
  std::vector<std::string> notes;      // Worth a look, and no failure.
  std::vector<std::string> unguarded;  // What the run has and the reference lacks.
  std::string power;                   // The smallest shift that it could see, in words.
  bool weak = false;                   // It would have passed values that are wholly wrong.

  bool failed() const { return !failures.empty(); }
  void SortWorstFirst();
};

// For a terminal: each table with its worst failures, and a line of totals.
std::string DescribeChecks(const std::vector<TableCheck>& checks);

// One test case for each table, with all of its failures. A weak one counts as skipped.
std::string ToJunit(const std::vector<TableCheck>& checks);

// Two runs with one seed agree bit for bit on one platform. This leaves room for the last digits of
// another C library's logarithm, and for nothing else.
inline constexpr double kRoundingTolerance = 1e-9;

// Cell by cell, within `tolerance` of the reference's value plus a hundredth of `tolerance`. A
// missing row or column, a NaN, and an extra row that is not of a new method or the like all fail.
TableCheck CheckExactly(const TableSchema& schema, const Table& run, const Table& reference,
                        double tolerance = kRoundingTolerance);

// Those of which a schema does not say how they are compared between seeds, or why they are not.
std::vector<std::string> UndeclaredColumns(const TableSchema& schema);

// For runs with different random draws: the same rows, no NaN, equal constants, the invariants, no
// gross change in a rough column, and no shift in an estimate beyond its error and `tolerance` of
// its size. If both runs come from the same program, the chance of any false shift in this table is
// about `false_alarm` at most.
TableCheck CheckStatistically(const TableSchema& schema, const Table& run, const Table& reference,
                              double false_alarm, double tolerance = kRoundingTolerance);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_REGRESSION_H_
