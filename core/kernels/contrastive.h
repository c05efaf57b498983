// The steps of contrastive divergence for one model of any size, on a batch of rows. Every product
// in it has a binary matrix on one side, so it is a sum of selected rows of the other side: the
// work follows the number of ones, and nothing is multiplied. Float matrices have at least as many
// rows as the batch; rows beyond it are left alone.
#ifndef BOLTZLAB_CORE_KERNELS_CONTRASTIVE_H_
#define BOLTZLAB_CORE_KERNELS_CONTRASTIVE_H_

#include <cstddef>

#include "core/base/random.h"
#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

// fields += states * weights.
void AddInputs(const Kernels& kernels, BitRows states, const Padded<float>& weights,
               Padded<float>& fields);

// Resamples a layer of units, given each unit's present field. If the layer has `lateral` weights
// among its own units, this is one Gibbs sweep in index order, and `fields` follows the states.
void SampleLayer(const Kernels& kernels, const Padded<float>* lateral, Rng rng,
                 Padded<float>& fields, MutableBitRows states);

// Replaces each field of the first `rows` rows by its sigmoid.
void ToProbabilities(const Kernels& kernels, size_t rows, Padded<float>& fields);

// One side of a CD statistic: on' * values, the sum over the batch of x_i times a row of values.
struct Phase {
  BitRows on;  // The batch transposed: row i says in which rows of the batch unit i is on.
  const Padded<float>* values = nullptr;
};

// weights += rate * mask * (data's statistic - model's), entry by entry. No mask is all ones.
void AddStatistics(const Kernels& kernels, const Phase& data, const Phase& model, float rate,
                   const Padded<float>* mask, Padded<float>& weights);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_CONTRASTIVE_H_
