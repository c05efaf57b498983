// Binary data turned on its side for regressions: each distinct row once, with how often it occurs,
// and the bits of a column side by side, so that they can mask the lanes of a vector of rows. The
// rows are cut into tiles, and all columns of a tile are adjacent in memory.
#ifndef BOLTZLAB_CORE_KERNELS_BIT_COLUMNS_H_
#define BOLTZLAB_CORE_KERNELS_BIT_COLUMNS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/kernels/layout.h"

namespace boltzlab {

class BitColumns {
 public:
  static constexpr size_t kTileRows = 256;

  // `weights`, if any, has one for each row, and they sum to the number of rows that they are
  // worth.
  explicit BitColumns(BitRows rows, std::span<const double> weights = {});

  // Of the data, repeats included.
  size_t rows() const { return rows_; }
  double effective_rows() const { return effective_rows_; }
  size_t columns() const { return columns_; }
  // One more column, after the last, that is all ones. Its weight is the intercept.
  uint32_t ones() const { return static_cast<uint32_t>(columns_); }

  size_t tiles() const { return counts_.size() / kTileRows; }
  // Row r of the tile is bit r % 8 of byte r / 8.
  const uint8_t* bits(size_t tile, size_t column) const {
    return reinterpret_cast<const uint8_t*>(&words_[Offset(tile, column)]);
  }
  // How often each row of the tile occurs: 0 for the rows that fill up the last tile. With weights
  // these are not whole, but still sum to rows().
  const float* counts(size_t tile) const { return &counts_[tile * kTileRows]; }

 private:
  static constexpr size_t kTileWords = kTileRows / 64;

  size_t Offset(size_t tile, size_t column) const {
    return (tile * (columns_ + 1) + column) * kTileWords;
  }

  size_t rows_;
  double effective_rows_;
  size_t columns_;
  AlignedVector<uint64_t> words_;
  AlignedVector<float> counts_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_BIT_COLUMNS_H_
