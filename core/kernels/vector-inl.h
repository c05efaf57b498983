// Vector types and arithmetic shared by the kernels. Like every -inl.h file, this is compiled once
// for each instruction set, which is why its guard toggles.
#if defined(BOLTZLAB_CORE_KERNELS_VECTOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOLTZLAB_CORE_KERNELS_VECTOR_INL_H_
#undef BOLTZLAB_CORE_KERNELS_VECTOR_INL_H_
#else
#define BOLTZLAB_CORE_KERNELS_VECTOR_INL_H_
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kF32;
inline constexpr hn::ScalableTag<double> kF64;
inline constexpr hn::ScalableTag<int32_t> kI32;
inline constexpr hn::ScalableTag<uint32_t> kU32;
inline constexpr hn::ScalableTag<uint64_t> kU64;
using F32 = hn::Vec<hn::ScalableTag<float>>;
using F64 = hn::Vec<hn::ScalableTag<double>>;
using I32 = hn::Vec<hn::ScalableTag<int32_t>>;
using U32 = hn::Vec<hn::ScalableTag<uint32_t>>;
using U64 = hn::Vec<hn::ScalableTag<uint64_t>>;
inline constexpr size_t kLanes32 = hn::MaxLanes(kF32);
inline constexpr size_t kLanes64 = hn::MaxLanes(kF64);

// A sum of doubles is kept as 8 partial sums, element i in partial sum i % 8, and these are added
// in this order whatever the width of the vectors.
inline constexpr size_t kPartialSums = 8;
HWY_INLINE double AddPartialSums(const double* s) {
  return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
}

// Replaces each t by exp(-t), to a relative 3e-7 (1 + |t|), levelling off outside |t| < 87.
// Highway's own Exp is slower, and wrong above 104. The chain of dependent steps is too long for
// the processor to overlap one vector's with the next, so each step is taken for all of the vectors
// in turn.
template <size_t kCount>
HWY_INLINE void ToExpOfMinus(F32 (&t)[kCount]) {
  // Adding 1.5 * 2^23 rounds to a whole number and leaves it in the low bits.
  const F32 magic = hn::Set(kF32, 0x1.8p23F);
  F32 whole[kCount];
  F32 p[kCount];
  for (F32& power : t) power = hn::Mul(power, hn::Set(kF32, -std::numbers::log2e_v<float>));
  for (F32& power : t) power = hn::Clamp(power, hn::Set(kF32, -125.0F), hn::Set(kF32, 125.0F));
  for (size_t i = 0; i < kCount; ++i) whole[i] = hn::Add(t[i], magic);
  for (size_t i = 0; i < kCount; ++i) t[i] = hn::Sub(t[i], hn::Sub(whole[i], magic));
  // The minimax polynomial of 2^f on [-1/2, 1/2].
  for (F32& sum : p) sum = hn::Set(kF32, 1.32647272e-3F);
  HWY_UNROLL(5)
  for (const float term : {9.67151264e-3F, 5.55073374e-2F, 2.40222420e-1F, 6.93146978e-1F, 1.0F}) {
    for (size_t i = 0; i < kCount; ++i) p[i] = hn::MulAdd(p[i], t[i], hn::Set(kF32, term));
  }
  for (size_t i = 0; i < kCount; ++i) {
    const U32 exponent = hn::ShiftLeft<23>(hn::BitCast(kU32, whole[i]));
    t[i] = hn::BitCast(kF32, hn::Add(hn::BitCast(kU32, p[i]), exponent));
  }
}

HWY_INLINE F32 ExpOfMinus(F32 t) {
  F32 one[] = {t};
  ToExpOfMinus(one);
  return one[0];
}

HWY_INLINE F32 Sigmoids(F32 t) {
  const F32 one = hn::Set(kF32, 1.0F);
  return hn::Div(one, hn::Add(one, ExpOfMinus(t)));
}

// exp(t) for t <= 0, levelling off at 1e-304 so that nothing downstream is subnormal and slow.
HWY_INLINE F64 ExpOfNegative(F64 t) { return hn::Exp(kF64, hn::Max(t, hn::Set(kF64, -700.0))); }

// 1 where `mask` holds, 0 elsewhere.
HWY_INLINE F32 OneWhere(hn::Mask<hn::ScalableTag<float>> mask) {
  return hn::IfThenElseZero(mask, hn::Set(kF32, 1.0F));
}

// Bit `bit` of each lane, as 0 or 1.
HWY_INLINE F32 BitAsNumber(U32 words, size_t bit) {
  return OneWhere(hn::RebindMask(kF32, hn::TestBit(words, hn::Set(kU32, 1U << bit))));
}

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
