// Distances straight from their definitions, for tests only.
#ifndef BOLTZLAB_CORE_GEOMETRY_TESTING_H_
#define BOLTZLAB_CORE_GEOMETRY_TESTING_H_

#include <cmath>

#include "core/base/check.h"
#include "core/geometry/fisher.h"

namespace boltzlab {

// v' M v.
inline double QuadraticForm(const SquareMatrix& matrix, std::span<const double> v) {
  Require(v.size() == matrix.size(), "QuadraticForm: a vector of {} for a matrix of {}", v.size(),
          matrix.size());
  double sum = 0;
  for (size_t i = 0; i < v.size(); ++i) {
    for (size_t j = 0; j < v.size(); ++j) sum += v[i] * matrix(i, j) * v[j];
  }
  return sum;
}

// sqrt((a - b)' G (a - b)), for two tables in the coordinates of G.
inline double FisherDistance(const SquareMatrix& fisher, const StateTable& a, const StateTable& b) {
  Require(a.size() == b.size(), "FisherDistance: tables of {} and {} states", a.size(), b.size());
  std::vector<double> difference;
  for (const uint32_t set : Subsets(VariablesOf(a), 1, VariablesOf(a)))
    difference.push_back(a[set] - b[set]);
  return std::sqrt(QuadraticForm(fisher, difference));
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_GEOMETRY_TESTING_H_
