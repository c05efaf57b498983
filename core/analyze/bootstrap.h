// How far to trust the edges: all of the fit, the selection included, is repeated on resampled
// rows. uncertainty.h reads more from the same resamples.
#ifndef BOLTZLAB_CORE_ANALYZE_BOOTSTRAP_H_
#define BOLTZLAB_CORE_ANALYZE_BOOTSTRAP_H_

#include <algorithm>
#include <span>
#include <vector>

#include "core/analyze/debiased_weights.h"
#include "core/model/uncertainty.h"
#include "core/workflow/fit.h"

namespace boltzlab {

// A machine without hidden units or biases, in which each of the `edges` has weight_of(edge).
template <class WeightOf>
BoltzmannMachine NetworkOf(size_t variables, std::span<const Edge> edges, WeightOf weight_of) {
  BoltzmannMachine network(variables, 0, edges);
  std::ranges::transform(network.edges(), network.weights().begin(), weight_of);
  return network;
}

struct BootstrapResult {
  FitResult fit;
  // The edges between variables in each resample, with their weights; the biases are not kept.
  std::vector<BoltzmannMachine> draws;
  // Empty for the lasso's own weights and beside hidden units, whose intervals are those of
  // `draws`.
  DebiasedWeights debiased;

  // The values that the pair's interval is of, one for each resample.
  std::vector<double> DrawsOf(Edge pair) const;
};

// Fit, and then `options.bootstrap` resamples of whole clusters, which give each edge between
// variables a 95% interval. Hidden units can swap roles from one resample to the next, so their
// weights get none.
BootstrapResult Bootstrap(const Context& context, const DataTable& data, const FitOptions& options);

// Of any pair of variables: the percentiles of DrawsOf, stretched if need be to hold the weight of
// an edge. There must be draws.
PairInterval IntervalOfPair(const BootstrapResult& bootstrap, Edge pair);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_BOOTSTRAP_H_
