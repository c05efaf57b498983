// Estimates from annealed chains of a Bipartite, in rounds that grow until they are precise.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_BIPARTITE_RUNS_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_BIPARTITE_RUNS_H_

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/infer/method.h"
#include "core/infer/quantity.h"
#include "core/infer/sampling/bipartite.h"
#include "core/kernels/context.h"

namespace boltzlab {

struct BipartiteRun {
  // The weighted mean of a value for each chain. Its error is from the spread of the teams.
  Quantity Mean(const std::function<double(size_t chain)>& value) const;

  BipartiteChains chains;
  size_t teams = 0;
  size_t steps = 0;
  std::vector<double> shares;  // Of the chains' weights.
  // Of the last round alone. It has converged if the teams are worth half as many equal ones.
  LogZEstimate log_z;
};

struct RoundLimits {
  double most_sweeps = 0;  // Of one chain, in all rounds. Uneven weights may take a few more.
  size_t least_teams = 0;
};

// Each round has twice the teams and twice the steps of the one before. `enough` is called on each,
// and says whether its errors are small. Returns the last round.
BipartiteRun AnnealInRounds(const Context& context, const Bipartite& rbm,
                            std::span<const MeanField> bases, RoundLimits limits, Rng rng,
                            const std::function<bool(BipartiteRun&)>& enough);

// A round that missed the heavy weights has a small spread and a low sum, so one that was chosen
// for its spread is biased. This is the sum from a fresh round, with twice the steps of `pilot`.
LogZEstimate RepeatRound(const Context& context, const Bipartite& rbm,
                         std::span<const MeanField> bases, const BipartiteRun& pilot, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_BIPARTITE_RUNS_H_
