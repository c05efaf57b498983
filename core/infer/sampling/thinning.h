// Many samples from one annealing. Its chains, resampled by their weights, have the modes' shares;
// they then go on in the model, and are read as often as they forget where they were. Where
// they are slow along the distance from the typical states, an umbrella gives the samples instead.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_THINNING_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_THINNING_H_

#include <cstddef>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/infer/sampling/annealer.h"
#include "core/infer/sampling/target.h"
#include "core/kernels/context.h"

namespace boltzlab {

struct ThinnedChains {
  BitMatrix rows;        // Of all units. Any first few are a sample too.
  double effective = 0;  // The independent rows that they are worth, for the slowest variable.
  std::vector<double> weights;  // Of the rows, about 1 on average; empty if they are equal.
};

// With `weighted`, the rows may have unequal weights.
ThinnedChains Thin(const Context& context, const Target& target, Annealed annealed, size_t count,
                   bool weighted, const AnnealingOptions& options, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_THINNING_H_
