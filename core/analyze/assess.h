// A fitted model against its data: on held-out rows, and in means, pairs and row sums.
#ifndef BOLTZLAB_CORE_ANALYZE_ASSESS_H_
#define BOLTZLAB_CORE_ANALYZE_ASSESS_H_

#include "core/analyze/bootstrap.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/fit_options.h"
#include "core/model/assessment.h"
#include "core/model/machine.h"

namespace boltzlab {

// `machine` is the fit of `data` under `options`.
Assessment Assess(const Context& context, const Observations& data, const FitOptions& options,
                  const BoltzmannMachine& machine);

// The defaults are those of a report.
struct AppraisalOptions {
  bool assessment = true;
  bool differences_at_any_size = false;
};

// What a report shows of `bootstrap`, which is that of `data` under `options`, and may have no
// draws.
FitAppraisal AppraiseFit(const Context& context, const Observations& data,
                         const FitOptions& options, const BootstrapResult& bootstrap,
                         const Communities& communities = {}, AppraisalOptions wanted = {});

// Repeats the fit without each fifth of the rows in turn, for a model that is scored exactly;
// without one fifth if that takes annealing. There must be a cluster for each fold.
HeldOut HeldOutLikelihood(const Context& context, const Observations& data,
                          const FitOptions& options, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_ASSESS_H_
