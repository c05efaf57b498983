// The steps of side-by-side CD on a chunk of a batch, a tile at a time. The matrices are those of
// Group in side_by_side.cc, with n visible units and m hidden ones.
#if defined(BOLTZLAB_CORE_KERNELS_LANE_GIBBS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOLTZLAB_CORE_KERNELS_LANE_GIBBS_INL_H_
#undef BOLTZLAB_CORE_KERNELS_LANE_GIBBS_INL_H_
#else
#define BOLTZLAB_CORE_KERNELS_LANE_GIBBS_INL_H_
#endif

#include "core/kernels/lane_matrix-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {

// Rows of a batch that are in flight at once, few enough that their states stay in L1.
inline constexpr size_t kChunk = 8;

struct HiddenFields {
  size_t n;
  const float* visible;
  const float* between;
  float* fields;

  template <size_t kColumns>
  HWY_INLINE void Run(size_t row, size_t j) const {
    Tile<kColumns> tile(between + LaneMatrix::Offset(n, j), 0);
    tile.template AddProduct<Product::kPlain>(0, n, visible + LaneMatrix::Offset(row, 0),
                                              between + LaneMatrix::Offset(0, j));
    tile.Store(fields + LaneMatrix::Offset(row, j));
  }
};

struct HiddenStatistics {
  const float* visible;
  const float* hidden;
  float* gradient;

  template <size_t kColumns>
  HWY_INLINE void Run(size_t i, size_t j) const {
    Tile<kColumns> tile(gradient + LaneMatrix::Offset(i, j), 1);
    tile.template AddProduct<Product::kOuter>(0, 2 * kChunk, visible + LaneMatrix::Offset(0, i),
                                              hidden + LaneMatrix::Offset(0, j));
    tile.Store(gradient + LaneMatrix::Offset(i, j));
  }
};

// One Gibbs sweep from x to y. Units outside a tile do not change while its units are sampled, so
// their part of the fields is a product, and only the tile's own triangle is sequential.
struct VisibleSweep {
  size_t n;
  size_t m;
  const float* bias;
  const float* between;
  const float* lateral;
  const float* h;
  const float* x;
  const float* draws;  // n + m for each row, of which the first n are used.
  float* y;
  U32* on;  // Bit 16 + r of on[i] is set where y_i of row r is.

  template <size_t kColumns>
  HWY_INLINE void Run(size_t row, size_t first) const {
    constexpr auto kAt = LaneMatrix::Offset;
    Tile<kColumns> tile(bias + kAt(0, first), 0);
    tile.template AddProduct<Product::kBack>(0, m, h + kAt(row, 0), between + kAt(first, 0));
    tile.template AddProduct<Product::kPlain>(first + kColumns, n, x + kAt(row, 0),
                                              lateral + kAt(0, first));
    tile.template AddProduct<Product::kBack>(0, first, y + kAt(row, 0), lateral + kAt(first, 0));
    const float* among = lateral + kAt(first, first);
    const float* before = x + kAt(row, first);
    float* after = y + kAt(row, first);
    HWY_UNROLL(5)
    for (size_t k = 1; k < kColumns; ++k) {
      HWY_UNROLL(4)
      for (size_t a = 0; a < kTileRows; ++a) {
        const F32 state = hn::Load(kF32, before + kAt(a, k));
        for (size_t b = 0; b < k; ++b) tile.Add(a, b, state, hn::Load(kF32, among + kAt(k, b)));
      }
    }
    HWY_UNROLL(5)
    for (size_t k = 0; k < kColumns; ++k) {
      U32 bits = on[first + k];
      HWY_UNROLL(4)
      for (size_t a = 0; a < kTileRows; ++a) {
        const auto set =
            hn::Gt(tile.sums[a][k], hn::Set(kF32, draws[(row + a) * (n + m) + first + k]));
        const F32 state = OneWhere(set);
        for (size_t b = k + 1; b < kColumns; ++b) {
          tile.sums[a][b] = hn::MulAdd(state, hn::Load(kF32, among + kAt(b, k)), tile.sums[a][b]);
        }
        bits = hn::IfThenElse(hn::RebindMask(kU32, set),
                              hn::Or(bits, hn::Set(kU32, 0x10000U << (row + a))), bits);
        hn::Store(state, kF32, after + kAt(a, k));
      }
      on[first + k] = bits;
    }
  }
};

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
