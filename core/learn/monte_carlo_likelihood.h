// Maximum likelihood where inference is not exact, as a trust-region method. Each trial machine is
// sampled by infer/sampling.h, which searches for modes and gives them their true shares, and its
// ln Z says whether the likelihood rose. A trial that a false mode has taken over is refused, but
// its samples stay in the pool from which the next step is planned. It ends when fresh samples pass
// the check.
#ifndef BOLTZLAB_CORE_LEARN_MONTE_CARLO_LIKELIHOOD_H_
#define BOLTZLAB_CORE_LEARN_MONTE_CARLO_LIKELIHOOD_H_

#include <span>

#include "core/base/fit_summary.h"
#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/moment_check.h"
#include "core/model/machine.h"

namespace boltzlab {

struct MonteCarloSummary : FitSummary {
  MomentCheck check;  // Of the machine as it is left.
};

// Starts from the parameters that `machine` has, and first tries the way to `guess`, unless that is
// empty. `l2` is as in ExactOptions. There must be no edges among hidden units.
MonteCarloSummary FitByMonteCarlo(const Context& context, const Observations& data, double l2,
                                  std::span<const double> guess, Rng rng,
                                  BoltzmannMachine& machine);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_MONTE_CARLO_LIKELIHOOD_H_
