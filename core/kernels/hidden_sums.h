// Sums hidden units out of a table over all visible states (see transform.h). A unit's odds of
// being on are a product of one factor for each variable that is 1, so no exponential is taken for
// a state. That is several times as fast as softplus, and overflows where the fields sum to over
// 700.
#ifndef BOLTZLAB_CORE_KERNELS_HIDDEN_SUMS_H_
#define BOLTZLAB_CORE_KERNELS_HIDDEN_SUMS_H_

#include <span>

#include "core/kernels/kernels.h"

namespace boltzlab {

// `factors` has n + 1 numbers for each unit: exp of its weight to each variable, and of its bias.
// Multiplies weights[x] by 1 + odds(x) of every unit.
void SumOutUnits(const Kernels& kernels, std::span<const double> factors,
                 std::span<double> weights);

// For each unit, the sum over x of mass[x] p(the unit is off | x) times each variable, and times 1.
// `moments` is laid out as `factors` is.
void OffMoments(const Kernels& kernels, std::span<const double> factors,
                std::span<const double> mass, std::span<double> moments);

// The sum of mass[x] ln weights[x]. Every weight is positive.
double SumOfLogs(const Kernels& kernels, std::span<const double> mass,
                 std::span<const double> weights);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_HIDDEN_SUMS_H_
