// Operations on a table with one number for each state of n binary variables. A state is also the
// set of variables that are 1 in it: variable i is bit i of the index. Tables have 2^n entries, and
// each transform takes n 2^(n-1) additions, in place.
#ifndef BOLTZLAB_CORE_KERNELS_TRANSFORM_H_
#define BOLTZLAB_CORE_KERNELS_TRANSFORM_H_

#include <cstdint>
#include <span>

#include "core/kernels/kernels.h"

namespace boltzlab {

enum class Transform : uint8_t {
  kSubsetSum,        // t[S] becomes the sum of t[K] over all K inside S.
  kSupersetSum,      // ... over all K that contain S.
  kSubsetMoebius,    // Undoes kSubsetSum.
  kSupersetMoebius,  // Undoes kSupersetSum.
};

void Apply(const Kernels& kernels, Transform transform, std::span<double> table);

// Turns log weights into probabilities, and returns the log of the weights' sum.
double Softmax(const Kernels& kernels, std::span<double> table);

// sums[s] += softplus(fields[s]).
void AddSoftplus(const Kernels& kernels, std::span<const double> fields, std::span<double> sums);

// Replaces fields[s] by weights[s] * sigmoid(fields[s]).
void WeighSigmoids(const Kernels& kernels, std::span<const double> weights,
                   std::span<double> fields);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_TRANSFORM_H_
