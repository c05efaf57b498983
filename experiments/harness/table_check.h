// What the check of one table found, and how that is shown.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_TABLE_CHECK_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_TABLE_CHECK_H_

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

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

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_TABLE_CHECK_H_
