#include "core/kernels/design_matrix.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/base/math.h"
#include "core/kernels/cooccurrence.h"
#include "core/kernels/total_weight.h"

namespace boltzlab {

static_assert(std::endian::native == std::endian::little, "bits() reads words as bytes");

DesignMatrix::DesignMatrix(BitRows rows, std::span<const double> weights)
    : rows_(rows.rows), effective_rows_(TotalWeight(rows.rows, weights)), columns_(rows.columns) {
  std::vector<size_t> order(rows.rows);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](size_t a, size_t b) {
    return std::ranges::lexicographical_compare(rows.row(a), rows.row(b));
  });

  constexpr float kLargestExactCount = 0x1p24F;
  const double scale = static_cast<double>(rows_) / effective_rows_;
  std::vector<uint64_t> distinct;
  double count = 0;
  for (size_t i = 0; i < order.size(); ++i) {
    const std::span<const uint64_t> row = rows.row(order[i]);
    if (i == 0 || !std::ranges::equal(row, rows.row(order[i - 1])) ||
        counts_.back() == kLargestExactCount) {
      distinct.insert(distinct.end(), row.begin(), row.end());
      counts_.push_back(0);
      count = 0;
    }
    count += weights.empty() ? 1 : scale * weights[order[i]];
    counts_.back() = static_cast<float>(count);
  }

  const BitRows merged{distinct.data(), counts_.size(), columns_};
  means_.resize(columns_);
  for (size_t r = 0; r < merged.rows; ++r)
    ForEachOne(merged.row(r), [&](size_t c) { means_[c] += counts_[r]; });
  const double total = std::accumulate(counts_.begin(), counts_.end(), 0.0);
  for (double& mean : means_) mean /= total;
  counts_.resize(RoundUp(counts_.size(), kTileRows));
  words_.resize(BitOffset(tiles(), 0) + 1);  // A mask is loaded as a whole word.
  for (size_t tile = 0; tile < tiles(); ++tile) {
    TransposeBits(merged.Slice(tile * kTileRows, kTileRows), &words_[BitOffset(tile, 0)],
                  kTileWords);
    std::fill_n(&words_[BitOffset(tile, ones())], kTileWords, UINT64_MAX);
  }
}

DesignMatrix::DesignMatrix(size_t rows, size_t columns, std::span<const double> weights)
    : rows_(rows),
      effective_rows_(TotalWeight(rows, weights)),
      columns_(columns),
      values_(RealOffset(DivideUp(rows, kTileRows), 0)),
      counts_(RoundUp(rows, kTileRows)) {
  const double scale = static_cast<double>(rows) / effective_rows_;
  for (size_t r = 0; r < rows; ++r)
    counts_[r] = weights.empty() ? 1 : static_cast<float>(scale * weights[r]);
}

float DesignMatrix::Get(size_t row, size_t column) const {
  const size_t place = row % kTileRows;
  if (real()) return values(row / kTileRows, column)[place];
  return static_cast<float>(bits(row / kTileRows, column)[place / 8] >> place % 8 & 1);
}

double DesignMatrix::SumOfProducts(size_t a, size_t b) const {
  double sums[8] = {};
  for (size_t tile = 0; tile < tiles(); ++tile) {
    const float* left = values(tile, a);
    const float* right = values(tile, b);
    for (size_t row = 0; row < kTileRows; row += 8) {
      for (size_t l = 0; l < 8; ++l)
        sums[l] += counts(tile)[row + l] * left[row + l] * right[row + l];
    }
  }
  return std::accumulate(std::begin(sums), std::end(sums), 0.0);
}

double DesignMatrix::Mean(size_t column) const {
  return real() ? SumOfProducts(column, ones()) / SumOfProducts(ones(), ones()) : means_[column];
}

double DesignMatrix::Deviation(size_t column) const {
  if (!real()) return std::sqrt(means_[column] * (1 - means_[column]));
  constexpr double kRounding = 1e-6;
  const double squares = SumOfProducts(column, column);
  const double explained = Square(SumOfProducts(column, ones())) / SumOfProducts(ones(), ones());
  return std::sqrt(std::max(squares - explained, kRounding * squares) / static_cast<double>(rows_));
}

}  // namespace boltzlab
