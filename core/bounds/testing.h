// Exact values to hold the bounds and the estimator to, for tests only.
#ifndef BOLTZLAB_CORE_BOUNDS_TESTING_H_
#define BOLTZLAB_CORE_BOUNDS_TESTING_H_

#include <algorithm>
#include <cmath>

#include "core/bounds/estimator.h"

namespace boltzlab {

// Of these very rows, by enumerating the signs.
inline SampleQuantities ExactQuantities(const BitMatrix& data) {
  const auto mean_largest = [&](double scale, double shift) {
    return MeanOverAllSigns(data, [&](const SignedSample& sample) {
      double largest = 0;
      for (const double value : sample.signed_mean())
        largest = std::max(largest, std::abs(scale * value + shift * sample.mean_sign()));
      return largest;
    });
  };
  return {MeanAbsoluteSign(data.rows()), mean_largest(2, -1), mean_largest(1, 0)};
}

// The lower side of bound (i).
inline double FreeEnergyLowerBound(const RbmFamily& family, const SampleQuantities& sample) {
  return family.B * sample.L +
         static_cast<double>(family.m) / 2 * (family.W * sample.L + family.C * sample.e);
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BOUNDS_TESTING_H_
