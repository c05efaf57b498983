#include <utility>

#include "core/base/registry.h"
#include "core/learn/completion.h"
#include "core/learn/learner.h"
#include "core/learn/monte_carlo_likelihood.h"
#include "core/learn/one_hot.h"
#include "core/learn/pseudo_likelihood.h"

namespace boltzlab {
namespace {

LearnSummary MaximiseByMonteCarlo(const Context& context, const LearningTask& task,
                                  BoltzmannMachine& machine) {
  // Hidden units need very many small steps to find their roles. Without them, pseudo-likelihood is
  // a good guess, but may have a false mode.
  BoltzmannMachine guess;
  if (machine.hidden() > 0) {
    LearnSummary first = RowNamed(Learners(), "cpcd").fit(context, task, machine);
    if (first.reason == StopReason::kDiverged) return first;
    if (first.check && first.check->fitted())
      return {{StopReason::kConverged, first.iterations}, first.check};
  } else {
    PseudoLikelihoodOptions brief{.max_iterations = 16};
    if (MostMissing(context, task.data, machine.edges()) < kFewMissing) brief.imputations = 2;
    const BoltzmannMachine start = machine;
    const FitSummary first = FitConditionals(context, task, brief, machine);
    guess = std::exchange(machine, start);
    if (first.reason == StopReason::kDiverged) return {first};
    // The check would pass long before the many weights of a large group had each grown enough.
    SharpenOneHotGroups(task.data, task.l2, guess);
  }
  const MonteCarloSummary summary = FitByMonteCarlo(context, task.data, task.l2, guess.parameters(),
                                                    task.rng.Fork("follow"), machine);
  return {{summary.reason, summary.iterations}, summary.check};
}

}  // namespace

Learner MonteCarloLearner() {
  return {.name = "mcml",
          .title = "Monte Carlo likelihood",
          .by_likelihood = true,
          .obstacle =
              [](const BoltzmannMachine& machine, const Observations& /*data*/) {
                return std::string(machine.layers().empty() ? "" : "cannot fit layers");
              },
          .fit = MaximiseByMonteCarlo};
}

}  // namespace boltzlab
