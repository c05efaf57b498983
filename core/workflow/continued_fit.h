// Fits that go on from an earlier model. The columns of their data are the model's variables.
#ifndef BOLTZLAB_CORE_WORKFLOW_CONTINUED_FIT_H_
#define BOLTZLAB_CORE_WORKFLOW_CONTINUED_FIT_H_

#include "core/workflow/fit.h"

namespace boltzlab {

// The options with which Fit goes on from `model`: they have its units, edges and parameters, and
// its prior unless they give a penalty. Throws InputError for an option that contradicts it.
FitOptions ContinuedFrom(const NamedModel& model, FitOptions options, const Observations& data);

// One pass over a batch of rows, from `model` or else from an untrained one, with no check. Its
// chains start from the rows, so the model is all that one call leaves to the next.
FitResult PartialFit(const Context& context, const DataTable& data, FitOptions options,
                     const NamedModel* model);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_CONTINUED_FIT_H_
