// L-BFGS, the one optimiser of smooth functions. Many of our losses are summed in single precision,
// and near the minimum such a loss is lost in rounding long before its gradient is. So the line
// search goes by slopes, and asks of the value only that it does not rise beyond rounding.
#ifndef BOLTZLAB_CORE_LEARN_QUASI_NEWTON_H_
#define BOLTZLAB_CORE_LEARN_QUASI_NEWTON_H_

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "core/base/fit_summary.h"

namespace boltzlab {

// Returns the value at `point` and writes the gradient there.
using Objective = std::function<double(std::span<const double> point, std::span<double> gradient)>;
// Multiplies a vector, in place, by a positive definite guess at the inverse Hessian. It may change
// between steps, and an empty one is the identity.
using Preconditioner = std::function<void(std::span<double>)>;

// The steps of the method, for a caller that has its own rule for stopping.
class Lbfgs {
 public:
  // Starts from `point`, and keeps the latest iterate there. `memory` past steps shape the next.
  Lbfgs(Objective objective, Preconditioner preconditioner, std::span<double> point,
        size_t memory = 12);

  // Plans a step, and returns an estimate of how far the loss is above its infimum.
  double Plan();
  // Takes that step, at a length that the line search finds.
  void Advance();

  // Advance in pieces, so that many objectives can be evaluated together. BeginSearch moves the
  // point to the first trial. TryLength evaluates the objective there, and either returns true,
  // which ends the step, or moves the point to the next trial.
  void BeginSearch();
  bool TryLength();

  double value() const { return value_; }
  std::span<const double> gradient() const { return gradient_; }

 private:
  struct Secant {
    std::vector<double> move;
    std::vector<double> change;  // Of the gradient.
    double curvature = 0;        // Their product.
  };
  struct Search {
    double value = 0;    // At the start.
    double descent = 0;  // Minus the slope there.
    double length = 0;   // Of this trial, as a multiple of the planned step.
    double longest = 0;  // That which may still be tried.
    size_t trials = 0;
  };

  void MoveTo(double length);
  void Remember();

  Objective objective_;
  Preconditioner preconditioner_;
  std::span<double> point_;
  size_t memory_;
  std::vector<double> gradient_;
  std::vector<double> step_;
  double value_;
  Search search_;
  Secant start_;                 // The point and the gradient from which the search began.
  std::vector<Secant> history_;  // The newest first.
};

struct MinimizeOptions {
  // Stops when |gradient| < tolerance * max(1, |point|).
  double tolerance = 1e-6;
  size_t max_iterations = 1000;
};

// Starts from `point` and leaves the last iterate there.
FitSummary Minimize(const Objective& objective, const MinimizeOptions& options,
                    std::span<double> point);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_QUASI_NEWTON_H_
