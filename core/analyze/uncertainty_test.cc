#include "core/analyze/uncertainty.h"

#include <array>
#include <numeric>

#include "core/analyze/centrality.h"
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

TEST(UncertaintyTest, AnAbsentPairAgreesWithAFitThatHasTheEdge) {
  BoltzmannMachine truth(3, 0, AllEdges(3));
  for (size_t e = 0; const double weight : {2.0, 0.3, 2.0}) Strengthen(truth, e++, weight);
  const Observations rows{ExactRows(truth, 4000, Rng(0))};
  const Context context = Kernels::Best();
  const std::vector<Edge> chain = {{0, 1}, {1, 2}};
  const Interval added =
      IntervalOfPair(Bootstrap(context, TableOfRows(rows), {.bootstrap = 2000, .graph = chain}),
                     {0, 2})
          .weight;
  EXPECT_NEAR(std::midpoint(added.low, added.high),
              Learn(context, rows, AllEdges(3), {}, Rng(0)).machine.Weight(0, 2), 0.02);
  // Woolf's variances of the two tables, with the middle variable off and on.
  std::array<double, 2> variances{};
  for (size_t state = 0; const double p : BruteForce(truth).p)
    variances[state++ >> 1 & 1] += 1 / (4000 * p);
  EXPECT_NEAR((added.high - added.low) / 2, 1.96 / std::sqrt(1 / variances[0] + 1 / variances[1]),
              0.01);
}

TEST(UncertaintyTest, IntervalsHoldTheTruthWithWeakEdgesRareOnesAndClusters) {
  constexpr uint64_t kTables = 25;
  for (const auto& [design, bias] : std::vector<std::pair<SamplingDesign, double>>{
           {{{200}}, 0}, {{{400}}, -2}, {{.rows = {400}, .cluster_rows = 5}, 0}}) {
    double pairs = 0;
    double strengths = 0;
    for (uint64_t seed = 0; seed < kTables; ++seed) {
      const BoltzmannMachine truth = Shifted(RandomNetwork(5, 6, 0.1, 1.5, Rng(seed)), bias);
      const FitOptions options{.bootstrap = 39, .seed = seed};
      const DataTable data = DrawGroups(design, truth, truth, Rng(seed).Fork("rows")).data;
      const Uncertainty found = UncertaintyOf(
          Kernels::Best(), options, Bootstrap(Kernels::Best(), data, options), WhichPairs::kAll);
      for (const auto& [pair, interval, kept] : found.pairs) {
        pairs += Holds(interval, truth.Weight(pair.a, pair.b)) ? 0.1 : 0;
        EXPECT_NE(interval.low * interval.high, 0);
      }
      const Centralities indices = CentralitiesOf(Kernels::Best(), truth);
      for (size_t i = 0; const double strength : indices[0].values)
        strengths += Holds(found.centralities[0].values[i++], strength) ? 0.2 : 0;
      for (const Interval& closeness : found.centralities[2].values)
        EXPECT_TRUE(std::isnan(closeness.low) || Holds(closeness, closeness.value));
    }
    EXPECT_NEAR(pairs / kTables, 0.95, 0.04) << bias << " " << design.cluster_rows;
    EXPECT_GT(strengths / kTables, 0.9) << bias << " " << design.cluster_rows;
  }
}

TEST(UncertaintyTest, IndicesOfADenseFitHoldASparseAndADenseTruth) {
  constexpr uint64_t kTables = 6;
  for (const size_t edges : {16, 66}) {
    std::array<double, 4> held{};
    for (uint64_t seed = 0; seed < kTables; ++seed) {
      const BoltzmannMachine truth = RandomNetwork(12, edges, 0.2, 0.6, Rng(seed));
      const FitOptions options{.select = "full", .learner = "pl", .bootstrap = 39, .seed = seed};
      const DataTable data = TableOfRows({ExactRows(truth, 400, Rng(seed).Fork("rows"))});
      const Uncertainty found = UncertaintyOf(
          Kernels::Best(), options, Bootstrap(Kernels::Best(), data, options), WhichPairs::kAll);
      const Centralities indices = CentralitiesOf(Kernels::Best(), truth);
      for (size_t k = 0; k < held.size(); ++k) {
        for (size_t i = 0; const double value : indices[k].values)
          held.at(k) +=
              Holds(found.centralities[k].values[i++], value) || std::isnan(value) ? 1 : 0;
      }
    }
    EXPECT_THAT(held, testing::Each(testing::Gt(0.9 * 12 * kTables))) << edges;
  }
}

// More variables than a regression takes as inputs, against few rows.
TEST(UncertaintyTest, IntervalsHoldTheTruthInAWideTable) {
  const BoltzmannMachine truth = Chain(60, 2);
  const Observations rows{ChainRows(150, 60, 2, Rng(0))};
  const FitOptions options{.select = "l1-ebic", .learner = "pl", .refit = true, .bootstrap = 39};
  Rng rng(1);
  const DebiasedWeights debiased(
      Kernels::Best(), rows, FitMachine(Kernels::Best(), rows, options, Rng(0)).machine, options,
      [&](size_t /*resample*/) {
        std::vector<size_t> drawn(rows.rows());
        for (size_t& row : drawn) row = rng.Below(drawn.size());
        return drawn;
      },
      Rng(2));
  std::array<double, 2> held{};
  for (const Edge pair : AllEdges(60)) {
    const double weight = truth.Weight(pair.a, pair.b);
    const auto [low, high] = std::ranges::minmax(debiased.Of(pair));  // Of 39, a 95% interval.
    held.at(weight != 0 ? 1 : 0) += Holds({0, low, high}, weight) ? 1 : 0;
  }
  EXPECT_NEAR(held[0] / (60 * 59 / 2.0 - 59), 0.95, 0.035);
  EXPECT_GT(held[1] / 59, 0.88);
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
      UncertaintyOf(Kernels::Best(), options, bootstrap, WhichPairs::kEverChosen);
  EXPECT_TRUE(intervals.shrunken);
  EXPECT_EQ(intervals.pairs[0].weight.low, bootstrap.fit.model.intervals.at({0, 1}).low);
  EXPECT_NEAR(intervals.centralities[0].values[0].low, intervals.pairs[0].weight.low, 0.1);
}

}  // namespace
}  // namespace boltzlab
