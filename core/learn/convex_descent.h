// L-BFGS for convex losses that are summed in single precision. Near the minimum such a loss is
// lost in rounding long before its gradient is, so the line search here goes by slopes, where that
// of libLBFGS compares values and gives up. It also takes a preconditioner that may change.
#ifndef BOLTZLAB_CORE_LEARN_CONVEX_DESCENT_H_
#define BOLTZLAB_CORE_LEARN_CONVEX_DESCENT_H_

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "core/learn/quasi_newton.h"

namespace boltzlab {

// Multiplies a vector, in place, by a positive definite guess at the inverse Hessian.
using Preconditioner = std::function<void(std::span<double>)>;

class ConvexDescent {
 public:
  // Starts from `point`, and keeps the latest iterate there.
  ConvexDescent(Objective objective, Preconditioner preconditioner, std::span<double> point);

  // Plans a step, and returns an estimate of how far the loss is above its infimum.
  double Plan();
  // Takes that step, or as much of it as helps.
  void Advance();

  double value() const { return value_; }

 private:
  struct Secant {
    std::vector<double> move;
    std::vector<double> change;  // Of the gradient.
    double curvature = 0;        // Their product.
  };

  Objective objective_;
  Preconditioner preconditioner_;
  std::span<double> point_;
  std::vector<double> gradient_;
  std::vector<double> step_;
  double value_;
  std::deque<Secant> history_;  // The newest first.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_CONVEX_DESCENT_H_
