// DeepRows::Answer. The probability of an unknown unit is a weighted mean over the chains.
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/math.h"
#include "core/infer/queries/deep_rows.h"
#include "core/infer/queries/unknown_part.h"
#include "core/infer/sampling/bipartite_runs.h"
#include "core/kernels/contrastive.h"
#include "core/kernels/dense_products.h"

namespace boltzlab {

// What flipping each of some known cells does to a row's weight. Given the even side of a chain,
// that is a product over the lowest layer.
class DeepRows::Flips {
 public:
  Flips(const DeepRows& owner, size_t row, Units cells)
      : owner_(owner),
        row_(row),
        cells_(std::move(cells)),
        factors_(owner.up_.rows(), cells_.size()) {
    for (size_t j = 0; j < factors_.rows(); ++j) {
      for (size_t k = 0; k < cells_.size(); ++k)
        factors_[j][k] = (Sign(cells_[k]) > 0 ? owner.up_ : owner.down_)[j][cells_[k]];
    }
  }

  const Units& cells() const { return cells_; }
  float Sign(uint32_t cell) const { return owner_.data_.values.Get(row_, cell) ? -1 : 1; }

  // Adds `share` of the factor of each chain and cell.
  void AddGains(const Padded<float>& odd_logits, double share, Padded<double>& gains) const {
    std::vector<double> products(cells_.size());
    for (size_t r = 0; !cells_.empty() && r < gains.rows(); ++r) {
      std::ranges::fill(products, share);
      for (size_t j = 0; j < factors_.rows(); ++j) {
        const double small = std::exp(-std::abs(double{odd_logits[r][j]}));
        const double on = (odd_logits[r][j] > 0 ? 1 : small) / (1 + small);
        const double off = (odd_logits[r][j] > 0 ? small : 1) / (1 + small);
        const double* factors = factors_[j];
        double* product = products.data();
#pragma omp simd
        for (size_t k = 0; k < cells_.size(); ++k) product[k] *= off + on * factors[k];
      }
      std::transform(products.begin(), products.end(), gains[r], gains[r], std::plus());
    }
  }

  // The places of the cells whose flip leads where chains from the heavy modes seldom go.
  std::vector<size_t> FarReaching(const Kernels& kernels, const Bipartite& rbm,
                                  const MeanFields& modes) const {
    constexpr double kMostMoment = 16;
    if (cells_.empty()) return {};
    const std::vector<double> moments = SecondMoments(kernels, rbm, modes.heavy[0]);
    const std::vector<double> of_best = FlippedBounds(modes.heavy[0]);
    std::vector<double> of_light(cells_.size(), -HUGE_VAL);
    for (const MeanField& mode : modes.light) {
      std::ranges::transform(of_light, FlippedBounds(mode), of_light.begin(), std::ranges::max);
    }
    std::vector<size_t> places;
    for (size_t k = 0; k < cells_.size(); ++k) {
      if (moments[k] > kMostMoment || of_light[k] > of_best[k] - kLightMeanField / 2)
        places.push_back(k);
    }
    return places;
  }

 private:
  // The mode's bound after each flip, with only the odd side refitted.
  std::vector<double> FlippedBounds(const MeanField& mode) const {
    Padded<float> logits(1, mode.logits[kOddSide].size());
    std::ranges::copy(mode.logits[kOddSide], logits[0]);
    Padded<double> gains(1, cells_.size());
    AddGains(logits, 1, gains);
    std::vector<double> bounds;
    for (size_t k = 0; k < cells_.size(); ++k) bounds.push_back(mode.bound + std::log(gains[0][k]));
    return bounds;
  }

  // Of the weights that carry the even side from the mode to where one step of mean field takes it
  // after each flip.
  std::vector<double> SecondMoments(const Kernels& kernels, const Bipartite& rbm,
                                    const MeanField& mode) const {
    const auto& [even, odd] = mode.logits;
    Padded<float> means(cells_.size() + 1, odd.size());  // The last row has no flip.
    Padded<float> moved(means.rows(), even.size());
    for (size_t k = 0; k < means.rows(); ++k) {
      std::ranges::copy(odd, means[k]);
      std::ranges::copy(rbm.biases[kEvenSide], moved[k]);
      if (k == cells_.size()) break;
      const float sign = Sign(cells_[k]);
      for (size_t j = 0; j < factors_.rows(); ++j)
        means[k][j] += sign * owner_.lowest_[cells_[k]][j];
    }
    ToProbabilities(kernels, means.rows(), means);
    AddMeanInputs(kernels, means, (*rbm.weights)[kEvenSide], moved);
    ToProbabilities(kernels, moved.rows(), moved);
    std::vector<double> moments(cells_.size(), 1);
    const float* unmoved = moved[cells_.size()];
    for (size_t k = 0; k < cells_.size(); ++k) {
      for (size_t i = 0; i < even.size(); ++i)
        moments[k] *= 1 + Square(moved[k][i] - unmoved[i]) / (unmoved[i] * (1 - unmoved[i]) + 1e-7);
    }
    return moments;
  }

  const DeepRows& owner_;
  size_t row_;
  Units cells_;
  Padded<double> factors_;  // For each unit of the lowest layer, and cell.
};

namespace {

constexpr size_t kSweepsPerGain = 16;

// The chains go on in the RBM for as long as they took to get there.
template <class AddGains>
BySide<Padded<float>> MeanProbabilities(const Kernels& kernels, BipartiteRun& run,
                                        AddGains add_gains) {
  BySide<Padded<float>> means;
  for (const size_t side : {kEvenSide, kOddSide})
    means[side] = {run.shares.size(), run.chains.logits(side).columns()};
  const float share = 1 / static_cast<float>(run.steps);
  Padded<float> chances;
  for (size_t t = 1; t <= run.steps; ++t) {
    run.chains.Sweep();
    for (const size_t side : {kEvenSide, kOddSide}) {
      chances = run.chains.logits(side);
      ToProbabilities(kernels, chances.rows(), chances);
      std::ranges::transform(means[side].flat(), chances.flat(), means[side].flat().begin(),
                             [&](float mean, float chance) { return mean + share * chance; });
    }
    if (t % kSweepsPerGain == 0) add_gains(kSweepsPerGain * double{share});
  }
  return means;
}

}  // namespace

bool DeepRows::Answer(const Context& context, size_t row, std::span<const double> fields,
                      std::span<const uint32_t> targets, double precision, Rng rng,
                      RowAnswer& answer) const {
  if (!applies_) return false;
  const std::optional<Unknown> unknown = UnknownOf(context, row, fields, rng);
  if (!unknown) return false;
  std::vector<uint8_t> asked(machine_.units());
  Units known;
  for (const uint32_t unit : targets) {
    asked[unit] = 1;
    if (unit < data_.columns() && !data_.IsMissing(row, unit)) known.push_back(unit);
  }
  const Flips flips(*this, row, std::move(known));
  const std::vector<size_t> far = flips.FarReaching(context, unknown->rbm, unknown->modes);
  const auto set = [&](uint32_t unit, Quantity found) {
    answer.values[unit] = found.value;
    answer.variances[unit] = Square(found.error);
  };
  // The most that an error in a flip's gain changes its cell's probability, for each nat.
  const auto slope = [&](uint32_t cell) {
    const double distance = std::abs(fields[cell] + flips.Sign(cell) * answer.values[cell]);
    return std::min(0.25, Sigmoid(std::sqrt(answer.variances[cell]) - distance));
  };

  const auto measure = [&](BipartiteRun& run) {
    Padded<double> gains(run.shares.size(), flips.cells().size());
    const BySide<Padded<float>> means = MeanProbabilities(context, run, [&](double share) {
      flips.AddGains(run.chains.logits(kOddSide), share, gains);
    });
    double worst = 0;
    for (const size_t side : {kEvenSide, kOddSide}) {
      for (size_t k = 0; k < unknown->units[side].size(); ++k) {
        if (asked[unknown->units[side][k]] == 0) continue;
        const Quantity mean = run.Mean([&](size_t r) { return means[side][r][k]; });
        set(unknown->units[side][k], mean);
        worst = std::max(worst, mean.error);
      }
    }
    for (size_t k = 0; k < flips.cells().size(); ++k) {
      if (std::ranges::binary_search(far, k)) continue;
      const double gain = run.Mean([&](size_t r) { return gains[r][k]; }).value;
      const double error = run.Mean([&](size_t r) { return gains[r][k] / gain; }).error;
      set(flips.cells()[k], {std::log(gain), error});
      worst = std::max(worst, error * slope(flips.cells()[k]));
    }
    return worst <= precision / 4 && (far.empty() || run.log_z.error <= precision);
  };
  const double of_gains =
      static_cast<double>((flips.cells().size() + 32) * lowest_.columns()) / (3 * kSweepsPerGain);
  const double sweeps = SweepsFor(*unknown, of_gains) / (far.empty() ? 2 : 4);
  const LogZEstimate as_it_is =
      AnnealInRounds(context, unknown->rbm, unknown->modes.heavy, {sweeps}, rng, measure).log_z;
  answer.exact = false;
  answer.converged = as_it_is.converged;

  // Such a flip may switch the mode, which no reweighting would see. So it gets a sum of its own.
  for (const size_t k : far) {
    const uint32_t cell = flips.cells()[k];
    std::vector<double> changed(fields.begin(), fields.end());
    network_.Spread(cell, flips.Sign(cell), changed);
    const Rng own = rng.Fork("flipped").Fork(cell);
    const std::optional<Unknown> other = UnknownOf(context, row, changed, own);
    if (!other) return false;
    const auto precise = [&](const BipartiteRun& run) {
      set(cell, {run.log_z.value - as_it_is.value, std::hypot(run.log_z.error, as_it_is.error)});
      return run.log_z.error * slope(cell) <= precision / 4;
    };
    const RoundLimits limits{2 * sweeps / static_cast<double>(far.size())};
    answer.converged &=
        AnnealInRounds(context, other->rbm, other->modes.heavy, limits, own, precise)
            .log_z.converged;
  }
  return true;
}

}  // namespace boltzlab
