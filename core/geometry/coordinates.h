// The coordinates of a distribution over n binary variables (Zhao et al., section II-A). Each is a
// table of 2^n numbers, indexed by a set I of variables with variable i as bit i:
//
//   p      p[I]     = P(exactly the variables of I are 1)
//   eta    eta[I]   = P(at least those are 1)                      eta[0] = 1
//   theta  ln p[I]  = sum of theta[K] over all K inside I          theta[0] = -psi
//   mixed  eta[I] for sets of at most `order` variables, and theta[I] for larger ones
//
// Conversions take O(n 2^n), except from mixed coordinates, which need a Newton solve.
#ifndef BOLTZLAB_CORE_GEOMETRY_COORDINATES_H_
#define BOLTZLAB_CORE_GEOMETRY_COORDINATES_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/kernels/kernels.h"

namespace boltzlab {

using StateTable = std::vector<double>;

// The most variables whose states are enumerated: a table then takes 512 MiB.
inline constexpr size_t kMaxEnumeratedVariables = 26;

// Zeros, one for each state. Refuses more than kMaxEnumeratedVariables.
StateTable MakeStateTable(size_t variables);

size_t VariablesOf(std::span<const double> table);

// The sets of `smallest` to `largest` variables: by size, and then by index.
std::vector<uint32_t> Subsets(size_t variables, size_t smallest, size_t largest);

// The share of `states` that is each state.
StateTable EmpiricalDistribution(std::span<const uint32_t> states, size_t variables);

StateTable EtaFromP(const Kernels& kernels, StateTable p);
StateTable PFromEta(const Kernels& kernels, StateTable eta);
// Every p must be positive.
StateTable ThetaFromP(const Kernels& kernels, StateTable p);
// Ignores theta[0], and normalises.
StateTable PFromTheta(const Kernels& kernels, StateTable theta);
StateTable MixedFromP(const Kernels& kernels, const StateTable& p, size_t order);
// Throws if no positive distribution has these coordinates.
StateTable PFromMixed(const Kernels& kernels, const StateTable& mixed, size_t order);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_GEOMETRY_COORDINATES_H_
