#include "core/kernels/gibbs.h"

#include <cmath>
#include <vector>

#include "core/base/check.h"
#include "core/kernels/dispatch.h"
#include "core/kernels/streams.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/gibbs.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/block-inl.h"
#include "core/kernels/streams-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

void Sweep(const Couplings& couplings, std::span<const float> bias, const SweepOptions& options,
           const StreamKey& key, size_t first_chain, MutableBitRows chains) {
  const size_t units = couplings.units();
  const F32 strength = hn::Set(kF32, options.strength);
  Block block(units);
  for (size_t first = 0; first < chains.rows; first += Block::kRows) {
    const MutableBitRows rows = chains.Slice(first, Block::kRows);
    block.Unpack(rows);
    Streams streams[Block::kVectors];
    for (size_t v = 0; v < Block::kVectors; ++v) {
      streams[v] = Streams(key, first_chain + first + v * kLanes32);
    }
    for (size_t sweep = 0; sweep < options.sweeps; ++sweep) {
      for (size_t i = 0; i < units; ++i) {
        F32 input[Block::kVectors];
        block.Input(couplings, i, units, input);
        HWY_UNROLL(4)
        for (size_t v = 0; v < Block::kVectors; ++v) {
          const F32 field = hn::MulAdd(strength, input[v], hn::Set(kF32, bias[i]));
          block.Set(i, v, OneWhere(hn::Gt(field, streams[v].Logistic())));
        }
      }
    }
    block.Pack(rows);
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(Sweep);

void PlainSweep(const Couplings& couplings, std::span<const float> bias,
                const SweepOptions& options, const StreamKey& key, size_t first_chain,
                MutableBitRows chains) {
  const size_t units = couplings.units();
  std::vector<float> x(units);
  for (size_t chain = 0; chain < chains.rows; ++chain) {
    Stream stream(key, first_chain + chain);
    for (size_t i = 0; i < units; ++i) x[i] = chains.Get(chain, i) ? 1 : 0;
    for (size_t sweep = 0; sweep < options.sweeps; ++sweep) {
      for (size_t i = 0; i < units; ++i) {
        const float* weights = couplings.weights()[i];
        float input = 0;
        for (size_t j = 0; j < units; ++j) input += weights[j] * x[j];
        const float on = 1 / (1 + std::exp(-bias[i] - options.strength * input));
        x[i] = stream.Uniform() < on ? 1 : 0;
      }
    }
    for (size_t i = 0; i < units; ++i) chains.Set(chain, i, x[i] != 0);
  }
}

}  // namespace

void GibbsSweeps(const Kernels& kernels, const Couplings& couplings, std::span<const float> bias,
                 const SweepOptions& options, Rng rng, MutableBitRows chains) {
  Require(chains.columns == couplings.units() && bias.size() == couplings.units(),
          "GibbsSweeps: {} units, but {} biases and chains of {}", couplings.units(), bias.size(),
          chains.columns);
  constexpr size_t kChainsPerJob = 1024;
  const StreamKey key(rng);
  kernels.ForEach(DivideUp(chains.rows, kChainsPerJob), [&](size_t job) {
    const size_t first = job * kChainsPerJob;
    BOLTZLAB_DISPATCH(kernels, kGibbs, Sweep, couplings, bias, options, key, first,
                      chains.Slice(first, kChainsPerJob));
  });
}

}  // namespace boltzlab
#endif  // HWY_ONCE
