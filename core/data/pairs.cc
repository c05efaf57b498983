#include "core/data/pairs.h"

#include <algorithm>
#include <functional>

#include "core/kernels/cooccurrence.h"

namespace boltzlab {

PairTables::PairTables(const Kernels& kernels, const Observations& data)
    : rows_(data.rows()), columns_(data.columns()) {
  if (data.complete()) {
    counts_ = Cooccurrences(kernels, data.values.view());
    return;
  }
  constexpr size_t kBlockRows = size_t{1} << 15;
  offset_ = RoundUp(columns_, 64);
  counts_.resize((offset_ + columns_) * (offset_ + columns_));
  for (size_t first = 0; first < rows_; first += kBlockRows) {
    BitMatrix block(std::min(kBlockRows, rows_ - first), offset_ + columns_);
    for (size_t r = 0; r < block.rows(); ++r) {
      const auto middle =
          std::ranges::copy(data.values.view().row(first + r), block.mutable_view().row(r).begin());
      std::ranges::copy(data.missing.view().row(first + r), middle.out);
    }
    std::ranges::transform(counts_, Cooccurrences(kernels, block.view()), counts_.begin(),
                           std::plus());
  }
}

PairCounts PairTables::operator[](Edge pair) const {
  const auto [a, b] = pair;
  const auto both = [&](size_t i, size_t j) -> double {
    return counts_[i * (offset_ + columns_) + j];
  };
  const double n11 = both(a, b);
  double n10 = both(a, a) - n11;
  double n01 = both(b, b) - n11;
  auto known = static_cast<double>(rows_);
  if (offset_ > 0) {
    const size_t no_a = offset_ + a;
    const size_t no_b = offset_ + b;
    n10 -= both(a, no_b);
    n01 -= both(b, no_a);
    known -= both(no_a, no_a) + both(no_b, no_b) - both(no_a, no_b);
  }
  return {known - n01 - n10 - n11, n01, n10, n11};
}

}  // namespace boltzlab
