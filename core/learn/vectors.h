// The two operations on dense vectors that the learners' inner loops are made of.
#ifndef BOLTZLAB_CORE_LEARN_VECTORS_H_
#define BOLTZLAB_CORE_LEARN_VECTORS_H_

#include <cstddef>
#include <span>

namespace boltzlab {

// In eight partial sums, so that it vectorises without leaving the order to the compiler.
inline double Dot(std::span<const double> a, std::span<const double> b) {
  double sums[8] = {};
  size_t i = 0;
  for (; i + 8 <= a.size(); i += 8) {
#pragma omp simd
    for (size_t lane = 0; lane < 8; ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  double rest = 0;
  for (; i < a.size(); ++i) rest += a[i] * b[i];
  return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7])) +
         rest;
}

// to += factor * from.
inline void AddScaled(double factor, std::span<const double> from, std::span<double> to) {
#pragma omp simd
  for (size_t i = 0; i < from.size(); ++i) to[i] += factor * from[i];
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_VECTORS_H_
