#include "core/infer/queries/equal_rows.h"

#include <algorithm>
#include <numeric>

namespace boltzlab {

bool LackTheSameCells(const Observations& data, size_t a, size_t b) {
  return data.complete() ||
         std::ranges::equal(data.missing.view().row(a), data.missing.view().row(b));
}

RowGroups::RowGroups(const Observations& data, bool sort) : rows_(data.rows()) {
  const auto before = [&](size_t a, size_t b) {
    const BitRows cells = (LackTheSameCells(data, a, b) ? data.values : data.missing).view();
    return std::ranges::lexicographical_compare(cells.row(a), cells.row(b));
  };
  std::iota(rows_.begin(), rows_.end(), 0);
  if (sort) std::ranges::stable_sort(rows_, before);
  for (size_t k = 0; k < rows_.size(); ++k) {
    if (k == 0 || before(rows_[k - 1], rows_[k]) || before(rows_[k], rows_[k - 1])) {
      starts_.push_back(k);
    }
  }
  starts_.push_back(rows_.size());
}

}  // namespace boltzlab
