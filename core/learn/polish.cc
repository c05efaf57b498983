#include "core/learn/polish.h"

#include <algorithm>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/learn/contrastive_divergence.h"

namespace boltzlab {

FitSummary Polish(const Kernels& kernels, const BitMatrix& data, double l2, Rng rng,
                  BoltzmannMachine& machine) {
  Require(data.rows() > 0, "Polish: there are no rows");
  constexpr size_t kSteps = 3000;
  constexpr size_t kBatch = 64;
  // A step moves a unit's field through all of its edges at once, and must not overshoot the prior.
  const double rate = 1 / std::max({50.0, static_cast<double>(machine.units()) / 2, l2});
  return FitByCd(kernels, data,
                 {.epochs = DivideUp(kSteps, DivideUp(data.rows(), kBatch)),
                  .batch = kBatch,
                  .rate = rate,
                  .decay = true,
                  .persistent = true,
                  .l2 = l2},
                 rng, machine);
}

}  // namespace boltzlab
