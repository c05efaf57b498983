// Groups of units that exclude each other, as the levels of a one-hot variable do, whichever value
// of each unit stands for its level. A chain that flips one unit at a time keeps its level for
// good.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_EXCLUSION_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_EXCLUSION_H_

#include <span>
#include <vector>

#include "core/infer/network.h"
#include "core/kernels/anneal.h"

namespace boltzlab {

// Each has three or more levels, with a strong weight against every pair. No unit is in two.
std::vector<Levels> ExclusiveGroups(const Network& network);

// Gives each block its part of each group.
std::vector<BlockMixture> WithGroups(std::vector<BlockMixture> blocks,
                                     std::span<const Levels> groups);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_EXCLUSION_H_
