// Maximum pseudo-likelihood (Besag, 1975) for machines without hidden units, of any size. It
// maximises the mean over the rows of
//
//   sum_i ln p(x_i | all other x),
//
// in which each term is a logistic regression on a unit's neighbours, and the two ends of an edge
// share its weight. That needs no partition function and no sampling, is concave, and is
// consistent. An iteration costs in proportion to the edges times the distinct rows.
#ifndef BOLTZLAB_CORE_LEARN_PSEUDO_LIKELIHOOD_H_
#define BOLTZLAB_CORE_LEARN_PSEUDO_LIKELIHOOD_H_

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/base/fit_summary.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/context.h"
#include "core/learn/learner.h"
#include "core/learn/missing_cells.h"
#include "core/model/machine.h"

namespace boltzlab {

struct PseudoLikelihoodOptions {
  // Maximises the mean log pseudo-likelihood less l2 / 2 times the sum of the squared weights.
  double l2 = 0;
  size_t max_iterations = 1000;
  std::span<const double> row_weights;  // EffectiveWeights, or none.
  // Puts exp(-+field / 2) for each -ln p(x_i | all other x), which makes it minimum probability
  // flow.
  bool exponential_loss = false;
  size_t imputations =
      kUsualImputations;  // The rounds in which FitConditionals draws missing cells.
};

// Starts from the parameters that `machine` has, and always leaves finite ones. It reports
// kNoFiniteMaximum for a constant column, and, without a penalty, when the two ends of an edge
// never take some pair of values or when parameters keep growing although the gain has vanished.
FitSummary FitByPseudoLikelihood(const Context& context, const BitMatrix& data,
                                 const PseudoLikelihoodOptions& options, BoltzmannMachine& machine);

// The same as a learner: with the task's penalty and row weights, and its missing cells drawn.
FitSummary FitConditionals(const Context& context, const LearningTask& task,
                           PseudoLikelihoodOptions options, BoltzmannMachine& machine);

// The mean of what each parameter multiplies, from `states` of all units that were drawn from the
// machine, with `weights` or none. The gradient of their pseudo-likelihood has a mean of 0 and
// holds most of their noise, so it serves as a control variate. For independent units no noise is
// left.
std::vector<double> SmoothedMoments(const Kernels& kernels, const BoltzmannMachine& machine,
                                    const BitMatrix& states, std::span<const double> weights);

// For each of `units`, the other ends of its edges. They rise if the edges are sorted.
std::vector<std::vector<uint32_t>> NeighbourLists(size_t units, std::span<const Edge> edges);

// The obstacle to a learner that regresses each unit on the others.
std::string NoHiddenUnits(const BoltzmannMachine& machine, const Observations& data);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_PSEUDO_LIKELIHOOD_H_
