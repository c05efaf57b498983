#include "core/learn/iterative_projection.h"

#include <algorithm>
#include <cmath>

#include "core/infer/exact/enumeration.h"
#include "core/learn/exact_likelihood.h"

namespace boltzlab {

StateTable JointLogProbabilities(const Kernels& kernels, const BoltzmannMachine& machine) {
  BoltzmannMachine all_visible(machine.units(), 0, machine.edges());
  std::ranges::copy(machine.parameters(), all_visible.parameters().begin());
  return LogProbabilities(kernels, all_visible);
}

ProjectionSummary FitByProjection(const Context& context, const StateTable& data,
                                  const ProjectionOptions& options, BoltzmannMachine& machine) {
  ProjectionSummary summary;
  StateTable log_p = JointLogProbabilities(context, machine);
  while (summary.iterations < options.max_iterations) {
    context.CheckInterrupt();
    ++summary.iterations;
    const StateTable q = JointWith(context, machine, data);
    const double before = KlDivergence(q, log_p);
    const FitSummary step = FitMoments(context, EtaFromP(context, q), {.l2 = options.l2}, machine);
    log_p = JointLogProbabilities(context, machine);
    const double after = KlDivergence(q, log_p);
    summary.divergences.insert(summary.divergences.end(), {before, after});
    if (step.reason == StopReason::kDiverged || std::abs(before - after) < options.tolerance) {
      summary.reason = step.reason;
      break;
    }
  }
  return summary;
}

}  // namespace boltzlab
