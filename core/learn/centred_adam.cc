#include "core/learn/centred_adam.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/learn/penalty.h"
#include "core/learn/vectors.h"

namespace boltzlab {

CentredAdam::CentredAdam(const BoltzmannMachine& machine, const Observations& data, double l2,
                         EdgePenalty edge_penalty, size_t steps, const CentredAdamOptions& options)
    : options_(options),
      l2_(l2),
      edge_penalty_(edge_penalty),
      rows_(EffectiveRows(data)),
      steps_(static_cast<double>(steps)),
      gradients_(machine.parameters().size()),
      squares_(machine.parameters().size()) {
  for (const ColumnWeights& column : WeighColumns(data)) {
    means_.push_back(Sigmoid(column.log_odds()));
    scales_.push_back(std::sqrt(means_.back() * (1 - means_.back())));
  }
  // The weights of a rare variable matter less, and have further to go.
  const double usual_spread =
      std::accumulate(scales_.begin(), scales_.end(), 0.0) / static_cast<double>(scales_.size());
  for (double& scale : scales_) scale = std::sqrt(usual_spread / scale);
  means_.resize(machine.units());
  scales_.resize(machine.units(), 1);
}

double CentredAdam::ScheduledShare() const {
  const double left = std::min(1.0, (1 - taken_ / steps_) / (1 - options_.held_share));
  return std::lerp(options_.last_length_share, 1.0, Square(left));
}

void CentredAdam::AdaptRate(double length) {
  const double aim = options_.step_length * ScheduledShare();
  // A step that hardly moved the distribution counts as half of the aim.
  rate_ *= std::pow(aim / std::max(length, aim / 2), options_.rate_gain);
  rate_ = std::min(rate_, options_.largest_rate);
}

void CentredAdam::Step(std::span<const double> gradient, std::span<const double> hidden_means,
                       BoltzmannMachine& machine) {
  constexpr float kLeastSquare = 1e-12F;
  const double even_share = 1 / ++taken_;
  MoveTowards(hidden_means, std::max(even_share, options_.mean_share),
              std::span(means_).last(machine.hidden()));
  const auto gradient_share = static_cast<float>(std::max(even_share, options_.gradient_share));
  const auto square_share = static_cast<float>(std::max(even_share, options_.square_share));
  const std::span<double> parameters = machine.parameters();
  // The penalty l1 |w| + l2 w^2 / 2 is a proximal step, so it cannot overshoot.
  const auto change = [&](size_t k, double slope, double own_rate, double l1, double l2) {
    const auto now = static_cast<float>(slope);
    gradients_[k] += gradient_share * (now - gradients_[k]);
    squares_[k] += square_share * (now * now + kLeastSquare - squares_[k]);
    const double scale = std::sqrt(squares_[k]);
    const double pushed = parameters[k] * scale + own_rate * gradients_[k];
    const double held = std::min(std::max(pushed, -own_rate * l1), own_rate * l1);
    return (pushed - held) / (scale + own_rate * l2) - parameters[k];
  };

  const double rate = rate_ * ScheduledShare();
  for (size_t i = 0; i < machine.units(); ++i) {
    // Half a row of each value keeps the bias of a constant column finite.
    const double prior = i < machine.visible() ? (0.5 - means_[i]) / rows_ : 0;
    parameters[i] += change(i, gradient[i] + prior, rate, 0, 0);
  }
  for (size_t k = machine.units(); const auto [a, b] : machine.edges()) {
    const double centred = gradient[k] - means_[a] * gradient[b] - means_[b] * gradient[a];
    const bool visible = b < machine.visible();
    const double l1 = visible && edge_penalty_.threshold > 0
                          ? edge_penalty_.threshold * PairError(means_[a], means_[b], rows_) /
                                (1 + std::abs(parameters[k]))
                          : 0;
    const double step =
        change(k, centred, rate * scales_[a] * scales_[b], l1, visible ? edge_penalty_.l2 : l2_);
    parameters[k++] += step;
    // The mean field of each end stays as it was.
    parameters[a] -= step * means_[b];
    parameters[b] -= step * means_[a];
  }
}

}  // namespace boltzlab
