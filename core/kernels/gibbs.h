// Gibbs sampling of many independent chains of one model. A sweep visits the units in index order
// and turns unit i on with probability sigmoid(bias_i + strength * sum_j w_ij x_j).
#ifndef BOLTZLAB_CORE_KERNELS_GIBBS_H_
#define BOLTZLAB_CORE_KERNELS_GIBBS_H_

#include <cstddef>
#include <span>

#include "core/base/random.h"
#include "core/kernels/couplings.h"
#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

struct SweepOptions {
  size_t sweeps = 1;
  // Scales every weight, so that annealing needs no new Couplings at each temperature.
  float strength = 1;
  // Flips a unit whenever the rule of Metropolis allows. Cold chains then mix faster, but a unit
  // with no field only alternates, so it is for finding low states and not for sampling.
  bool metropolis = false;
};

// Advances each row of `chains`. What a chain draws depends on `rng` and on its row number alone.
void GibbsSweeps(const Kernels& kernels, const Couplings& couplings, std::span<const float> bias,
                 const SweepOptions& options, Rng rng, MutableBitRows chains);

// The same with one chain at a time, and a vector across its units. Their fields are cached, so
// only a flip visits weights: it is the faster for few chains, or where flips are rare. It draws
// other numbers, and sweeps a sparse model by colours, which are sets with no edge within them.
void CachedSweeps(const Kernels& kernels, const Couplings& couplings, std::span<const float> bias,
                  size_t sweeps, Rng rng, MutableBitRows chains);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_GIBBS_H_
