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

  static constexpr size_t Offset(size_t row, size_t column) { return row * kRow + column * kLanes32; }
  float* at(size_t row, size_t column) { return values_.data() + Offset(row, column); }

 private:
  AlignedVector<float> values_ = AlignedVector<float>(kRows * kRow);
};

// With S the binary factor and V the other:
enum class Product : uint8_t {
  kUp,     // out = start + S V, where `start` is one row that serves for all
  kDown,   // out = start + S V'
  kOuter,  // out = start + S' V, where `start` is a whole matrix
};

struct ProductSize {
  size_t rows;  // Rounded up to a whole tile, so S needs zeros past its end.
  size_t columns;
  size_t depth;
};

inline constexpr bool kHasMaskRegisters = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3;
// With 5 columns, the sums fill 20 of AVX-512's 32 registers or 10 of AVX2's 16.
inline constexpr size_t kTileRows = kHasMaskRegisters ? 4 : 2;

template <Product kProduct, size_t kColumns>
HWY_INLINE void MultiplyTile(size_t depth, const float* states, const float* values, const float* start,
                             float* out) {
  constexpr bool kOuter = kProduct == Product::kOuter;
  constexpr bool kDown = kProduct == Product::kDown;
  F32 sums[kTileRows][kColumns];
  for (size_t a = 0; a < kTileRows; ++a) {
    for (size_t b = 0; b < kColumns; ++b) sums[a][b] = hn::Load(kF32, start + LaneMatrix::Offset(kOuter ? a : 0, b));
  }
  for (size_t k = 0; k < depth; ++k) {
    F32 terms[kColumns];
    for (size_t b = 0; b < kColumns; ++b) {
      terms[b] = hn::Load(kF32, values + (kDown ? LaneMatrix::Offset(b, k) : LaneMatrix::Offset(k, b)));
    }
    HWY_UNROLL(4)
    for (size_t a = 0; a < kTileRows; ++a) {
      const F32 state = hn::Load(kF32, states + (kOuter ? LaneMatrix::Offset(k, a) : LaneMatrix::Offset(a, k)));
      // A masked add gives the same bits as multiplying by 0 or 1. Zen has two adders beside its two
      // multipliers, so alternating between the two forms keeps all four busy.
      const auto on = hn::Gt(state, hn::Zero(kF32));
      for (size_t b = 0; b < kColumns; ++b) {
        sums[a][b] = kHasMaskRegisters && a % 2 == 1 ? hn::IfThenElse(on, hn::Add(sums[a][b], terms[b]), sums[a][b])
                                                     : hn::MulAdd(state, terms[b], sums[a][b]);
      }
    }
  }
  for (size_t a = 0; a < kTileRows; ++a) {
    for (size_t b = 0; b < kColumns; ++b) hn::Store(sums[a][b], kF32, out + LaneMatrix::Offset(a, b));
  }
}

// The pointers are into LaneMatrix objects. Columns before `first` are left alone.
template <Product kProduct, size_t kColumns = 5>
void Multiply(ProductSize size, const float* states, const float* values, const float* start, float* out,
              size_t first = 0) {
  constexpr bool kOuter = kProduct == Product::kOuter;
  for (; first + kColumns <= size.columns; first += kColumns) {
    for (size_t row = 0; row < size.rows; row += kTileRows) {
      MultiplyTile<kProduct, kColumns>(
          size.depth, states + row * (kOuter ? kLanes32 : LaneMatrix::kRow),
          values + first * (kProduct == Product::kDown ? LaneMatrix::kRow : kLanes32),
          start + LaneMatrix::Offset(kOuter ? row : 0, first), out + LaneMatrix::Offset(row, first));
    }
  }
  if constexpr (kColumns > 1) {
    if (first < size.columns) Multiply<kProduct, kColumns / 2>(size, states, values, start, out, first);
  }
}

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
