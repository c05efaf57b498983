// The default's choice between a sparse graph and a dense model with shrunken weights. Items that
// share a common cause depend on each other by very many weak edges, none of which a lasso can tell
// from chance. A ridge penalty on all of them then predicts far better than any sparse graph.
//
// A wide table has too many pairs for that. And if its rows differ in length, as documents do, a
// pairwise model can match their spread only by a rare mode in which nearly all columns are on. Its
// dense model is therefore a Chow-Liu forest with a few hidden units, which stand for the common
// causes. Inference in that model is exact.
//
// Both models are chosen and fitted on the training rows of each fold. The gain is half of the
// difference in the held-out rows' log pseudo-likelihood, which meets each edge at both ends, and
// so is about that in their log-likelihood. If independent columns predict better than the sparse
// graph, the gain is over them.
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
  // The dense graph adds at most so many pairs to the sparse one: the most dependent, but for a
  // share that is drawn at random. Those make the fit match the typical weak correlation too, such
  // as that between the items of two scales.
  size_t most_added_edges = 5000;
  double random_share = 0.25;
  // With more columns than this, the dense model has hidden units instead: as many as an exact fit
  // can afford, within these bounds. If it cannot afford the fewest, or they predict clearly worse
  // than the sparse graph, the model stays pairwise.
  size_t most_pairwise_columns = 400;
  size_t fewest_hidden = 4;
  size_t most_hidden = 8;
  // So it has in a table with more pairs than can be added, if the skewness of its row sums exceeds
  // this in size. A graph of such rows mixes slowly. So unless that graph can be fitted exactly,
  // the hidden units need only predict no worse.
  double long_tail = 1.5;
  // A gain is clear if chance would give it this seldom, as it does three standard errors, and it
  // is this share of the entropy of independent columns. More edges are slower to fit and harder to
  // read, so beyond `usual_edges` the share grows with the root of their number. For hidden units
  // it is this share of the sparse model's negative log pseudo-likelihood.
  double tail = 0.0027;
  double least_gain = 0.01;
  double usual_edges = 1600;
  // A pair that the sparse graph lacks is worth about this many nats over all rows, at most. With
  // so many rows that all pairs together could not reach the least gain, none are held out.
  double nats_of_a_pair = 0.5;
  // The precision of the prior on a weight starts at this times the mean number of neighbours. It
  // is divided by `precision_step` until the held-out rows are predicted worse. It ends near the
  // default prior's, or beside a forest, whose weights may need to be large, at this share of it.
  double first_precision = 1;
  double precision_step = 3;
  double weakest_for_forest = 0.1;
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

// The options with the penalty, hidden units and learner of the dense model, if that was chosen.
FitOptions WithChosenDensity(FitOptions options);

// The edges among the variables of the model that was chosen.
Selection SelectAsChosen(const Context& context, const Observations& data,
                         const FitOptions& options, const DensityChoice& choice,
                         const DensityOptions& rules = {});

// `sparse`, and more pairs, as the `rules` say. It leaves out those of which the rows say nothing.
std::vector<Edge> DenseGraph(const Context& context, const Observations& data,
                             std::span<const Edge> sparse, const DensityOptions& rules = {});

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_DENSITY_H_
