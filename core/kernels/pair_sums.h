// For listed pairs of columns of a binary matrix, the weight of the rows in which both are 1.
#ifndef BOLTZLAB_CORE_KERNELS_PAIR_SUMS_H_
#define BOLTZLAB_CORE_KERNELS_PAIR_SUMS_H_

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

using ColumnPair = std::pair<uint32_t, uint32_t>;

// Without `weights` the rows are counted. With them, the vector code adds in single precision, and
// is quickest if pairs with the same first column follow each other.
std::vector<double> PairSums(const Kernels& kernels, BitRows rows,
                             std::span<const ColumnPair> pairs, std::span<const double> weights);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_PAIR_SUMS_H_
