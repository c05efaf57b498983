// CD-k (Zhao et al., eq. 18) for one machine of any size and any edges. Each epoch visits the rows
// in a new random order. For a batch x, k Gibbs sweeps (the hidden units, then the visible ones in
// index order) give y, and the parameters move by the rate times the mean difference between the
// statistics of x and of y. Hidden units are sampled to drive the chain, and enter the statistics
// as probabilities; if there are edges among them they have no closed form and enter as samples.
#ifndef BOLTZLAB_CORE_LEARN_CONTRASTIVE_DIVERGENCE_H_
#define BOLTZLAB_CORE_LEARN_CONTRASTIVE_DIVERGENCE_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/fit_summary.h"
#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

struct CdOptions {
  size_t epochs = 12;
  size_t batch = 10;  // The last batch of an epoch may be smaller: every row is used.
  double rate = 0.01;
  bool decay = false;  // Whether the rate falls linearly to 0 over the second half.
  size_t sweeps = 1;   // The k of CD-k.
  // Whether y goes on from the last step's y instead of starting from x (Tieleman, 2008).
  bool persistent = false;
  double l2 = 0;  // Weight decay, with the meaning that it has in ExactOptions.
};

// Starts from the parameters that `machine` has, and leaves them alone if the fit diverges. With
// `row_weights`, each epoch draws its rows afresh, in proportion to them.
FitSummary FitByCd(const Context& context, const BitMatrix& data, const CdOptions& options, Rng rng,
                   BoltzmannMachine& machine, std::span<const double> row_weights = {});

// The rate at `step` of `steps`, when it holds for half of them and then falls linearly to 0.
double DecayedRate(double rate, size_t step, size_t steps);

// Each column's log odds, with half a row added on both sides so that all are finite.
std::vector<double> LogOdds(const BitMatrix& data);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_CONTRASTIVE_DIVERGENCE_H_
