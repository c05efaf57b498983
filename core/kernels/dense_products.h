// Products of two matrices of floats, for mean field, whose units have means in place of states.
// Each entry is summed in rising order, whatever the width of the vectors.
#ifndef BOLTZLAB_CORE_KERNELS_DENSE_PRODUCTS_H_
#define BOLTZLAB_CORE_KERNELS_DENSE_PRODUCTS_H_

#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

// fields += means * weights.
void AddMeanInputs(const Kernels& kernels, const Padded<float>& means, const Padded<float>& weights,
                   Padded<float>& fields);

// weights += rate * mask * (left' * right), entry by entry. No mask is all ones.
void AddOuterProducts(const Kernels& kernels, const Padded<float>& left, const Padded<float>& right,
                      float rate, const Padded<float>* mask, Padded<float>& weights);

// `to` becomes the transpose of `from`, whose shape it must have.
void Transpose(const Padded<float>& from, Padded<float>& to);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_DENSE_PRODUCTS_H_
