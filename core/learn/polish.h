// The last step after a fit by pseudo-likelihood. That fit sees only states one flip from a row, so
// where the model is wrong for the data, as it is for the words of documents, it can put nearly all
// of its mass on states that are like no row. Its likelihood is then worse than that of independent
// variables. A short run of persistent CD finds such a false mode and removes it.
#ifndef BOLTZLAB_CORE_LEARN_POLISH_H_
#define BOLTZLAB_CORE_LEARN_POLISH_H_

#include "core/base/fit_summary.h"
#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab {

// Takes 3,000 small steps from the parameters that `machine` has, or one pass over the rows if that
// is more. `l2` is as in ExactOptions.
FitSummary Polish(const Kernels& kernels, const BitMatrix& data, double l2, Rng rng,
                  BoltzmannMachine& machine);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_POLISH_H_
