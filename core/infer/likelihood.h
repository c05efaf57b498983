// The likelihood of the known cells of rows, for any machine. Missing cells and hidden units are
// summed out. Each connected part of a sum is enumerated if it is small, and annealed otherwise.
#ifndef BOLTZLAB_CORE_INFER_LIKELIHOOD_H_
#define BOLTZLAB_CORE_INFER_LIKELIHOOD_H_

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab {

struct Likelihood {
  double mean = 0;     // Of ln p(row), in nats.
  double error = 0;    // The standard error that annealing adds to it.
  double rows_se = 0;  // Its standard error over the rows, as a sample.
  double log_z = 0;
  bool exact = true;
  bool converged = true;  // False if the annealed runs disagree, so that `error` is doubtful too.
};

Likelihood LogLikelihood(const Kernels& kernels, const BoltzmannMachine& machine,
                         const Observations& data, Rng rng);

// The sum over the known cells of ln p(cell | the rest of its row), where `filled` is `data` with
// its missing cells drawn. It needs no ln Z. There must be no edges among hidden units.
double LogPseudoLikelihood(const BoltzmannMachine& machine, const Observations& data,
                           const BitMatrix& filled);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_LIKELIHOOD_H_
