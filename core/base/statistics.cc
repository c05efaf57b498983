#include "core/base/statistics.h"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <limits>

#include "core/base/check.h"
#include "core/base/math.h"

namespace boltzlab {

double Moments::se() const { return sd / std::sqrt(count); }

Moments MomentsOf(std::span<const double> values) {
  Require(!values.empty(), "MomentsOf: there are no values");
  const auto count = static_cast<double>(values.size());
  // Measured from the first value, so that equal values give exactly that value and no spread.
  double shift = 0;
  for (const double value : values) shift += value - values[0];
  const double mean = values[0] + shift / count;
  double squares = 0;
  for (const double value : values) squares += Square(value - mean);
  return {mean, count > 1 ? std::sqrt(squares / (count - 1)) : 0, values.size()};
}

Interval MeanInterval(const Moments& moments, double tail) {
  const double half =
      moments.count < 2
          ? std::numeric_limits<double>::infinity()
          : StudentCritical(tail, static_cast<double>(moments.count - 1)) * moments.se();
  return {moments.mean, moments.mean - half, moments.mean + half};
}

Interval MeanInterval(std::span<const double> values) { return MeanInterval(MomentsOf(values)); }

Interval ShareInterval(size_t count, size_t total) {
  Require(count <= total && total > 0, "ShareInterval: {} of {}", count, total);
  const auto n = static_cast<double>(total);
  const double share = static_cast<double>(count) / n;
  const double pull = Square(1.959963984540054) / n;
  const double centre = (share + pull / 2) / (1 + pull);
  const double half = std::sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull);
  return {share, count == 0 ? 0 : centre - half, count == total ? 1 : centre + half};
}

double StudentCritical(double tail, double degrees_of_freedom) {
  // With long doubles, Boost's static initialisers throw under valgrind, which has only 64 bits.
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const boost::math::students_t_distribution<double, InDoubles> student(degrees_of_freedom);
  return quantile(complement(student, tail / 2));
}

double ChiSquareTail(double statistic) { return std::erfc(std::sqrt(statistic / 2)); }

}  // namespace boltzlab
