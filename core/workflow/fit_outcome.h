// What a finished fit says of itself: in words, and in its model file.
#ifndef BOLTZLAB_CORE_WORKFLOW_FIT_OUTCOME_H_
#define BOLTZLAB_CORE_WORKFLOW_FIT_OUTCOME_H_

#include "core/workflow/fit.h"
#include "core/workflow/tune.h"

namespace boltzlab {

// What was chosen, how the check came out, what to do if it failed, and what to beware of. Any
// validation rows are scored.
FitResult DescribeFit(const Context& context, const DataTable& data, const FitOptions& options,
                      const Learned& fit, const Tuning& tuning);

// Of a fit that was stopped before its end.
FitResult DescribeStopped(const DataTable& data, const FitOptions& options, Learned fit);

// Whether validation rows chose the step at which the learner ended.
bool StoppedEarly(const Learned& fit, const FitOptions& options);

// The options and the outcome, for the model file.
FitRecord RecordOf(const Learned& fit, FitOptions options, const Observations& data,
                   const Tuning& tuning);

// The options that repeat the fit of `machine`. A record that was edited may give unusable ones.
FitOptions RecordedOptions(const FitRecord& record, const BoltzmannMachine& machine);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_FIT_OUTCOME_H_
