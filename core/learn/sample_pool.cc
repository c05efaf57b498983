#include "core/learn/sample_pool.h"

#include <algorithm>
#include <cmath>

#include "core/base/math.h"
#include "core/infer/weights.h"
#include "core/learn/quasi_newton.h"
#include "core/learn/tree_fisher.h"
#include "core/learn/vectors.h"

namespace boltzlab {
namespace {

constexpr size_t kMostReweightedSteps = 15;
// The chi-square divergence from the start to the end of a step.
constexpr double kLongestDivergence = 1;
// No state shows what a statistic that none of them has would do. So each weight meets a wall,
// whose slope matches the weight's first gradient at this distance.
constexpr double kWallDistance = 1.5;
constexpr double kLeastDamping = 0.003;

// Turns log weights into weights that sum to 1, and returns ln of their former sum.
double ToShares(std::span<double> log_weights) {
  const double peak = std::ranges::max(log_weights);
  double total = 0;
  for (double& weight : log_weights) total += weight = std::exp(weight - peak);
  for (double& weight : log_weights) weight /= total;
  return peak + std::log(total);
}

std::vector<double> Between(std::span<const double> from, std::span<const double> to,
                            double share) {
  std::vector<double> between(from.size());
  for (size_t i = 0; i < between.size(); ++i) between[i] = from[i] + share * (to[i] - from[i]);
  return between;
}

double EffectiveSizeOf(std::span<const double> log_weights) {
  return EffectiveSize(SharesOf(log_weights));
}

}  // namespace

void SamplePool::Add(const Context& context, const BitMatrix& states,
                     std::span<const double> parameters, double log_z,
                     std::span<const double> weights) {
  const auto include = [&](const Source& source, const StateSample& sample,
                           std::vector<double>& densities) {
    context.CheckInterrupt();
    const std::vector<double> exponents = sample.Exponents(context, source.parameters);
    for (size_t i = 0; i < exponents.size(); ++i) {
      const double term = exponents[i] + source.offset;
      densities[i] = term + Softplus(densities[i] - term);
    }
  };
  const StateSample added(states, edges_);
  sources_.push_back({{parameters.begin(), parameters.end()}, std::log(added.size()) - log_z});
  include(sources_.back(), states_, log_densities_);
  std::vector<double> densities(added.size(), -HUGE_VAL);
  for (const Source& source : sources_) include(source, added, densities);
  states_.Append(added);
  log_densities_.insert(log_densities_.end(), densities.begin(), densities.end());
  for (size_t i = 0; i < added.size(); ++i) {
    log_weights_.push_back(weights.empty() ? 0 : std::log(weights[i]));
  }
}

std::vector<double> SamplePool::LogWeights(const Context& context,
                                           std::span<const double> parameters) const {
  std::vector<double> log_weights = states_.Exponents(context, parameters);
  AddScaled(-1, log_densities_, log_weights);
  AddScaled(1, log_weights_, log_weights);
  return log_weights;
}

ReweightedStep SamplePool::PlanStep(const Context& context, const BoltzmannMachine& machine,
                                    std::span<const double> target, double l2, double reach) const {
  const size_t units = machine.units();
  const std::vector<double> start = LogWeights(context, machine.parameters());
  ReweightedStep step{std::vector<double>(target.size()), EffectiveSizeOf(start)};
  std::vector<double> shares = start;
  ToShares(shares);
  const std::vector<double> present = states_.Means(context, shares);
  const TreeFisher fisher(machine, Between(target, present, 0.5), 1 / step.effective, l2);
  // Each parameter fits a little of the pool's noise. This much of the guessed Fisher matrix keeps
  // that in bounds, and does not slow the directions in which the moments are far off.
  const double damping = kLeastDamping + static_cast<double>(target.size()) / (2 * step.effective);

  std::vector<double> log_weights;  // At the last point evaluated.
  const auto loss = [&](std::span<const double> move, std::span<double> gradient) {
    context.CheckInterrupt();
    log_weights = states_.Exponents(context, move);
    AddScaled(1, start, log_weights);
    shares = log_weights;
    double value = ToShares(shares) - Dot(move, target);
    const std::vector<double> moments = states_.Means(context, shares);
    const std::vector<double> stiffness = fisher.Times(move);
    for (size_t k = 0; k < move.size(); ++k) {
      const double parameter = machine.parameters()[k] + move[k];
      const double pull = k < units ? 0 : l2 * parameter;
      const double way = k < units ? 0 : move[k] / (reach * kWallDistance);
      const double wall = std::abs(present[k] - target[k]) * way * way * way;
      gradient[k] = moments[k] - target[k] + pull + damping * stiffness[k] + wall;
      value += (pull * parameter + (damping * stiffness[k] + wall / 2) * move[k]) / 2;
    }
    return value;
  };

  std::vector<double> move = step.move;
  Lbfgs descent(loss, [&](std::span<double> v) { fisher.Solve(v); }, move);
  const double first_loss = descent.value();
  std::vector<double> reached = start;
  const auto can_follow = [&](double share) {
    return EffectiveSizeOf(Between(reached, log_weights, share)) * (1 + kLongestDivergence) >=
           step.effective;
  };
  for (size_t i = 0;
       i < kMostReweightedSteps && !step.cut_short && descent.Plan() > step.gain / 1000; ++i) {
    descent.Advance();
    double share = 1;
    while (share > 1e-3 && !can_follow(share)) share *= 0.75;
    step.move = Between(step.move, move, share);
    step.gain = std::lerp(step.gain, first_loss - descent.value(), share);
    step.cut_short = share < 1;
    reached = Between(reached, log_weights, share);
  }
  return step;
}

}  // namespace boltzlab
