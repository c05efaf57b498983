// What changed between two versions of a table. It judges nothing.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_TABLE_DIFF_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_TABLE_DIFF_H_

#include <cstddef>
#include <string>
#include <vector>

#include "experiments/harness/table.h"

namespace boltzlab {

// A column in which something changed, with its largest change.
struct ColumnChange {
  std::string column;
  size_t rows = 0;  // That changed.
  std::string row;
  Cell before;
  Cell after;
  double size = 0;  // As a share of the column's largest value; 1 for a text.
};

struct TableDiff {
  std::string table;
  bool means = false;  // Whether rows are means over replicates.
  size_t rows_in_both = 0;
  size_t rows_removed = 0;
  size_t rows_added = 0;
  std::vector<std::string> columns_removed;
  std::vector<std::string> columns_added;
  std::vector<std::string> renamed;   // "steps=400 is set beside steps=800".
  std::vector<ColumnChange> changes;  // The largest first.

  bool empty() const;
};

// Rows are matched by the keys that both have, and with none by their place. If one value of a key
// gave way to one other, as when a setting changes, their rows are matched too. With `means`,
// replicates are averaged first, which is what runs with different seeds have in common.
TableDiff DiffTables(const TableSchema& schema, const Table& before, const Table& after,
                     bool means);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_TABLE_DIFF_H_
