// Groups the rows of a table by their keys, and lines up those of two tables.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_ROW_MATCH_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_ROW_MATCH_H_

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "experiments/harness/table.h"

namespace boltzlab {

using Names = std::vector<std::string>;
using RowNumbers = std::vector<size_t>;

inline constexpr const char* kReplicateKey = "replicate";

// Those of `names` that are in `others`, and those that are not.
Names Among(Names names, const Names& others);
Names Without(Names names, const Names& others);

Names KeyTexts(const Table& table, size_t row, const Names& keys);
// "n=3, samples=100".
std::string RowLabel(const Table& table, size_t row, const Names& keys);
// Of rows with equal keys, the first.
TableRow::Index IndexRows(const Table& table, const Names& keys);

// The rows that agree in `keys`, in order of first appearance.
std::vector<RowNumbers> GroupRows(const Table& table, const Names& keys);

// `table` with one more column, unless it has that one already.
Table WithColumn(Table table, const std::string& name, const std::function<Cell(size_t row)>& cell);

struct MatchedRows {
  // A row of the one has the same keys as that row of the other. They are in the reference's order.
  Table run;
  Table reference;
  Table only_in_run;
  Table only_in_reference;
  Table repeated;  // Rows of the run with the keys of an earlier one.
};

MatchedRows MatchRows(const Table& run, const Table& reference, const Names& keys);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_ROW_MATCH_H_
