#include "core/learn/learner.h"

#include <algorithm>

#include "core/base/math.h"
#include "core/base/registry.h"
#include "core/infer/budget.h"

namespace boltzlab {

std::span<const Learner> Learners() {
  static const std::vector<Learner> table = {
      BOLTZLAB_ROW(Learner, MaximumLikelihoodLearner),
      BOLTZLAB_ROW(Learner, MonteCarloLearner),
      BOLTZLAB_ROW(Learner, CdLearner),
      BOLTZLAB_ROW(Learner, PersistentCdLearner),
      BOLTZLAB_ROW(Learner, PseudoLikelihoodLearner),
      BOLTZLAB_ROW(Learner, ProjectionLearner),
  };
  return table;
}

namespace {

std::string_view AutomaticLearner(const FitOptions& options, const BoltzmannMachine& machine) {
  if (options.rate || options.epochs) return "pcd";
  // Newton's method takes a few dozen passes. With hidden units L-BFGS takes more, for each unit.
  const double passes = machine.hidden() == 0 ? 32 : 128 * static_cast<double>(machine.hidden());
  if (Affordable(StatesOf(machine.visible()), passes)) return "ml";
  return machine.hidden() > 0 ? "pcd" : "mcml";
}

// The default prior narrows as the units get more neighbours.
double DefaultPenalty(const BoltzmannMachine& machine, size_t rows) {
  // The prior variance of a unit's field, were all of its neighbours on.
  constexpr double kFieldVariance = 32;
  const double degree =
      2 * static_cast<double>(machine.edges().size()) / static_cast<double>(machine.units());
  return std::max(1 / Square(kWeightPriorSd), degree / kFieldVariance) / static_cast<double>(rows);
}

}  // namespace

const Learner& LearnerFor(const FitOptions& options, const BoltzmannMachine& machine) {
  if (options.learner != "auto") return RowNamed(Learners(), options.learner);
  return RowNamed(Learners(), AutomaticLearner(options, machine));
}

void CheckObstacle(const Learner& learner, const BoltzmannMachine& machine) {
  const std::string obstacle = learner.obstacle != nullptr ? learner.obstacle(machine) : "";
  if (obstacle.empty()) return;
  throw InputError(Diagnostic{.code = "unsuitable-learner",
                              .option = "learner",
                              .message = fmt::format("{} {}", learner.name, obstacle),
                              .remedies = {{"learner", "auto"}}});
}

FitOptions WithQuickLearner(FitOptions options, const BoltzmannMachine& machine) {
  if (options.learner == "auto" && AutomaticLearner(options, machine) == "mcml")
    options.learner = "pl";
  return options;
}

Learned Learn(const Context& context, const Observations& data, std::span<const Edge> edges,
              const FitOptions& options, Rng rng) {
  Learned fit{BoltzmannMachine::Layered(data.columns(), options.hidden, edges)};
  fit.learner = &LearnerFor(options, fit.machine);
  CheckObstacle(*fit.learner, fit.machine);
  fit.l2 = options.l2.value_or(DefaultPenalty(fit.machine, data.rows()));
  std::ranges::transform(CountColumns(data), fit.machine.biases().begin(), &ColumnCounts::log_odds);
  fit.machine.RandomizeHiddenWeights(0.01, rng.Fork("start"));
  fit.summary = fit.learner->fit(context, {data, options, fit.l2, rng}, fit.machine);
  return fit;
}

}  // namespace boltzlab
