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

// A block of chains with their generators.
class Chains {
 public:
  Chains(BitRows rows, const StreamKey& key, size_t first_chain) : block_(rows) {
    for (size_t v = 0; v < Block::kVectors; ++v) {
      streams_[v] = Streams(key, first_chain + v * kLanes32);
    }
  }

  // Updates the units first, ..., end - 1.
  void Update(const InputTables& tables, const float* bias, float strength, size_t first,
              size_t end) {
    std::array streams = streams_;  // A local copy stays in registers.
    for (size_t i = first; i < end; ++i) {
      I32 input[Block::kVectors];
      block_.Input(tables, i, InputTables::kEnd, input);
      const float offset = bias[i];
      const float step = strength * tables.units[i].step;
      int32_t* states = block_.States(kGrouping.GroupOf(i));
      const I32 bit = hn::Set(kI32, 1 << kGrouping.BitOf(i));
      HWY_UNROLL(8)
      for (size_t v = 0; v < Block::kVectors; ++v) {
        const auto on = hn::Gt(Field(offset, step, input[v]), streams[v].Logistic());
        const I32 off = hn::AndNot(bit, hn::Load(kI32, states + v * kLanes32));
        hn::Store(hn::IfThenElse(hn::RebindMask(kI32, on), hn::Or(off, bit), off), kI32,
                  states + v * kLanes32);
      }
    }
    streams_ = streams;
  }

  const Block& block() const { return block_; }

 private:
  std::array<Streams, Block::kVectors> streams_;
  Block block_;
};

void Sweep(const Couplings& couplings, std::span<const float> bias, const SweepOptions& options,
           const StreamKey& key, size_t first_chain, MutableBitRows rows) {
  const InputTables& tables = couplings.Tables(kGrouping);
  AlignedVector<Chains> blocks;
  blocks.reserve(DivideUp(rows.rows, Block::kRows));
  for (size_t first = 0; first < rows.rows; first += Block::kRows) {
    blocks.emplace_back(rows.Slice(first, Block::kRows), key, first_chain + first);
  }
  for (size_t sweep = 0; sweep < options.sweeps; ++sweep) {
    for (size_t first = 0; first < rows.columns; first += kUnitsPerTile) {
      const size_t end = std::min(first + kUnitsPerTile, rows.columns);
      for (Chains& chains : blocks)
        chains.Update(tables, bias.data(), options.strength, first, end);
    }
  }
  for (size_t b = 0; b < blocks.size(); ++b) {
    blocks[b].block().Pack(rows.Slice(b * Block::kRows, Block::kRows));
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
        float input = 0;
        for (const auto [j, weight] : couplings.links(i)) input += weight * x[j];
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
  constexpr size_t kChainsPerJob = 1024;
  const StreamKey key(rng);
  const Kernels chosen = couplings.fits_tables() ? kernels : TwinOf(kernels);
  kernels.ForEach(DivideUp(chains.rows, kChainsPerJob), [&](size_t job) {
    const size_t first = job * kChainsPerJob;
    BOLTZLAB_DISPATCH(chosen, kGibbs, Sweep, couplings, bias, options, key, first,
                      chains.Slice(first, kChainsPerJob));
  });
}

}  // namespace boltzlab
#endif  // HWY_ONCE
