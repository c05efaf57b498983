// Solves A x = v for a positive definite A, by the form of Cholesky's factorisation that takes no
// square roots: A = S' D S, with S unit upper triangular. It is made for Newton's method on a few
// dozen parameters, where a general library spends longer on its blocking than on the arithmetic.
#ifndef BOLTZLAB_CORE_KERNELS_CHOLESKY_H_
#define BOLTZLAB_CORE_KERNELS_CHOLESKY_H_

#include <cstddef>
#include <span>

#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

// Room for one system after another of the same size.
class CholeskySolver {
 public:
  explicit CholeskySolver(size_t size);

  // Before each Solve, write entries i, ..., size - 1 of every row i of A.
  double* Row(size_t i) { return system_[i]; }

  // Replaces `v` by x. If A is not positive definite, it returns false and leaves `v` alone.
  bool Solve(const Kernels& kernels, std::span<double> v);

 private:
  size_t size_;
  Padded<double> system_;  // [A v], which elimination turns into D times the next.
  Padded<double> scaled_;  // [S y], with S x = y.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_CHOLESKY_H_
