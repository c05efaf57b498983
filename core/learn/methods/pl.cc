#include "core/learn/learner.h"
#include "core/learn/missing_cells.h"
#include "core/learn/pseudo_likelihood.h"

namespace boltzlab {
namespace {

LearnSummary MaximisePseudoLikelihood(const Context& context, const LearningTask& task,
                                      BoltzmannMachine& machine) {
  return {FitByImputation(context, task, machine,
                          [&](const BitMatrix& rows, std::span<const double> weights,
                              size_t /*copies*/, Effort effort, Rng /*rng*/) {
                            // It meets each edge at both ends, and so must meet the penalty twice
                            // too.
                            PseudoLikelihoodOptions options{.l2 = 2 * task.l2,
                                                            .row_weights = weights};
                            if (effort == Effort::kBrief) options.max_iterations = 8;
                            return FitByPseudoLikelihood(context, rows, options, machine);
                          })};
}

}  // namespace

Learner PseudoLikelihoodLearner() {
  return {
      .name = "pl",
      .title = "pseudo-likelihood",
      .obstacle = [](const BoltzmannMachine& machine, const Observations& /*data*/) -> std::string {
        return machine.hidden() > 0 ? "cannot fit hidden units" : "";
      },
      .fit = MaximisePseudoLikelihood};
}

}  // namespace boltzlab
