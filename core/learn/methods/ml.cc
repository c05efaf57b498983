#include "core/learn/exact_likelihood.h"
#include "core/learn/learner.h"
#include "core/learn/missing_cells.h"

namespace boltzlab {
namespace {

// Asked for by name, it may spend the whole budget on each pass.
std::string TooWide(const BoltzmannMachine& machine, const Observations& data) {
  if (ExactFit(machine, data, 1).possible()) return "";
  return TooManyToEnumerate(machine.visible()) + ", and this graph is too dense for elimination";
}

LearnSummary MaximiseLikelihood(const Context& context, const LearningTask& task,
                                BoltzmannMachine& machine) {
  return {ExactFit(machine, task.data, 1).Run(context, task, machine)};
}

}  // namespace

Learner MaximumLikelihoodLearner() {
  return {.name = "ml",
          .title = "exact likelihood",
          .options = {"epochs"},  // The most iterations.
          .by_likelihood = true,
          .obstacle = TooWide,
          .fit = MaximiseLikelihood};
}

}  // namespace boltzlab
