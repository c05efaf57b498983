#include "core/infer/sampling/bipartite.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/base/math.h"
#include "core/infer/weights.h"
#include "core/kernels/contrastive.h"
#include "core/kernels/dense_products.h"
#include "core/kernels/products.h"

namespace boltzlab {
namespace {

constexpr size_t kStartsAtOnce = 12;

// Some starts, as they descend to their fixed points.
class MeanFieldDescent {
 public:
  // The first batch has all off, all on and all halfway. The others are states cooled from random.
  MeanFieldDescent(const Kernels& kernels, const Bipartite& rbm, bool first, Rng rng)
      : kernels_(kernels), rbm_(rbm) {
    constexpr size_t kCoolingSteps = 4;
    MeanField uniform;
    for (const size_t side : {kEvenSide, kOddSide}) {
      uniform.logits[side].resize(rbm.biases[side].size());
      logits_[side] = means_[side] = {kStartsAtOnce, rbm.biases[side].size()};
    }
    BipartiteChains chains(kernels, rbm, {&uniform, 1}, kStartsAtOnce, rng);
    for (size_t t = 0; t < kCoolingSteps; ++t) chains.Sweep(static_cast<float>(t) / kCoolingSteps);
    for (size_t r = 0; r < kStartsAtOnce; ++r) {
      for (size_t k = 0; k < rbm.biases[kEvenSide].size(); ++k) {
        means_[kEvenSide][r][k] = first && r < 3
                                      ? static_cast<float>(r) / 2
                                      : static_cast<float>(chains.states(kEvenSide).Get(r, k));
      }
    }
  }

  void Run() {
    constexpr size_t kMostPasses = 64;
    constexpr float kSettled = 0.01F;
    Update(kOddSide);
    for (size_t pass = 0; pass < kMostPasses; ++pass) {
      const Padded<float> before = means_[kEvenSide];
      Update(kEvenSide);
      Update(kOddSide);
      const auto near = [](float a, float b) { return std::abs(a - b) < kSettled; };
      if (std::ranges::equal(before.flat(), means_[kEvenSide].flat(), near)) return;
    }
  }

  bool Reached(size_t r, const MeanField& point) const {
    for (const size_t side : {kEvenSide, kOddSide}) {
      for (size_t k = 0; k < point.logits[side].size(); ++k) {
        const float theirs = point.logits[side][k];
        if (std::abs(logits_[side][r][k] - theirs) > 1 &&
            std::abs(means_[side][r][k] - Sigmoid(theirs)) > 0.25) {
          return false;
        }
      }
    }
    return true;
  }

  MeanField Point(size_t r) const {
    MeanField point{.starts = 1};
    for (const size_t side : {kEvenSide, kOddSide}) {
      point.logits[side].assign(logits_[side][r], logits_[side][r] + rbm_.biases[side].size());
      for (const float logit : point.logits[side]) point.log_sum += Softplus(logit);
    }
    // The odd side was updated last, so its softplus has all the terms in which it has a part.
    point.bound = point.log_sum;
    for (size_t k = 0; k < point.logits[kEvenSide].size(); ++k) {
      point.bound +=
          means_[kEvenSide][r][k] * (rbm_.biases[kEvenSide][k] - point.logits[kEvenSide][k]);
    }
    return point;
  }

 private:
  void Update(size_t side) {
    Padded<float>& logits = logits_[side];
    for (size_t r = 0; r < logits.rows(); ++r) std::ranges::copy(rbm_.biases[side], logits[r]);
    AddMeanInputs(kernels_, means_[1 - side], (*rbm_.weights)[side], logits);
    means_[side] = logits;
    ToProbabilities(kernels_, logits.rows(), means_[side]);
  }

  Kernels kernels_;
  const Bipartite& rbm_;
  BySide<Padded<float>> logits_;
  BySide<Padded<float>> means_;
};

double ShareReachedOnce(std::span<const MeanField> points) {
  std::vector<double> bounds;
  for (const MeanField& point : points) bounds.push_back(point.bound);
  double once = 0;
  for (size_t k = 0; const double share : SharesOf(bounds))
    once += points[k++].starts == 1 ? share : 0;
  return once;
}

}  // namespace

MeanFields FindMeanFields(const Kernels& kernels, const Bipartite& rbm, Rng rng) {
  constexpr size_t kMostBatches = 16;
  constexpr ptrdiff_t kMostPoints = 32;
  constexpr double kLittle = 0.02;
  std::vector<MeanField> points;
  for (size_t batch = 0; batch < kMostBatches; ++batch) {
    MeanFieldDescent descent(kernels, rbm, batch == 0, rng.Fork(batch));
    descent.Run();
    for (size_t r = 0; r < kStartsAtOnce; ++r) {
      const auto known = std::ranges::find_if(
          points, [&](const MeanField& point) { return descent.Reached(r, point); });
      if (known != points.end()) {
        ++known->starts;
      } else {
        points.push_back(descent.Point(r));
      }
    }
    std::ranges::stable_sort(points, std::greater(), &MeanField::bound);
    const auto light = std::ranges::partition_point(points, [&](const MeanField& point) {
      return point.bound >= points[0].bound - kLightMeanField;
    });
    if (light - points.begin() > kMostPoints) break;
    if (ShareReachedOnce(points) <= kLittle)
      return {{points.begin(), light}, {light, points.end()}};
  }
  return {};
}

BipartiteChains::BipartiteChains(const Kernels& kernels, const Bipartite& rbm,
                                 std::span<const MeanField> bases, size_t teams, Rng rng)
    : kernels_(kernels), rbm_(rbm), bases_(bases), rng_(rng) {
  for (const size_t side : {kEvenSide, kOddSide}) {
    const size_t units = rbm.biases[side].size();
    states_[side] = {teams * bases.size(), units};
    logits_[side] = excess_[side] = {teams * bases.size(), units};
    offsets_[side] = {bases.size(), units};
    for (size_t b = 0; b < bases.size(); ++b) {
      std::ranges::transform(rbm.biases[side], bases[b].logits[side], offsets_[side][b],
                             std::minus());
    }
  }
}

void BipartiteChains::Sweep(float beta) {
  for (const size_t side : {kOddSide, kEvenSide}) {
    const size_t chains = states_[side].rows();
    const size_t units = states_[side].columns();
    for (size_t r = 0; r < chains; ++r)
      std::copy_n(offsets_[side][r % bases_.size()], units, excess_[side][r]);
    AddInputs(kernels_, states_[1 - side].view(), (*rbm_.weights)[side], excess_[side]);
    for (size_t r = 0; r < chains; ++r) {
      const float* base = bases_[r % bases_.size()].logits[side].data();
      const float* excess = excess_[side][r];
      float* logits = logits_[side][r];
#pragma omp simd
      for (size_t k = 0; k < units; ++k) logits[k] = base[k] + beta * excess[k];
    }
    SampleLayer(kernels_, nullptr, Rng(rng_()), logits_[side], states_[side].mutable_view());
  }
}

std::vector<double> BipartiteChains::Anneal(size_t steps) {
  // The steps are finest at the end, where units that mean field took for certain come loose.
  const auto beta = [&](size_t t) {
    return static_cast<float>(
        std::sin(std::numbers::pi / 2 * static_cast<double>(t) / static_cast<double>(steps)));
  };
  std::vector<double> work(states_[kEvenSide].rows());
  for (size_t t = 0; t < steps; ++t) {
    Sweep(beta(t));
    const double rise = double{beta(t + 1)} - beta(t);
    for (size_t r = 0; r < work.size(); ++r) {
      const float* of_even = excess_[kEvenSide][r];
      const float* of_odd = offsets_[kOddSide][r % bases_.size()];
      double gap = bases_[r % bases_.size()].log_sum;  // The exponent less ln of the base.
      ForEachOne(states_[kEvenSide].view().row(r), [&](size_t k) { gap += of_even[k]; });
      ForEachOne(states_[kOddSide].view().row(r), [&](size_t k) { gap += of_odd[k]; });
      work[r] += rise * gap;
    }
  }
  std::vector<double> logs(bases_.size());
  for (size_t r = 0; bases_.size() > 1 && r < work.size(); ++r) {
    for (size_t b = 0; b < logs.size(); ++b) logs[b] = LogProbability(bases_[b], r);
    work[r] += logs[r % logs.size()] - LogSumExp(logs);
  }
  return work;
}

void BipartiteChains::Keep(std::span<const size_t> chains) {
  for (const size_t side : {kEvenSide, kOddSide}) {
    states_[side] = states_[side].Rows(chains);
    logits_[side] = excess_[side] = {chains.size(), states_[side].columns()};
  }
}

double BipartiteChains::LogProbability(const MeanField& base, size_t chain) const {
  double log = -base.log_sum;
  for (const size_t side : {kEvenSide, kOddSide}) {
    ForEachOne(states_[side].view().row(chain), [&](size_t k) { log += base.logits[side][k]; });
  }
  return log;
}

}  // namespace boltzlab
