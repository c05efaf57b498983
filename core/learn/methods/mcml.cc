#include <utility>

#include "core/base/registry.h"
#include "core/learn/completion.h"
#include "core/learn/learner.h"
#include "core/learn/monte_carlo_likelihood.h"
#include "core/learn/one_hot.h"
#include "core/learn/pseudo_likelihood.h"
#include "core/learn/trainer.h"

namespace boltzlab {
namespace {

LearnSummary MaximiseByMonteCarlo(const Context& context, const LearningTask& task,
                                  BoltzmannMachine& machine) {
  // Hidden units need very many small steps to find their roles. Without them, pseudo-likelihood is
  // a good guess, but may have a false mode.
  const BoltzmannMachine start = machine;
  PseudoLikelihoodOptions brief{.max_iterations = 16};
  if (MostMissing(task.data) < kFewMissing) brief.imputations = 2;
  LearnSummary first = machine.hidden() > 0
                           ? RowNamed(Learners(), "cpcd").fit(context, task, machine)
                           : LearnSummary{FitConditionals(context, task, brief, machine)};
  BoltzmannMachine guess = std::exchange(machine, start);
  if (first.reason == StopReason::kDiverged) return first;
  // The check would pass long before the many weights of a large group had each grown enough.
  SharpenOneHotGroups(task.data, task.l2, guess);
  if (machine.hidden() > 0) {
    // That start often needs no more, or only shorter steps, which cost less than a few trials.
    machine = guess;
    for (const bool refine : {false, true}) {
      const Rng rng = task.rng.Fork(refine ? "refined" : "started");
      if (refine) {
        first.iterations +=
            Train(context, task.data, RefiningTraining(task.data, task.l2), rng, machine)
                .iterations;
      }
      const MomentCheck check =
          CheckMoments(context, task.data, machine, task.l2, rng.Fork("check"));
      if (check.fitted()) return {{StopReason::kConverged, first.iterations}, check};
    }
  }
  const MonteCarloSummary summary =
      FitByMonteCarlo(context, task.data, task.l2,
                      machine.hidden() > 0 ? std::span<const double>() : guess.parameters(),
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
