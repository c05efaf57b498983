// How far to trust a fit, by repeating all of it, the selection included, on other draws of rows.
#ifndef BOLTZLAB_CORE_ANALYZE_RESAMPLING_H_
#define BOLTZLAB_CORE_ANALYZE_RESAMPLING_H_

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/infer/likelihood.h"
#include "core/io/model_file.h"
#include "core/kernels/kernels.h"
#include "core/workflow/options.h"

namespace boltzlab {

inline constexpr size_t kMaxResamples = 100'000;
inline constexpr size_t kHeldOutFolds = 5;

struct BootstrapSummary {
  // 95% percentile intervals. An edge that a resample does not select counts as 0 there.
  std::map<Edge, EdgeInterval> intervals;
  // For each column, the resamples in which it was constant.
  std::vector<size_t> constant_in;
};

// For the edges among the visible units of `machine`. Hidden units can swap roles from one
// resample to the next, so their weights get no interval.
BootstrapSummary Bootstrap(const Kernels& kernels, const Observations& data,
                           const FitOptions& options, const BoltzmannMachine& machine,
                           size_t resamples, Rng rng);

struct HeldOut {
  Likelihood model;
  Likelihood independent;  // Of a model without edges, as a yardstick.
  size_t rows = 0;
  size_t folds = 0;
};

// Each fifth of the rows in turn, for a model that is scored exactly; one fifth if that takes
// annealing. There must be a row for each fold.
HeldOut HeldOutLikelihood(const Kernels& kernels, const Observations& data,
                          const FitOptions& options, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_RESAMPLING_H_
