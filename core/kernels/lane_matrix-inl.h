// Small matrices whose entries are whole vectors, so that each lane holds a matrix of its own, and
// their products when one factor is all zeros and ones.
#if defined(BOLTZLAB_CORE_KERNELS_LANE_MATRIX_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOLTZLAB_CORE_KERNELS_LANE_MATRIX_INL_H_
#undef BOLTZLAB_CORE_KERNELS_LANE_MATRIX_INL_H_
#else
#define BOLTZLAB_CORE_KERNELS_LANE_MATRIX_INL_H_
#endif

#include "core/kernels/layout.h"
#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {

// Starts as zeros. The fixed width makes every offset a constant, and an odd one spreads a column
// over the sets of the cache.
class LaneMatrix {
 public:
  static constexpr size_t kRows = 20;
  static constexpr size_t kRow = 21 * kLanes32;

  static constexpr size_t Offset(size_t row, size_t column) {
    return row * kRow + column * kLanes32;
  }
  float* at(size_t row, size_t column) { return values_.data() + Offset(row, column); }

 private:
  AlignedVector<float> values_ = AlignedVector<float>(kRows * kRow);
};

// With S the binary factor and V the other.
enum class Product : uint8_t {
  kPlain,  // S V
  kBack,   // S V'
  kOuter,  // S' V
};

inline constexpr bool kHasMaskRegisters = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3;
// A tile's sums fill 20 of AVX-512's 32 registers, or 10 of AVX2's 16.
inline constexpr size_t kTileRows = kHasMaskRegisters ? 4 : 2;
inline constexpr size_t kTileColumns = 5;

// A corner of a result, in registers. Every pointer is to that corner's part of a LaneMatrix.
template <size_t kColumns>
struct Tile {
  // A `row_step` of 0 starts every row from the same values.
  HWY_INLINE Tile(const float* start, size_t row_step) {
    for (size_t a = 0; a < kTileRows; ++a) {
      for (size_t b = 0; b < kColumns; ++b)
        sums[a][b] = hn::Load(kF32, start + LaneMatrix::Offset(a * row_step, b));
    }
  }

  // A masked add gives the same bits as multiplying by 0 or 1. Zen has two adders beside its two
  // multipliers, so alternating between the two forms keeps all four busy.
  HWY_INLINE void Add(size_t a, size_t b, F32 state, F32 term) {
    F32& sum = sums[a][b];
    sum = kHasMaskRegisters && a % 2 == 1
              ? hn::IfThenElse(hn::Gt(state, hn::Zero(kF32)), hn::Add(sum, term), sum)
              : hn::MulAdd(state, term, sum);
  }

  // The terms from `first` up to `end` of a product.
  template <Product kProduct>
  HWY_INLINE void AddProduct(size_t first, size_t end, const float* states, const float* values) {
    for (size_t k = first; k < end; ++k) {
      F32 terms[kColumns];
      for (size_t b = 0; b < kColumns; ++b) {
        terms[b] = hn::Load(kF32, values + (kProduct == Product::kBack ? LaneMatrix::Offset(b, k)
                                                                       : LaneMatrix::Offset(k, b)));
      }
      HWY_UNROLL(4)
      for (size_t a = 0; a < kTileRows; ++a) {
        const F32 state =
            hn::Load(kF32, states + (kProduct == Product::kOuter ? LaneMatrix::Offset(k, a)
                                                                 : LaneMatrix::Offset(a, k)));
        for (size_t b = 0; b < kColumns; ++b) Add(a, b, state, terms[b]);
      }
    }
  }

  HWY_INLINE void Store(float* out) const {
    for (size_t a = 0; a < kTileRows; ++a) {
      for (size_t b = 0; b < kColumns; ++b)
        hn::Store(sums[a][b], kF32, out + LaneMatrix::Offset(a, b));
    }
  }

  F32 sums[kTileRows][kColumns];
};

// Calls step.Run<width>(row, column) for each tile, with the columns in rising order. The rows are
// rounded up to whole tiles.
template <size_t kColumns = kTileColumns, class Step>
HWY_INLINE void ForEachTile(size_t rows, size_t columns, const Step& step, size_t column = 0) {
  for (; column + kColumns <= columns; column += kColumns) {
    for (size_t row = 0; row < rows; row += kTileRows) step.template Run<kColumns>(row, column);
  }
  if constexpr (kColumns > 1) ForEachTile<kColumns / 2>(rows, columns, step, column);
}

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
