#include "core/analyze/step_down.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace boltzlab {

bool Reaches(double permuted, double observed) {
  constexpr double kRounding = 1e-6;
  return permuted >= observed - kRounding * std::max(observed, 1.0);
}

double PermutationPValue(size_t reached, size_t permutations) {
  return static_cast<double>(1 + reached) / static_cast<double>(1 + permutations);
}

StepDown::StepDown(std::vector<FamilyTest> tests)
    : tests_(std::move(tests)),
      defined_(tests_.size()),
      alone_(tests_.size()),
      together_(tests_.size()) {
  for (size_t t = 0; t < tests_.size(); ++t) {
    tests_[t].p_value = tests_[t].p_adjusted = NAN;
    if (!std::isnan(tests_[t].statistic)) rising_.push_back(t);
  }
  std::ranges::stable_sort(rising_, {}, [&](size_t t) { return tests_[t].statistic; });
}

void StepDown::Add(std::span<const double> statistics, double largest_other) {
  ++permutations_;
  for (size_t t = 0; t < tests_.size(); ++t) {
    if (std::isnan(tests_[t].statistic)) largest_other = std::fmax(largest_other, statistics[t]);
  }
  for (double largest = largest_other; const size_t t : rising_) {
    largest = std::fmax(largest, statistics[t]);
    if (!std::isnan(statistics[t])) ++defined_[t];
    if (Reaches(statistics[t], tests_[t].statistic)) ++alone_[t];
    if (Reaches(largest, tests_[t].statistic)) ++together_[t];
  }
}

std::vector<FamilyTest> StepDown::Finish() && {
  double adjusted = 0;  // A smaller statistic never gets a smaller adjusted p-value.
  for (size_t place = rising_.size(); place-- > 0;) {
    const size_t t = rising_[place];
    adjusted = std::max(adjusted, PermutationPValue(together_[t], permutations_));
    tests_[t].p_value = PermutationPValue(alone_[t], defined_[t]);
    tests_[t].p_adjusted = std::max(adjusted, tests_[t].p_value);
  }
  return std::move(tests_);
}

}  // namespace boltzlab
