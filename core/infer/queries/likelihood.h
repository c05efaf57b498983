// ln Z, and the likelihood of the known cells of rows, for any machine. Missing cells and hidden
// units are summed out by the same methods as ln Z.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_LIKELIHOOD_H_
#define BOLTZLAB_CORE_INFER_QUERIES_LIKELIHOOD_H_

#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/infer/method.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

LogZEstimate FindLogZ(const Context& context, const BoltzmannMachine& machine,
                      const InferOptions& options, Rng rng);

struct Likelihood {
  double mean = 0;     // Of ln p(row), in nats.
  double error = 0;    // The standard error that annealing adds to it.
  double rows_se = 0;  // Its standard error over the rows, as a sample.
  double log_z = 0;
  double log_z_forward = 0;
  double log_z_reverse = 0;
  InferMethod method = InferMethod::kEnumeration;
  bool exact = true;
  bool converged = true;     // Of ln Z and of every row's sum. If false, `error` is doubtful too.
  std::vector<double> rows;  // ln p of each.
  std::vector<double> row_errors;  // Their standard errors. Empty if all are exact.
};

// Unless `options` has other known rows, those of `data` serve. The mean follows their weights.
Likelihood LogLikelihood(const Context& context, const BoltzmannMachine& machine,
                         const Observations& data, const InferOptions& options, Rng rng);

// The same, with an ln Z that is known. It is FindLogZ's from rng.Fork("z") that the above takes.
Likelihood LogLikelihood(const Context& context, const BoltzmannMachine& machine,
                         const Observations& data, const LogZEstimate& z,
                         const InferOptions& options, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_LIKELIHOOD_H_
