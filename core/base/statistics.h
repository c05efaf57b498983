// Means with their errors, and the few distributions that tests and intervals need.
#ifndef BOLTZLAB_CORE_BASE_STATISTICS_H_
#define BOLTZLAB_CORE_BASE_STATISTICS_H_

#include <cstddef>
#include <span>

namespace boltzlab {

struct Moments {
  double mean = 0;
  double sd = 0;  // With count - 1 in the denominator; 0 for a single value.
  size_t count = 0;

  double se() const;
};

Moments MomentsOf(std::span<const double> values);

struct Interval {
  double value = 0;
  double low = 0;
  double high = 0;
};

// The mean with a Student interval that misses with probability `tail`. One value says nothing of
// the spread, so its interval is the whole line.
Interval MeanInterval(const Moments& moments, double tail = 0.05);
Interval MeanInterval(std::span<const double> values);

// count / total with its 95% Wilson interval, which has a width even when all trials agree.
Interval ShareInterval(size_t count, size_t total);

// The t that Student's distribution exceeds in absolute value with probability `tail`.
double StudentCritical(double tail, double degrees_of_freedom);

// P(chi-square(1) > statistic).
double ChiSquareTail(double statistic);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BASE_STATISTICS_H_
