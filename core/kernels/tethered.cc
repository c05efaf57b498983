#include "core/kernels/tethered.h"

#include <algorithm>
#include <array>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/kernels/dispatch.h"
#include "core/kernels/streams.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/tethered.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/block-inl.h"
#include "core/kernels/streams-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

// A block of chains, one to a lane. Distances are whole numbers, which floats hold exactly.
class TetheredLanes {
 public:
  TetheredLanes(BitRows rows, Tethers tethers, const StreamKey& key, size_t first_chain)
      : block_(rows), origin_(tethers.origin) {
    HWY_ALIGN float lengths[Block::kRows] = {};
    HWY_ALIGN float stiffnesses[Block::kRows] = {};
    for (size_t r = 0; r < rows.rows; ++r) {
      lengths[r] = tethers.springs[first_chain + r].length;
      stiffnesses[r] = tethers.springs[first_chain + r].stiffness;
    }
    for (size_t v = 0; v < kVectors; ++v) {
      streams_[v] = Streams(key, first_chain + v * kLanes32);
      slacks_[v] = hn::Sub(hn::Load(kF32, lengths + v * kLanes32), hn::Set(kF32, 0.5F));
      stiffnesses_[v] = hn::Load(kF32, stiffnesses + v * kLanes32);
      distances_[v] = hn::Zero(kF32);
    }
    for (size_t i = 0; i < origin_.size(); ++i) {
      for (size_t v = 0; v < kVectors; ++v) {
        distances_[v] = hn::Add(distances_[v], Away(i, block_.Get(kGrouping.GroupOf(i), v)));
      }
    }
  }

  void Sweep(const InputTables& tables, const float* bias) {
    std::array streams = streams_;  // Local copies stay in registers.
    std::array distances = distances_;
    for (size_t i = 0; i < origin_.size(); ++i) {
      I32 input[kVectors];
      block_.Input(tables, i, InputTables::kEnd, input);
      int32_t* states = block_.States(kGrouping.GroupOf(i));
      const I32 bit = hn::Set(kI32, 1 << kGrouping.BitOf(i));
      const F32 outward = hn::Set(kF32, origin_[i] != 0 ? -1.0F : 1.0F);
      HWY_UNROLL(8)
      for (size_t v = 0; v < kVectors; ++v) {
        const I32 before = hn::Load(kI32, states + v * kLanes32);
        const F32 others = hn::Sub(distances[v], Away(i, before));
        const F32 field = hn::MulAdd(hn::Mul(outward, stiffnesses_[v]), hn::Sub(slacks_[v], others),
                                     Field(bias[i], tables.units[i].step, input[v]));
        const auto on = hn::RebindMask(kI32, hn::Gt(field, streams[v].Logistic()));
        const I32 after = hn::Or(hn::AndNot(bit, before), hn::IfThenElseZero(on, bit));
        hn::Store(after, kI32, states + v * kLanes32);
        distances[v] = hn::Add(others, Away(i, after));
      }
    }
    streams_ = streams;
    distances_ = distances;
  }

  void Finish(MutableBitRows rows, uint32_t* distances) const {
    block_.Pack(rows);
    HWY_ALIGN float all[Block::kRows];
    for (size_t v = 0; v < kVectors; ++v) hn::Store(distances_[v], kF32, all + v * kLanes32);
    for (size_t r = 0; r < rows.rows; ++r) distances[r] = static_cast<uint32_t>(all[r]);
  }

 private:
  static constexpr size_t kVectors = Block::kVectors;

  // 1 where the unit, in these states of its group, differs from the origin.
  HWY_INLINE F32 Away(size_t unit, I32 states) const {
    const int32_t bit = 1 << kGrouping.BitOf(unit);
    const I32 away = hn::Set(kI32, origin_[unit] != 0 ? 0 : bit);
    return OneWhere(hn::RebindMask(kF32, hn::Eq(hn::And(states, hn::Set(kI32, bit)), away)));
  }

  std::array<Streams, kVectors> streams_;
  std::array<F32, kVectors> slacks_{};  // From this distance, a step outward is free.
  std::array<F32, kVectors> stiffnesses_{};
  std::array<F32, kVectors> distances_{};
  Block block_;
  std::span<const uint8_t> origin_;
};

void SweepTethered(const Couplings& couplings, std::span<const float> bias, Tethers tethers,
                   size_t sweeps, const StreamKey& key, size_t first_chain, MutableBitRows rows,
                   uint32_t* distances) {
  const InputTables& tables = couplings.Tables(kGrouping);
  for (size_t first = 0; first < rows.rows; first += Block::kRows) {
    TetheredLanes lanes(rows.Slice(first, Block::kRows), tethers, key, first_chain + first);
    for (size_t sweep = 0; sweep < sweeps; ++sweep) lanes.Sweep(tables, bias.data());
    lanes.Finish(rows.Slice(first, Block::kRows), distances + first);
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(SweepTethered);

void PlainSweepTethered(const Couplings& couplings, std::span<const float> bias, Tethers tethers,
                        size_t sweeps, const StreamKey& key, size_t first_chain,
                        MutableBitRows chains, uint32_t* distances) {
  for (size_t chain = 0; chain < chains.rows; ++chain) {
    Stream stream(key, first_chain + chain);
    const Spring spring = tethers.springs[first_chain + chain];
    const auto away = [&](size_t i, bool on) { return on != (tethers.origin[i] != 0) ? 1 : 0; };
    uint32_t distance = 0;
    for (size_t i = 0; i < chains.columns; ++i) distance += away(i, chains.Get(chain, i));
    for (size_t step = 0; step < sweeps * chains.columns; ++step) {
      const size_t i = step % chains.columns;
      distance -= away(i, chains.Get(chain, i));
      double field = bias[i] + spring.Energy(distance + away(i, false)) -
                     spring.Energy(distance + away(i, true));
      for (const auto [j, weight] : couplings.links(i)) field += chains.Get(chain, j) ? weight : 0;
      chains.Set(chain, i, stream.Uniform() < Sigmoid(field));
      distance += away(i, chains.Get(chain, i));
    }
    distances[chain] = distance;
  }
}

}  // namespace

void TetheredSweeps(const Kernels& kernels, const Couplings& couplings, std::span<const float> bias,
                    Tethers tethers, size_t sweeps, Rng rng, MutableBitRows chains,
                    std::span<uint32_t> distances) {
  const size_t units = couplings.units();
  Require(chains.columns == units && bias.size() == units && tethers.origin.size() == units,
          "TetheredSweeps: {} units, but {} biases, an origin of {} and chains of {}", units,
          bias.size(), tethers.origin.size(), chains.columns);
  Require(tethers.springs.size() == chains.rows && distances.size() == chains.rows,
          "TetheredSweeps: {} chains, but {} springs and {} distances", chains.rows,
          tethers.springs.size(), distances.size());
  CountWork(kernels, Kernel::kGibbs,
            chains.rows * sweeps * (couplings.CountLinks() + kWorkOfExponential * units));
  constexpr size_t kChainsPerJob = 128;
  const StreamKey key(rng);
  const Kernels chosen = couplings.fits_tables() ? kernels : TwinOf(kernels);
  kernels.ForEach(DivideUp(chains.rows, kChainsPerJob), [&](size_t job) {
    const size_t first = job * kChainsPerJob;
    BOLTZLAB_DISPATCH(chosen, kGibbs, SweepTethered, couplings, bias, tethers, sweeps, key, first,
                      chains.Slice(first, kChainsPerJob), &distances[first]);
  });
}

}  // namespace boltzlab
#endif  // HWY_ONCE
