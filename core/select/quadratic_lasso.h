// The problem inside each step of lasso.h: a convex quadratic plus sum_k penalties[k] |weights[k]|.
#ifndef BOLTZLAB_CORE_SELECT_QUADRATIC_LASSO_H_
#define BOLTZLAB_CORE_SELECT_QUADRATIC_LASSO_H_

#include <vector>

#include "core/geometry/matrix.h"

namespace boltzlab {

struct QuadraticLasso {
  explicit QuadraticLasso(size_t size)
      : hessian(size), slopes(size), penalties(size), weights(size) {}

  SquareMatrix hessian;        // Positive definite.
  std::vector<double> slopes;  // The quadratic's gradient at `weights`.
  std::vector<double> penalties;
  std::vector<double> weights;

  // Moves the weights towards the minimum, and returns by how much the objective fell. It stops
  // when a sweep over the weights gains under `tolerance`, or under `share` of the total.
  double Descend(double tolerance, double share);
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_QUADRATIC_LASSO_H_
