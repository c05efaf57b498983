// Exact likelihood for many small machines side by side, with every unit coded as -1 or +1. In that
// coding the statistics are nearly uncorrelated, so L-BFGS needs few steps, and a penalty favours
// neither value of a unit. The machines that come in and go out are coded 0 and 1. Their hidden
// units are unconnected or in layers, and each result is the same whichever others are fitted with
// it.
#ifndef BOLTZLAB_CORE_LEARN_CENTRED_LIKELIHOOD_H_
#define BOLTZLAB_CORE_LEARN_CENTRED_LIKELIHOOD_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/geometry/coordinates.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab {

struct CentredOptions {
  double penalty = 0.0005;  // Times the sum of all squared parameters, in the centred coding.
  size_t steps = 200;
};

struct CentredFit {
  const StateTable* data = nullptr;  // A distribution over the visible states.
  BoltzmannMachine* machine = nullptr;
};

// The machine whose parameters, in the centred coding, are those of `centred`.
BoltzmannMachine Uncentred(BoltzmannMachine centred);

// Climbs from the parameters that the machines have, which have equal layers. For each, it returns
// the root mean square of the penalised likelihood's gradient at the end: how far its moments are
// from the data's. A centred statistic's sampling error is at most 1 / sqrt(rows).
std::vector<double> FitCentred(const Kernels& kernels, const CentredOptions& options,
                               std::span<const CentredFit> fits);

inline double FitCentred(const Kernels& kernels, const StateTable& data,
                         const CentredOptions& options, BoltzmannMachine& machine) {
  return FitCentred(kernels, options, std::vector{CentredFit{&data, &machine}})[0];
}

inline double CentredMomentError(const Kernels& kernels, const StateTable& data, double penalty,
                                 BoltzmannMachine machine) {
  return FitCentred(kernels, data, {penalty, 0}, machine);
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_CENTRED_LIKELIHOOD_H_
