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

// A distribution over the states of some variables, and over one or more further ones that are
// independent given those.
struct MixtureTable {
  size_t states = 0;
  // [j * states + s]: the chances of further variable j in state s. Those of the first are times
  // the chance of the state.
  std::span<const double> off;
  std::span<const double> on;
};

// means[k] becomes the mean of the product of factors[i][k] over the variables i that are on. The
// further variables come last. If only they have factors, each state gets a row of `means` for its
// own term.
void MeanProducts(const Kernels& kernels, const MixtureTable& table,
                  std::span<const double* const> factors, std::span<double> means);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_TRANSFORM_H_
