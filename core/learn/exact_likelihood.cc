#include "core/learn/exact_likelihood.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/base/check.h"
#include "core/data/row_weights.h"
#include "core/geometry/moment_matching.h"
#include "core/infer/budget.h"
#include "core/infer/exact/elimination.h"
#include "core/infer/exact/enumeration.h"
#include "core/learn/clamped_sums.h"
#include "core/learn/missing_cells.h"
#include "core/learn/quasi_newton.h"
#include "core/learn/tree_fisher.h"

namespace boltzlab {
namespace {

constexpr size_t kStepsPerGuess = 10;
// Nats over all rows that may be left to gain. A fit with hidden units creeps along nearly flat
// ridges long after it is within a tenth of a standard error, so in the end that has to do.
constexpr double kGainLeft = 1e-7;
constexpr double kGainLeftOnARidge = 5e-3;
constexpr double kGainLeftForEachParameter = 1e-4;  // On a ridge, if that comes to more.
constexpr size_t kStepsToARidge = 150;
// A table of states has no sampling error, so it is fitted as closely as so many rows would be.
constexpr double kRowsOfATable = 1e7;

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

// Each round of EM visits every completion of every row, and there are many more rounds than
// passes.
double CompletionsCost(const Observations& data) {
  double cost = 0;
  for (size_t r = 0; r < data.missing.rows(); ++r) cost += StatesOf(data.MissingIn(r)) - 1;
  return 4 * cost;
}

}  // namespace

FitSummary FitMoments(const Kernels& kernels, const StateTable& eta, const ExactOptions& options,
                      BoltzmannMachine& machine) {
  Require(options.l2 >= 0, "l2 is {}, and cannot be negative", options.l2);
  const std::vector<uint32_t> sets = ParameterSets(machine);
  MatchOptions match{.max_iterations = options.max_iterations};
  match.l2.assign(machine.units(), 0);
  match.l2.resize(sets.size(), options.l2);
  StateTable theta = ThetaOf(machine);
  const FitSummary summary = MatchMoments(kernels, sets, eta, match, theta);
  for (size_t i = 0; i < sets.size(); ++i) machine.parameters()[i] = theta[sets[i]];
  return summary;
}

FitSummary FitExact(const Context& context, const StateTable& data, const ExactOptions& options,
                    BoltzmannMachine& machine) {
  if (machine.hidden() == 0) return FitMoments(context, EtaFromP(context, data), options, machine);
  Require(options.l2 >= 0, "l2 is {}, and cannot be negative", options.l2);
  BoltzmannMachine trial = machine;
  const auto evaluate = [&](const Context& /*context*/, std::span<const double> parameters,
                            std::span<double> of_data, std::span<double> of_model) {
    context.CheckInterrupt();
    std::ranges::copy(parameters, trial.parameters().begin());
    const StateTable log_p = LogProbabilities(context, trial);
    std::ranges::copy(ExpectedStatistics(context, trial, data), of_data.begin());
    std::ranges::copy(ExpectedStatistics(context, trial, Exponentials(log_p)), of_model.begin());
    return ExpectedLog(data, log_p);
  };
  return ExactLikelihood{evaluate, kRowsOfATable}.Maximise(context, options, machine);
}

std::optional<ExactLikelihood> ExactLikelihood::ByElimination(const BoltzmannMachine& machine,
                                                              const Observations& data,
                                                              double passes) {
  std::optional<JunctionTree> tree = JunctionTree::Plan(machine, passes);
  if (!tree) return std::nullopt;
  std::optional<ClampedSums> clamped = ClampedSums::Plan(machine, data, passes);
  if (!clamped) return std::nullopt;
  return ExactLikelihood{[tree = std::move(*tree), clamped = std::move(*clamped)](
                             const Context& context, std::span<const double> parameters,
                             std::span<double> of_data, std::span<double> of_model) {
                           double sums[2] = {};
                           context.ForEach(2, [&](size_t side) {
                             sums[side] = side == 0
                                              ? tree.LogPartition(context, parameters, of_model)
                                              : clamped.Evaluate(context, parameters, of_data);
                           });
                           return sums[1] - sums[0];
                         },
                         EffectiveRows(data), true};
}

FitSummary ExactLikelihood::Maximise(const Context& context, const ExactOptions& options,
                                     BoltzmannMachine& machine) const {
  const double l2 = options.l2;
  const size_t most_steps = options.max_iterations;
  std::vector<double> of_data(machine.parameters().size());
  std::vector<double> of_model(of_data.size());
  const auto loss = [&](std::span<const double> point, std::span<double> gradient) {
    double value = -evaluate(context, point, of_data, of_model);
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
    return TreeFisher(machine, between, 1e-9 / rows, l2);
  };
  TreeFisher fisher = guess();
  Lbfgs descent(loss, [&](std::span<double> v) { fisher.Solve(v); }, machine.parameters());
  // The gain falls about geometrically, so its logarithm measures the progress.
  std::optional<Stage> stage;
  if (reports_progress) stage.emplace(context, "learning", 1);
  double first_gain = 0;
  double share = 0;
  for (size_t step = 0; step < most_steps; ++step) {
    if (options.on_step && IsWatched(step)) options.on_step(step, machine, {});
    if (step % kStepsPerGuess == 0) fisher = guess();
    const double gain = rows * descent.Plan();
    if (!std::isfinite(gain)) return {StopReason::kDiverged, step};
    const double tolerance =
        machine.hidden() > 0 && step >= kStepsToARidge
            ? std::max(kGainLeftOnARidge,
                       kGainLeftForEachParameter * static_cast<double>(of_data.size()))
            : kGainLeft;
    if (gain < tolerance) {
      const bool unbounded = l2 == 0 && HasVanishingCell(machine, of_model, rows);
      return {unbounded ? StopReason::kNoFiniteMaximum : StopReason::kConverged, step};
    }
    first_gain = std::max(first_gain, gain);
    const double reached =
        std::max({share, static_cast<double>(step) / static_cast<double>(most_steps),
                  std::log(first_gain / gain) / std::log1p(first_gain / tolerance)});
    if (stage) stage->Advance(reached - std::exchange(share, reached));
    descent.Advance();
  }
  return {StopReason::kIterationLimit, most_steps};
}

double EnumerationCost(const BoltzmannMachine& machine) {
  if (machine.HasHiddenEdges()) return 4 * StatesOf(machine.units());
  return StatesOf(machine.visible()) * std::max(1.0, 4 * static_cast<double>(machine.hidden()));
}

ExactFit::ExactFit(const BoltzmannMachine& machine, const Observations& data, double passes) {
  const double enumeration = EnumerationCost(machine) + CompletionsCost(data);
  // Newton's method over all states takes a tenth of the steps, and ends at the last digit. So
  // elimination must be that much cheaper, and is not tried where enumeration takes no time.
  constexpr double kTrifle = 1 << 12;
  const double to_win = data.complete() && machine.hidden() == 0 ? 10 * kExactBudget / enumeration
                                                                 : kExactBudget / enumeration;
  if (enumeration > kTrifle)
    elimination_ = ExactLikelihood::ByElimination(machine, data, std::max(passes, to_win));
  if (elimination_) return;
  affordable_ = Affordable(enumeration, passes);
  possible_ =
      (machine.HasHiddenEdges() ? machine.units() : machine.visible()) <= kMaxEnumeratedVariables;
}

FitSummary ExactFit::Run(const Context& context, const LearningTask& task,
                         BoltzmannMachine& machine) const {
  if (machine.layers().empty() && !task.options.start)
    machine.RandomizeHiddenWeights(0.1, task.rng.Fork("start"));
  const ExactOptions whole{task.l2, task.options.epochs.value_or(ExactOptions().max_iterations),
                           task.options.on_step};
  if (elimination_) return elimination_->Maximise(context, whole, machine);
  return FitByEm(context, task, machine, [&](const StateTable& table, Effort effort) {
    ExactOptions options = whole;
    if (effort == Effort::kBrief) options = {whole.l2, machine.hidden() > 0 ? 20U : 1U};
    return FitExact(context, table, options, machine);
  });
}

}  // namespace boltzlab
