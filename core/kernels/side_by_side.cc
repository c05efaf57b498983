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

#include "core/kernels/streams-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

// Up to kLanes32 fits. Every array holds one vector an entry, with one fit in each lane.
class Group {
 public:
  Group(SmallLayout layout, std::span<const SmallFit> fits)
      : layout_(layout),
        parameters_(layout.size() * kLanes32),
        mask_(parameters_.size()),
        gradient_(parameters_.size()) {
    for (size_t lane = 0; lane < kLanes32; ++lane) {
      const SmallFit& fit = fits[std::min(lane, fits.size() - 1)];
      for (size_t p = 0; p < layout.size(); ++p) {
        parameters_[p * kLanes32 + lane] = fit.parameters[p];
        mask_[p * kLanes32 + lane] = fit.mask[p];
      }
      first_row_[lane] = static_cast<int32_t>(rows_.size());
      row_count_[lane] = static_cast<float>(fit.rows.size());
      rows_.insert(rows_.end(), fit.rows.begin(), fit.rows.end());
    }
  }

  // Adds the statistics of kRows rows to the gradient. `picks` choose the rows; `draws` has a
  // logistic draw for each row's hidden units and then its visible ones.
  template <size_t kRows>
  HWY_INLINE void Accumulate(const float* picks, const float* draws) {
    const size_t units = layout_.visible + layout_.hidden;
    F32 x[kMaxSideBySideUnits][kRows];
    F32 y[kMaxSideBySideUnits][kRows];
    F32 h[kMaxSideBySideUnits][kRows];
    F32 given_x[kMaxSideBySideUnits][kRows];
    F32 given_y[kMaxSideBySideUnits][kRows];
    F32 field[kRows];
    for (size_t r = 0; r < kRows; ++r) {
      const U32 row = PickRow(picks[r]);
      for (size_t i = 0; i < layout_.visible; ++i) x[i][r] = y[i][r] = BitAsNumber(row, i);
    }
    for (size_t j = 0; j < layout_.hidden; ++j) {
      HiddenField(j, x, field);
      for (size_t r = 0; r < kRows; ++r) {
        h[j][r] = OneWhere(hn::Gt(field[r], hn::Set(kF32, draws[r * units + j])));
        given_x[j][r] = Sigmoids(field[r]);
      }
    }
    for (size_t i = 0; i < layout_.visible; ++i) {
      std::fill_n(field, kRows, Parameter(SmallLayout::VisibleBias(i)));
      for (size_t j = 0; j < layout_.hidden; ++j) AddInput(layout_.HiddenWeight(i, j), h[j], field);
      for (size_t k = i + 1; k < layout_.visible; ++k) {
        AddInput(layout_.VisibleWeight(k, i), y[k], field);
      }
      for (size_t k = 0; k < i; ++k) AddInput(layout_.VisibleWeight(i, k), y[k], field);
      for (size_t r = 0; r < kRows; ++r) {
        y[i][r] = OneWhere(hn::Gt(field[r], hn::Set(kF32, draws[r * units + layout_.hidden + i])));
      }
    }
    for (size_t j = 0; j < layout_.hidden; ++j) {
      HiddenField(j, y, field);
      for (size_t r = 0; r < kRows; ++r) given_y[j][r] = Sigmoids(field[r]);
    }

    F32 one[kRows];
    std::fill_n(one, kRows, hn::Set(kF32, 1.0F));
    for (size_t j = 0; j < layout_.hidden; ++j) {
      AddStatistic(layout_.HiddenBias(j), one, given_x[j], one, given_y[j]);
    }
    for (size_t i = 0; i < layout_.visible; ++i) {
      AddStatistic(SmallLayout::VisibleBias(i), x[i], one, y[i], one);
      for (size_t j = 0; j < layout_.hidden; ++j) {
        AddStatistic(layout_.HiddenWeight(i, j), x[i], given_x[j], y[i], given_y[j]);
      }
      for (size_t k = 0; k < i; ++k) {
        AddStatistic(layout_.VisibleWeight(i, k), x[i], x[k], y[i], y[k]);
      }
    }
  }

  void Step(float rate) {
    for (size_t at = 0; at < parameters_.size(); at += kLanes32) {
      const F32 change = hn::Mul(hn::Load(kF32, &gradient_[at]), hn::Load(kF32, &mask_[at]));
      hn::Store(hn::MulAdd(hn::Set(kF32, rate), change, hn::Load(kF32, &parameters_[at])), kF32,
                &parameters_[at]);
      hn::Store(hn::Zero(kF32), kF32, &gradient_[at]);
    }
  }

  void CopyTo(std::span<SmallFit> fits) const {
    for (size_t lane = 0; lane < fits.size(); ++lane) {
      for (size_t p = 0; p < layout_.size(); ++p) {
        fits[lane].parameters[p] = parameters_[p * kLanes32 + lane];
      }
    }
  }

 private:
  HWY_INLINE F32 Parameter(size_t p) const { return hn::Load(kF32, &parameters_[p * kLanes32]); }

  HWY_INLINE U32 PickRow(float pick) const {
    const I32 index = hn::ConvertTo(kI32, hn::Mul(hn::Set(kF32, pick), hn::Load(kF32, row_count_)));
    return hn::GatherIndex(kU32, rows_.data(), hn::Add(index, hn::Load(kI32, first_row_)));
  }

  template <size_t kRows>
  HWY_INLINE void AddInput(size_t p, const F32 (&from)[kRows], F32 (&field)[kRows]) const {
    const F32 weight = Parameter(p);
    for (size_t r = 0; r < kRows; ++r) field[r] = hn::MulAdd(weight, from[r], field[r]);
  }

  template <size_t kRows>
  HWY_INLINE void HiddenField(size_t j, const F32 (*visible)[kRows], F32 (&field)[kRows]) const {
    std::fill_n(field, kRows, Parameter(layout_.HiddenBias(j)));
    for (size_t i = 0; i < layout_.visible; ++i) {
      AddInput(layout_.HiddenWeight(i, j), visible[i], field);
    }
  }

  // gradient[p] += a b - c d, summed over the rows.
  template <size_t kRows>
  HWY_INLINE void AddStatistic(size_t p, const F32 (&a)[kRows], const F32 (&b)[kRows],
                               const F32 (&c)[kRows], const F32 (&d)[kRows]) {
    F32 sum = hn::Load(kF32, &gradient_[p * kLanes32]);
    for (size_t r = 0; r < kRows; ++r) sum = hn::NegMulAdd(c[r], d[r], hn::MulAdd(a[r], b[r], sum));
    hn::Store(sum, kF32, &gradient_[p * kLanes32]);
  }

  HWY_ALIGN int32_t first_row_[kLanes32];
  HWY_ALIGN float row_count_[kLanes32];
  SmallLayout layout_;
  AlignedVector<float> parameters_;
  AlignedVector<float> mask_;
  AlignedVector<float> gradient_;
  std::vector<uint32_t> rows_;
};

void Train(SmallLayout layout, const SmallSchedule& schedule, const StreamKey& key,
           std::span<SmallFit> fits) {
  constexpr size_t kRows = 4;  // Independent sums, to hide the latency of a multiply-add.
  const size_t units = layout.visible + layout.hidden;
  AlignedVector<float> picks(RoundUp(schedule.batch, kLogicalLanes));
  AlignedVector<float> draws(RoundUp(schedule.batch * units, kLogicalLanes));
  for (size_t first = 0; first < fits.size(); first += kLanes32) {
    const std::span<SmallFit> lanes = fits.subspan(first, std::min(kLanes32, fits.size() - first));
    Group group(layout, lanes);
    DealtStreams streams(key);
    for (const float rate : schedule.rates) {
      streams.FillUniform(picks);
      streams.FillLogistic(draws);
      size_t r = 0;
      for (; r + kRows <= schedule.batch; r += kRows) {
        group.Accumulate<kRows>(&picks[r], &draws[r * units]);
      }
      for (; r < schedule.batch; ++r) group.Accumulate<1>(&picks[r], &draws[r * units]);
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

using Units = std::array<float, kMaxSideBySideUnits>;

Units HiddenProbabilities(SmallLayout layout, const std::vector<float>& w, const Units& x) {
  Units on{};
  for (size_t j = 0; j < layout.hidden; ++j) {
    float field = w[layout.HiddenBias(j)];
    for (size_t i = 0; i < layout.visible; ++i) field += w[layout.HiddenWeight(i, j)] * x[i];
    on[j] = 1 / (1 + std::exp(-field));
  }
  return on;
}

void AddRowStatistics(SmallLayout layout, const std::vector<float>& w, uint32_t row,
                      DealtStream& stream, std::vector<float>& gradient) {
  Units x{};
  for (size_t i = 0; i < layout.visible; ++i) x[i] = static_cast<float>((row >> i) & 1);
  const Units given_x = HiddenProbabilities(layout, w, x);
  Units h{};
  for (size_t j = 0; j < layout.hidden; ++j) h[j] = stream.Uniform() < given_x[j] ? 1 : 0;
  Units y = x;
  for (size_t i = 0; i < layout.visible; ++i) {
    float field = w[SmallLayout::VisibleBias(i)];
    for (size_t j = 0; j < layout.hidden; ++j) field += w[layout.HiddenWeight(i, j)] * h[j];
    for (size_t k = i + 1; k < layout.visible; ++k) field += w[layout.VisibleWeight(k, i)] * y[k];
    for (size_t k = 0; k < i; ++k) field += w[layout.VisibleWeight(i, k)] * y[k];
    y[i] = stream.Uniform() < 1 / (1 + std::exp(-field)) ? 1 : 0;
  }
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
  std::vector<uint32_t> batch(schedule.batch);
  std::vector<float> gradient(layout.size());
  for (SmallFit& fit : fits) {
    DealtStream stream(key);
    for (const float rate : schedule.rates) {
      for (uint32_t& row : batch) {
        row = fit.rows[static_cast<size_t>(stream.Uniform() * static_cast<float>(fit.rows.size()))];
      }
      stream.FinishRound();
      std::ranges::fill(gradient, 0);
      for (const uint32_t row : batch)
        AddRowStatistics(layout, fit.parameters, row, stream, gradient);
      stream.FinishRound();
      for (size_t p = 0; p < gradient.size(); ++p) {
        fit.parameters[p] += rate / static_cast<float>(batch.size()) * fit.mask[p] * gradient[p];
      }
    }
  }
}

}  // namespace

void TrainSideBySide(const Kernels& kernels, SmallLayout layout, const SmallSchedule& schedule,
                     Rng rng, std::span<SmallFit> fits) {
  Require(layout.visible > 0 && std::max(layout.visible, layout.hidden) <= kMaxSideBySideUnits,
          "TrainSideBySide: {} visible and {} hidden units; a layer has at most {}", layout.visible,
          layout.hidden, kMaxSideBySideUnits);
  Require(schedule.batch > 0, "TrainSideBySide: the batch is empty");
  // A row is picked by a draw of 23 bits, which is fair to within 1% up to this many.
  constexpr size_t kMaxRows = 80'000;
  for (const SmallFit& fit : fits) {
    Require(!fit.rows.empty() && fit.rows.size() <= kMaxRows,
            "TrainSideBySide: {} rows; a fit has 1 to {}", fit.rows.size(), kMaxRows);
    Require(fit.parameters.size() == layout.size() && fit.mask.size() == layout.size(),
            "TrainSideBySide: {} parameters and a mask of {}, not {}", fit.parameters.size(),
            fit.mask.size(), layout.size());
  }
  BOLTZLAB_DISPATCH(kernels, kSideBySide, Train, layout, schedule, StreamKey(rng), fits);
}

}  // namespace boltzlab
#endif  // HWY_ONCE
