#include "core/learn/learner.h"

#include <algorithm>

#include "core/base/registry.h"
#include "core/data/row_weights.h"
#include "core/infer/budget.h"
#include "core/kernels/memory.h"
#include "core/learn/exact_fit.h"
#include "core/learn/penalty.h"

namespace boltzlab {

std::span<const Learner> Learners() {
  static const std::vector<Learner> table = {
      BOLTZLAB_ROW(Learner, MaximumLikelihoodLearner),
      BOLTZLAB_ROW(Learner, MonteCarloLearner),
      BOLTZLAB_ROW(Learner, CdLearner),
      BOLTZLAB_ROW(Learner, PersistentCdLearner),
      BOLTZLAB_ROW(Learner, CentredLearner),
      BOLTZLAB_ROW(Learner, PseudoLikelihoodLearner),
      BOLTZLAB_ROW(Learner, ProjectionLearner),
      BOLTZLAB_ROW(Learner, ProbabilityFlowLearner),
      BOLTZLAB_ROW(Learner, ScreeningLearner),
  };
  return table;
}

const Learner& LearnerFor(const FitOptions& options, const BoltzmannMachine& machine,
                          const Observations& data) {
  if (options.learner != "auto") return RowNamed(Learners(), options.learner);
  if (options.validation) return RowNamed(Learners(), "cpcd");
  if (options.rate || options.epochs) return RowNamed(Learners(), "pcd");
  return RowNamed(Learners(), ExactFit(machine, data).affordable() ? "ml" : "mcml");
}

void RequireMemoryToLearn(size_t variables, size_t edges, const FitOptions& options) {
  constexpr double kBytesForParameter = 400;  // Most of them are the history of L-BFGS.
  const size_t all = edges + variables * options.hidden;
  std::vector<Remedy> remedies = {{"select", "", "for fewer edges"},
                                  {"columns", "", "for fewer variables"}};
  if (options.hidden > 0) remedies.push_back({"hidden", "", "for fewer hidden units"});
  RequireMemory(kBytesForParameter * static_cast<double>(variables + all),
                fmt::format("a fit of {} edges", all), remedies);
}

void CheckObstacle(const Learner& learner, const BoltzmannMachine& machine,
                   const Observations& data) {
  const std::string obstacle = learner.obstacle != nullptr ? learner.obstacle(machine, data) : "";
  if (obstacle.empty()) return;
  throw InputError(Diagnostic{.code = "unsuitable-learner",
                              .option = "learner",
                              .message = fmt::format("{} {}", learner.name, obstacle),
                              .remedies = {{"learner", "auto"}}});
}

FitOptions WithQuickLearner(FitOptions options, const BoltzmannMachine& largest) {
  const bool open = options.learner == "auto" && !options.rate && !options.epochs;
  if (open && !Affordable(EnumerationCost(largest), kPassesOfAFit))
    options.learner = largest.hidden() > 0 ? "pcd" : "pl";
  return options;
}

Learned Learn(const Context& context, const Observations& data, std::span<const Edge> edges,
              const FitOptions& options, Rng rng) {
  RequireMemoryToLearn(data.columns(), edges.size(), options);
  Learned fit{BoltzmannMachine::Layered(data.columns(), options.hidden, edges)};
  fit.learner = &LearnerFor(options, fit.machine, data);
  CheckObstacle(*fit.learner, fit.machine, data);
  fit.l2 = options.l2 ? *options.l2 : DefaultPenalty(fit.machine, data);
  std::ranges::transform(WeighColumns(data), fit.machine.biases().begin(),
                         &ColumnWeights::log_odds);
  fit.machine.RandomizeHiddenWeights(0.01, rng.Fork("start"));
  fit.summary = fit.learner->fit(context, {data, options, fit.l2, rng}, fit.machine);
  return fit;
}

}  // namespace boltzlab
