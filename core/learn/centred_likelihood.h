// Exact likelihood for a small machine with unconnected hidden units, or with layers, with every
// unit coded as -1 or +1. In that coding the statistics are nearly uncorrelated, so L-BFGS needs
// few steps, and a penalty favours neither value of a unit. The machines that come in and go out
// are coded 0 and 1.
#ifndef BOLTZLAB_CORE_LEARN_CENTRED_LIKELIHOOD_H_
#define BOLTZLAB_CORE_LEARN_CENTRED_LIKELIHOOD_H_

#include <cstddef>

#include "core/geometry/coordinates.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab {

struct CentredOptions {
  double penalty = 0.0005;  // Times the sum of all squared parameters, in the centred coding.
  size_t steps = 200;
};

// The machine whose parameters, in the centred coding, are those of `centred`.
BoltzmannMachine Uncentred(BoltzmannMachine centred);

// Climbs from the parameters that `machine` has. `data` is a distribution over the visible states.
void FitCentred(const Kernels& kernels, const StateTable& data, const CentredOptions& options,
                BoltzmannMachine& machine);

// The root mean square of the penalised likelihood's gradient: how far the machine's moments are
// from the data's. A centred statistic's sampling error is at most 1 / sqrt(rows).
double CentredMomentError(const Kernels& kernels, const StateTable& data, double penalty,
                          const BoltzmannMachine& machine);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_CENTRED_LIKELIHOOD_H_
