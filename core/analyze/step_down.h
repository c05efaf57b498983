// Permutation p-values for a family of statistics, alone and adjusted for their number by the
// step-down maximum of Westfall and Young (1993). That needs no more permutations for a large
// family than for a small one, whereas Holm's rule cannot reach 0.05 for 153 pairs with 1,000.
#ifndef BOLTZLAB_CORE_ANALYZE_STEP_DOWN_H_
#define BOLTZLAB_CORE_ANALYZE_STEP_DOWN_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/model/comparison.h"

namespace boltzlab {

// From its statistic and those of the permutations.
void FindPValue(OverallTest& test);

class StepDown {
 public:
  // Their statistics are the observed ones. One that is NaN gets no p-values, but stays in the
  // family. A permutation does not count for a test whose statistic is NaN there.
  explicit StepDown(std::vector<FamilyTest> tests);

  // One permutation: each test's statistic, and then those of any members of the family that have
  // no test because their observed statistic is 0. The order of the calls has no effect.
  void Add(std::span<const FamilyTest> permuted);

  // With their p-values.
  std::vector<FamilyTest> Tests() const;

 private:
  std::vector<FamilyTest> tests_;
  std::vector<size_t> rising_;   // The tests, by their statistics.
  std::vector<size_t> defined_;  // For each test, the permutations that count.
  // For each test, the permutations that reach it: by its own statistic, and by that of any test
  // that is no larger.
  std::vector<size_t> alone_;
  std::vector<size_t> together_;
  size_t permutations_ = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_STEP_DOWN_H_
