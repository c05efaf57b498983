#include "core/learn/exact_likelihood.h"
#include "core/learn/learner.h"
#include "core/learn/missing_cells.h"

namespace boltzlab {
namespace {

FitSummary MaximiseLikelihood(const Context& context, const LearningTask& task,
                              BoltzmannMachine& machine) {
  machine.RandomizeHiddenWeights(0.1, task.rng.Fork("start"));
  return FitByEm(context, task, machine, [&](const StateTable& table, Effort effort) {
    ExactOptions options{.l2 = task.l2};
    if (effort == Effort::kBrief) options.max_iterations = machine.hidden() > 0 ? 20 : 1;
    return FitExact(context, table, options, machine);
  });
}

}  // namespace

Learner MaximumLikelihoodLearner() {
  return {.name = "ml",
          .title = "exact likelihood",
          .obstacle =
              [](const BoltzmannMachine& machine) { return TooManyToEnumerate(machine.visible()); },
          .fit = MaximiseLikelihood};
}

}  // namespace boltzlab
