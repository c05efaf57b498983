#include "core/learn/learner.h"
#include "core/learn/pseudo_likelihood.h"

namespace boltzlab {

Learner PseudoLikelihoodLearner() {
  return {.name = "pl",
          .title = "pseudo-likelihood",
          .obstacle = NoHiddenUnits,
          .fit = [](const Context& context, const LearningTask& task, BoltzmannMachine& machine)
              -> LearnSummary { return {FitConditionals(context, task, {}, machine)}; }};
}

}  // namespace boltzlab
