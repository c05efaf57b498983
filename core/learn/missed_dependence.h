// The dependence in the data that a model lacks, whether or not it has edges for it: in the
// correlations of all pairs taken together, and in the spread of the rows' sums.
//
// With enough rows every model is measurably wrong. So a difference counts only if it is beyond
// sampling error, and also a large part of what there was to explain. The sampling error comes from
// the spread between random groups of whole clusters, and so allows for weights, for clusters and
// for the noise of the model's samples.
#ifndef BOLTZLAB_CORE_LEARN_MISSED_DEPENDENCE_H_
#define BOLTZLAB_CORE_LEARN_MISSED_DEPENDENCE_H_

#include <cstddef>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"

namespace boltzlab {

struct MissedDependenceOptions {
  size_t groups = 16;
  size_t most_pairs = 50'000;  // A wider table is judged by so many, drawn at random.
  // The pairs fail if the squared differences of their correlations, less their noise, add up to
  // more than all of these three.
  double pair_errors = 5;           // Standard errors, were the model right.
  double share = 1.0 / 3;           // Of the data's squared correlations.
  double for_each_variable = 0.02;  // Which is about 0.01 nats.
  // The row sums fail if their two variances differ by more than both of these.
  double row_sum_errors = 4;
  double row_sum_share = 0.5;  // Of the larger, or of that of independent variables.
};

struct MissedDependence {
  double share = 0;  // As in the options. It is 0 if the pairs differ within sampling error.
  bool in_pairs = false;
  // The standard deviations of the row sums.
  double data_spread = 0;
  double model_spread = 0;
  bool in_row_sums = false;

  bool too_much() const { return in_pairs || in_row_sums; }
};

// Neither table may lack a cell. `samples` are rows of the model.
MissedDependence FindMissedDependence(const Context& context, const Observations& data,
                                      const Observations& samples, Rng rng,
                                      const MissedDependenceOptions& options = {});

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_MISSED_DEPENDENCE_H_
