// What the logistic kernels share.
#if defined(BOLTZLAB_CORE_KERNELS_LOGISTIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOLTZLAB_CORE_KERNELS_LOGISTIC_INL_H_
#undef BOLTZLAB_CORE_KERNELS_LOGISTIC_INL_H_
#else
#define BOLTZLAB_CORE_KERNELS_LOGISTIC_INL_H_
#endif

#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {

#if HWY_TARGET <= HWY_AVX3
// Adds `value` in the lanes whose rows, from `row` on, have a 1. The bits are a mask as they are.
HWY_INLINE F32 AddWhere(const uint8_t* bits, size_t row, F32 value, F32 sum) {
  return hn::IfThenElse(hn::LoadMaskBits(kF32, bits + row / 8), hn::Add(sum, value), sum);
}
#else
// Without mask registers, a table turns a byte into eight factors. A product with 0 or 1 is exact,
// so the sums are the same.
HWY_ALIGN inline constexpr auto kFactors = [] {
  std::array<float, 256 * 8> factors{};
  for (size_t i = 0; i < factors.size(); ++i) factors[i] = (i / 8 >> i % 8) & 1;
  return factors;
}();

HWY_INLINE F32 AddWhere(const uint8_t* bits, size_t row, F32 value, F32 sum) {
  return hn::MulAdd(hn::Load(kF32, &kFactors[size_t{bits[row / 8]} * 8 + row % 8]), value, sum);
}
#endif

// exp(-|t|), levelling off where its square would be subnormal and slow.
HWY_INLINE F32 SmallOdds(F32 t) { return ExpOfMinus(hn::Min(hn::Abs(t), hn::Set(kF32, 40.0F))); }

// ln(1 + x) for x in [0, 1], as the series of 2 atanh(x / (2 + x)), which keeps small x exact.
HWY_INLINE F32 LogOfOnePlus(F32 x) {
  const F32 s = hn::Div(x, hn::Add(x, hn::Set(kF32, 2.0F)));
  const F32 square = hn::Mul(s, s);
  F32 series = hn::Set(kF32, 2.0F / 13);
  for (const float term : {2.0F / 11, 2.0F / 9, 2.0F / 7, 2.0F / 5, 2.0F / 3, 2.0F}) {
    series = hn::MulAdd(series, square, hn::Set(kF32, term));
  }
  return hn::Mul(series, s);
}

// The loss of each row, and the probability of the value that it does not have, from the log odds
// of that value: no small number is then a difference.
HWY_INLINE void LossAndError(F32 wrong, F32& loss, F32& error) {
  const F32 one = hn::Set(kF32, 1.0F);
  const F32 small = SmallOdds(wrong);
  loss = hn::Add(hn::Max(wrong, hn::Zero(kF32)), LogOfOnePlus(small));
  error = hn::Div(hn::IfThenElse(hn::Gt(wrong, hn::Zero(kF32)), one, small), hn::Add(one, small));
}

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
