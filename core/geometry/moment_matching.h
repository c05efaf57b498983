// Newton's method for the one problem behind mixed coordinates, exact maximum likelihood and
// iterative projection: move theta on some sets until eta on those sets has given values. It
// maximises the concave function
//
//   sum over the free sets I of (theta[I] target[I] - l2[I] theta[I]^2 / 2)  -  psi(theta),
//
// whose Hessian is minus the Fisher matrix of Proposition 2.1.
#ifndef BOLTZLAB_CORE_GEOMETRY_MOMENT_MATCHING_H_
#define BOLTZLAB_CORE_GEOMETRY_MOMENT_MATCHING_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/fit_summary.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

struct MatchOptions {
  // Stops when a Newton step promises to gain less than about this many nats.
  double tolerance = 1e-12;
  size_t max_iterations = 200;
  // One penalty for each free set, or empty for none.
  std::vector<double> l2;
};

// `target` and `theta` are tables over all states. Starts from `theta` and leaves the result there.
FitSummary MatchMoments(const Kernels& kernels, std::span<const uint32_t> free,
                        std::span<const double> target, const MatchOptions& options,
                        std::span<double> theta);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_GEOMETRY_MOMENT_MATCHING_H_
