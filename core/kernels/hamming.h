// Exhaustive nearest-neighbour search in Hamming distance.
#ifndef BOLTZLAB_CORE_KERNELS_HAMMING_H_
#define BOLTZLAB_CORE_KERNELS_HAMMING_H_

#include <cstdint>
#include <vector>

#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

// For each query, the fewest columns in which it differs from any candidate.
std::vector<uint32_t> NearestHamming(const Kernels& kernels, BitRows queries, BitRows candidates);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_HAMMING_H_
