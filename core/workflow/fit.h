// From a person's table to a model. The program, the library and the studies all come in here, and
// every fit takes the same steps: candidates, select, learn, check, describe. A plain fit has one
// candidate, which is its options; tune.h makes several, and chooses among them.
#ifndef BOLTZLAB_CORE_WORKFLOW_FIT_H_
#define BOLTZLAB_CORE_WORKFLOW_FIT_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/diagnostic.h"
#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/io/model_file.h"
#include "core/io/result_table.h"
#include "core/kernels/context.h"
#include "core/learn/fit_options.h"
#include "core/learn/learner.h"

namespace boltzlab {

struct FitResult {
  NamedModel model;
  // Whether the model passed its check against the data; see learn/moment_check.h.
  bool converged = false;
  Diagnostics diagnostics;  // What was chosen, why the fit stopped, and what to beware of.
  FitOptions options;       // With the choice of the selector "auto", which refits are to follow.
  ResultTable curve;        // With the option of that name; see learning_curve.h.
  // Whether it was stopped, or was one pass. It then has no check, and cannot be repeated.
  bool unfinished = false;
};

// A constant column gets a finite bias, and no edges but those of the option `start`. Any weights
// are survey weights: ApplyWeights in data/weight_kinds.h turns counts into rows. Throws InputError
// for unusable options, and DiagnosedError if the fit diverges. The option `bootstrap` is for
// analyze/bootstrap.h.
FitResult Fit(const Context& context, const DataTable& data, const FitOptions& options);

// A fit of each of the `tables`, with one choice of the selector "auto" for them all.
std::vector<FitResult> FitAlike(const Context& context, std::span<const Variable> variables,
                                std::span<const Observations> tables, FitOptions options);

// How the model's fit came out of its check: "passed", "failed" or "unchecked".
std::string VerdictOf(const NamedModel& model);

// The steps up to learning, for what repeats a fit on other rows with its own random stream.
Learned FitMachine(const Context& context, const Observations& data, const FitOptions& options,
                   Rng rng);

// The learner's own check if it made one, and else a new one. None if no column varies.
std::optional<MomentCheck> CheckFit(const Context& context, const Observations& data,
                                    const Learned& fit, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_FIT_H_
