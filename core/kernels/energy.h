// Energy and free energy of a batch of rows. A row gives the states x of the first units, and any
// units after those are summed out, which is exact when they are not coupled to each other:
//
//   -F(x) = sum_i bias_i x_i + sum_{j<i} w_ij x_i x_j + sum_h softplus(bias_h + sum_i w_hi x_i).
//
// With no units left over, F is the energy.
#ifndef BOLTZLAB_CORE_KERNELS_ENERGY_H_
#define BOLTZLAB_CORE_KERNELS_ENERGY_H_

#include <span>

#include "core/kernels/couplings.h"
#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

void FreeEnergies(const Kernels& kernels, const Couplings& couplings, std::span<const float> bias,
                  BitRows rows, std::span<float> energies);

// For states of all units, fields[r][i] = bias_i + sum_j w_ij x_j: the log odds of unit i, given
// the rest of row r.
Padded<float> LocalFields(const Kernels& kernels, const Couplings& couplings,
                          std::span<const float> bias, BitRows rows);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_ENERGY_H_
