// What a finished fit says of itself: in words, and in its model file.
#ifndef BOLTZLAB_CORE_WORKFLOW_FIT_OUTCOME_H_
#define BOLTZLAB_CORE_WORKFLOW_FIT_OUTCOME_H_

#include <span>

#include "core/data/data_table.h"
#include "core/io/model_file.h"
#include "core/learn/learner.h"

namespace boltzlab {

// Whether it passed its check. One that has no varying column has nothing to fail.
bool Converged(const Learned& fit);

// What was chosen, how the check came out, and what to do if it failed.
Diagnostics DescribeFit(const Learned& fit, const FitOptions& options, const DataTable& data);

FitRecord RecordOf(const Learned& fit, FitOptions options, const Observations& data);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_FIT_OUTCOME_H_
