// Unconstrained minimisation of a smooth function by L-BFGS, through libLBFGS.
#ifndef BOLTZLAB_CORE_LEARN_QUASI_NEWTON_H_
#define BOLTZLAB_CORE_LEARN_QUASI_NEWTON_H_

#include <cstddef>
#include <functional>
#include <span>

#include "core/base/fit_summary.h"

namespace boltzlab {

// Returns the value at `point` and writes the gradient there.
using Objective = std::function<double(std::span<const double> point, std::span<double> gradient)>;

struct MinimizeOptions {
  // Stops when |gradient| < tolerance * max(1, |point|).
  double tolerance = 1e-6;
  size_t max_iterations = 1000;
  int memory = 16;  // Past steps that shape the next one.
};

// Starts from `point` and leaves the best point there.
FitSummary Minimize(const Objective& objective, const MinimizeOptions& options,
                    std::span<double> point);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_QUASI_NEWTON_H_
