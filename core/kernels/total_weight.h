// The number of rows that the columns of a regression are worth.
#ifndef BOLTZLAB_CORE_KERNELS_TOTAL_WEIGHT_H_
#define BOLTZLAB_CORE_KERNELS_TOTAL_WEIGHT_H_

#include <cstddef>
#include <numeric>
#include <span>

#include "core/base/check.h"

namespace boltzlab {

// Without weights, each row has 1.
inline double TotalWeight(size_t rows, std::span<const double> weights) {
  if (weights.empty()) return static_cast<double>(rows);
  Require(weights.size() == rows, "there are {} weights for {} rows", weights.size(), rows);
  return std::accumulate(weights.begin(), weights.end(), 0.0);
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_TOTAL_WEIGHT_H_
