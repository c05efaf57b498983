// Samples from a machine's stationary distribution, and an estimate of ln Z, by population
// annealing (Hukushima and Iba, 2003). A Gibbs chain can stay in one mode for longer than any run.
// Here a population of chains starts from the uniform distribution and is cooled to the model in
// small steps; at each one the chains are weighted by their energy, resampled when the weights grow
// uneven, and swept. Each mode so ends with its true share, and the mean weights multiply to Z.
//
// Several populations ("islands") run independently. Their spread gives the errors and the verdict.
#ifndef BOLTZLAB_CORE_INFER_ANNEALING_H_
#define BOLTZLAB_CORE_INFER_ANNEALING_H_

#include <cstddef>
#include <span>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab {

struct AnnealOptions {
  size_t samples = 1000;
  size_t islands = 8;
  size_t chains = 512;  // On each island; raised if the islands could not hold `samples`.
  size_t steps = 250;
  size_t sweeps = 4;  // At each step.
  // The run has converged if the standard errors of ln Z and of the share of units that are on are
  // within these.
  double log_z_tolerance = 0.1;
  double density_tolerance = 0.02;
};

struct AnnealSummary {
  BitMatrix samples;  // Of the visible units, in random order.
  double log_z = 0;
  double log_z_se = 0;
  double density_se = 0;
  bool converged = false;
};

AnnealSummary Anneal(const Kernels& kernels, const BoltzmannMachine& machine,
                     const AnnealOptions& options, Rng rng);

// The visible units after `sweeps` Gibbs sweeps from `start`, with hidden units starting off. These
// are not stationary samples: they stay in the modes near the start.
BitMatrix ShortChains(const Kernels& kernels, const BoltzmannMachine& machine,
                      const BitMatrix& start, size_t sweeps, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_ANNEALING_H_
