// Rows that have the same known cells with the same values, and so the same answer to any query.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_EQUAL_ROWS_H_
#define BOLTZLAB_CORE_INFER_QUERIES_EQUAL_ROWS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/data/data_table.h"

namespace boltzlab {

bool LackTheSameCells(const Observations& data, size_t a, size_t b);

class RowGroups {
 public:
  // Groups that lack the same cells follow each other. Without `sort`, only rows that already
  // follow each other are grouped, which is for answers that cost less than sorting.
  explicit RowGroups(const Observations& data, bool sort = true);

  size_t size() const { return starts_.size() - 1; }
  // Rising.
  std::span<const size_t> operator[](size_t group) const {
    return std::span(rows_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
  }

 private:
  std::vector<size_t> rows_;
  std::vector<size_t> starts_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_EQUAL_ROWS_H_
