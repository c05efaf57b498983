#include "core/kernels/bit_columns.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "core/kernels/cooccurrence.h"
#include "core/kernels/total_weight.h"

namespace boltzlab {

static_assert(std::endian::native == std::endian::little, "bits() reads words as bytes");

BitColumns::BitColumns(BitRows rows, std::span<const double> weights)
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
  counts_.resize(RoundUp(counts_.size(), kTileRows));
  words_.resize(Offset(tiles(), 0) + 1);  // A mask is loaded as a whole word.
  for (size_t tile = 0; tile < tiles(); ++tile) {
    TransposeBits(merged.Slice(tile * kTileRows, kTileRows), &words_[Offset(tile, 0)], kTileWords);
    std::fill_n(&words_[Offset(tile, ones())], kTileWords, UINT64_MAX);
  }
}

}  // namespace boltzlab
