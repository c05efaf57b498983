// Dense symmetric matrices and the few operations that Fisher geometry needs. Eigen does the work,
// and stays out of every header because it is slow to compile.
#ifndef BOLTZLAB_CORE_GEOMETRY_MATRIX_H_
#define BOLTZLAB_CORE_GEOMETRY_MATRIX_H_

#include <cstddef>
#include <span>
#include <vector>

namespace boltzlab {

class SquareMatrix {
 public:
  explicit SquareMatrix(size_t size = 0) : size_(size), values_(size * size) {}

  size_t size() const { return size_; }
  double& operator()(size_t i, size_t j) { return values_[i * size_ + j]; }
  double operator()(size_t i, size_t j) const { return values_[i * size_ + j]; }
  std::span<double> values() { return values_; }
  std::span<const double> values() const { return values_; }

  // The rows and columns with the given indices.
  SquareMatrix Block(std::span<const size_t> indices) const;

 private:
  size_t size_;
  std::vector<double> values_;
};

// Replaces `v` by M^-1 v, reading only the lower triangle of M. If M is not positive definite, it
// returns false and leaves `v` alone.
bool SolvePositive(const SquareMatrix& matrix, std::span<double> v);

// Of a positive definite matrix; throws otherwise.
SquareMatrix Inverse(const SquareMatrix& matrix);

struct Eigensystem {
  std::vector<double> values;  // Rising.
  SquareMatrix vectors;        // One a row.
};

Eigensystem Decompose(const SquareMatrix& symmetric);
// The values alone, in a fraction of the time.
std::vector<double> Eigenvalues(const SquareMatrix& symmetric);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_GEOMETRY_MATRIX_H_
