// From a person's table to a model: choose the edges, fit the parameters, and check them against
// the data. The program, the library and the studies all come in here.
#ifndef BOLTZLAB_CORE_WORKFLOW_FIT_H_
#define BOLTZLAB_CORE_WORKFLOW_FIT_H_

#include <span>
#include <vector>

#include "core/base/diagnostic.h"
#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/io/model_file.h"
#include "core/kernels/context.h"
#include "core/learn/fit_options.h"
#include "core/learn/learner.h"
#include "core/workflow/tuning.h"

namespace boltzlab {

struct FitResult {
  NamedModel model;
  // Whether the model passed its check against the data; see learn/moment_check.h.
  bool converged = false;
  Diagnostics diagnostics;  // What was chosen, why the fit stopped, and what to beware of.
  FitOptions options;       // With the choice of the selector "auto", which refits are to follow.
};

// A constant column gets no edges, not even given ones, and a finite bias. Any weights are survey
// weights: ApplyWeights in data/weight_kinds.h turns counts into rows. Throws InputError for
// unusable options, and DiagnosedError if the fit diverges. The option `bootstrap` is for
// analyze/bootstrap.h.
FitResult Fit(const Context& context, const DataTable& data, const FitOptions& options);

// A fit of each of the `tables`, with one choice of the selector "auto" for them all.
std::vector<FitResult> FitAlike(const Context& context, std::span<const Variable> variables,
                                std::span<const Observations> tables, FitOptions options);

enum class Checking : uint8_t { kIfTheLearnerDoes, kAlways };

// The mathematics of Fit alone, for what repeats it on other rows with its own random stream.
// With the option `tune`, any `tuning` receives the search, whose finalists have all columns.
Learned FitMachine(const Context& context, const Observations& data, const FitOptions& options,
                   Rng rng, Checking check = Checking::kIfTheLearnerDoes, Tuning* tuning = nullptr);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_FIT_H_
