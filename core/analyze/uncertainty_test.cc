#include "core/analyze/uncertainty.h"

#include <array>

#include "core/analyze/added_edge.h"
#include "core/analyze/refits.h"
#include "core/analyze/testing.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

TEST(PercentileIntervalTest, LeavesOutAsManyGapsAsItsTailsAreWorth) {
  std::vector<double> draws;
  for (int k = 199; k > 0; --k) draws.push_back(k);
  const Interval interval = PercentileInterval(7, draws);
  EXPECT_NEAR(interval.low, 5, 1e-9);
  EXPECT_NEAR(interval.high, 195, 1e-9);
  EXPECT_EQ(PercentileInterval(0, {2, 1}).high, 2);
}

TEST(WeightsIfAddedTest, AgreesWithAFitThatHasTheEdge) {
  BoltzmannMachine truth(3, 0, AllEdges(3));
  for (size_t e = 0; const double weight : {2.0, 0.3, 2.0}) Strengthen(truth, e++, weight);
  const Observations rows{ExactRows(truth, 4000, Rng(0))};
  const Context context = Kernels::Best();
  const std::vector<Edge> chain = {{0, 1}, {1, 2}};
  const Interval added = WeightsIfAdded(
      context, rows, Learn(context, rows, chain, {}, Rng(0)).machine, {{{0, 2}}}, Rng(0))[0];
  EXPECT_NEAR(added.value, Learn(context, rows, AllEdges(3), {}, Rng(0)).machine.Weight(0, 2),
              0.02);
  // Woolf's variances of the two tables, with the middle variable off and on.
  std::array<double, 2> variances{};
  for (size_t state = 0; const double p : BruteForce(truth).p)
    variances[state++ >> 1 & 1] += 1 / (4000 * p);
  EXPECT_NEAR(added.high - added.value, 1.96 / std::sqrt(1 / variances[0] + 1 / variances[1]),
              0.01);
}

TEST(UncertaintyTest, IntervalsHoldWeakEdgesThatPercentilesMiss) {
  size_t edges = 0;
  size_t held = 0;
  size_t held_by_percentiles = 0;
  for (uint64_t seed = 0; seed < 25; ++seed) {
    const BoltzmannMachine truth = RandomNetwork(5, 6, 0.1, 0.6, Rng(seed));
    const DataTable data = TableOfRows({ExactRows(truth, 200, Rng(seed).Fork("rows"))});
    const FitOptions options{.bootstrap = 39, .seed = seed};
    const BootstrapResult bootstrap = Bootstrap(Kernels::Best(), data, options);
    const Uncertainty found =
        UncertaintyOf(Kernels::Best(), data.cells, options, bootstrap, WhichPairs::kAll);
    ASSERT_EQ(found.pairs.size(), 10);
    for (const PairInterval& pair : found.pairs) {
      const double weight = truth.Weight(pair.pair.a, pair.pair.b);
      if (weight == 0) continue;
      ++edges;
      held += Holds(pair.weight, weight) ? 1 : 0;
      held_by_percentiles += Holds(PercentilesOf(bootstrap, pair.pair).weight, weight) ? 1 : 0;
    }
  }
  EXPECT_GT(held, 0.92 * edges);
  EXPECT_LT(held_by_percentiles, 0.8 * edges);
}

TEST(UncertaintyTest, TellsAStrongEdgeFromTwoEqualOnes) {
  BoltzmannMachine truth = Chain(4, 1);
  Strengthen(truth, 0, 2);
  const DataTable data = TableOfRows({ExactRows(truth, 1500, Rng(4))});
  const FitOptions options{.select = "l1-ebic", .bootstrap = 100};
  const BootstrapResult bootstrap = Bootstrap(Kernels::Best(), data, options);
  ASSERT_EQ(bootstrap.fit.model.machine.edges(), truth.edges());
  EXPECT_THAT(bootstrap.fit.diagnostics, testing::Contains(Says("shrunken estimates")));
  const std::vector<DifferenceTests> found = TestDifferences(Kernels::Best(), bootstrap);
  EXPECT_TRUE(found[0].tests[0].significant() && found[0].tests[1].significant());
  EXPECT_FALSE(found[0].tests[2].significant());
  // The first variable's strength less the last's is the first edge less the last.
  ASSERT_EQ(found[1].of, "strength");
  EXPECT_NEAR(found[1].tests[2].difference.low, found[0].tests[1].difference.low, 0.2);

  const Uncertainty intervals =
      UncertaintyOf(Kernels::Best(), data.cells, options, bootstrap, WhichPairs::kEverChosen);
  EXPECT_TRUE(intervals.shrunken);
  EXPECT_EQ(intervals.pairs[0].weight.low, bootstrap.fit.model.intervals.at({0, 1}).low);
  EXPECT_NEAR(intervals.centralities[0].values[0].low, intervals.pairs[0].weight.low, 0.1);
}

}  // namespace
}  // namespace boltzlab
