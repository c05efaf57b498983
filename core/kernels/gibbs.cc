#include "core/kernels/gibbs.h"

#include <tbb/task_arena.h>

#include <cmath>
#include <vector>

#include "core/base/check.h"
#include "core/kernels/dispatch.h"
#include "core/kernels/streams.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/gibbs.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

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
    blocks.emplace_back(rows.Slice(first, Chains::kRows), key, first_chain + first);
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
        float input = 0;
        for (const auto [j, weight] : couplings.links(i))
          input += static_cast<float>(weight) * x[j];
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
  CountWork(kernels, Kernel::kGibbs,
            chains.rows * options.sweeps *
                (couplings.CountLinks() + kWorkOfExponential * couplings.units()));
  // Large jobs share their tables best, but each thread needs one.
  const size_t each = DivideUp(chains.rows, tbb::this_task_arena::max_concurrency());
  const size_t per_job = std::clamp<size_t>(RoundUp(each, 128), 128, 1024);
  const StreamKey key(rng);
  const Kernels chosen = couplings.fits_tables() ? kernels : ReferenceOf(kernels);
  kernels.ForEach(DivideUp(chains.rows, per_job), [&](size_t job) {
    const size_t first = job * per_job;
    BOLTZLAB_DISPATCH(chosen, kGibbs, Sweep, couplings, bias, options, key, first,
                      chains.Slice(first, per_job));
  });
}

}  // namespace boltzlab
#endif  // HWY_ONCE
