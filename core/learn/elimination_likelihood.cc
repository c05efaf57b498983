#include "core/learn/elimination_likelihood.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/data/row_weights.h"
#include "core/learn/convex_descent.h"
#include "core/learn/tree_fisher.h"

namespace boltzlab {
namespace {

constexpr size_t kStepsPerGuess = 10;
// Nats over all rows that may be left to gain. A fit with hidden units creeps along nearly flat
// ridges long after it is within a tenth of a standard error, so in the end that has to do.
constexpr double kGainLeft = 1e-7;
constexpr double kGainLeftOnARidge = 5e-3;
constexpr size_t kStepsToARidge = 150;

// Whether the two ends of some edge all but never take some pair of values.
bool HasVanishingCell(const BoltzmannMachine& machine, std::span<const double> moments,
                      double rows) {
  size_t k = machine.units();
  return std::ranges::any_of(machine.edges(), [&](Edge edge) {
    const double both = moments[k++];
    const double a = moments[edge.a];
    const double b = moments[edge.b];
    return rows * std::min({both, a - both, b - both, 1 - a - b + both}) < 1e-4;
  });
}

}  // namespace

std::optional<EliminationLikelihood> EliminationLikelihood::Plan(const BoltzmannMachine& machine,
                                                                 const Observations& data,
                                                                 double passes) {
  std::optional<JunctionTree> tree = JunctionTree::Plan(machine, passes);
  if (!tree) return std::nullopt;
  std::optional<ClampedSums> clamped = ClampedSums::Plan(machine, data, passes);
  if (!clamped) return std::nullopt;
  return EliminationLikelihood(std::move(*tree), std::move(*clamped), EffectiveRows(data));
}

FitSummary EliminationLikelihood::Maximise(const Context& context, double l2,
                                           BoltzmannMachine& machine, size_t most_steps) const {
  std::vector<double> of_data(machine.parameters().size());
  std::vector<double> of_model(of_data.size());
  const auto loss = [&](std::span<const double> point, std::span<double> gradient) {
    double value =
        tree_.LogPartition(context, point, of_model) - clamped_.Evaluate(context, point, of_data);
    for (size_t k = 0; k < point.size(); ++k) {
      const double pull = k < machine.units() ? 0 : l2 * point[k];
      gradient[k] = of_model[k] - of_data[k] + pull;
      value += pull * point[k] / 2;
    }
    return value;
  };
  // Far from the maximum the model's cells may be far smaller than the data's, or far larger.
  const auto guess = [&] {
    std::vector<double> between(of_data.size());
    std::ranges::transform(of_data, of_model, between.begin(),
                           [](double a, double b) { return (a + b) / 2; });
    return TreeFisher(machine, between, 1e-9 / rows_, l2);
  };
  TreeFisher fisher = guess();
  ConvexDescent descent(loss, [&](std::span<double> v) { fisher.Solve(v); }, machine.parameters());
  // The gain falls about geometrically, so its logarithm measures the progress.
  Stage stage(context, "learning", 1);
  double first_gain = 0;
  double share = 0;
  for (size_t step = 0; step < most_steps; ++step) {
    if (step % kStepsPerGuess == 0) fisher = guess();
    const double gain = rows_ * descent.Plan();
    if (!std::isfinite(gain)) return {StopReason::kDiverged, step};
    const double tolerance =
        machine.hidden() > 0 && step >= kStepsToARidge ? kGainLeftOnARidge : kGainLeft;
    if (gain < tolerance) {
      const bool unbounded = l2 == 0 && HasVanishingCell(machine, of_model, rows_);
      return {unbounded ? StopReason::kNoFiniteMaximum : StopReason::kConverged, step};
    }
    first_gain = std::max(first_gain, gain);
    const double reached =
        std::max({share, static_cast<double>(step) / static_cast<double>(most_steps),
                  std::log(first_gain / gain) / std::log1p(first_gain / tolerance)});
    stage.Advance(reached - std::exchange(share, reached));
    descent.Advance();
  }
  return {StopReason::kIterationLimit, most_steps};
}

}  // namespace boltzlab
