// Tables written out in full, for tests only.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_TESTING_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_TESTING_H_

#include <string>
#include <utility>
#include <vector>

#include "experiments/harness/table.h"

namespace boltzlab {

inline Table TableOf(std::vector<std::string> columns, const std::vector<Table::Row>& rows) {
  Table table(std::move(columns));
  for (const Table::Row& row : rows) table.Add(row);
  return table;
}

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_TESTING_H_
