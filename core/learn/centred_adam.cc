#include "core/learn/centred_adam.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/learn/penalty.h"

namespace boltzlab {

CentredAdam::CentredAdam(SplitMachine& model, const Observations& data, double l2,
                         EdgePenalty edge_penalty, size_t steps, const CentredAdamOptions& options)
    : model_(model),
      options_(options),
      l2_(l2),
      edge_penalty_(edge_penalty),
      visible_(data.columns()),
      rows_(EffectiveRows(data)),
      steps_(static_cast<double>(steps)),
      sampled_(model.sampled()),
      summed_(model.summed()),
      variances_(options.hidden_threshold > 0 ? model.summed() : 0),
      gradient_(model.parts()),
      means_{{{1, model.sampled()},
              {1, model.summed()},
              {model.sampled(), model.summed()},
              {1, model.lateral_edges().size()}}},
      squares_(means_) {
  std::vector<double> spreads;
  for (const ColumnWeights& column : WeighColumns(data)) {
    const double mean = Sigmoid(column.log_odds());
    sampled_.mean[0][spreads.size()] = static_cast<float>(mean);
    spreads.push_back(std::sqrt(mean * (1 - mean)));
  }
  // The weights of a rare variable matter less, and have further to go.
  const double usual =
      std::accumulate(spreads.begin(), spreads.end(), 0.0) / static_cast<double>(visible_);
  for (size_t i = 0; i < model.sampled(); ++i)
    sampled_.rate_scale[0][i] =
        i < visible_ ? static_cast<float>(std::sqrt(usual / spreads[i])) : 1;
}

double CentredAdam::ScheduledShare() const {
  const double left = std::min(1.0, (1 - taken_ / steps_) / (1 - options_.held_share));
  return options_.scale * std::lerp(options_.last_length_share, 1.0, Square(left));
}

void CentredAdam::AdaptRate(double length) {
  const double aim = options_.step_length * ScheduledShare();
  // A step that hardly moved the distribution counts as half of the aim.
  rate_ *= std::pow(aim / std::max(length, aim / 2), options_.rate_gain);
  rate_ = std::min(rate_, options_.largest_rate);
}

void CentredAdam::Step(StateBatch& rows, StateBatch& chains) {
  ++taken_;
  for (Padded<float>& part : gradient_) std::ranges::fill(part.flat(), 0);
  model_.AddGradient(rows, chains, 1 / static_cast<float>(rows.states.rows()), gradient_);
  sampled_.gradient = gradient_[SplitMachine::kSampledBias];
  summed_.gradient = gradient_[SplitMachine::kSummedBias];
  // Half a row of each value keeps the bias of a constant column finite.
  for (size_t i = 0; i < visible_; ++i)
    sampled_.gradient[0][i] += (0.5F - sampled_.mean[0][i]) / static_cast<float>(rows_);
  FollowHiddenMeans(rows);

  StepRule rule{.rate = static_cast<float>(rate_ * ScheduledShare()),
                .l2 = static_cast<float>(l2_),
                .mean_share = static_cast<float>(std::max(1 / taken_, options_.gradient_share)),
                .square_share = static_cast<float>(std::max(1 / taken_, options_.square_share))};
  // The threshold would hold a new unit at 0. So it eases off if the rows explain less than this
  // share of the unit's variance.
  constexpr float kWeakUnit = 0.05F;
  const double risen = Square(taken_ / steps_ / (options_.rising_share * options_.scale));
  rule.l1 = static_cast<float>(std::min(1.0, risen) * options_.hidden_threshold);
  for (CentredLayer* layer : {&sampled_, &summed_}) {
    for (size_t i = 0; rule.l1 > 0 && i < layer->mean.columns(); ++i)
      layer->spread[0][i] = static_cast<float>(Spread(layer->mean[0][i], rows_));
  }
  for (size_t j = 0; j < variances_.size(); ++j) {
    const float mean = summed_.mean[0][j];
    summed_.spread[0][j] *= std::min(1.0F, variances_[j] / (kWeakUnit * mean * (1 - mean) + 1e-9F));
  }
  constexpr auto kBetween = SplitMachine::kBetween;
  CentredStep(model_.kernels(), rule, sampled_, summed_,
              {model_.parts()[kBetween], model_.between_mask(), gradient_[kBetween],
               means_[kBetween], squares_[kBetween]});
  rule.l1 = 0;
  StepLateral(rule);
  rule.l2 = 0;
  StepBiases(rule, SplitMachine::kSampledBias, sampled_);
  StepBiases(rule, SplitMachine::kSummedBias, summed_);
}

// The first rows of the batch are enough for a running mean.
void CentredAdam::FollowHiddenMeans(const StateBatch& rows) {
  const size_t count = std::min(options_.rows_for_means, rows.states.rows());
  const auto share = static_cast<float>(std::max(1 / taken_, options_.mean_share));
  const float each = share / static_cast<float>(count);
  for (size_t i = visible_; i < model_.sampled(); ++i) sampled_.mean[0][i] *= 1 - share;
  for (float& mean : summed_.mean.flat()) mean *= 1 - share;
  for (size_t r = 0; r < count; ++r) {
    for (size_t i = visible_; i < model_.sampled(); ++i)
      sampled_.mean[0][i] += rows.states.Get(r, i) ? each : 0;
    for (size_t j = 0; j < model_.summed(); ++j) summed_.mean[0][j] += each * rows.means[r][j];
  }
  for (float& variance : variances_) variance *= 1 - share;
  for (size_t r = 0; r < count; ++r) {
    for (size_t j = 0; j < variances_.size(); ++j) {
      const float off = rows.means[r][j] - summed_.mean[0][j];
      variances_[j] += each * off * off;
    }
  }
}

void CentredAdam::StepLateral(const StepRule& rule) {
  const float* mean = sampled_.mean[0];
  const float* slope = sampled_.gradient[0];
  for (size_t e = 0; const auto [a, b] : model_.lateral_edges()) {
    float weight = model_.Lateral(model_.parts(), e);
    StepRule own = rule;
    own.rate *= sampled_.rate_scale[0][a] * sampled_.rate_scale[0][b];
    if (b < visible_) {
      own.l2 = static_cast<float>(edge_penalty_.l2);
      own.l1 = static_cast<float>(edge_penalty_.threshold * PairError(mean[a], mean[b], rows_));
    }
    const float change = own.Apply(
        model_.Lateral(gradient_, e) - mean[a] * slope[b] - mean[b] * slope[a],
        means_[SplitMachine::kLateral][0][e], squares_[SplitMachine::kLateral][0][e], weight);
    model_.SetLateral(e++, weight);
    sampled_.bias_shift[0][a] -= change * mean[b];
    sampled_.bias_shift[0][b] -= change * mean[a];
  }
}

void CentredAdam::StepBiases(const StepRule& rule, SplitMachine::Part part, CentredLayer& layer) {
  for (size_t i = 0; i < layer.mean.columns(); ++i) {
    float step = 0;
    rule.Apply(layer.gradient[0][i], means_[part][0][i], squares_[part][0][i], step);
    model_.parts()[part][0][i] += step + std::exchange(layer.bias_shift[0][i], 0);
  }
}

}  // namespace boltzlab
