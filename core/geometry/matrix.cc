#include "core/geometry/matrix.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include "core/base/check.h"

namespace boltzlab {
namespace {

// Eigen is column-major, so these are the transpose: our lower triangle is its upper one.
Eigen::Map<const Eigen::MatrixXd> Transposed(const SquareMatrix& matrix) {
  const auto size = static_cast<Eigen::Index>(matrix.size());
  return {matrix.values().data(), size, size};
}

SquareMatrix FromTransposed(const Eigen::MatrixXd& transposed) {
  SquareMatrix matrix(transposed.rows());
  std::copy_n(transposed.data(), transposed.size(), matrix.values().begin());
  return matrix;
}

}  // namespace

SquareMatrix SquareMatrix::Block(std::span<const size_t> indices) const {
  SquareMatrix block(indices.size());
  for (size_t i = 0; i < indices.size(); ++i) {
    for (size_t j = 0; j < indices.size(); ++j) block(i, j) = (*this)(indices[i], indices[j]);
  }
  return block;
}

bool SolvePositive(const SquareMatrix& matrix, std::span<double> v) {
  Require(v.size() == matrix.size(), "SolvePositive: a vector of {} for a matrix of {}", v.size(),
          matrix.size());
  const Eigen::LLT<Eigen::MatrixXd> factor(Transposed(matrix).transpose());
  if (factor.info() != Eigen::Success) return false;
  // Solved in Eigen's own aligned storage: how it splits a sum depends on the address.
  const Eigen::VectorXd solution =
      factor.solve(Eigen::Map<Eigen::VectorXd>(v.data(), static_cast<Eigen::Index>(v.size())));
  std::ranges::copy(solution, v.begin());
  return true;
}

SquareMatrix Inverse(const SquareMatrix& matrix) {
  const Eigen::LLT<Eigen::MatrixXd> factor(Transposed(matrix).transpose());
  Require(factor.info() == Eigen::Success, "Inverse: the matrix is not positive definite");
  return FromTransposed(factor.solve(Eigen::MatrixXd::Identity(factor.rows(), factor.cols())));
}

Eigensystem Decompose(const SquareMatrix& symmetric) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(Transposed(symmetric));
  Require(solver.info() == Eigen::Success, "Decompose: the iteration did not converge");
  return {{solver.eigenvalues().begin(), solver.eigenvalues().end()},
          FromTransposed(solver.eigenvectors())};
}

std::vector<double> Eigenvalues(const SquareMatrix& symmetric) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(Transposed(symmetric),
                                                              Eigen::EigenvaluesOnly);
  Require(solver.info() == Eigen::Success, "Eigenvalues: the iteration did not converge");
  return {solver.eigenvalues().begin(), solver.eigenvalues().end()};
}

}  // namespace boltzlab
