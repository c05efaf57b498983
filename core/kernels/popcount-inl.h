// The number of ones in each lane.
#if defined(BOLTZLAB_CORE_KERNELS_POPCOUNT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOLTZLAB_CORE_KERNELS_POPCOUNT_INL_H_
#undef BOLTZLAB_CORE_KERNELS_POPCOUNT_INL_H_
#else
#define BOLTZLAB_CORE_KERNELS_POPCOUNT_INL_H_
#endif

#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {

HWY_INLINE U64 CountOnes(U64 words) {
#if HWY_TARGET <= HWY_AVX3_DL || HWY_TARGET == HWY_SCALAR
  return hn::PopulationCount(words);
#else
  // Without the instruction, Highway counts each byte and then widens the counts in nine more
  // instructions. One sum of absolute differences does that.
  return hn::SumsOf8(hn::PopulationCount(hn::BitCast(hn::ScalableTag<uint8_t>(), words)));
#endif
}

HWY_INLINE U32 CountOnes(U32 words) {
#if HWY_TARGET <= HWY_AVX3_DL || HWY_TARGET == HWY_SCALAR
  return hn::PopulationCount(words);
#else
  // A product adds up the bytes' counts in the top byte.
  const auto bytes = hn::PopulationCount(hn::BitCast(hn::ScalableTag<uint8_t>(), words));
  return hn::ShiftRight<24>(hn::Mul(hn::BitCast(kU32, bytes), hn::Set(kU32, 0x01010101)));
#endif
}

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
