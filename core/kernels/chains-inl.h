// A block of Gibbs chains, one in each 16-bit lane. A unit turns on when its field exceeds a
// logistic draw. Both are first found roughly, with known bounds on their errors, and only where
// they are too close to call are they found again in full: for about one update in 1,000, at 100
// units. So the chains are exactly those that the full tables would give.
#if defined(BOLTZLAB_CORE_KERNELS_CHAINS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOLTZLAB_CORE_KERNELS_CHAINS_INL_H_
#undef BOLTZLAB_CORE_KERNELS_CHAINS_INL_H_
#else
#define BOLTZLAB_CORE_KERNELS_CHAINS_INL_H_
#endif

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "core/kernels/block-inl.h"
#include "core/kernels/couplings.h"
#include "core/kernels/short_vector-inl.h"
#include "core/kernels/streams-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {

// How one unit is updated. Its rough input is compared with a threshold, which is the rough logit
// of the draw, times `slope`, plus `offset`.
struct UnitRule {
  UnitRule(const RoughTables& tables, size_t unit, float unit_bias, float strength)
      : bias(unit_bias),
        step(strength * tables.exact->units[unit].step),
        group(RoughTables::kGrouping.GroupOf(unit)),
        bit(RoughTables::kGrouping.BitOf(unit)) {
    const RoughTables::Unit& rough = tables.units[unit];
    const float excess = std::max(1.0F, std::abs(strength));
    const float scale = rough.scale / excess;
    run_factor = static_cast<int>(
        std::clamp(std::round(32768 * strength / excess / rough.fineness), -32767.0F, 32767.0F));
    slope = scale * std::numbers::ln2_v<float>;
    offset = kRounder - scale * bias;
    // Each table is rounded, and so is each run and its factor; then the threshold, a few times.
    const auto count = static_cast<float>(rough.tables);
    const float error = count / rough.fineness / 2 + (count / RoughTables::kRun + 1) / 2 +
                        rough.fineness + scale * kRoughLogitError + 4;
    doubt = static_cast<int>(std::min(error + 1, 32767.0F));
  }

  float bias;
  float step;  // Of the full tables.
  size_t group;
  size_t bit;
  int run_factor = 0;  // From the sum of a run of tables to the rough input, in 32768ths.
  float slope = 0;
  float offset = 0;
  int doubt = 0;  // The least difference that decides.
};

class Chains {
 public:
  static constexpr size_t kVectors = 4;
  static constexpr size_t kRows = kVectors * kLanes16;

  // Takes up to kRows rows. The first half of a vector's rows are in its even lanes.
  Chains(BitRows rows, const StreamKey& key, size_t first_chain, bool metropolis)
      : states_(kGroups.GroupsFor(rows.columns) * kRows), metropolis_(metropolis) {
    for (size_t s = 0; s < streams_.size(); ++s)
      streams_[s] = Streams(key, first_chain + s * kLanes32);
    for (size_t first = 0; first < rows.columns; first += 32) {
      HWY_ALIGN uint32_t words[kRows] = {};
      for (size_t r = 0; r < rows.rows; ++r) words[r] = rows.row(r)[first / 64] >> (first % 64);
      const size_t end = kGroups.GroupsFor(std::min(first + 32, rows.columns));
      for (size_t v = 0; v < kVectors; ++v) {
        U32 even = hn::Load(kU32, words + v * kLanes16);
        U32 odd = hn::Load(kU32, words + v * kLanes16 + kLanes32);
        for (size_t group = kGroups.GroupOf(first); group < end; ++group) {
          const I16 state = hn::And(Interleaved(even, odd), Shorts(7));
          hn::Store(hn::Add(hn::Mul(state, Shorts(kNextEntry)), Shorts(kFirstEntry)), kI16,
                    &states_[group * kRows + v * kLanes16]);
          even = hn::ShiftRight<3>(even);
          odd = hn::ShiftRight<3>(odd);
        }
      }
    }
  }

  void Pack(MutableBitRows rows) const {
    std::fill_n(rows.data, rows.rows * rows.words(), 0);
    for (size_t first = 0; first < rows.columns; first += 32) {
      HWY_ALIGN uint32_t words[kRows];
      const size_t end = kGroups.GroupsFor(std::min(first + 32, rows.columns));
      for (size_t v = 0; v < kVectors; ++v) {
        U32 even = hn::Zero(kU32);
        U32 odd = hn::Zero(kU32);
        for (size_t group = end; group-- > kGroups.GroupOf(first);) {
          const U32 pairs =
              hn::BitCast(kU32, hn::Load(kI16, &states_[group * kRows + v * kLanes16]));
          even =
              hn::Or(hn::ShiftLeft<3>(even), hn::And(hn::ShiftRight<1>(pairs), hn::Set(kU32, 7)));
          odd = hn::Or(hn::ShiftLeft<3>(odd), hn::ShiftRight<25>(pairs));
        }
        hn::Store(even, kU32, words + v * kLanes16);
        hn::Store(odd, kU32, words + v * kLanes16 + kLanes32);
      }
      for (size_t r = 0; r < rows.rows; ++r) {
        rows.row(r)[first / 64] |= uint64_t{words[r]} << (first % 64);
      }
    }
  }

  // Updates the units from `first` on, which have these rules: at most kUnitsPerTile.
  void Update(const RoughTables& tables, std::span<const UnitRule> rules, size_t first) {
    HWY_ALIGN float draws[kUnitsPerTile][kRows];
    for (size_t s = 0; s < streams_.size(); s += 2) {
      Streams even = streams_[s];  // Copies stay in registers.
      Streams odd = streams_[s + 1];
      for (size_t k = 0; k < rules.size(); ++k) {
        hn::Store(even.OddNumber(), kF32, &draws[k][s * kLanes32]);
        hn::Store(odd.OddNumber(), kF32, &draws[k][(s + 1) * kLanes32]);
      }
      streams_[s] = even;
      streams_[s + 1] = odd;
    }
    I16 thresholds[kUnitsPerTile][kVectors];
    for (size_t k = 0; k < rules.size(); ++k) FindThresholds(rules[k], draws[k], thresholds[k]);
    for (size_t k = 0; k < rules.size(); ++k)
      UpdateUnit(tables, rules[k], first + k, draws[k], thresholds[k]);
  }

 private:
  using Vectors = std::array<I16, kVectors>;

  static constexpr Grouping kGroups = RoughTables::kGrouping;
  // A group's state is kept as the places of the two bytes of its entry in a table.
  static constexpr int kFirstEntry = 0x0100;
  static constexpr int kNextEntry = 0x0202;

  // By the rule of Metropolis, the threshold of a unit that is off is ln u, and that of one that is
  // on is -ln u. Its draw then gets that sign too.
  HWY_INLINE void FindThresholds(const UnitRule& rule, float* draws, I16* thresholds) const {
    HWY_UNROLL(2)
    for (size_t v = 0; v < kVectors; v += 2) {
      F32 t[4];
      for (size_t i = 0; i < 4; ++i) t[i] = hn::Load(kF32, draws + v * kLanes16 + i * kLanes32);
      ToRoughLogits(t, !metropolis_);
      for (size_t i = 0; metropolis_ && i < 4; ++i) {
        const U32 pairs = hn::BitCast(
            kU32, hn::Load(kI16, &states_[rule.group * kRows + (v + i / 2) * kLanes16]));
        const U32 on =
            hn::ShiftLeftSame(pairs, static_cast<int>((i % 2 == 0 ? 30 : 14) - rule.bit));
        const F32 sign = hn::And(hn::BitCast(kF32, on), hn::SignBit(kF32));
        float* draw = draws + v * kLanes16 + i * kLanes32;
        hn::Store(hn::Xor(hn::Load(kF32, draw), sign), kF32, draw);
        t[i] = hn::Xor(t[i], sign);
      }
      for (F32& x : t) x = hn::MulAdd(x, hn::Set(kF32, rule.slope), hn::Set(kF32, rule.offset));
      for (F32& x : t)
        x = hn::Clamp(x, hn::Set(kF32, kRounder - 32767), hn::Set(kF32, kRounder + 32767));
      thresholds[v] = Interleaved(hn::BitCast(kU32, t[0]), hn::BitCast(kU32, t[1]));
      thresholds[v + 1] = Interleaved(hn::BitCast(kU32, t[2]), hn::BitCast(kU32, t[3]));
    }
  }

  HWY_INLINE Vectors RoughInputs(const RoughTables& tables, const UnitRule& rule,
                                 size_t unit) const {
    Vectors inputs{};
    inputs.fill(hn::Zero(kI16));
    size_t t = tables.exact->units[unit].first_table;
    for (const size_t end = t + tables.units[unit].tables; t < end;) {
      Vectors run{};
      run.fill(hn::Zero(kI16));
      for (const size_t run_end = std::min(t + RoughTables::kRun, end); t < run_end; ++t) {
        const I16 table = hn::LoadDup128(kI16, &tables.sums[t * kGroups.states()]);
        const int16_t* states = &states_[tables.exact->groups[t] * kRows];
        for (size_t v = 0; v < kVectors; ++v) {
          run[v] =
              hn::Add(run[v], hn::TableLookupBytes(table, hn::Load(kI16, states + v * kLanes16)));
        }
      }
      for (size_t v = 0; v < kVectors; ++v) {
        inputs[v] =
            hn::Add(inputs[v], hn::MulFixedPoint15(Settled(run[v]), Shorts(rule.run_factor)));
      }
    }
    return inputs;
  }

  HWY_INLINE void UpdateUnit(const RoughTables& tables, const UnitRule& rule, size_t unit,
                             const float* draws, const I16* thresholds) {
    const Vectors inputs = RoughInputs(tables, rule, unit);
    int16_t* own = &states_[rule.group * kRows];
    const I16 bits = Shorts(kNextEntry << rule.bit);
    I16 gaps[kVectors];
    I16 closest = Shorts(32767);
    for (size_t v = 0; v < kVectors; ++v) {
      const I16 lead = hn::SaturatedSub(inputs[v], thresholds[v]);
      const I16 off = hn::BroadcastSignBit(lead);
      gaps[v] = hn::Xor(lead, off);  // Abs would get -32768 wrong.
      closest = hn::Min(closest, gaps[v]);
      const I16 others = hn::AndNot(bits, hn::Load(kI16, own + v * kLanes16));
      hn::Store(hn::Or(others, hn::AndNot(off, bits)), kI16, own + v * kLanes16);
    }
    const I16 doubt = Shorts(rule.doubt);
    if (hn::AllFalse(kI16, hn::Lt(closest, doubt))) return;
    HWY_UNROLL(4)
    for (size_t v = 0; v < kVectors; ++v) {
      uint64_t close = 0;  // Its low bytes come first on every target.
      hn::StoreMaskBits(kI16, hn::Lt(gaps[v], doubt), reinterpret_cast<uint8_t*>(&close));
      for (; close != 0; close &= close - 1) {
        Decide(*tables.exact, rule, unit, draws, v, std::countr_zero(close));
      }
    }
  }

  // Updates one chain's unit again, in full. Its own state is no part of its input.
  HWY_NOINLINE void Decide(const InputTables& tables, const UnitRule& rule, size_t unit,
                           const float* draws, size_t v, size_t lane) {
    int16_t* states = &states_[v * kLanes16 + lane];
    int32_t input = 0;
    for (size_t t = tables.units[unit].first_table; tables.groups[t] != InputTables::kEnd; ++t) {
      input += tables.sums[t * kGroups.states() + (states[tables.groups[t] * kRows] >> 9)];
    }
    const float number = draws[v * kLanes16 + lane % 2 * kLanes32 + lane / 2];
    const F32 draw = hn::Set(kF32, number);
    const F32 threshold =
        metropolis_
            ? hn::CopySign(hn::Log(kF32, hn::Set(kF32, std::abs(number) * 0x1p-24F)), hn::Neg(draw))
            : LogitOf(draw);
    const bool on =
        hn::GetLane(Field(rule.bias, rule.step, hn::Set(kI32, input))) > hn::GetLane(threshold);
    int16_t& own = states[rule.group * kRows];
    const int bits = kNextEntry << rule.bit;
    own = static_cast<int16_t>(on ? own | bits : own & ~bits);
  }

  std::array<Streams, 2 * kVectors> streams_;
  AlignedVector<int16_t> states_;  // [group * kRows + lane].
  bool metropolis_;
};

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
