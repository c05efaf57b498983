// One step of Monte Carlo maximum likelihood (Geyer and Thompson, 1992). Reweighted samples give a
// concave likelihood with all of its curvature, which L-BFGS climbs for as long as the weights stay
// even.
#ifndef BOLTZLAB_CORE_LEARN_REWEIGHTED_STEP_H_
#define BOLTZLAB_CORE_LEARN_REWEIGHTED_STEP_H_

#include <span>
#include <vector>

#include "core/kernels/context.h"
#include "core/learn/sample_pool.h"
#include "core/model/machine.h"

namespace boltzlab {

struct ReweightedStep {
  std::vector<double> move;  // Of the parameters.
  double effective = 0;      // The independent draws that the pool was worth at the start.
  double gain = 0;           // In nats a row, by the pool.
  bool cut_short = false;    // Whether the pool could not have followed the whole way.
};

// Towards the moments `target`, less the pull of `l2`. `reach`, from 0 to 1, shortens the longest
// step that is allowed.
ReweightedStep PlanReweightedStep(const Context& context, const BoltzmannMachine& machine,
                                  const SamplePool& pool, std::span<const double> target, double l2,
                                  double reach);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_REWEIGHTED_STEP_H_
