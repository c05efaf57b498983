// The search of `fit --tune` over hidden units, edges and penalty. Its budget is in nominal CPU
// seconds, which count work and read no clock, so a seed gives one model on any number of threads.
#ifndef BOLTZLAB_CORE_WORKFLOW_TUNE_H_
#define BOLTZLAB_CORE_WORKFLOW_TUNE_H_

#include <cstddef>

#include "core/base/diagnostic.h"
#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/io/model_file.h"
#include "core/kernels/context.h"
#include "core/learn/fit_options.h"
#include "core/workflow/tuning.h"

namespace boltzlab {

double UsualBudget(size_t rows, size_t columns);

// For rows without a constant column; FitMachine in fit.h takes any. It holds rows out unless the
// options have validation rows, and throws InputError if there are too few for that.
Tuning Search(const Context& context, const Observations& data, const FitOptions& options, Rng rng);

// What one sweep of annealing takes, by a count of its work.
double SweepSeconds(const BoltzmannMachine& machine);

// The mean log-likelihood of `validation`, from about `seconds` of annealing, with the larger
// estimate of ln Z and less its error. A reverse figure far above the forward one shows a missed
// mode but not its weight, so it costs at most 3%. The rows of `training` help to find the modes.
double CautiousLikelihood(const Context& context, const BoltzmannMachine& machine,
                          const Observations& training, const Observations& validation,
                          double seconds, Rng rng);

// What was tried and chosen, for the model file and for a person.
void RecordTuning(const Tuning& tuning, FitRecord& record);
Diagnostic DescribeTuning(const Tuning& tuning);
Diagnostics OverBudget(const Tuning& tuning);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_TUNE_H_
