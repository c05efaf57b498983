// Exact inference by enumerating some units, and summing out in closed form the others, which have
// no edge among them. For an RBM the enumerated ones are its smaller layer. The states are visited
// a few hundred at a time, so memory stays small.
#ifndef BOLTZLAB_CORE_INFER_EXACT_SMALL_LAYER_H_
#define BOLTZLAB_CORE_INFER_EXACT_SMALL_LAYER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

struct LayerSplit {
  std::vector<uint32_t> enumerated;
  std::vector<uint32_t> summed;

  // Of one answer, in the budget's units.
  double Cost() const;
};

// With as few enumerated units as a greedy choice finds.
LayerSplit SplitLayers(const BoltzmannMachine& machine);

double LogPartition(const Context& context, const BoltzmannMachine& machine,
                    const LayerSplit& split);

// Returns ln Z, and sets the probability that each unit is on. Each of the `gains` becomes the
// factor by which Z grows if unit i's odds grow by factors[i * gains.size() + k]. That is a sum of
// products, with no exponential, so one pass answers for every known cell of a row.
double Marginalise(const Context& context, const BoltzmannMachine& machine, const LayerSplit& split,
                   std::span<double> means, std::span<const double> factors = {},
                   std::span<double> gains = {});

// Independent states of all units. It sets `log_z`, which it finds on the way.
BitMatrix SampleByLayers(const Context& context, const BoltzmannMachine& machine,
                         const LayerSplit& split, size_t count, Rng rng, double& log_z);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_EXACT_SMALL_LAYER_H_
