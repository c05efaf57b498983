// The default's choice between a sparse graph and a dense model with shrunken weights. Items that
// share a common cause depend on each other by very many weak edges, none of which a lasso can tell
// from chance. A ridge penalty on all of them then predicts far better than any sparse graph.
//
// Both models are chosen and fitted on the training rows of each fold, by pseudo-likelihood. The
// gain is half of the difference in the held-out rows' log pseudo-likelihood, which meets each edge
// at both ends, and so is about that in their log-likelihood. If independent columns predict better
// than the sparse graph, the gain is over them.
#ifndef BOLTZLAB_CORE_SELECT_DENSITY_H_
#define BOLTZLAB_CORE_SELECT_DENSITY_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/clusters.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/fit_options.h"
#include "core/select/selector.h"

namespace boltzlab {

struct DensityOptions {
  size_t folds = kFewestClusters;
  // Folds are taken until they hold so many cells, so a large table needs only one.
  size_t held_out_cells = 50'000;
  // The dense graph adds at most so many pairs to the sparse one: the most dependent.
  size_t most_added_edges = 5000;
  // A gain is clear if chance would give it this seldom, as it does three standard errors, and it
  // is this share of the entropy of independent columns. More edges are slower to fit and harder to
  // read, so beyond `usual_edges` the share grows with the root of their number.
  double tail = 0.0027;
  double least_gain = 0.01;
  double usual_edges = 1600;
  // A pair that the sparse graph lacks is worth about this many nats over all rows, at most. With
  // so many rows that all pairs together could not reach the least gain, none are held out.
  double nats_of_a_pair = 0.5;
  // The precision of the prior on a weight starts at this times the mean number of neighbours. It
  // is divided by `precision_step` until the held-out rows are predicted worse.
  double first_precision = 1;
  double precision_step = 3;
  // Each dense fit starts from the last, so it is brief, and draws missing cells only a few times.
  size_t iterations = 20;
  size_t imputations = 4;
};

// One choice for all of the `tables`, each of which gets models of its own. Their columns are the
// same, and may be constant. Rows may be blank.
DensityChoice ChooseDensity(const Context& context, std::span<const Observations> tables,
                            const FitOptions& options, Rng rng, const DensityOptions& rules = {});

// For when the sparse fit has missed much of the dependence. The dense model then needs no clear
// gain, and is taken unless it predicted clearly worse.
bool DenseIsNoWorse(const DensityChoice& choice);

// That of l1-ebic, for a refit.
Selection SparseGraph(const Context& context, const Observations& data, FitOptions options);

// It leaves out the pairs of which the rows say nothing.
std::vector<Edge> DenseGraph(const Context& context, const Observations& data,
                             std::span<const Edge> sparse, const DensityOptions& rules = {});
// Whether it then has all other pairs, whatever the sparse graph is.
bool DenseGraphIsFull(size_t variables, const DensityOptions& rules = {});

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_DENSITY_H_
