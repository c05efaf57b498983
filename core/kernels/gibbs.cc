#include "core/kernels/gibbs.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/check.h"
#include "core/kernels/dispatch.h"
#include "core/kernels/flip_tables.h"
#include "core/kernels/streams.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/gibbs.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/kernels/streams-inl.h"
#if HWY_TARGET != HWY_SCALAR
#include "core/kernels/chains-inl.h"
#endif

namespace boltzlab {
namespace {
// NOLINTNEXTLINE(readability-redundant-declaration): this file includes itself for each target.
void PlainSweep(const Couplings& couplings, std::span<const float> bias,
                const SweepOptions& options, const StreamKey& key, size_t first_chain,
                MutableBitRows chains);
}  // namespace
}  // namespace boltzlab

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

// Without vectors there are no lanes to fill.
void Sweep(const Couplings& couplings, std::span<const float> bias, const SweepOptions& options,
           const StreamKey& key, size_t first_chain, MutableBitRows rows) {
  PlainSweep(couplings, bias, options, key, first_chain, rows);
}

#else

void Sweep(const Couplings& couplings, std::span<const float> bias, const SweepOptions& options,
           const StreamKey& key, size_t first_chain, MutableBitRows rows) {
  const RoughTables& tables = couplings.Rough();
  std::vector<UnitRule> rules;
  for (size_t i = 0; i < rows.columns; ++i)
    rules.emplace_back(tables, i, bias[i], options.strength);
  AlignedVector<Chains> blocks;
  blocks.reserve(DivideUp(rows.rows, Chains::kRows));
  for (size_t first = 0; first < rows.rows; first += Chains::kRows) {
    blocks.emplace_back(rows.Slice(first, Chains::kRows), key, first_chain + first,
                        options.metropolis);
  }
  for (size_t sweep = 0; sweep < options.sweeps; ++sweep) {
    for (size_t first = 0; first < rows.columns; first += kUnitsPerTile) {
      const std::span tile(&rules[first], std::min(kUnitsPerTile, rows.columns - first));
      for (Chains& chains : blocks) chains.Update(tables, tile, first);
    }
  }
  for (size_t b = 0; b < blocks.size(); ++b) {
    blocks[b].Pack(rows.Slice(b * Chains::kRows, Chains::kRows));
  }
}

#endif

// A bit for each lane whose input exceeds its threshold.
HWY_INLINE uint32_t LanesAbove(I32 inputs, I32 thresholds) {
  uint64_t bits = 0;  // Its low bytes come first on every target.
  hn::StoreMaskBits(kI32, hn::Gt(inputs, thresholds), reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

// Adds the weights of the unit at `place` to its neighbours' inputs, or takes them away if `off`
// is -1. Returns `own`, the inputs of that unit's own vector, after the change.
template <bool kDense>
HWY_INLINE I32 SpreadFlip(const FlipTables& tables, size_t place, int32_t off,
                          int32_t* HWY_RESTRICT inputs, I32 own) {
  if constexpr (kDense) {
    const int32_t* row = tables.dense[place];
    const I32 sign = hn::Set(kI32, off);
    const auto changed = [&](I32 input, size_t at) HWY_ATTR {
      return hn::Add(hn::Sub(input, sign), hn::Xor(hn::Load(kI32, row + at), sign));
    };
    own = changed(own, place / kLanes32 * kLanes32);
    for (size_t at = 0; at < tables.units.size(); at += kLanes32) {
      hn::Store(changed(hn::Load(kI32, inputs + at), at), kI32, inputs + at);
    }
  } else {
    for (size_t k = tables.starts[place]; k < tables.starts[place + 1]; ++k) {
      inputs[tables.links[k].place] += (tables.links[k].weight ^ off) - off;
    }
  }
  return own;
}

template <bool kDense>
void FollowFlips(const FlipTables& tables, size_t sweeps, const StreamKey& key,
                 MutableBitRows row) {
  constexpr size_t kDraws = 512;
  const size_t places = tables.units.size();
  AlignedVector<int32_t> inputs(places);
  std::vector<uint32_t> states(places / kLanes32);  // A bit for each lane.
  for (size_t p = 0; p < places; ++p) {
    if (tables.units[p] == FlipTables::kNoUnit || !row.Get(0, tables.units[p])) continue;
    states[p / kLanes32] |= 1U << p % kLanes32;
    SpreadFlip<kDense>(tables, p, 0, inputs.data(), hn::Zero(kI32));
  }
  DealtStreams streams(key);
  HWY_ALIGN float draws[kDraws];
  for (size_t sweep = 0; sweep < sweeps; ++sweep) {
    for (size_t first = 0; first < places; first += kLanes32) {
      if (first % kDraws == 0) streams.FillLogistic({draws, std::min(kDraws, places - first)});
      const F32 needed =
          hn::Sub(hn::Load(kF32, draws + first % kDraws), hn::Load(kF32, &tables.bias[first]));
      const I32 thresholds = hn::ConvertTo(kI32, hn::Mul(needed, hn::Set(kF32, tables.scale)));
      const uint32_t before = states[first / kLanes32];
      I32 own = hn::Load(kI32, &inputs[first]);
      uint32_t after = before;
      for (uint32_t flips = LanesAbove(own, thresholds) ^ before; flips != 0;) {
        const int lane = std::countr_zero(flips);
        after ^= 1U << lane;
        own = SpreadFlip<kDense>(tables, first + lane, -static_cast<int32_t>(before >> lane & 1),
                                 inputs.data(), own);
        // In a dense model, a flip may change the minds of the units after it.
        flips = (kDense ? LanesAbove(own, thresholds) ^ before : flips) & (flips ^ -flips);
      }
      states[first / kLanes32] = after;
    }
  }
  for (size_t p = 0; p < places; ++p) {
    if (tables.units[p] == FlipTables::kNoUnit) continue;
    row.Set(0, tables.units[p], (states[p / kLanes32] >> p % kLanes32 & 1) != 0);
  }
}

void SweepAlone(const Couplings& /*couplings*/, const FlipTables& tables, size_t sweeps,
                const StreamKey& key, MutableBitRows row) {
  (tables.dense.rows() > 0 ? FollowFlips<true> : FollowFlips<false>)(tables, sweeps, key, row);
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(Sweep);
HWY_EXPORT(SweepAlone);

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
        float input = 0;
        for (const auto [j, weight] : couplings.links(i))
          input += static_cast<float>(weight) * x[j];
        const float field = bias[i] + options.strength * input;
        if (!options.metropolis) {
          x[i] = stream.Uniform() < 1 / (1 + std::exp(-field)) ? 1 : 0;
        } else if (stream.Uniform() < std::exp((1 - 2 * x[i]) * field)) {
          x[i] = 1 - x[i];
        }
      }
    }
    for (size_t i = 0; i < units; ++i) chains.Set(chain, i, x[i] != 0);
  }
}

void PlainSweepAlone(const Couplings& couplings, const FlipTables& tables, size_t sweeps,
                     const StreamKey& key, MutableBitRows row) {
  DealtStream stream(key);
  for (size_t sweep = 0; sweep < sweeps; ++sweep) {
    for (size_t p = 0; p < tables.units.size(); ++p) {
      const float draw = stream.Uniform();
      if (tables.units[p] == FlipTables::kNoUnit) continue;
      double field = tables.bias[p];
      for (const auto [j, weight] : couplings.links(tables.units[p]))
        field += row.Get(0, j) ? weight : 0;
      row.Set(0, tables.units[p], draw < Sigmoid(field));
    }
  }
}

// Checks the shapes, counts the work, and returns the kernels that can do it.
Kernels BeginSweeps(const Kernels& kernels, const Couplings& couplings, std::span<const float> bias,
                    size_t sweeps, BitRows chains) {
  Require(chains.columns == couplings.units() && bias.size() == couplings.units(),
          "GibbsSweeps: {} units, but {} biases and chains of {}", couplings.units(), bias.size(),
          chains.columns);
  CountWork(
      kernels, Kernel::kGibbs,
      chains.rows * sweeps * (couplings.CountLinks() + kWorkOfExponential * couplings.units()));
  return couplings.fits_tables() ? kernels : ReferenceOf(kernels);
}

}  // namespace

void CachedSweeps(const Kernels& kernels, const Couplings& couplings, std::span<const float> bias,
                  size_t sweeps, Rng rng, MutableBitRows chains) {
  const Kernels chosen = BeginSweeps(kernels, couplings, bias, sweeps, chains);
  const FlipTables tables(couplings, bias);
  kernels.ForEach(chains.rows, [&](size_t r) {
    BOLTZLAB_DISPATCH(chosen, kGibbs, SweepAlone, couplings, tables, sweeps, StreamKey(rng.Fork(r)),
                      chains.Slice(r, 1));
  });
}

void GibbsSweeps(const Kernels& kernels, const Couplings& couplings, std::span<const float> bias,
                 const SweepOptions& options, Rng rng, MutableBitRows chains) {
  const Kernels chosen = BeginSweeps(kernels, couplings, bias, options.sweeps, chains);
  // Large jobs share their tables best, but each thread needs one.
  const size_t each = DivideUp(chains.rows, tbb::this_task_arena::max_concurrency());
  const size_t per_job = std::clamp<size_t>(RoundUp(each, 128), 128, 1024);
  const StreamKey key(rng);
  kernels.ForEach(DivideUp(chains.rows, per_job), [&](size_t job) {
    const size_t first = job * per_job;
    BOLTZLAB_DISPATCH(chosen, kGibbs, Sweep, couplings, bias, options, key, first,
                      chains.Slice(first, per_job));
  });
}

}  // namespace boltzlab
#endif  // HWY_ONCE
