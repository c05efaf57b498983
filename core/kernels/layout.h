// The two memory layouts that kernels work on: rows of bits, and rows of numbers padded to whole
// cache lines.
#ifndef BOLTZLAB_CORE_KERNELS_LAYOUT_H_
#define BOLTZLAB_CORE_KERNELS_LAYOUT_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <vector>

#include "core/base/math.h"

namespace boltzlab {

inline constexpr size_t kCacheLine = 64;

// A view of bit-packed rows. Column c is bit c % 64 of word c / 64; unused bits are zero.
template <class Word>
struct BasicBitRows {
  Word* data = nullptr;
  size_t rows = 0;
  size_t columns = 0;

  size_t words() const { return DivideUp(columns, 64); }
  std::span<Word> row(size_t r) const { return {data + r * words(), words()}; }
  bool Get(size_t r, size_t c) const { return ((row(r)[c / 64] >> (c % 64)) & 1) != 0; }
  void Set(size_t r, size_t c, bool on) const {
    Word& word = row(r)[c / 64];
    word = (word & ~(uint64_t{1} << (c % 64))) | (static_cast<uint64_t>(on) << (c % 64));
  }
  // Up to `count` rows from `first` on.
  BasicBitRows Slice(size_t first, size_t count) const {
    return {data + first * words(), std::min(count, rows - first), columns};
  }
  // NOLINTNEXTLINE(google-explicit-constructor): adds const, as std::span does.
  operator BasicBitRows<const Word>() const { return {data, rows, columns}; }
};

using BitRows = BasicBitRows<const uint64_t>;
using MutableBitRows = BasicBitRows<uint64_t>;

// Calls visit(c) for each column c that is 1, in rising order.
template <class Visit>
void ForEachOne(std::span<const uint64_t> row, Visit visit) {
  for (size_t w = 0; w < row.size(); ++w) {
    for (uint64_t bits = row[w]; bits != 0; bits &= bits - 1)
      visit(64 * w + std::countr_zero(bits));
  }
}

template <class T>
struct CacheLineAllocator {
  using value_type = T;

  CacheLineAllocator() = default;
  template <class U>
  explicit CacheLineAllocator(const CacheLineAllocator<U>& /*other*/) {}

  T* allocate(size_t count) {
    return static_cast<T*>(operator new(count * sizeof(T), std::align_val_t{kCacheLine}));
  }
  void deallocate(T* data, size_t /*count*/) {
    operator delete(data, std::align_val_t{kCacheLine});
  }
  bool operator==(const CacheLineAllocator&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, CacheLineAllocator<T>>;

// A zeroed matrix whose rows each start on a cache line, so that vector loops need no remainder.
template <class T>
class Padded {
 public:
  Padded() = default;
  Padded(size_t rows, size_t columns)
      : rows_(rows),
        columns_(columns),
        stride_(RoundUp(columns, kCacheLine / sizeof(T))),
        values_(rows * stride_) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  size_t stride() const { return stride_; }

  T* operator[](size_t row) { return values_.data() + row * stride_; }
  const T* operator[](size_t row) const { return values_.data() + row * stride_; }
  // Every row with its padding.
  std::span<T> flat() { return values_; }
  std::span<const T> flat() const { return values_; }

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  size_t stride_ = 0;
  AlignedVector<T> values_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_LAYOUT_H_
