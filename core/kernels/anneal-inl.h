// The moves of anneal.h for a block of chains, one to a lane.
#if defined(BOLTZLAB_CORE_KERNELS_ANNEAL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BOLTZLAB_CORE_KERNELS_ANNEAL_INL_H_
#undef BOLTZLAB_CORE_KERNELS_ANNEAL_INL_H_
#else
#define BOLTZLAB_CORE_KERNELS_ANNEAL_INL_H_
#endif

#include "core/kernels/anneal.h"
#include "core/kernels/block-inl.h"
#include "core/kernels/streams-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {

// Each chain carries its exponent, which a move changes by the fields of the units that it flips,
// and the scores ln(share_c q_c(x)) of every block.
class AnnealedLanes {
 public:
  static constexpr size_t kRows = Block::kRows;

  AnnealedLanes(const InputTables& tables, const float* bias, std::span<const BlockMixture> blocks,
                BitRows rows, const StreamKey& key, size_t first_chain)
      : tables_(&tables), bias_(bias), blocks_(blocks), states_(rows), scores_(blocks.size()) {
    for (size_t v = 0; v < kVectors; ++v) streams_[v] = Streams(key, first_chain + v * kLanes32);
    size_t most_units = 0;
    size_t most_components = 0;
    size_t most_levels = 0;
    for (size_t b = 0; b < blocks.size(); ++b) {
      scores_[b].resize(blocks[b].components() * kRows);
      Score(b, scores_[b].data());
      most_units = std::max(most_units, blocks[b].units.size());
      most_components = std::max(most_components, blocks[b].components());
      for (const OneHotGroup& group : blocks[b].groups)
        most_levels = std::max(most_levels, group.size());
    }
    flips_.resize(most_units * kRows);
    scratch_.resize(std::max(most_components, most_levels) * kRows);
    levels_.resize(2 * most_levels * kRows);
    for (size_t i = 0; i < rows.columns; ++i) {
      I32 input[kVectors];
      states_.Input(tables, i, InputTables::kEnd, input);
      F32 terms[kVectors];
      for (size_t v = 0; v < kVectors; ++v) {
        terms[v] = hn::Mul(On(i, v), Field(bias[i], tables.units[i].step / 2, input[v]));
      }
      AddTo(terms, 1, exponents_);
    }
  }

  // Adds ln f_to - ln f_from to the work.
  void Weigh(float from, float to) {
    const double step = static_cast<double>(to) - from;
    for (size_t r = 0; r < kRows; ++r) work_[r] += step * exponents_[r];
    for (size_t b = 0; b < blocks_.size(); ++b) {
      const size_t count = blocks_[b].components();
      const F32 log_count = hn::Set(kF32, std::log(static_cast<float>(count)));
      F32 peaks[kVectors];
      F32 ratios[kVectors];
      for (size_t v = 0; v < kVectors; ++v) {
        const float* scores = &scores_[b][v * kLanes32];
        const F32 peak = Peak(scores, count);
        peaks[v] = hn::Add(peak, log_count);
        if (count == 1) continue;
        ratios[v] = hn::Log(kF32, hn::Div(SumBelow(peak, scores, count, 1 - to),
                                          SumBelow(peak, scores, count, 1 - from)));
      }
      AddTo(peaks, -step, work_);
      if (count > 1) AddTo(ratios, 1, work_);
    }
  }

  // A sweep of a block is BeginSweep, Redraw for each of its tiles, RedrawLevel for each of its
  // groups, and EndSweep.
  void BeginSweep(size_t b, float beta) {
    const size_t count = blocks_[b].components();
    for (size_t v = 0; v < kVectors; ++v) {
      chosen_[v] = ChooseByScore(v, &scores_[b][v * kLanes32], count, 1 - beta);
    }
  }

  // Draws the block's units first, ..., end - 1, from the model at `beta` and the chosen component.
  void Redraw(size_t b, float beta, size_t first, size_t end, bool backward) {
    const BlockMixture& block = blocks_[b];
    const size_t count = block.components();
    const F32 strength = hn::Set(kF32, beta);
    const F32 rest = hn::Set(kF32, 1 - beta);
    std::array streams = streams_;  // A local copy stays in registers.
    F32 gains[kVectors];
    for (F32& gain : gains) gain = hn::Zero(kF32);
    for (size_t turn = first; turn < end; ++turn) {
      const size_t k = backward ? block.units.size() - 1 - turn : turn;
      const size_t i = block.units[k];
      I32 input[kVectors];
      states_.Input(*tables_, i, InputTables::kEnd, input);
      const float* logits = &block.logits[k * count];
      int32_t* states = states_.States(kGrouping.GroupOf(i));
      const I32 bit = hn::Set(kI32, 1 << kGrouping.BitOf(i));
      HWY_UNROLL(8)
      for (size_t v = 0; v < kVectors; ++v) {
        const F32 field = Field(bias_[i], tables_->units[i].step, input[v]);
        const F32 logit = count == 1 || beta == 1 ? hn::Set(kF32, logits[0])
                                                  : hn::GatherIndex(kF32, logits, chosen_[v]);
        const auto on =
            hn::Gt(hn::MulAdd(strength, field, hn::Mul(rest, logit)), streams[v].Logistic());
        const I32 before = hn::Load(kI32, states + v * kLanes32);
        const I32 after =
            hn::Or(hn::AndNot(bit, before), hn::IfThenElseZero(hn::RebindMask(kI32, on), bit));
        const auto was_on = hn::RebindMask(kF32, hn::TestBit(before, bit));
        gains[v] = hn::Add(
            gains[v], hn::Sub(hn::IfThenElseZero(on, field), hn::IfThenElseZero(was_on, field)));
        hn::Store(after, kI32, states + v * kLanes32);
        hn::Store(hn::Xor(before, after), kI32, &flips_[k * kRows + v * kLanes32]);
      }
    }
    streams_ = streams;
    AddTo(gains, 1, exponents_);
  }

  // Draws the level of each chain that has exactly one of the group's, as Redraw draws a unit.
  void RedrawLevel(size_t b, const OneHotGroup& group, float beta) {
    I32 held[kVectors];
    for (size_t v = 0; v < kVectors; ++v) held[v] = Vacate(group, v);
    float* gains = levels_.data();  // Of the exponent, from taking each level.
    float* scores = gains + group.size() * kRows;
    for (size_t k = 0; k < group.size(); ++k) {
      const auto [unit, value] = group[k];
      I32 input[kVectors];
      states_.Input(*tables_, unit, InputTables::kEnd, input);
      const float* logits = blocks_[b].LogitsOf(unit);
      const float sign = value ? 1 : -1;
      for (size_t v = 0; v < kVectors; ++v) {
        const F32 gain = Field(sign * bias_[unit], sign * tables_->units[unit].step, input[v]);
        const F32 rest =
            hn::Mul(hn::Set(kF32, sign * (1 - beta)), hn::GatherIndex(kF32, logits, chosen_[v]));
        const size_t at = k * kRows + v * kLanes32;
        hn::Store(gain, kF32, gains + at);
        hn::Store(hn::MulAdd(hn::Set(kF32, beta), gain, rest), kF32, scores + at);
      }
    }
    F32 changes[kVectors];
    for (size_t v = 0; v < kVectors; ++v) {
      const I32 drawn = hn::IfThenElse(hn::Lt(held[v], hn::Zero(kI32)), held[v],
                                       ChooseByScore(v, scores + v * kLanes32, group.size(), 1));
      changes[v] = hn::Zero(kF32);
      for (size_t k = 0; k < group.size(); ++k) {
        const I32 index = hn::Set(kI32, static_cast<int32_t>(k));
        const F32 gain = hn::Load(kF32, gains + k * kRows + v * kLanes32);
        const F32 taken = hn::IfThenElseZero(hn::RebindMask(kF32, hn::Eq(drawn, index)), gain);
        const F32 left = hn::IfThenElseZero(hn::RebindMask(kF32, hn::Eq(held[v], index)), gain);
        changes[v] = hn::Add(changes[v], hn::Sub(taken, left));
        FlipWhere(hn::Eq(drawn, index), group[k].unit, v);
      }
    }
    AddTo(changes, 1, exponents_);
  }

  void EndSweep(size_t b) { Score(b, scores_[b].data()); }

  // A jump is BeginJump, Redraw at beta 0, and EndJump.
  void BeginJump(size_t b) {
    exponents_before_ = exponents_;
    const BlockMixture& block = blocks_[b];
    float total = 0;
    for (size_t c = 0; c < block.components(); ++c) {
      total += block.shares[c];
      hn::Store(hn::Set(kF32, total), kF32, &scratch_[c * kLanes32]);
    }
    for (size_t v = 0; v < kVectors; ++v)
      chosen_[v] = Choose(v, block.components(), hn::Set(kF32, total));
  }

  // Keeps the proposal by the rule of Metropolis and Hastings.
  void EndJump(size_t b, float beta) {
    const BlockMixture& block = blocks_[b];
    const size_t count = block.components();
    Score(b, scratch_.data());
    HWY_ALIGN float gains[kRows];
    HWY_ALIGN float refused[kRows];
    for (size_t r = 0; r < kRows; ++r) {
      gains[r] = static_cast<float>(beta * (exponents_[r] - exponents_before_[r]));
    }
    for (size_t v = 0; v < kVectors; ++v) {
      const size_t lane = v * kLanes32;
      const F32 log_ratio = hn::Add(hn::Load(kF32, gains + lane),
                                    hn::Sub(OverProposal(&scratch_[lane], count, beta),
                                            OverProposal(&scores_[b][lane], count, beta)));
      const auto undo = hn::Lt(log_ratio, hn::Log(kF32, streams_[v].Uniform()));
      hn::Store(OneWhere(undo), kF32, refused + lane);
      for (size_t at = lane; at < count * kRows; at += kRows) {
        hn::Store(
            hn::IfThenElse(undo, hn::Load(kF32, &scores_[b][at]), hn::Load(kF32, &scratch_[at])),
            kF32, &scores_[b][at]);
      }
      for (size_t k = 0; k < block.units.size(); ++k) {
        int32_t* states = states_.States(kGrouping.GroupOf(block.units[k])) + lane;
        const I32 flips = hn::IfThenElseZero(hn::RebindMask(kI32, undo),
                                             hn::Load(kI32, &flips_[k * kRows + lane]));
        hn::Store(hn::Xor(hn::Load(kI32, states), flips), kI32, states);
      }
    }
    for (size_t r = 0; r < kRows; ++r) {
      if (refused[r] != 0) exponents_[r] = exponents_before_[r];
    }
  }

  void Finish(MutableBitRows rows, double* work) const {
    states_.Pack(rows);
    for (size_t r = 0; r < rows.rows; ++r) work[r] += work_[r];
  }

 private:
  static constexpr size_t kVectors = Block::kVectors;
  using Doubles = std::array<double, kRows>;

  static HWY_INLINE void AddTo(const F32* terms, double scale, Doubles& sums) {
    HWY_ALIGN float all[kRows];
    for (size_t v = 0; v < kVectors; ++v) hn::Store(terms[v], kF32, all + v * kLanes32);
    for (size_t r = 0; r < kRows; ++r) sums[r] += scale * all[r];
  }

  static HWY_INLINE F32 Peak(const float* scores, size_t count) {
    F32 peak = hn::Load(kF32, scores);
    for (size_t c = 1; c < count; ++c) peak = hn::Max(peak, hn::Load(kF32, scores + c * kRows));
    return peak;
  }

  // exp(power (score - peak)).
  static HWY_INLINE F32 Below(F32 peak, const float* score, float power) {
    return ExpOfMinus(hn::Mul(hn::Set(kF32, power), hn::Sub(peak, hn::Load(kF32, score))));
  }

  static HWY_INLINE F32 SumBelow(F32 peak, const float* scores, size_t count, float power) {
    F32 sum = hn::Zero(kF32);
    for (size_t c = 0; c < count; ++c) sum = hn::Add(sum, Below(peak, scores + c * kRows, power));
    return sum;
  }

  // ln of the block's factor in f_beta over its factor in q, but for a constant.
  static F32 OverProposal(const float* scores, size_t count, float beta) {
    const F32 peak = Peak(scores, count);
    const F32 ratio =
        hn::Div(SumBelow(peak, scores, count, 1 - beta), SumBelow(peak, scores, count, 1));
    return hn::NegMulAdd(hn::Set(kF32, beta), peak, hn::Log(kF32, ratio));
  }

  HWY_INLINE F32 On(size_t unit, size_t v) const {
    return BitAsNumber(hn::BitCast(kU32, states_.Get(kGrouping.GroupOf(unit), v)),
                       kGrouping.BitOf(unit));
  }

  // Draws an index from the running totals in scratch_.
  HWY_INLINE I32 Choose(size_t v, size_t count, F32 total) {
    const F32 point = hn::Mul(total, streams_[v].Uniform());
    F32 passed = hn::Zero(kF32);
    for (size_t c = 0; c + 1 < count; ++c) {
      passed = hn::Add(passed, OneWhere(hn::Lt(hn::Load(kF32, &scratch_[c * kLanes32]), point)));
    }
    return hn::ConvertTo(kI32, passed);
  }

  // Draws an index in proportion to exp(power score).
  HWY_INLINE I32 ChooseByScore(size_t v, const float* scores, size_t count, float power) {
    const F32 peak = Peak(scores, count);
    F32 total = hn::Zero(kF32);
    for (size_t c = 0; c < count; ++c) {
      total = hn::Add(total, Below(peak, scores + c * kRows, power));
      hn::Store(total, kF32, &scratch_[c * kLanes32]);
    }
    return Choose(v, count, total);
  }

  HWY_INLINE void FlipWhere(hn::Mask<decltype(kI32)> where, size_t unit, size_t v) {
    int32_t* states = states_.States(kGrouping.GroupOf(unit)) + v * kLanes32;
    const I32 bit = hn::IfThenElseZero(where, hn::Set(kI32, 1 << kGrouping.BitOf(unit)));
    hn::Store(hn::Xor(hn::Load(kI32, states), bit), kI32, states);
  }

  // Takes the level from each chain that has exactly one. Returns its index there, and else -1.
  I32 Vacate(const OneHotGroup& group, size_t v) {
    I32 count = hn::Zero(kI32);
    I32 held = hn::Zero(kI32);
    for (int32_t k = 0; const auto [unit, value] : group) {
      const auto has = hn::RebindMask(kI32, hn::Eq(On(unit, v), hn::Set(kF32, value ? 1 : 0)));
      count = hn::Add(count, hn::IfThenElseZero(has, hn::Set(kI32, 1)));
      held = hn::IfThenElse(has, hn::Set(kI32, k++), held);
    }
    held = hn::IfThenElse(hn::Eq(count, hn::Set(kI32, 1)), held, hn::Set(kI32, -1));
    for (int32_t k = 0; const Level level : group) {
      FlipWhere(hn::Eq(held, hn::Set(kI32, k++)), level.unit, v);
    }
    return held;
  }

  void Score(size_t b, float* scores) const {
    const BlockMixture& block = blocks_[b];
    const size_t count = block.components();
    for (size_t c = 0; c < count; ++c) std::fill_n(scores + c * kRows, kRows, block.offsets[c]);
    for (size_t first = 0; first < block.units.size(); first += kUnitsPerTile) {
      const size_t size = std::min(kUnitsPerTile, block.units.size() - first);
      F32 x[kUnitsPerTile][kVectors];
      for (size_t k = 0; k < size; ++k) {
        for (size_t v = 0; v < kVectors; ++v) x[k][v] = On(block.units[first + k], v);
      }
      for (size_t c = 0; c < count; ++c) {
        F32 sums[kVectors];
        for (F32& sum : sums) sum = hn::Zero(kF32);
        for (size_t k = 0; k < size; ++k) {
          const F32 logit = hn::Set(kF32, block.logits[(first + k) * count + c]);
          for (size_t v = 0; v < kVectors; ++v) sums[v] = hn::MulAdd(logit, x[k][v], sums[v]);
        }
        for (size_t v = 0; v < kVectors; ++v) {
          float* score = scores + c * kRows + v * kLanes32;
          hn::Store(hn::Add(hn::Load(kF32, score), sums[v]), kF32, score);
        }
      }
    }
  }

  std::array<Streams, kVectors> streams_;
  std::array<I32, kVectors> chosen_{};
  Doubles exponents_{};
  Doubles exponents_before_{};
  Doubles work_{};
  const InputTables* tables_;
  const float* bias_;
  std::span<const BlockMixture> blocks_;
  Block states_;
  std::vector<AlignedVector<float>> scores_;  // [block][component * kRows + chain].
  AlignedVector<float> scratch_;
  AlignedVector<float> levels_;   // For RedrawLevel.
  AlignedVector<int32_t> flips_;  // What the last Redraw of each of a block's units changed.
};

}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
