#include "core/analyze/step_down.h"

#include <algorithm>
#include <numeric>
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
      rising_(tests_.size()),
      alone_(tests_.size()),
      together_(tests_.size()) {
  std::iota(rising_.begin(), rising_.end(), 0);
  std::ranges::stable_sort(rising_, {}, [&](size_t t) { return tests_[t].statistic; });
}

void StepDown::Add(std::span<const double> statistics, double largest_other) {
  ++permutations_;
  for (double largest = largest_other; const size_t t : rising_) {
    largest = std::max(largest, statistics[t]);
    if (Reaches(statistics[t], tests_[t].statistic)) ++alone_[t];
    if (Reaches(largest, tests_[t].statistic)) ++together_[t];
  }
}

std::vector<FamilyTest> StepDown::Finish() && {
  size_t reached = 0;  // A smaller statistic never gets a smaller adjusted p-value.
  for (size_t place = rising_.size(); place-- > 0;) {
    const size_t t = rising_[place];
    reached = std::max(reached, together_[t]);
    tests_[t].p_value = PermutationPValue(alone_[t], permutations_);
    tests_[t].p_adjusted = PermutationPValue(reached, permutations_);
  }
  return std::move(tests_);
}

}  // namespace boltzlab
