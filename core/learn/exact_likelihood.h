// Exact maximum likelihood for machines small enough to enumerate. Without hidden units the problem
// is concave and Newton's method solves it; with them L-BFGS climbs to a local maximum, so
// randomise the hidden weights first.
#ifndef BOLTZLAB_CORE_LEARN_EXACT_LIKELIHOOD_H_
#define BOLTZLAB_CORE_LEARN_EXACT_LIKELIHOOD_H_

#include <cstddef>

#include "core/base/fit_summary.h"
#include "core/geometry/coordinates.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

struct ExactOptions {
  // Maximises the mean log-likelihood less l2 / 2 times the sum of the squared weights.
  double l2 = 0;
  size_t max_iterations = 1000;
};

// Starts from the parameters that `machine` has. `data` is a distribution over the visible states.
FitSummary FitExact(const Context& context, const StateTable& data, const ExactOptions& options,
                    BoltzmannMachine& machine);

// Gives `machine` the first and second moments in `eta`, a table over all of its units. It saves a
// transform when many machines are fitted to one sample.
FitSummary FitMoments(const Kernels& kernels, const StateTable& eta, const ExactOptions& options,
                      BoltzmannMachine& machine);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_EXACT_LIKELIHOOD_H_
