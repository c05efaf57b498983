#include "core/learn/moment_check.h"

#include "core/base/testing.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

// Forty coins, in a model with every edge: too dense for elimination.
BoltzmannMachine CoinsWithEveryEdge(double weight) {
  BoltzmannMachine machine(40, 0, AllEdges(40));
  std::ranges::fill(machine.weights(), weight);
  return machine;
}

TEST(MomentCheckTest, AnErrorIsInUnitsOfTheDatasOwn) {
  const BitMatrix rows = BitMatrix::FromStates(std::vector<uint32_t>{0, 0, 0, 1}, 1);
  const MomentCheck check = CheckMoments(Kernels::Best(), {rows}, {1, 0, {}}, 0, Rng(0));
  EXPECT_TRUE(check.exact);
  EXPECT_NEAR(check.errors.rms, 0.25 / std::sqrt(0.25 / 4), 1e-12);
}

TEST(MomentCheckTest, OneColumnThatIsFarOffFailsAmongManyThatAreRight) {
  BitMatrix rows(400, 300);
  for (size_t r = 0; r < 200; ++r) {
    for (size_t c = 0; c < 300; ++c) rows.Set(r, c, true);
  }
  BoltzmannMachine machine(300, 0, {});
  EXPECT_TRUE(CheckMoments(Kernels::Best(), {rows}, machine, 0, Rng(0)).passed());
  machine.biases()[7] = 0.5;
  const MomentCheck check = CheckMoments(Kernels::Best(), {rows}, machine, 0, Rng(0));
  EXPECT_LT(check.errors.rms, 1);
  EXPECT_FALSE(check.passed());
  EXPECT_EQ(check.errors.place, (Edge{7, 7}));
}

// Chains that start from the rows would stay near them for ever, and so match their moments.
TEST(MomentCheckTest, FindsAFalseModeFarFromTheData) {
  BoltzmannMachine machine = CoinsWithEveryEdge(0.27);
  std::ranges::fill(machine.biases(), -5);
  Rng rng(1);
  const MomentCheck check =
      CheckMoments(Kernels::Best(), {BitMatrix::Random(500, 40, 0.007, rng)}, machine, 0, rng);
  EXPECT_FALSE(check.exact);
  EXPECT_GT(check.errors.rms, 100);
  EXPECT_GT(check.beyond_row_sums, 0.99);
}

}  // namespace
}  // namespace boltzlab
