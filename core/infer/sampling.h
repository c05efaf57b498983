// Rows drawn from a machine: whole ones, or the missing cells of given ones.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_H_

#include <cstddef>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab {

struct Samples {
  BitMatrix rows;
  bool exact = true;      // Whether every connected part was small enough to enumerate.
  bool converged = true;  // Whether the annealed runs agree, for the other parts.
};

// From the stationary distribution of the visible units.
Samples Sample(const Kernels& kernels, const BoltzmannMachine& machine, size_t count, Rng rng);

// Redraws the cells of `filled` that `data` lacks, by Gibbs sweeps with the known cells held.
void Impute(const Kernels& kernels, const BoltzmannMachine& machine, const Observations& data,
            Rng rng, BitMatrix& filled);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_H_
