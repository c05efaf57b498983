#include "core/data/pairs.h"

#include <algorithm>
#include <functional>

#include "core/kernels/cooccurrence.h"

namespace boltzlab {

PairTables::PairTables(const Kernels& kernels, const Observations& data)
    : rows_(data.rows()),
      columns_(data.columns()),
      offset_(data.complete() ? 0 : RoundUp(columns_, 64)) {
  constexpr size_t kLittle = 4096;  // 64 MiB of counts.
  if (const size_t size = offset_ + columns_; size > std::max(kLittle, rows_ / 32)) {
    transposed_ = BitMatrix(size, rows_);
    const MutableBitRows out = transposed_.mutable_view();
    TransposeBits(data.values.view(), out.data, out.words());
    TransposeBits(data.missing.view(), out.row(offset_).data(), out.words());
    return;
  }
  if (data.complete()) {
    counts_ = Cooccurrences(kernels, data.values.view());
    return;
  }
  constexpr size_t kBlockRows = size_t{1} << 15;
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

double PairTables::Both(size_t i, size_t j) const {
  if (!counts_.empty()) return counts_[i * (offset_ + columns_) + j];
  const BitRows bits = transposed_.view();
  return static_cast<double>(CommonOnes(bits.row(i), bits.row(j)));
}

PairCounts PairTables::operator[](Edge pair) const {
  const auto [a, b] = pair;
  const double n11 = Both(a, b);
  double n10 = Both(a, a) - n11;
  double n01 = Both(b, b) - n11;
  auto known = static_cast<double>(rows_);
  if (offset_ > 0) {
    const size_t no_a = offset_ + a;
    const size_t no_b = offset_ + b;
    n10 -= Both(a, no_b);
    n01 -= Both(b, no_a);
    known -= Both(no_a, no_a) + Both(no_b, no_b) - Both(no_a, no_b);
  }
  return {known - n01 - n10 - n11, n01, n10, n11};
}

}  // namespace boltzlab
