// What becomes of a fit by Monte Carlo that has failed its check.
#ifndef BOLTZLAB_CORE_WORKFLOW_RESCUE_H_
#define BOLTZLAB_CORE_WORKFLOW_RESCUE_H_

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/learner.h"

namespace boltzlab {

// If the options leave the edges and the learner open, and an exact fit lacks at most a tenth of
// the edges, that fit. Otherwise `failed`, or independent columns if those give the rows a higher
// likelihood. The result has been checked.
Learned Rescue(const Context& context, const Observations& data, const FitOptions& options,
               Learned failed, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_RESCUE_H_
