// CD for many small machines on one schedule, which is what cross-validation asks for. The fits
// run side by side in the lanes of a vector, many times faster than one after another. Batches are
// drawn with replacement, and the rate holds for half of the steps and then falls linearly to 0.
#ifndef BOLTZLAB_CORE_LEARN_SMALL_MODELS_H_
#define BOLTZLAB_CORE_LEARN_SMALL_MODELS_H_

#include <cstddef>
#include <span>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab {

struct SmallCdOptions {
  size_t steps = 4000;
  size_t batch = 64;
  double rate = 0.3;
  size_t sweeps = 1;        // The k of CD-k.
  bool persistent = false;  // `batch` chains go on from step to step, and not from the rows.
};

struct SmallModel {
  const BitMatrix* data = nullptr;
  BoltzmannMachine machine;  // The starting point, and then the result.
};

// The machines have equal layers, of at most 16 visible and 20 hidden units, and no edges among
// hidden units. They share their random numbers, and each result is the same whichever others are
// fitted with it.
void FitSmallModels(const Kernels& kernels, const SmallCdOptions& options, Rng rng,
                    std::span<SmallModel> models);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_SMALL_MODELS_H_
