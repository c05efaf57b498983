#include "core/analyze/bootstrap.h"

#include "core/infer/testing.h"

namespace boltzlab {
namespace {

TEST(BootstrapTest, GivesWoolfsIntervalForOneLogOddsRatio) {
  const DataTable data{{{"a"}, {"b"}}, {ChainRows(2000, 2, 2, Rng(9))}};
  const NamedModel model =
      FitWithIntervals(Kernels::Best(), data, {.select = "full", .l2 = 0, .bootstrap = 600}).model;
  const BoltzmannMachine& machine = model.machine;
  double variance = 0;
  for (const double p : BruteForce(machine).p) variance += 1 / (2000 * p);
  const auto [low, high, kept] = model.intervals.at({0, 1});
  EXPECT_NEAR(low, machine.weights()[0] - 1.96 * std::sqrt(variance), 0.035);
  EXPECT_NEAR(high, machine.weights()[0] + 1.96 * std::sqrt(variance), 0.035);
  EXPECT_EQ(kept, 1);
}

}  // namespace
}  // namespace boltzlab
