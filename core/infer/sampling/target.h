// A machine in the forms that annealing and the search for its modes read.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_TARGET_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_TARGET_H_

#include <cstddef>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/infer/network.h"
#include "core/kernels/anneal.h"
#include "core/kernels/couplings.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab {

struct Target {
  // `model` must outlive it.
  explicit Target(const BoltzmannMachine& model);

  size_t units() const { return bias.size(); }
  // Gibbs sweeps, which also draw the level of each group.
  void Sweep(const Kernels& kernels, size_t sweeps, Rng rng, BitMatrix& chains) const;
  // ln of each row's weight. Units beyond the row's are summed out, as if no edge joined them.
  std::vector<double> LogWeights(const Kernels& kernels, const BitMatrix& rows) const;

  const BoltzmannMachine& machine;
  Network network;
  std::vector<Levels> groups;  // Of units that exclude each other.
  Couplings couplings;
  std::vector<float> bias;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_TARGET_H_
