#include "core/analyze/bootstrap.h"

#include "core/infer/testing.h"

namespace boltzlab {
namespace {

TEST(BootstrapTest, GivesWoolfsIntervalForOneLogOddsRatio) {
  const DataTable data{{{"a"}, {"b"}}, {ChainRows(2000, 2, 2, Rng(9))}};
  const NamedModel model =
      Bootstrap(Kernels::Best(), data, {.select = "full", .l2 = 0, .bootstrap = 600}).fit.model;
  const BoltzmannMachine& machine = model.machine;
  double variance = 0;
  for (const double p : BruteForce(machine).p) variance += 1 / (2000 * p);
  const auto [low, high, kept] = model.intervals.at({0, 1});
  EXPECT_NEAR(low, machine.weights()[0] - 1.96 * std::sqrt(variance), 0.035);
  EXPECT_NEAR(high, machine.weights()[0] + 1.96 * std::sqrt(variance), 0.035);
  EXPECT_EQ(kept, 1);
}

// Five copies of each row tell no more than one.
TEST(BootstrapTest, ResamplesWholeClusters) {
  const auto width = [](size_t copies) {
    std::vector<size_t> rows(300 * copies);
    DataTable data{{{"a"}, {"b"}}};
    for (size_t r = 0; r < rows.size(); ++r) data.cells.clusters.push_back(rows[r] = r / copies);
    data.cells.values = ChainRows(300, 2, 2, Rng(9)).Rows(rows);
    const auto [low, high, kept] =
        Bootstrap(Kernels::Best(), data, {.select = "full", .bootstrap = 100})
            .fit.model.intervals.at({0, 1});
    return high - low;
  };
  EXPECT_NEAR(width(5), width(1), 0.1);
}

}  // namespace
}  // namespace boltzlab
