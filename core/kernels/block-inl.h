// A block of rows held one to a lane, so that a weight is loaded once for all of them and no sum
// crosses lanes.
#if defined(BOLTZLAB_CORE_KERNELS_BLOCK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOLTZLAB_CORE_KERNELS_BLOCK_INL_H_
#undef BOLTZLAB_CORE_KERNELS_BLOCK_INL_H_
#else
#define BOLTZLAB_CORE_KERNELS_BLOCK_INL_H_
#endif

#include "core/kernels/couplings.h"
#include "core/kernels/layout.h"
#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {

class Block {
 public:
  // Enough independent sums to hide the latency of an addition.
  static constexpr size_t kVectors = 4;
  static constexpr size_t kRows = kVectors * kLanes32;

  explicit Block(size_t units) : states_(units * kRows) {}

  // Takes up to kRows rows.
  void Unpack(BitRows rows) {
    for (size_t first = 0; first < rows.columns; first += 32) {
      HWY_ALIGN uint32_t words[kRows] = {};
      for (size_t r = 0; r < rows.rows; ++r) words[r] = rows.row(r)[first / 64] >> (first % 64);
      for (size_t unit = first; unit < std::min(first + 32, rows.columns); ++unit) {
        for (size_t v = 0; v < kVectors; ++v) {
          Set(unit, v, BitAsNumber(hn::Load(kU32, words + v * kLanes32), unit - first));
        }
      }
    }
  }

  void Pack(MutableBitRows rows) const {
    std::fill_n(rows.data, rows.rows * rows.words(), 0);
    for (size_t first = 0; first < rows.columns; first += 32) {
      HWY_ALIGN uint32_t words[kRows];
      for (size_t v = 0; v < kVectors; ++v) {
        U32 bits = hn::Zero(kU32);
        for (size_t unit = std::min(first + 32, rows.columns); unit-- > first;) {
          bits = hn::Or(hn::Add(bits, bits), hn::BitCast(kU32, hn::ConvertTo(kI32, Get(unit, v))));
        }
        hn::Store(bits, kU32, words + v * kLanes32);
      }
      for (size_t r = 0; r < rows.rows; ++r) {
        rows.row(r)[first / 64] |= uint64_t{words[r]} << (first % 64);
      }
    }
  }

  HWY_INLINE F32 Get(size_t unit, size_t v) const {
    return hn::Load(kF32, &states_[unit * kRows + v * kLanes32]);
  }
  HWY_INLINE void Set(size_t unit, size_t v, F32 state) {
    hn::Store(state, kF32, &states_[unit * kRows + v * kLanes32]);
  }

  // The input that `unit` gets from the units before `end`.
  HWY_INLINE void Input(const Couplings& couplings, size_t unit, size_t end, F32* sums) const {
    const float* weights = couplings.weights()[unit];
    for (size_t v = 0; v < kVectors; ++v) sums[v] = hn::Zero(kF32);
    for (size_t j = 0; j < end; ++j) {
      const F32 weight = hn::Set(kF32, weights[j]);
      for (size_t v = 0; v < kVectors; ++v) sums[v] = hn::MulAdd(weight, Get(j, v), sums[v]);
    }
  }

 private:
  AlignedVector<float> states_;
};

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
