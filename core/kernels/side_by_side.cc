#include "core/kernels/side_by_side.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/kernels/dispatch.h"
#include "core/kernels/layout.h"
#include "core/kernels/streams.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/side_by_side.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/lane_gibbs-inl.h"
#include "core/kernels/streams-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

// Up to kLanes32 fits, one in each lane of every matrix.
class Group {
 public:
  Group(SmallLayout layout, std::span<const SmallFit> fits)
      : n_(layout.visible), m_(layout.hidden) {
    for (size_t lane = 0; lane < fits.size(); ++lane) {
      const SmallFit& fit = fits[lane];
      ForEachParameter([&](size_t p, Part& part, size_t i, size_t j) {
        part.value.at(i, j)[lane] = fit.parameters[p];
        part.mask.at(i, j)[lane] = fit.mask[p];
      });
      if (sources_.empty() || sources_.back().rows.data() != fit.rows.data() ||
          sources_.back().rows.size() != fit.rows.size()) {
        sources_.push_back({fit.rows, static_cast<int32_t>(lane)});
      }
    }
    Step(0);
  }

  // Adds the statistics of up to kChunk rows to the gradient. `picks` choose the rows. Each sweep's
  // `draws` have a logistic draw for each of kChunk rows' hidden units and then its visible ones.
  // The chains go on from `chains` if that is not null.
  void Accumulate(std::span<const float> picks, std::span<const float* const> draws,
                  const float* chains) {
    U32 on[kMaxSmallVisible];  // Bit r is x of row r, and bit 16 + r is its y.
    LoadRows(picks, on);
    if (m_ > 0) {
      InferHidden(0);
      Activate<true>(0, 1, draws[0]);  // The samples wait in the rows that p(h | y) will take.
    }
    for (size_t sweep = 0; sweep < draws.size(); ++sweep) {
      const float* from = sweep > 0 ? visible_.at(kChunk, 0) : chains;
      if (from != nullptr) SampleHidden(from, draws[sweep]);
      for (size_t i = 0; i < n_; ++i) on[i] = hn::And(on[i], hn::Set(kU32, 0xffff));
      ForEachTile(kChunk, n_,
                  VisibleSweep{n_, m_, visible_bias_.at(0, 0), between_.value.at(0, 0),
                               lateral_.value.at(0, 0), hidden_.at(kChunk, 0),
                               from != nullptr ? from : visible_.at(0, 0), draws[sweep] + m_,
                               visible_.at(kChunk, 0), on});
    }
    if (m_ > 0) AddHiddenStatistics();
    // x_i x_k - y_i y_k over the rows is one count of bits, once those of y are inverted.
    const size_t n = n_;
    for (size_t i = 0; i < n; ++i) {
      float* sums = lateral_.gradient.at(i, 0);
      for (size_t k = 0; k <= i; ++k, sums += kLanes32) {
        const U32 count =
            hn::PopulationCount(hn::Xor(hn::And(on[i], on[k]), hn::Set(kU32, 0xffff0000)));
        const I32 difference = hn::Sub(hn::BitCast(kI32, count), hn::Set(kI32, 16));
        hn::Store(hn::Add(hn::Load(kF32, sums), hn::ConvertTo(kF32, difference)), kF32, sums);
      }
    }
  }

  void SaveChains(float* chains) {
    for (size_t r = 0; r < kChunk; ++r) {
      std::copy_n(visible_.at(kChunk + r, 0), n_ * kLanes32, chains + LaneMatrix::Offset(r, 0));
    }
  }

  void Step(float rate) {
    const size_t n = n_;
    for (size_t i = 0; i <= n; ++i) between_.Step(i, m_, rate);
    for (size_t i = 0; i < n; ++i) {
      lateral_.Step(i, i + 1, rate);
      hn::Store(hn::Load(kF32, lateral_.value.at(i, i)), kF32, visible_bias_.at(0, i));
    }
  }

  void CopyTo(std::span<SmallFit> fits) {
    for (size_t lane = 0; lane < fits.size(); ++lane) {
      ForEachParameter([&](size_t p, Part& part, size_t i, size_t j) {
        fits[lane].parameters[p] = part.value.at(i, j)[lane];
      });
    }
  }

 private:
  struct Part {
    HWY_INLINE void Step(size_t row, size_t columns, float rate) {
      float* values = value.at(row, 0);
      float* sums = gradient.at(row, 0);
      const float* learned = mask.at(row, 0);
      for (size_t at = 0; at < columns * kLanes32; at += kLanes32) {
        const F32 change = hn::Mul(hn::Load(kF32, sums + at), hn::Load(kF32, learned + at));
        hn::Store(hn::MulAdd(hn::Set(kF32, rate), change, hn::Load(kF32, values + at)), kF32,
                  values + at);
        hn::Store(hn::Zero(kF32), kF32, sums + at);
      }
    }

    LaneMatrix value;
    LaneMatrix mask;
    LaneMatrix gradient;
  };

  // The rows of the lanes from `first_lane` up to the next source's.
  struct Source {
    std::span<const uint32_t> rows;
    int32_t first_lane;
  };

  template <class Visit>
  void ForEachParameter(Visit visit) {
    const SmallLayout layout{n_, m_};
    for (size_t j = 0; j < m_; ++j) visit(layout.HiddenBias(j), between_, n_, j);
    for (size_t i = 0; i < n_; ++i) {
      visit(SmallLayout::VisibleBias(i), lateral_, i, i);
      for (size_t j = 0; j < m_; ++j) visit(layout.HiddenWeight(i, j), between_, i, j);
      for (size_t k = 0; k < i; ++k) visit(layout.VisibleWeight(i, k), lateral_, i, k);
    }
  }

  // Rows past the end of `picks` have every unit off, the constant one too, so they add nothing.
  HWY_INLINE void LoadRows(std::span<const float> picks, U32* on) {
    const size_t n = n_;
    U32 rows[kChunk];
    for (size_t r = 0; r < kChunk; ++r) {
      rows[r] = hn::Zero(kU32);
      const F32 real = hn::Set(kF32, r < picks.size() ? 1.0F : 0.0F);
      hn::Store(real, kF32, visible_.at(r, n));
      hn::Store(real, kF32, visible_.at(kChunk + r, n));
      if (r >= picks.size()) continue;
      // Neighbouring fits mostly share their rows, so a few broadcasts beat a gather.
      for (const auto& [states, first_lane] : sources_) {
        const uint32_t row = states[static_cast<int32_t>(
            picks[r] * static_cast<float>(static_cast<int32_t>(states.size())))];
        const auto earlier =
            hn::RebindMask(kU32, hn::Lt(hn::Iota(kI32, 0), hn::Set(kI32, first_lane)));
        rows[r] = hn::IfThenElse(earlier, rows[r], hn::Set(kU32, row));
      }
    }
    for (size_t i = 0; i < n; ++i) {
      float* x = visible_.at(0, i);
      U32 bits = hn::Zero(kU32);
      for (size_t r = 0; r < kChunk; ++r) {
        const auto set = hn::TestBit(rows[r], hn::Set(kU32, 1U << i));
        bits = hn::IfThenElse(set, hn::Or(bits, hn::Set(kU32, 1U << r)), bits);
        hn::Store(OneWhere(hn::RebindMask(kF32, set)), kF32, x + r * LaneMatrix::kRow);
      }
      on[i] = bits;
    }
  }

  HWY_INLINE void InferHidden(size_t first_row) {
    ForEachTile(kChunk, m_,
                HiddenFields{n_, visible_.at(first_row, 0), between_.value.at(0, 0),
                             hidden_.at(first_row, 0)});
  }

  HWY_INLINE void SampleHidden(const float* visible, const float* draws) {
    ForEachTile(kChunk, m_,
                HiddenFields{n_, visible, between_.value.at(0, 0), hidden_.at(kChunk, 0)});
    for (size_t r = 0; r < kChunk; ++r) {
      for (size_t j = 0; j < m_; ++j) {
        float* unit = hidden_.at(kChunk + r, j);
        const F32 draw = hn::Set(kF32, draws[r * (n_ + m_) + j]);
        hn::Store(OneWhere(hn::Gt(hn::Load(kF32, unit), draw)), kF32, unit);
      }
    }
  }

  // Replaces the fields of kChunk rows by `sign` times their sigmoids. With kSample, it also
  // samples the units into the kChunk rows after them.
  template <bool kSample>
  HWY_INLINE void Activate(size_t first_row, float sign, const float* draws) {
    constexpr size_t kTogether = 4;
    const size_t m = m_;
    const size_t units = n_ + m;
    for (size_t first = 0; first < kChunk; first += kTogether) {
      float* column = hidden_.at(first_row + first, 0);
      for (size_t j = 0; j < m; ++j, column += kLanes32) {
        F32 fields[kTogether];
        for (size_t r = 0; r < kTogether; ++r) {
          fields[r] = hn::Load(kF32, column + r * LaneMatrix::kRow);
          if constexpr (kSample) {
            hn::Store(OneWhere(hn::Gt(fields[r], hn::Set(kF32, draws[(first + r) * units + j]))),
                      kF32, column + (kChunk + r) * LaneMatrix::kRow);
          }
        }
        ToExpOfMinus(fields);
        for (size_t r = 0; r < kTogether; ++r) {
          hn::Store(hn::Div(hn::Set(kF32, sign), hn::Add(hn::Set(kF32, 1.0F), fields[r])), kF32,
                    column + r * LaneMatrix::kRow);
        }
      }
    }
  }

  // With p(h | y) negated, one product over x and y together is the difference of the statistics.
  HWY_INLINE void AddHiddenStatistics() {
    InferHidden(kChunk);
    Activate<false>(kChunk, -1, nullptr);
    ForEachTile(n_ + 1, m_,
                HiddenStatistics{visible_.at(0, 0), hidden_.at(0, 0), between_.gradient.at(0, 0)});
  }

  size_t n_;
  size_t m_;
  Part between_;  // Visible by hidden, with the hidden biases as row n.
  Part lateral_;  // The lower triangle, with the visible biases on the diagonal.
  LaneMatrix visible_bias_;
  LaneMatrix visible_;  // kChunk rows of x and then of y, with a unit n that is always on.
  LaneMatrix hidden_;   // p(h | x), and then -p(h | y).
  std::vector<Source> sources_;
};

void Train(SmallLayout layout, const SmallSchedule& schedule, const StreamKey& key,
           std::span<SmallFit> fits) {
  const size_t units = layout.visible + layout.hidden;
  AlignedVector<float> picks(RoundUp(schedule.batch, kLogicalLanes));
  const size_t drawn = RoundUp(schedule.batch * units, kLogicalLanes);
  Padded<float> draws(schedule.sweeps, std::max(drawn, RoundUp(schedule.batch, kChunk) * units));
  std::vector<const float*> chunk_draws(schedule.sweeps);
  AlignedVector<float> chains(LaneMatrix::Offset(RoundUp(schedule.batch, kChunk), 0));
  for (size_t first = 0; first < fits.size(); first += kLanes32) {
    const std::span<SmallFit> lanes = fits.subspan(first, std::min(kLanes32, fits.size() - first));
    Group group(layout, lanes);
    DealtStreams streams(key);
    bool resume = false;
    for (const float rate : schedule.rates) {
      streams.FillUniform(picks);
      for (size_t s = 0; s < schedule.sweeps; ++s) {
        streams.FillLogistic({draws[s], drawn});
        // No field exceeds these, so the rows that pad the last chunk stay off.
        std::fill(draws[s] + schedule.batch * units, draws[s] + draws.columns(), HUGE_VALF);
      }
      for (size_t r = 0; r < schedule.batch; r += kChunk) {
        for (size_t s = 0; s < schedule.sweeps; ++s) chunk_draws[s] = draws[s] + r * units;
        float* saved = &chains[LaneMatrix::Offset(r, 0)];
        group.Accumulate({&picks[r], std::min(kChunk, schedule.batch - r)}, chunk_draws,
                         resume ? saved : nullptr);
        if (schedule.persistent) group.SaveChains(saved);
      }
      resume = schedule.persistent;
      group.Step(rate / static_cast<float>(schedule.batch));
    }
    group.CopyTo(lanes);
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(Train);

using Units = std::array<float, std::max(kMaxSmallVisible, kMaxSmallHidden)>;

Units HiddenProbabilities(SmallLayout layout, const std::vector<float>& w, const Units& x) {
  Units on{};
  for (size_t j = 0; j < layout.hidden; ++j) {
    float field = w[layout.HiddenBias(j)];
    for (size_t i = 0; i < layout.visible; ++i) field += w[layout.HiddenWeight(i, j)] * x[i];
    on[j] = 1 / (1 + std::exp(-field));
  }
  return on;
}

void Sweep(SmallLayout layout, const std::vector<float>& w, DealtStream& stream, Units& y) {
  Units h = HiddenProbabilities(layout, w, y);
  for (size_t j = 0; j < layout.hidden; ++j) h[j] = stream.Uniform() < h[j] ? 1 : 0;
  for (size_t i = 0; i < layout.visible; ++i) {
    float field = w[SmallLayout::VisibleBias(i)];
    for (size_t j = 0; j < layout.hidden; ++j) field += w[layout.HiddenWeight(i, j)] * h[j];
    for (size_t k = i + 1; k < layout.visible; ++k) field += w[layout.VisibleWeight(k, i)] * y[k];
    for (size_t k = 0; k < i; ++k) field += w[layout.VisibleWeight(i, k)] * y[k];
    y[i] = stream.Uniform() < 1 / (1 + std::exp(-field)) ? 1 : 0;
  }
}

void AddRowStatistics(SmallLayout layout, const std::vector<float>& w, const Units& x,
                      const Units& y, std::vector<float>& gradient) {
  const Units given_x = HiddenProbabilities(layout, w, x);
  const Units given_y = HiddenProbabilities(layout, w, y);
  for (size_t j = 0; j < layout.hidden; ++j) {
    gradient[layout.HiddenBias(j)] += given_x[j] - given_y[j];
  }
  for (size_t i = 0; i < layout.visible; ++i) {
    gradient[SmallLayout::VisibleBias(i)] += x[i] - y[i];
    for (size_t j = 0; j < layout.hidden; ++j) {
      gradient[layout.HiddenWeight(i, j)] += x[i] * given_x[j] - y[i] * given_y[j];
    }
    for (size_t k = 0; k < i; ++k)
      gradient[layout.VisibleWeight(i, k)] += x[i] * x[k] - y[i] * y[k];
  }
}

void PlainTrain(SmallLayout layout, const SmallSchedule& schedule, const StreamKey& key,
                std::span<SmallFit> fits) {
  std::vector<Units> batch(schedule.batch);
  std::vector<float> gradient(layout.size());
  for (SmallFit& fit : fits) {
    DealtStream stream(key);
    std::vector<Units> chains;
    for (const float rate : schedule.rates) {
      for (Units& x : batch) {
        const uint32_t row =
            fit.rows[static_cast<size_t>(stream.Uniform() * static_cast<float>(fit.rows.size()))];
        for (size_t i = 0; i < layout.visible; ++i) x[i] = static_cast<float>((row >> i) & 1);
      }
      stream.FinishRound();
      if (chains.empty() || !schedule.persistent) chains = batch;
      for (size_t sweep = 0; sweep < schedule.sweeps; ++sweep) {
        for (Units& y : chains) Sweep(layout, fit.parameters, stream, y);
        stream.FinishRound();
      }
      std::ranges::fill(gradient, 0);
      for (size_t r = 0; r < batch.size(); ++r) {
        AddRowStatistics(layout, fit.parameters, batch[r], chains[r], gradient);
      }
      for (size_t p = 0; p < gradient.size(); ++p) {
        fit.parameters[p] += rate / static_cast<float>(batch.size()) * fit.mask[p] * gradient[p];
      }
    }
  }
}

}  // namespace

void TrainSideBySide(const Kernels& kernels, SmallLayout layout, const SmallSchedule& schedule,
                     Rng rng, std::span<SmallFit> fits) {
  Require(
      layout.visible > 0 && layout.visible <= kMaxSmallVisible && layout.hidden <= kMaxSmallHidden,
      "TrainSideBySide: {} visible and {} hidden units; the most are {} and {}", layout.visible,
      layout.hidden, kMaxSmallVisible, kMaxSmallHidden);
  Require(schedule.batch > 0, "TrainSideBySide: the batch is empty");
  Require(schedule.sweeps > 0, "TrainSideBySide: a step has no sweeps");
  // A row is picked by a draw of 23 bits, which is fair to within 1% up to this many.
  constexpr size_t kMaxRows = 80'000;
  for (const SmallFit& fit : fits) {
    Require(!fit.rows.empty() && fit.rows.size() <= kMaxRows,
            "TrainSideBySide: {} rows; a fit has 1 to {}", fit.rows.size(), kMaxRows);
    Require(fit.parameters.size() == layout.size() && fit.mask.size() == layout.size(),
            "TrainSideBySide: {} parameters and a mask of {}, not {}", fit.parameters.size(),
            fit.mask.size(), layout.size());
  }
  // A row meets each weight twice in a sweep, and three times more in the two statistics.
  const size_t sweep = 2 * layout.size() + kWorkOfExponential * (layout.visible + layout.hidden);
  CountWork(kernels, Kernel::kSideBySide,
            fits.size() * schedule.rates.size() * schedule.batch *
                (schedule.sweeps * sweep + 3 * layout.size()));
  BOLTZLAB_DISPATCH(kernels, kSideBySide, Train, layout, schedule, StreamKey(rng), fits);
}

}  // namespace boltzlab
#endif  // HWY_ONCE
