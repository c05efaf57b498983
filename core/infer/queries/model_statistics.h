// The entropy, the moments and the row sums of a machine's visible units: from a table over their
// states where that is affordable, and otherwise from elimination or from samples.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_MODEL_STATISTICS_H_
#define BOLTZLAB_CORE_INFER_QUERIES_MODEL_STATISTICS_H_

#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/infer/method.h"
#include "core/infer/quantity.h"
#include "core/infer/queries/shape.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

struct ModelStatistics {
  Information information;
  std::vector<Quantity> row_sums;
  std::vector<Quantity> means;
  std::vector<Quantity> covariances;  // Of the pairs that were asked for.
  std::vector<Quantity> triplets;     // The same.
  LogZEstimate log_z;
  bool exact = true;
  bool converged = true;
};

// `pairs` are sorted.
ModelStatistics StatisticsOf(const Context& context, const BoltzmannMachine& machine,
                             std::span<const Edge> pairs, std::span<const Triplet> triplets,
                             const InferOptions& options, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_MODEL_STATISTICS_H_
