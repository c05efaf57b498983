#include "core/bounds/extremes.h"

#include <bit>
#include <vector>

#include "core/base/testing.h"
#include "core/bounds/estimator.h"

namespace boltzlab {
namespace {

// The expected values are from NumPy, with all 2,048 columns written out.
TEST(WideMachineObjective, MatchesADenseComputation) {
  std::vector<double> by_thirds;
  std::vector<double> by_parity;
  for (size_t r = 0; r < kWideRows; ++r) {
    by_thirds.push_back(r % 3 == 0 ? 1 : -1);
    by_parity.push_back(std::popcount(r) % 2 == 0 ? 1 : -1);
  }
  EXPECT_NEAR(WideMachineObjective(by_thirds), 59084.18561, 1e-4);
  EXPECT_NEAR(WideMachineObjective(by_parity), 43200.07659, 1e-4);
}

TEST(SmallestMachineComplexity, BracketsWhatTheSearchFinds) {
  const BitMatrix row = BitMatrix::FromStates(std::vector<uint32_t>{1}, 1);
  for (const double radius : {0.25, 1.0, 4.0}) {
    const double found = MeanOverAllSigns(row, [&](const SignedSample& sample) {
      return Supremum(Kernels::Best(), FunctionClass::kMeanFieldCd, {.W = radius}, sample, {},
                      Rng(0));
    });
    const Interval bounds = SmallestMachineComplexity(radius);
    EXPECT_NEAR(bounds.low, found, 1e-5);
    EXPECT_GT(bounds.high, found);
    EXPECT_LT(bounds.high, found + 0.005);
  }
}

}  // namespace
}  // namespace boltzlab
