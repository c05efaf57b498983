#include "core/select/conditional.h"

#include <cmath>
#include <functional>

#include "core/base/statistics.h"
#include "core/base/testing.h"
#include "core/select/confidence.h"
#include "core/select/testing.h"

namespace boltzlab {
namespace {

constexpr ConditionalOptions kExact = {};
constexpr ConditionalOptions kNodewise = {.passes = HUGE_VAL};

ConditionalSummary Select(const BitMatrix& data, const ConditionalOptions& options = {}) {
  ConditionalSummary summary = SelectByConditionalCif(Kernels::Best(), {data}, options);
  EXPECT_NE(summary.reason, StopReason::kIterationLimit);
  return summary;
}

BitMatrix TwoColumns(size_t n00, size_t n01, size_t n10, size_t n11) {
  std::vector<uint32_t> states(n00, 0);
  states.insert(states.end(), n10, 1);
  states.insert(states.end(), n01, 2);
  states.insert(states.end(), n11, 3);
  return BitMatrix::FromStates(states, 2);
}

TEST(BenjaminiHochberg, StepsUpAndCountsUnlistedTests) {
  // The bars are 0.01, 0.02, ...: the third passes, and carries the second, which does not.
  EXPECT_EQ(BenjaminiHochbergCutoff({0.9, 0.025, 0.001, 0.045, 0.028}, 5, 0.05), 0.028);
  EXPECT_EQ(BenjaminiHochbergCutoff({0.025, 0.001, 0.028}, 20, 0.05), 0.001);
  EXPECT_EQ(BenjaminiHochbergCutoff({0.03, 0.5}, 2, 0.05), -1);
  EXPECT_EQ(BenjaminiHochbergCutoff({}, 0, 0.05), -1);
}

TEST(ConditionalCif, OfTwoVariablesIsThePapersConfidence) {
  for (const ConditionalOptions& options : {kExact, kNodewise}) {
    const ConditionalScore score =
        Select(TwoColumns(40000, 10000, 20000, 30000), options).scores.at(0);
    EXPECT_NEAR(score.theta, std::log(6), 1e-3);
    EXPECT_NEAR(score.confidence, 0.154099, 1e-4);
  }
}

TEST(ConditionalCif, RareColumnsGetTheLikelihoodRatioAndNotWaldsStatistic) {
  // They meet twice, where 0.17 meetings are expected.
  const double cells[4] = {9920, 39, 39, 2};
  const double margins[2] = {9959, 41};
  double ratio = 0;
  for (size_t i = 0; i < 4; ++i) {
    ratio += 2 * cells[i] * std::log(cells[i] * 10000 / (margins[i / 2] * margins[i % 2]));
  }
  for (const ConditionalOptions& options : {kExact, kNodewise}) {
    const ConditionalScore score = Select(TwoColumns(9920, 39, 39, 2), options).scores.at(0);
    EXPECT_GT(10000 * score.confidence, ratio + 2);
    // The prior takes about theta^2 / 9 from the ratio.
    const double expected = ratio - score.theta * std::log(9920.0 * 2 / (39 * 39)) / 9;
    EXPECT_NEAR(score.p_value / ChiSquareTail(expected), 1, 0.03);
  }
}

TEST(ConditionalCif, FindsTreesWithoutThePapersIndirectEdges) {
  size_t ours = 0;
  size_t papers = 0;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const KnownGraph tree(1, 12, 0, 2000, Rng(seed));
    const ConditionalSummary summary = Select(tree.data);
    EXPECT_TRUE(summary.exact && !summary.screened);
    EXPECT_EQ(tree.CountTrue(summary.edges), 11);
    ours += summary.edges.size() - 11;
    papers += Ranking(ScoreEdges(Kernels::Best(), tree.data)).CountSignificant(0.05) - 11;
  }
  EXPECT_LT(ours, 15);
  EXPECT_GT(papers, 150);
}

TEST(ConditionalCif, NodewiseFitsAgreeWithTheExactFisherMatrix) {
  const BitMatrix data = KnownGraph(1, 10, 4, 20000, Rng(1)).data;
  const ConditionalSummary exact = Select(data, kExact);
  const ConditionalSummary nodewise = Select(data, kNodewise);
  ASSERT_EQ(exact.scores.size(), 45);
  ASSERT_EQ(nodewise.scores.size(), 45);
  for (size_t e = 0; e < 45; ++e) {
    EXPECT_NEAR(nodewise.scores[e].theta, exact.scores[e].theta, 0.01);
    // Two regressions know a little less than the joint fit, so strong edges score a little lower.
    const double score = std::sqrt(20000 * exact.scores[e].confidence);
    EXPECT_NEAR(std::sqrt(20000 * nodewise.scores[e].confidence), score, 0.3 + 0.02 * score);
  }
}

// Fails if the mean share of false edges is over alpha by more than its sampling error.
void ExpectLevelHolds(size_t trials, const std::function<KnownGraph(Rng)>& draw) {
  constexpr double kAlpha = 0.1;
  std::vector<double> shares;
  for (uint64_t seed = 0; seed < trials; ++seed) {
    const KnownGraph graph = draw(Rng(seed));
    const std::vector<Edge> found = Select(graph.data, {.alpha = kAlpha}).edges;
    shares.push_back(static_cast<double>(found.size() - graph.CountTrue(found)) /
                     static_cast<double>(std::max<size_t>(found.size(), 1)));
  }
  EXPECT_LE(MeanInterval(shares).low, kAlpha);
}

TEST(ConditionalCif, HoldsItsLevelUnderIndependence) {
  struct Shape {
    size_t rows;
    size_t columns;
    double mean;
  };
  for (const Shape shape : {Shape{800, 8, 0.5}, {60, 8, 0.5}, {2000, 20, 0.01}, {20, 30, 0.5}}) {
    SCOPED_TRACE(shape.rows);
    ExpectLevelHolds(100, [&](Rng rng) {
      KnownGraph none(0, 0, 0, 0, rng);
      none.data = BitMatrix::Random(shape.rows, shape.columns, shape.mean, rng);
      return none;
    });
  }
}

TEST(ConditionalCif, HoldsItsLevelOnKnownGraphs) {
  for (const size_t rows : {200, 2500}) {
    SCOPED_TRACE(rows);
    ExpectLevelHolds(60, [&](Rng rng) { return KnownGraph(1, 10, 4, rows, rng); });
    ExpectLevelHolds(30, [&](Rng rng) { return KnownGraph(3, 8, 3, rows, rng); });
  }
}

TEST(ConditionalCif, FindsEqualColumnsAmongAwkwardOnesAndWithMoreVariablesThanRows) {
  for (const auto& [rows, columns] : {std::pair{60, 8}, {1000, 8}, {3000, 20}, {60, 150}}) {
    const ConditionalSummary summary =
        Select(AwkwardColumns(rows, columns, Rng(2)), {.alpha = 0.01});
    EXPECT_EQ(summary.edges, (std::vector<Edge>{{0, 1}})) << rows << " x " << columns;
    for (const ConditionalScore& score : summary.scores) EXPECT_LT(std::abs(score.theta), 20);
  }
  EXPECT_THAT(Select(BitMatrix(1, 3)).scores, testing::IsEmpty());
  EXPECT_THAT(Select(BitMatrix(1, 30)).scores, testing::IsEmpty());
}

TEST(ConditionalCif, SwappingZeroAndOneChangesNoPValue) {
  const BitMatrix data = KnownGraph(2, 9, 2, 2000, Rng(3)).data;
  BitMatrix swapped = data;
  for (size_t r = 0; r < data.rows(); ++r) {
    for (size_t c = 0; c < data.columns(); c += 2) swapped.Set(r, c, !data.Get(r, c));
  }
  const ConditionalSummary before = Select(data);
  const ConditionalSummary after = Select(swapped);
  EXPECT_EQ(after.edges, before.edges);
  for (size_t e = 0; e < before.scores.size(); ++e) {
    EXPECT_NEAR(after.scores.at(e).p_value, before.scores[e].p_value, 5e-3);
  }
}

TEST(ConditionalCif, GivesTheSameBitsOnOneThreadAndOnAvx2) {
  const Kernels narrow = Kernels::Avx2().value_or(Kernels::Best()).Serial();
  for (const size_t blocks : {1, 4}) {
    const BitMatrix data = KnownGraph(blocks, 10, 2, 1200, Rng(4)).data;
    const auto p_value = &ConditionalScore::p_value;
    EXPECT_TRUE(std::ranges::equal(SelectByConditionalCif(narrow, {data}, {}).scores,
                                   Select(data).scores, {}, p_value, p_value));
  }
}

TEST(ConditionalCif, NamesABadAlpha) {
  EXPECT_THAT(ErrorOf([] { Select(BitMatrix(5, 2), {.alpha = 1}); }),
              testing::HasSubstr("alpha is 1"));
}

}  // namespace
}  // namespace boltzlab
