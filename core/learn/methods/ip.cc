#include "core/learn/iterative_projection.h"
#include "core/learn/learner.h"
#include "core/learn/missing_cells.h"

namespace boltzlab {
namespace {

LearnSummary ProjectIteratively(const Context& context, const LearningTask& task,
                                BoltzmannMachine& machine) {
  if (machine.layers().empty() && !task.options.start)
    machine.RandomizeHiddenWeights(0.1, task.rng.Fork("start"));
  return {
      FitByEm(context, task, machine, [&](const StateTable& table, Effort effort) -> FitSummary {
        ProjectionOptions options{.l2 = task.l2};
        if (effort == Effort::kBrief) options.max_iterations = 5;
        const ProjectionSummary summary = FitByProjection(context, table, options, machine);
        return {summary.reason, summary.iterations};
      })};
}

}  // namespace

Learner ProjectionLearner() {
  return {
      .name = "ip",
      .title = "iterative projection",
      .aims_at_moments = true,
      .obstacle = [](const BoltzmannMachine& machine,
                     const Observations& /*data*/) { return TooManyToEnumerate(machine.units()); },
      .fit = ProjectIteratively};
}

}  // namespace boltzlab
