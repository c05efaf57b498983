// The generators of streams.h, one in each lane.
#if defined(BOLTZLAB_CORE_KERNELS_STREAMS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOLTZLAB_CORE_KERNELS_STREAMS_INL_H_
#undef BOLTZLAB_CORE_KERNELS_STREAMS_INL_H_
#else
#define BOLTZLAB_CORE_KERNELS_STREAMS_INL_H_
#endif

#include <span>

#include "core/kernels/streams.h"
#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {

// ln(u / (1 - u)), for u = a / 2^24.
HWY_INLINE F32 LogitOf(F32 a) {
  const F32 b = hn::Sub(hn::Set(kF32, 0x1p24F), a);
  // The difference of two floats' bits is nearly 2^23 log2 of their ratio. Take its whole part k
  // out of a's exponent: what is left of a / b is so near 1 that a short series gives its log.
  const I32 gap = hn::Sub(hn::BitCast(kI32, a), hn::BitCast(kI32, b));
  const I32 k = hn::And(hn::Add(gap, hn::Set(kI32, 1 << 22)), hn::Set(kI32, -(1 << 23)));
  const F32 scaled = hn::BitCast(kF32, hn::Sub(hn::BitCast(kI32, a), k));
  const F32 s = hn::Div(hn::Sub(scaled, b), hn::Add(scaled, b));
  const F32 s2 = hn::Mul(s, s);
  F32 series = hn::MulAdd(s2, hn::Set(kF32, 2.0F / 7), hn::Set(kF32, 2.0F / 5));
  series = hn::MulAdd(series, s2, hn::Set(kF32, 2.0F / 3));
  series = hn::MulAdd(series, s2, hn::Set(kF32, 2.0F));
  const F32 ln2 = hn::Set(kF32, std::numbers::ln2_v<float> * 0x1p-23F);
  return hn::MulAdd(series, s, hn::Mul(hn::ConvertTo(kF32, k), ln2));
}

// The same in half of the steps, in units of ln 2, and to within kRoughLogitError units of 1. Each
// step is taken for all of the vectors in turn. Unless `of_odds`, it is the logarithm of u itself.
inline constexpr float kRoughLogitError = 5e-4F;
template <size_t kCount>
HWY_INLINE void ToRoughLogits(F32 (&a)[kCount], bool of_odds = true) {
  for (F32& x : a)
    x = of_odds ? hn::Div(x, hn::Sub(hn::Set(kF32, 0x1p24F), x))
                : hn::Mul(x, hn::Set(kF32, 0x1p-24F));
  // A float's bits are nearly its logarithm, and a cubic in its mantissa gives the rest.
  const F32 low_bits = hn::BitCast(kF32, hn::Set(kI32, (1 << 23) - 1));
  F32 mantissas[kCount];
  F32 rest[kCount];
  for (size_t i = 0; i < kCount; ++i)
    mantissas[i] = hn::Or(hn::And(a[i], low_bits), hn::Set(kF32, 1.0F));
  for (F32& sum : rest) sum = hn::Set(kF32, 0.15824871F);
  HWY_UNROLL(3)
  for (const float term : {-1.05187502F, 2.04788415F, -128.15362071F}) {
    for (size_t i = 0; i < kCount; ++i)
      rest[i] = hn::MulAdd(rest[i], mantissas[i], hn::Set(kF32, term));
  }
  for (size_t i = 0; i < kCount; ++i) {
    a[i] =
        hn::MulAdd(hn::ConvertTo(kF32, hn::BitCast(kI32, a[i])), hn::Set(kF32, 0x1p-23F), rest[i]);
  }
}

class Streams {
 public:
  Streams() = default;
  // Lane l is Stream(key, first + l).
  HWY_INLINE Streams(const StreamKey& key, size_t first) {
    for (size_t i = 0; i < 4; ++i) {
      U32 z =
          hn::Add(hn::Iota(kU32, 0), hn::Set(kU32, key.words[i] + static_cast<uint32_t>(first)));
      z = hn::Mul(hn::Xor(z, hn::ShiftRight<16>(z)), hn::Set(kU32, Stream::kFirstMultiplier));
      z = hn::Mul(hn::Xor(z, hn::ShiftRight<13>(z)), hn::Set(kU32, Stream::kSecondMultiplier));
      s_[i] = hn::Xor(z, hn::ShiftRight<16>(z));
    }
  }

  HWY_INLINE F32 Uniform() { return hn::Mul(OddNumber(), hn::Set(kF32, 0x1p-24F)); }

  // The logit of the u that Uniform would give. A unit turns on when its field exceeds this,
  // which is u < sigmoid(field) without an exponential between one update and the next.
  HWY_INLINE F32 Logistic() { return LogitOf(OddNumber()); }

  // Uniform on the odd numbers below 2^24.
  HWY_INLINE F32 OddNumber() {
    const U32 bits = hn::Add(s_[0], s_[3]);
    const U32 shifted = hn::ShiftLeft<9>(s_[1]);
    s_[2] = hn::Xor(s_[2], s_[0]);
    s_[3] = hn::Xor(s_[3], s_[1]);
    s_[1] = hn::Xor(s_[1], s_[2]);
    s_[0] = hn::Xor(s_[0], s_[3]);
    s_[2] = hn::Xor(s_[2], shifted);
    s_[3] = hn::RotateRight<21>(s_[3]);
    const U32 odd = hn::Or(hn::ShiftRight<8>(bits), hn::Set(kU32, 1));
    return hn::ConvertTo(kF32, hn::BitCast(kI32, odd));
  }

 private:
  U32 s_[4];
};

// DealtStream, a round at a time. The spans are aligned and hold whole rounds.
class DealtStreams {
 public:
  explicit DealtStreams(const StreamKey& key) {
    for (size_t part = 0; part < kParts; ++part) parts_[part] = Streams(key, part * kLanes32);
  }

  void FillUniform(std::span<float> draws) { Fill<false>(draws); }
  void FillLogistic(std::span<float> draws) { Fill<true>(draws); }

 private:
  static constexpr size_t kParts = kLogicalLanes / kLanes32;

  template <bool kLogistic>
  void Fill(std::span<float> draws) {
    for (size_t part = 0; part < kParts; ++part) {
      Streams streams = parts_[part];  // A local copy stays in registers.
      for (size_t i = part * kLanes32; i < draws.size(); i += kLogicalLanes) {
        hn::Store(kLogistic ? streams.OddNumber() : streams.Uniform(), kF32, &draws[i]);
      }
      parts_[part] = streams;
    }
    // In a loop of their own, several logits are in flight at once.
    for (size_t i = 0; kLogistic && i < draws.size(); i += kLanes32) {
      hn::Store(LogitOf(hn::Load(kF32, &draws[i])), kF32, &draws[i]);
    }
  }

  Streams parts_[kParts];
};

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
