// The exact likelihood of many small machines at once, one machine in each lane of single
// precision. Units are coded -1 and +1. The visible units are enumerated and the hidden ones are
// summed out. A lane's result does not depend on the other lanes.
#ifndef BOLTZLAB_CORE_KERNELS_LANE_LIKELIHOOD_H_
#define BOLTZLAB_CORE_KERNELS_LANE_LIKELIHOOD_H_

#include <array>
#include <cstddef>

#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"
#include "core/kernels/side_by_side.h"

namespace boltzlab {

inline constexpr size_t kLikelihoodLanes = 16;
// The states of so many visible units are held in registers, so a layout has at least as many.
inline constexpr size_t kLowUnits = 4;

// One number for each machine.
using LaneNumbers = std::array<float, kLikelihoodLanes>;

struct LikelihoodLanes {
  // The data has the first `observed` visible units. Any others are summed out as well.
  LikelihoodLanes(SmallLayout units, size_t observed);

  SmallLayout layout;
  AlignedVector<LaneNumbers> data;        // The share of each state.
  AlignedVector<LaneNumbers> parameters;  // In the order of the layout.
  AlignedVector<LaneNumbers> gradient;    // Of the loss.
  // Minus the mean log-likelihood. It is not finite if a state's weight overflows, beyond 80 nats.
  LaneNumbers loss{};
  AlignedVector<float> scratch;
};

// Fills in the loss and its gradient.
void EvaluateLanes(const Kernels& kernels, LikelihoodLanes& lanes);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_LANE_LIKELIHOOD_H_
