// Rows drawn from a machine: whole ones, or the missing cells of given ones.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_SAMPLES_H_
#define BOLTZLAB_CORE_INFER_QUERIES_SAMPLES_H_

#include <cstddef>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/infer/method.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

// From the stationary distribution of the visible units.
Samples Sample(const Context& context, const BoltzmannMachine& machine, size_t count,
               const InferOptions& options, Rng rng);

// The visible units after `sweeps` Gibbs sweeps from `start`, with hidden units starting off. These
// are not stationary samples: they stay in the modes near the start.
BitMatrix ShortChains(const Kernels& kernels, const BoltzmannMachine& machine,
                      const BitMatrix& start, size_t sweeps, Rng rng);

struct Imputations : EstimatedRows {
  BitMatrix tables;  // One under another.
};

// Joint draws of each row's missing cells. Each is exact, or has been through annealing's checks.
Imputations DrawImputations(const Context& context, const BoltzmannMachine& machine,
                            const Observations& data, size_t draws, InferOptions options, Rng rng);

// A step within a fit: it redraws the cells of `filled` that `data` lacks. If they hardly depend on
// each other, Gibbs sweeps make them forget their values. Otherwise a connected group of unknown
// units is drawn exactly if that is cheap, or gets a few sweeps from the values that it has.
void Impute(const Context& context, const BoltzmannMachine& machine, const Observations& data,
            Rng rng, BitMatrix& filled);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_SAMPLES_H_
