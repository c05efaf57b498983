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
#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR
#include "core/kernels/lane_gibbs-inl.h"
#endif

namespace boltzlab {
namespace {
// NOLINTNEXTLINE(readability-redundant-declaration): this file includes itself for each target.
void PlainTrain(SmallLayout layout, const SmallSchedule& schedule, const StreamKey& key,
                std::span<SmallFit> fits);
}  // namespace
}  // namespace boltzlab

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

// Without vectors, the reference kernel is as fast.
void Train(SmallLayout layout, const SmallSchedule& schedule, const StreamKey& key,
           std::span<SmallFit> fits) {
  PlainTrain(layout, schedule, key, fits);
}

#else

void Train(SmallLayout layout, const SmallSchedule& schedule, const StreamKey& key,
           std::span<SmallFit> fits) {
  AlignedVector<LaneFits> groups;
  for (size_t first = 0; first < fits.size(); first += kLanes16) {
    groups.emplace_back(layout, schedule,
                        fits.subspan(first, std::min(kLanes16, fits.size() - first)));
  }
  // The groups take turns of several steps, so that they share the draws and yet stay in L1.
  constexpr size_t kStepsInATurn = 16;
  const size_t units = layout.visible + layout.hidden;
  std::vector<StepDraws> draws(kStepsInATurn, StepDraws(units, schedule));
  DealtStreams streams(key);
  for (size_t first = 0; first < schedule.rates.size(); first += kStepsInATurn) {
    const size_t steps = std::min(kStepsInATurn, schedule.rates.size() - first);
    for (size_t s = 0; s < steps; ++s) draws[s].Draw(streams);
    for (LaneFits& group : groups) {
      for (size_t s = 0; s < steps; ++s) group.Step(first + s, draws[s]);
    }
  }
  for (LaneFits& group : groups) group.Finish();
}

#endif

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

// Each unit is sampled in every chain in turn, which is the order of the vector code's draws.
void Sweep(SmallLayout layout, const std::vector<float>& w, DealtStream& stream,
           std::span<Units> chains) {
  std::vector<Units> hidden;
  for (const Units& y : chains) hidden.push_back(HiddenProbabilities(layout, w, y));
  for (size_t j = 0; j < layout.hidden; ++j) {
    for (Units& h : hidden) h[j] = stream.Uniform() < h[j] ? 1 : 0;
    stream.FinishRound();
  }
  for (size_t i = 0; i < layout.visible; ++i) {
    for (size_t r = 0; r < chains.size(); ++r) {
      Units& y = chains[r];
      float field = w[SmallLayout::VisibleBias(i)];
      for (size_t j = 0; j < layout.hidden; ++j)
        field += w[layout.HiddenWeight(i, j)] * hidden[r][j];
      for (size_t k = i + 1; k < layout.visible; ++k) field += w[layout.VisibleWeight(k, i)] * y[k];
      for (size_t k = 0; k < i; ++k) field += w[layout.VisibleWeight(i, k)] * y[k];
      y[i] = stream.Uniform() < 1 / (1 + std::exp(-field)) ? 1 : 0;
    }
    stream.FinishRound();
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
            fit.rows[static_cast<size_t>(stream.Uniform() * static_cast<double>(fit.rows.size()))];
        for (size_t i = 0; i < layout.visible; ++i) x[i] = static_cast<float>((row >> i) & 1);
      }
      stream.FinishRound();
      if (chains.empty() || !schedule.persistent) chains = batch;
      for (size_t sweep = 0; sweep < schedule.sweeps; ++sweep) {
        Sweep(layout, fit.parameters, stream, chains);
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
