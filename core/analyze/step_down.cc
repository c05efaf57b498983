#include "core/analyze/step_down.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace boltzlab {
namespace {

// The same rows in another order give a fit that differs by rounding, which must count as a tie.
bool Reaches(double permuted, double observed) {
  constexpr double kRounding = 1e-6;
  return permuted >= observed - kRounding * std::max(observed, 1.0);
}

// The observed arrangement counts as one of the permutations.
double PermutationPValue(size_t reached, size_t permutations) {
  return static_cast<double>(1 + reached) / static_cast<double>(1 + permutations);
}

}  // namespace

void FindPValue(OverallTest& test) {
  const auto reaches = [&](double permuted) { return Reaches(permuted, test.statistic); };
  test.p_value =
      PermutationPValue(std::ranges::count_if(test.permuted, reaches), test.permuted.size());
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

void StepDown::Add(std::span<const FamilyTest> permuted) {
  ++permutations_;
  double largest = 0;
  for (size_t t = 0; t < permuted.size(); ++t) {
    if (t >= tests_.size() || std::isnan(tests_[t].statistic))
      largest = std::fmax(largest, permuted[t].statistic);
  }
  for (const size_t t : rising_) {
    largest = std::fmax(largest, permuted[t].statistic);
    if (!std::isnan(permuted[t].statistic)) ++defined_[t];
    if (Reaches(permuted[t].statistic, tests_[t].statistic)) ++alone_[t];
    if (Reaches(largest, tests_[t].statistic)) ++together_[t];
  }
}

std::vector<FamilyTest> StepDown::Tests() const {
  std::vector<FamilyTest> tests = tests_;
  double adjusted = 0;  // A smaller statistic never gets a smaller adjusted p-value.
  for (size_t place = rising_.size(); place-- > 0;) {
    const size_t t = rising_[place];
    adjusted = std::max(adjusted, PermutationPValue(together_[t], permutations_));
    tests[t].p_value = PermutationPValue(alone_[t], defined_[t]);
    tests[t].p_adjusted = std::max(adjusted, tests[t].p_value);
  }
  return tests;
}

}  // namespace boltzlab
