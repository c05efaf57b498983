// Arithmetic on 16-bit lanes, of which a vector has twice as many as of floats. It is all exact, so
// every instruction set gives the same bits. Not for HWY_SCALAR, which has one lane of any size.
#if defined(BOLTZLAB_CORE_KERNELS_SHORT_VECTOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOLTZLAB_CORE_KERNELS_SHORT_VECTOR_INL_H_
#undef BOLTZLAB_CORE_KERNELS_SHORT_VECTOR_INL_H_
#else
#define BOLTZLAB_CORE_KERNELS_SHORT_VECTOR_INL_H_
#endif

#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {

inline constexpr hn::ScalableTag<int16_t> kI16;
inline constexpr hn::ScalableTag<uint16_t> kU16;
using I16 = hn::Vec<hn::ScalableTag<int16_t>>;
inline constexpr size_t kLanes16 = hn::MaxLanes(kI16);

HWY_INLINE I16 Shorts(int value) { return hn::Set(kI16, static_cast<int16_t>(value)); }

// The vector whose lanes are value(0), value(1), ...
template <class Value>
I16 ShortsOf(Value value) {
  std::array<int16_t, kLanes16> lanes{};
  for (size_t lane = 0; lane < kLanes16; ++lane) lanes[lane] = static_cast<int16_t>(value(lane));
  return hn::LoadU(kI16, lanes.data());
}

// A float for each 16-bit lane: those of the even lanes, and those of the odd ones.
using Floats = std::array<F32, 2>;

HWY_INLINE Floats ToFloats(I16 v) {
  const I32 pairs = hn::BitCast(kI32, v);
  return {hn::ConvertTo(kF32, hn::ShiftRight<16>(hn::ShiftLeft<16>(pairs))),
          hn::ConvertTo(kF32, hn::ShiftRight<16>(pairs))};
}

// The low halves of the 32-bit lanes of `even` and of `odd`, in turn.
HWY_INLINE I16 Interleaved(U32 even, U32 odd) {
  return hn::BitCast(kI16, hn::Or(hn::And(even, hn::Set(kU32, 0xffff)), hn::ShiftLeft<16>(odd)));
}

// Adding this to a small float rounds it to a whole number, and leaves that in the low bits.
inline constexpr float kRounder = 0x1.8p23F;

// The whole numbers nearest to a * b, which must fit.
HWY_INLINE I16 RoundedProduct(const Floats& a, const Floats& b) {
  const F32 rounder = hn::Set(kF32, kRounder);
  return Interleaved(hn::BitCast(kU32, hn::MulAdd(a[0], b[0], rounder)),
                     hn::BitCast(kU32, hn::MulAdd(a[1], b[1], rounder)));
}

HWY_INLINE I16 Rounded(const Floats& a) {
  return RoundedProduct(a, {hn::Set(kF32, 1.0F), hn::Set(kF32, 1.0F)});
}

HWY_INLINE I16 LowBytes(I16 v) { return hn::And(v, Shorts(0xff)); }
HWY_INLINE I16 HighBytes(I16 v) {
  return hn::BitCast(kI16, hn::ShiftRight<8>(hn::BitCast(kU16, v)));
}

// Shifts `bits` right, and fills the top bit from `on`, which is all ones or all zeros. The bit
// that is shifted out must be 0.
HWY_INLINE I16 ShiftIn(I16 bits, I16 on) {
  return hn::BitCast(kI16, hn::AverageRound(hn::BitCast(kU16, bits), hn::BitCast(kU16, on)));
}

// In each byte, the number of its ones.
HWY_INLINE I16 CountOnesOfBytes(I16 v) {
  return hn::BitCast(kI16, hn::PopulationCount(hn::BitCast(hn::ScalableTag<uint8_t>(), v)));
}

// The product of the low bytes plus that of the high bytes. The bytes of `signs` are -1, 0 or 1,
// and those of `sizes` are unsigned. Highway 1.0.3 has no name for x86's instruction.
HWY_INLINE I16 DotOfBytes(I16 sizes, I16 signs) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return I16{_mm512_maddubs_epi16(sizes.raw, signs.raw)};
#elif HWY_TARGET == HWY_AVX2
  return I16{_mm256_maddubs_epi16(sizes.raw, signs.raw)};
#else
  return hn::Add(hn::Mul(LowBytes(sizes), hn::ShiftRight<8>(hn::ShiftLeft<8>(signs))),
                 hn::Mul(HighBytes(sizes), hn::ShiftRight<8>(signs)));
#endif
}

// Replaces each t, from 0 to 8 in steps of 2^-12, by 255 * 128 / (1 + e^t). That is the eighth
// power of a quartic, off by at most 3e-4 of 255 * 128. As in ToExpOfMinus, each step is taken for
// all of the vectors in turn.
template <size_t kCount>
HWY_INLINE void ToSigmoidTails(I16 (&t)[kCount]) {
  I16 root[kCount];
  const auto times_t_plus = [&](int term) HWY_ATTR {
    for (size_t i = 0; i < kCount; ++i) {
      root[i] = hn::Add(hn::MulFixedPoint15(root[i], t[i]), Shorts(term));
    }
  };
  for (I16& sum : root) sum = Shorts(-22730);
  times_t_plus(49490 - 32768);
  times_t_plus(-30180);
  for (size_t i = 0; i < kCount; ++i) root[i] = hn::Add(root[i], t[i]);  // The 32768 left out.
  times_t_plus(-14890);
  times_t_plus(30034);
  for (I16& power : root) power = hn::MulFixedPoint15(power, power);
  for (I16& power : root) power = hn::MulFixedPoint15(power, power);
  for (size_t i = 0; i < kCount; ++i) t[i] = hn::MulFixedPoint15(root[i], root[i]);
}

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
