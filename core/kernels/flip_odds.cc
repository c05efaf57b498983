#include "core/kernels/flip_odds.h"

#include <cmath>

#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/flip_odds.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

void HiddenOdds(BitRows states, const Padded<float>& hidden_fields, const Padded<float>& factors,
                Padded<float>& odds) {
  constexpr size_t kRun = 16;  // Factors to a logarithm.
  const size_t hidden = factors.rows();
  Padded<float> inverses(hidden, factors.columns());
  for (size_t j = 0; j < hidden; ++j) {
    for (size_t i = 0; i < factors.columns(); ++i) inverses[j][i] = 1 / factors[j][i];
  }
  Padded<float> on(states.rows, hidden);
  Padded<float> off(states.rows, hidden);
  for (size_t r = 0; r < states.rows; ++r) {
    for (size_t j = 0; j < on.stride(); j += kLanes32) {
      const F32 field = hn::Load(kF32, hidden_fields[r] + j);
      hn::Store(Sigmoids(field), kF32, on[r] + j);
      hn::Store(Sigmoids(hn::Neg(field)), kF32, off[r] + j);
    }
  }
  const F32 one = hn::Set(kF32, 1.0F);
  for (size_t i = 0; i < factors.stride(); i += kLanes32) {
    const U32 lane_bits = hn::Shl(hn::Set(kU32, 1U << i % 32), hn::Iota(kU32, 0));
    for (size_t first = 0; first < hidden; first += kRun) {
      const size_t end = std::min(first + kRun, hidden);
      for (size_t r = 0; r < states.rows; ++r) {
        const U32 word = hn::Set(kU32, states.row(r)[i / 64] >> (i & 32));
        const auto is_one = hn::RebindMask(kF32, hn::TestBit(word, lane_bits));
        F32 product = one;
        for (size_t j = first; j < end; ++j) {
          const F32 factor = hn::IfThenElse(is_one, hn::Load(kF32, inverses[j] + i),
                                            hn::Load(kF32, factors[j] + i));
          product = hn::Mul(product,
                            hn::MulAdd(hn::Set(kF32, on[r][j]), factor, hn::Set(kF32, off[r][j])));
        }
        const F32 gain =
            hn::Log(kF32, hn::Clamp(product, hn::Set(kF32, 1e-37F), hn::Set(kF32, 1e37F)));
        const F32 sum =
            hn::Add(hn::Load(kF32, odds[r] + i), hn::IfThenElse(is_one, hn::Neg(gain), gain));
        hn::Store(sum, kF32, odds[r] + i);
      }
    }
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(HiddenOdds);

void PlainHiddenOdds(BitRows states, const Padded<float>& hidden_fields,
                     const Padded<float>& factors, Padded<float>& odds) {
  for (size_t r = 0; r < states.rows; ++r) {
    for (size_t j = 0; j < factors.rows(); ++j) {
      const double on = Sigmoid(hidden_fields[r][j]);
      const double off = Sigmoid(-hidden_fields[r][j]);
      for (size_t i = 0; i < states.columns; ++i) {
        odds[r][i] += static_cast<float>(states.Get(r, i) ? -std::log(off + on / factors[j][i])
                                                          : std::log(off + on * factors[j][i]));
      }
    }
  }
}

}  // namespace

void AddHiddenOdds(const Kernels& kernels, BitRows states, const Padded<float>& hidden_fields,
                   const Padded<float>& factors, Padded<float>& odds) {
  RequireShape("AddHiddenOdds: hidden fields", hidden_fields, states.rows, factors.rows());
  RequireShape("AddHiddenOdds: factors", factors, 0, states.columns);
  RequireShape("AddHiddenOdds: odds", odds, states.rows, states.columns);
  CountWork(kernels, Kernel::kEnergy, 2 * states.rows * states.columns * factors.rows());
  BOLTZLAB_DISPATCH(kernels, kEnergy, HiddenOdds, states, hidden_fields, factors, odds);
}

}  // namespace boltzlab
#endif  // HWY_ONCE
