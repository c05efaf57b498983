// Scalar functions in forms that neither overflow nor lose small values.
#ifndef BOLTZLAB_CORE_BASE_MATH_H_
#define BOLTZLAB_CORE_BASE_MATH_H_

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace boltzlab {

// 1 / (1 + exp(-t)).
inline double Sigmoid(double t) {
  const double small = std::exp(-std::abs(t));
  return (t >= 0 ? 1 : small) / (1 + small);
}

// ln(1 + exp(t)).
inline double Softplus(double t) { return std::max(t, 0.0) + std::log1p(std::exp(-std::abs(t))); }

constexpr double Square(double x) { return x * x; }

constexpr size_t DivideUp(size_t value, size_t divisor) { return (value + divisor - 1) / divisor; }

constexpr size_t RoundUp(size_t value, size_t step) { return DivideUp(value, step) * step; }

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BASE_MATH_H_
