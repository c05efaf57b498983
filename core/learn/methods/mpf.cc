// Minimum probability flow (Sohl-Dickstein, Battaglino and DeWeese, 2011), with each row joined to
// all states one flip away. It minimises the mean over the rows x of
//
//   sum_i sqrt(p(x with unit i flipped) / p(x)).
//
// That is pseudo-likelihood with another loss for each unit: convex, consistent, and free of ln Z.
#include "core/learn/learner.h"
#include "core/learn/pseudo_likelihood.h"

namespace boltzlab {

Learner ProbabilityFlowLearner() {
  return {.name = "mpf",
          .title = "minimum probability flow",
          .obstacle = NoHiddenUnits,
          .fit = [](const Context& context, const LearningTask& task,
                    BoltzmannMachine& machine) -> LearnSummary {
            return {FitConditionals(context, task, {.exponential_loss = true}, machine)};
          }};
}

}  // namespace boltzlab
