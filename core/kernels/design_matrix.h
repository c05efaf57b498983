// The rows of a regression, stored by column. They are cut into tiles, and all columns of a tile
// are adjacent in memory. The entries are either bits, which can mask the lanes of a vector of
// rows, or real numbers.
#ifndef BOLTZLAB_CORE_KERNELS_DESIGN_MATRIX_H_
#define BOLTZLAB_CORE_KERNELS_DESIGN_MATRIX_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/kernels/layout.h"

namespace boltzlab {

class DesignMatrix {
 public:
  static constexpr size_t kTileRows = 256;

  // Of bits, with each distinct row once. `weights`, if any, has one for each row, and they sum to
  // the number of rows that they are worth.
  explicit DesignMatrix(BitRows rows, std::span<const double> weights = {});
  // Of real numbers, which all start at zero.
  DesignMatrix(size_t rows, size_t columns, std::span<const double> weights = {});

  bool real() const { return words_.empty(); }
  // Of the data, repeats included.
  size_t rows() const { return rows_; }
  double effective_rows() const { return effective_rows_; }
  size_t columns() const { return columns_; }
  // One more column follows the last, and its weight is the intercept. Among bits it is all ones.
  uint32_t ones() const { return static_cast<uint32_t>(columns_); }
  // A real matrix has two more: what is added to each row's field, and the target, as 0 or 1.
  uint32_t offsets() const { return ones() + 1; }
  uint32_t response() const { return ones() + 2; }

  // `row` counts the rows as they are stored. Only a real matrix can be written.
  float Get(size_t row, size_t column) const;
  void Set(size_t row, size_t column, float value) {
    values_[RealOffset(row / kTileRows, column) + row % kTileRows] = value;
  }

  // The coefficient and the residual standard deviation of a column's regression on ones().
  double Mean(size_t column) const;
  double Deviation(size_t column) const;

  size_t tiles() const { return counts_.size() / kTileRows; }
  // Row r of the tile is bit r % 8 of byte r / 8.
  const uint8_t* bits(size_t tile, size_t column) const {
    return reinterpret_cast<const uint8_t*>(&words_[BitOffset(tile, column)]);
  }
  const float* values(size_t tile, size_t column) const {
    return &values_[RealOffset(tile, column)];
  }
  float* values(size_t tile, size_t column) { return &values_[RealOffset(tile, column)]; }
  // How often each row of the tile occurs: 0 for the rows that fill up the last tile. With weights
  // these are not whole, but still sum to rows().
  const float* counts(size_t tile) const { return &counts_[tile * kTileRows]; }

 private:
  static constexpr size_t kTileWords = kTileRows / 64;

  size_t BitOffset(size_t tile, size_t column) const {
    return (tile * (columns_ + 1) + column) * kTileWords;
  }
  // The spare cache line keeps the entries of a row out of one set of the cache.
  size_t RealOffset(size_t tile, size_t column) const {
    return (tile * (columns_ + 3) + column) * (kTileRows + kCacheLine / sizeof(float));
  }
  double SumOfProducts(size_t a, size_t b) const;

  size_t rows_;
  double effective_rows_;
  size_t columns_;
  AlignedVector<uint64_t> words_;
  std::vector<double> means_;  // Of the columns of bits.
  AlignedVector<float> values_;
  AlignedVector<float> counts_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_DESIGN_MATRIX_H_
