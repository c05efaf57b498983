// The matrix products of contrastive divergence. Each has a binary matrix on its left, so it is a
// sum of selected rows of the other side: the work follows the number of ones, and nothing is
// multiplied. Float matrices may have more rows than the batch; those rows are left alone.
#ifndef BOLTZLAB_CORE_KERNELS_PRODUCTS_H_
#define BOLTZLAB_CORE_KERNELS_PRODUCTS_H_

#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

// fields += states * weights.
void AddInputs(const Kernels& kernels, BitRows states, const Padded<float>& weights,
               Padded<float>& fields);

// fields += states * weights', which is the way back through the same weights.
void AddInputsBack(const Kernels& kernels, BitRows states, const Padded<float>& weights,
                   Padded<float>& fields);

// One side of a CD statistic: on * values, the sum over the batch of x_i times a row of values.
struct Phase {
  BitRows on;  // The batch transposed: row i says in which rows of the batch unit i is on.
  const Padded<float>* values = nullptr;
};

// weights += rate * mask * (data's statistic - model's), entry by entry. No mask is all ones.
void AddStatistics(const Kernels& kernels, const Phase& data, const Phase& model, float rate,
                   const Padded<float>* mask, Padded<float>& weights);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_PRODUCTS_H_
