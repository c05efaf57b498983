#include "core/learn/centred_descent.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/data/row_weights.h"
#include "core/infer/weights.h"
#include "core/kernels/centred_step.h"
#include "core/kernels/contrastive.h"
#include "core/kernels/cooccurrence.h"
#include "core/kernels/products.h"
#include "core/learn/mode_jumps.h"

namespace boltzlab {
namespace {

// Rows in the order of one epoch after another, in proportion to their weights.
class RowDealer {
 public:
  RowDealer(const Observations& data, Rng rng)
      : rows_(data.rows()),
        shares_(data.weighted() ? RowShares(data) : std::vector<double>()),
        rng_(rng) {}

  std::vector<size_t> Next(size_t count) {
    std::vector<size_t> picks(count);
    for (size_t& pick : picks) {
      if (left_.empty())
        left_ = shares_.empty() ? Permutation(rows_, rng_) : Resample(shares_, rows_, Rng(rng_()));
      pick = left_.back();
      left_.pop_back();
    }
    return picks;
  }

 private:
  size_t rows_;
  std::vector<double> shares_;
  Rng rng_;
  std::vector<size_t> left_;
};

// What the data, or the chains, bring to a step.
struct BatchSide {
  BatchSide(const Kernels& kernels, const TwoLayers& model, size_t rows)
      : sampler(kernels, model, rows), on(model.visible(), rows), hidden_means(1, model.hidden()) {}

  // The sampler must have loaded `states`.
  void Measure(const Kernels& kernels, BitRows states) {
    TransposeBits(states, on.mutable_view().data, on.view().words());
    hidden = sampler.hidden_fields();
    if (hidden.columns() == 0) return;
    ToProbabilities(kernels, states.rows, hidden);
    float* sums = hidden_means[0];
    std::fill_n(sums, hidden.columns(), 0);
    for (size_t r = 0; r < states.rows; ++r) {
      float* row = hidden[r];
      std::fill(row + hidden.columns(), row + hidden.stride(), 0);
      for (size_t j = 0; j < hidden.columns(); ++j) sums[j] += row[j];
    }
    for (float& sum : hidden_means.flat()) sum /= static_cast<float>(states.rows);
  }

  float Count(size_t unit) const {
    return static_cast<float>(CommonOnes(on.view().row(unit), on.view().row(unit)));
  }

  LayerSampler sampler;
  BitMatrix on;          // The rows transposed.
  Padded<float> hidden;  // The probabilities.
  Padded<float> hidden_means;
};

double SpreadOf(double mean) { return std::sqrt(mean * (1 - mean)); }

}  // namespace

class CentredDescent::Stepper {
 public:
  Stepper(const Kernels& kernels, CentredDescent& descent, const DescentLeg& leg, Rng rng)
      : kernels_(kernels),
        descent_(descent),
        model_(descent.model_),
        leg_(leg),
        rng_(rng),
        dealer_(*descent.data_, rng.Fork("rows")),
        data_(kernels, model_, kBatch),
        chains_(kernels, model_, kBatch),
        jumps_(kernels, model_, descent.rows(), descent.means_),
        visible_(model_.visible()),
        hidden_(model_.hidden()),
        gradient_(model_.visible(), model_.hidden()),
        squares_(gradient_),
        bias_squares_(model_.visible() + model_.hidden()),
        edge_gradient_(model_.edges.size()),
        edge_squares_(model_.edges.size()) {
    std::ranges::copy(descent.means_, visible_.mean[0]);
    ChooseRates();
    if (descent.chains_.rows() != kBatch) descent.chains_ = NextRows();
  }

  void Step(double pace) {
    constexpr double kLeastForgetting = 0.003;
    // Chains that jump often follow the noise of the iterates, and many at once make a wild step.
    constexpr size_t kJumpGap = 32;
    constexpr size_t kJumping = 16;
    ++steps_;
    const BitMatrix rows = NextRows();
    data_.Measure(kernels_, rows.view());
    const MutableBitRows chains = descent_.chains_.mutable_view();
    if (steps_ % kJumpGap == 0) {
      const size_t first = steps_ / kJumpGap * kJumping % kBatch;
      jumps_.Jump(model_, Rng(rng_()), chains.Slice(first, kJumping));
    }
    chains_.sampler.Load(model_, chains);
    chains_.sampler.Sweep(model_, Rng(rng_()), chains);
    chains_.Measure(kernels_, chains);

    FindBiasGradients();
    const double forgetting = std::max(1 / static_cast<double>(steps_), kLeastForgetting);
    const StepRule rule{.rate = static_cast<float>(pace * rate_ * Damping(forgetting)),
                        .forgetting = static_cast<float>(forgetting)};
    StepBetween(rule);
    StepEdges(rule);
    StepBiases(rule);
  }

 private:
  // The noise of all weights adds up in the likelihood, so a larger machine takes smaller steps.
  // The weights of a rare variable matter less, and have further to go.
  void ChooseRates() {
    std::vector<double> spreads(model_.visible());
    std::ranges::transform(descent_.means_, spreads.begin(), SpreadOf);
    const double total = std::accumulate(spreads.begin(), spreads.end(), 0.0);
    const double usual = total / static_cast<double>(spreads.size());
    for (size_t i = 0; i < spreads.size(); ++i)
      visible_.pace[0][i] = static_cast<float>(std::sqrt(usual / spreads[i]));
    double noise = total * static_cast<double>(model_.hidden());
    for (const Edge edge : model_.edges) {
      noise += 3 * spreads[edge.a] * spreads[edge.b];
      edge_errors_.push_back(static_cast<float>(descent_.PairError(edge)));
    }
    rate_ = std::min(0.015, 1.5 / std::sqrt(noise + total));
  }

  // The data's sampler is left with them loaded.
  BitMatrix NextRows() {
    const Observations& data = *descent_.data_;
    const std::vector<size_t> picks = dealer_.Next(kBatch);
    BitMatrix rows = descent_.rows().Rows(picks);
    data_.sampler.Load(model_, rows.view());
    if (data.complete()) return rows;
    data_.sampler.Sweep(model_, Rng(rng_()), rows.mutable_view(), data.missing.Rows(picks).view());
    for (size_t r = 0; r < picks.size(); ++r)
      std::ranges::copy(rows.view().row(r), descent_.filled_.mutable_view().row(picks[r]).begin());
    return rows;
  }

  void FindBiasGradients() {
    const auto batch = static_cast<float>(kBatch);
    const auto rows = static_cast<float>(descent_.rows_);
    for (size_t i = 0; i < model_.visible(); ++i) {
      // Half a row of each value keeps the bias of a constant column finite.
      visible_.gradient[0][i] =
          (data_.Count(i) - chains_.Count(i)) / batch + (0.5F - visible_.mean[0][i]) / rows;
    }
    const float share = std::max(1 / static_cast<float>(steps_), 0.02F);
    for (size_t j = 0; j < model_.hidden(); ++j) {
      hidden_.gradient[0][j] = data_.hidden_means[0][j] - chains_.hidden_means[0][j];
      hidden_.mean[0][j] += share * (data_.hidden_means[0][j] - hidden_.mean[0][j]);
    }
  }

  // When chains pour into a mode, every weight's gradient is far above its usual size at once.
  double Damping(double forgetting) {
    constexpr double kUsualExcess = 3;
    double square = StepRule::kLeastSquare;
    for (const float slope : visible_.gradient.flat()) square += Square(slope);
    usual_square_ += forgetting * (square - usual_square_);
    return std::min(1.0, kUsualExcess * std::sqrt(usual_square_ / square));
  }

  void StepBetween(StepRule rule) {
    if (model_.hidden() == 0) return;
    AddStatistics(kernels_, {data_.on.view(), &data_.hidden}, {chains_.on.view(), &chains_.hidden},
                  1 / static_cast<float>(kBatch), nullptr, gradient_);
    rule.l2 = static_cast<float>(leg_.penalty.l2);
    CentredStep(kernels_, rule, visible_, hidden_, gradient_, squares_, model_.between);
  }

  void StepEdges(StepRule rule) {
    AddEdgeCounts(kernels_, model_.links, data_.on.view(), chains_.on.view(),
                  1 / static_cast<float>(kBatch), edge_gradient_);
    const float rate = rule.rate;
    const auto threshold = static_cast<float>(leg_.penalty.edge_threshold);
    rule.l2 = static_cast<float>(leg_.penalty.edge_l2);
    const float* mean = visible_.mean[0];
    const float* slope = visible_.gradient[0];
    const float* pace = visible_.pace[0];
    float* shift = visible_.bias_shift[0];
    for (size_t e = 0; const auto [a, b] : model_.edges) {
      float& weight = model_.edge_weights[e];
      rule.rate = rate * pace[a] * pace[b];
      rule.l1 = threshold * edge_errors_[e] / (1 + std::abs(weight));
      const float centred =
          std::exchange(edge_gradient_[e], 0) - mean[a] * slope[b] - mean[b] * slope[a];
      const float change = rule.Apply(centred, edge_squares_[e++], weight);
      shift[a] -= change * mean[b];
      shift[b] -= change * mean[a];
    }
  }

  void StepBiases(StepRule rule) {
    rule.rate *= 3;
    float* square = bias_squares_.data();
    for (const auto& [layer, bias] :
         {std::pair(&visible_, &model_.visible_bias), {&hidden_, &model_.hidden_bias}}) {
      for (size_t i = 0; i < bias->columns(); ++i) {
        float step = 0;
        rule.Apply(layer->gradient[0][i], *square++, step);
        (*bias)[0][i] += step + std::exchange(layer->bias_shift[0][i], 0);
      }
    }
  }

  Kernels kernels_;
  CentredDescent& descent_;
  TwoLayers& model_;
  DescentLeg leg_;
  Rng rng_;
  RowDealer dealer_;
  BatchSide data_;
  BatchSide chains_;
  ModeJumps jumps_;
  CentredLayer visible_;
  CentredLayer hidden_;
  Padded<float> gradient_;
  Padded<float> squares_;
  std::vector<float> bias_squares_;
  std::vector<float> edge_gradient_;
  std::vector<float> edge_squares_;
  std::vector<float> edge_errors_;
  double rate_ = 0;
  double usual_square_ = 0;
  size_t steps_ = 0;
};

CentredDescent::CentredDescent(const Observations& data, TwoLayers start)
    : data_(&data), rows_(EffectiveRows(data)), model_(std::move(start)) {
  for (const ColumnWeights& column : WeighColumns(data))
    means_.push_back(Sigmoid(column.log_odds()));
  if (data.complete()) return;
  filled_ = data.values;
  for (size_t r = 0; r < data.rows(); ++r)
    ForEachOne(data.missing.view().row(r), [&](size_t i) { filled_.Set(r, i, means_[i] > 0.5); });
}

double CentredDescent::PairError(Edge pair) const {
  return std::sqrt(1 + rows_ * Square(SpreadOf(means_[pair.a]) * SpreadOf(means_[pair.b]))) / rows_;
}

void CentredDescent::Run(const Context& context, const DescentLeg& leg, Rng rng) {
  constexpr double kWarmingSteps = 32;  // While the mean squares are still rough.
  constexpr size_t kAveragingGap = 8;
  const auto steps = static_cast<double>(leg.steps);
  const auto late = std::max<size_t>(1, std::lround(0.4 * steps));
  const size_t visiting_gap = std::max<size_t>(1, late * kBatch / VisitsWanted());
  Stage stage(context, "learning", steps);
  Stepper stepper(context, *this, leg, rng);
  visited_ = BitMatrix(0, model_.visible());
  TwoLayers mean = model_;
  float averaged = 0;
  for (size_t step = 1; step <= leg.steps; ++step) {
    stage.Advance();
    const auto done = static_cast<double>(step);
    stepper.Step(std::min(1.0, done / kWarmingSteps) *
                 std::lerp(leg.first_pace, leg.last_pace, done / steps));
    const size_t left = leg.steps - step;
    if (left >= late) continue;
    if (left % kAveragingGap == 0) mean.MoveTowards(model_, 1 / ++averaged);
    if (left % visiting_gap == 0) visited_.Append(chains_.view());
  }
  model_ = std::move(mean);
}

size_t CentredDescent::VisitsWanted() const {
  return std::clamp<size_t>(std::lround(4 * rows_), 1 << 13, 1 << 17);
}

double CentredDescent::StepSeconds(size_t hidden, size_t edges) const {
  const auto n = static_cast<double>(model_.visible());
  const auto m = static_cast<double>(RoundUp(hidden, 16));
  const auto pairs = static_cast<double>(edges);
  const double ones = std::accumulate(means_.begin(), means_.end(), 0.0);
  const double sweep = 2 * (n + m) + 0.03 * m * (ones + n / 4) + 0.15 * pairs;
  const double row = 60 + (data_->complete() ? 1 : 3) * sweep + 2 * m + 0.12 * m * ones;
  return 1e-9 * (kBatch * row + 2.5 * n * m + 20 * pairs);
}

double CentredDescent::RewireSeconds() const {
  const auto rows = static_cast<double>(data_->rows() + VisitsWanted());
  return 1e-9 * Square(static_cast<double>(model_.visible())) * (10 + rows / 400);
}

}  // namespace boltzlab
