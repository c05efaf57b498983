#include "core/select/known_cells.h"

#include <algorithm>
#include <bit>

#include "core/base/math.h"
#include "core/kernels/cooccurrence.h"

namespace boltzlab {

KnownCells::KnownCells(const Observations& data)
    : rows_(data.rows()),
      effective_rows_(EffectiveRows(data)),
      words_(DivideUp(rows_, 64)),
      counts_(CountColumns(data)),
      weights_(WeighColumns(data)),
      ones_(data.columns() * words_),
      missing_(data.complete() ? 0 : ones_.size()) {
  TransposeBits(data.values.view(), ones_.data(), words_);
  if (!data.complete()) TransposeBits(data.missing.view(), missing_.data(), words_);
  if (data.weighted() || data.clustered()) weighted_.emplace(Kernels::Best(), data);
}

double KnownCells::MissingShare(size_t column) const {
  const auto [zeros, ones] = weights_[column];
  return std::max(0.0, effective_rows_ - zeros - ones) / effective_rows_;
}

PairCounts KnownCells::Pair(size_t a, size_t b) const {
  if (!weighted_) return PairRows(a, b);
  return (*weighted_)[{static_cast<uint32_t>(a), static_cast<uint32_t>(b)}];
}

PairCounts KnownCells::PairRows(size_t a, size_t b) const {
  const auto both = [&](const std::vector<uint64_t>& of_a, const std::vector<uint64_t>& of_b) {
    size_t count = 0;
    for (size_t w = 0; w < words_; ++w) {
      count += std::popcount(of_a[a * words_ + w] & of_b[b * words_ + w]);
    }
    return static_cast<double>(count);
  };
  const auto known = [&](size_t c) {
    return static_cast<double>(counts_[c].zeros + counts_[c].ones);
  };
  const double n11 = both(ones_, ones_);
  double n10 = static_cast<double>(counts_[a].ones) - n11;
  double n01 = static_cast<double>(counts_[b].ones) - n11;
  double shared = known(a) + known(b) - static_cast<double>(rows_);
  if (!missing_.empty()) {
    n10 -= both(ones_, missing_);
    n01 -= both(missing_, ones_);
    shared += both(missing_, missing_);
  }
  return {shared - n01 - n10 - n11, n01, n10, n11};
}

std::vector<uint32_t> VaryingColumns(std::span<const ColumnCounts> counts, size_t fewest) {
  std::vector<uint32_t> varying;
  for (uint32_t c = 0; c < counts.size(); ++c) {
    if (std::min(counts[c].zeros, counts[c].ones) >= fewest) varying.push_back(c);
  }
  return varying;
}

std::vector<uint32_t> RegressedColumns(std::span<const ColumnCounts> counts,
                                       std::span<const ColumnWeights> weights, size_t fewest) {
  constexpr double kLeastWeight = 0.01;  // In effective rows.
  std::vector<uint32_t> columns = VaryingColumns(counts, fewest);
  std::erase_if(columns, [&](uint32_t c) {
    return std::min(weights[c].zeros, weights[c].ones) < kLeastWeight;
  });
  return columns;
}

bool BothVary(const PairCounts& counts) {
  const auto [n00, n01, n10, n11] = counts;
  return std::min({n00 + n01, n10 + n11, n00 + n10, n01 + n11}) > 0;
}

}  // namespace boltzlab
