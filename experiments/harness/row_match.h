// Finds the rows of two tables that have the same keys.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_ROW_MATCH_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_ROW_MATCH_H_

#include <cstddef>
#include <string>
#include <vector>

#include "experiments/harness/table.h"

namespace boltzlab {

using Names = std::vector<std::string>;

inline constexpr const char* kReplicateKey = "replicate";

// Those of `names` that are in `others`, and those that are not.
Names Among(Names names, const Names& others);
Names Without(Names names, const Names& others);

Names KeyTexts(const Table& table, size_t row, const Names& keys);
// "n=3, samples=100".
std::string RowLabel(const Table& table, size_t row, const Names& keys);
// Of rows with equal keys, the first.
TableRow::Index IndexRows(const Table& table, const Names& keys);

struct RowPair {
  size_t run = 0;
  size_t reference = 0;
};

struct RowMatch {
  std::vector<RowPair> pairs;  // In the order of the reference.
  std::vector<size_t> only_in_run;
  std::vector<size_t> only_in_reference;
  std::vector<size_t> repeated;  // Rows of the run with the keys of an earlier one.
};

RowMatch MatchRows(const Table& run, const Table& reference, const Names& keys);

// `table` with the columns that only `companion` has, from its row that agrees in those of `keys`
// that it has. They are empty where there is no such row.
Table WithCompanion(const Table& table, const Table& companion, const Names& keys);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_ROW_MATCH_H_
