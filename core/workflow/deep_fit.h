// A fit whose options have layers. The selector then chooses the edges between layers, and the
// variables have none among themselves.
#ifndef BOLTZLAB_CORE_WORKFLOW_DEEP_FIT_H_
#define BOLTZLAB_CORE_WORKFLOW_DEEP_FIT_H_

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/fit_options.h"
#include "core/learn/learner.h"

namespace boltzlab {

// Those of `hidden`, or of all the layers.
size_t HiddenUnitsOf(const FitOptions& options);

// Throws InputError if the options have layers, and others that do not go with them.
void ValidateLayers(const FitOptions& options);

// Pre-trains the layers, choosing each one's edges on the way, and then trains them together: by
// exact likelihood if that is affordable and no other learner is asked for.
Learned LearnDeep(const Context& context, const Observations& data, const FitOptions& options,
                  Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_DEEP_FIT_H_
