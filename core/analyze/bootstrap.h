// How far to trust the edges: all of the fit, the selection included, is repeated on resampled
// rows. uncertainty.h reads more from the same resamples.
#ifndef BOLTZLAB_CORE_ANALYZE_BOOTSTRAP_H_
#define BOLTZLAB_CORE_ANALYZE_BOOTSTRAP_H_

#include <vector>

#include "core/model/uncertainty.h"
#include "core/workflow/fit.h"

namespace boltzlab {

struct BootstrapResult {
  FitResult fit;
  // The edges between variables in each resample, with their weights; the biases are not kept.
  std::vector<BoltzmannMachine> draws;

  // The pair's weight in each resample.
  std::vector<double> DrawsOf(Edge pair) const;
};

// Fit, and then `options.bootstrap` resamples, which give each edge between variables a 95%
// percentile interval. An edge that a resample does not select counts as 0 there. Hidden units can
// swap roles from one resample to the next, so their weights get no interval.
BootstrapResult Bootstrap(const Context& context, const DataTable& data, const FitOptions& options);

// The same without the draws.
FitResult FitWithIntervals(const Context& context, const DataTable& data,
                           const FitOptions& options);

// Of any pair of variables. There must be draws.
PairInterval PercentilesOf(const BootstrapResult& bootstrap, Edge pair);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_BOOTSTRAP_H_
