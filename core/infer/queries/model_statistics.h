// The entropy, the row sums and the triplets of a machine's visible units: from a table over their
// states where that is affordable, and otherwise from samples.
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
  std::vector<Quantity> triplets;  // Those that were asked for.
  LogZEstimate log_z;
  bool exact = true;
  bool converged = true;
};

ModelStatistics StatisticsOf(const Context& context, const BoltzmannMachine& machine,
                             std::span<const Triplet> triplets, const InferOptions& options,
                             Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_MODEL_STATISTICS_H_
