#include "core/select/confidence.h"

#include <algorithm>
#include <cmath>

#include "core/base/testing.h"
#include "core/geometry/fisher.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;

TEST(ScoreEdge, MatchesAWorkedExample) {
  const EdgeScore score = ScoreEdge({0, 1}, {40, 10, 20, 30});
  EXPECT_NEAR(score.theta, 1.791759, 1e-6);
  EXPECT_NEAR(score.confidence / (score.theta * score.theta), 0.048, 1e-12);
  EXPECT_NEAR(score.confidence, 0.154099, 1e-6);
  EXPECT_NEAR(score.statistic, 15.4099, 1e-4);
}

TEST(ScoreEdge, IsTheSquaredFisherDistanceToIndependenceHoweverTheVariablesAreCoded) {
  const Kernels kernels = Kernels::Best();
  Rng rng(0);
  for (int trial = 0; trial < 20; ++trial) {
    const StateTable p = JeffreysDistribution(4, rng);
    const StateTable independent = PFromMixed(kernels, {1, p[1] + p[3], p[2] + p[3], 0}, 1);
    const double expected = MixedDistance(kernels, p, independent, p, 1).theta;
    EXPECT_NEAR(ScoreEdge({}, {p[0], p[1], p[2], p[3]}).confidence, expected, 1e-8);
    EXPECT_NEAR(ScoreEdge({}, {p[0], p[2], p[1], p[3]}).confidence, expected, 1e-8);
    EXPECT_NEAR(ScoreEdge({}, {p[1], p[0], p[3], p[2]}).confidence, expected, 1e-8);
  }
}

TEST(ScoreEdge, SmoothsEmptyCellsWithoutInventingAnAssociation) {
  EXPECT_NEAR(ScoreEdge({}, {10, 0, 0, 10}).theta, std::log(21 * 21), 1e-12);
  EXPECT_NEAR(ScoreEdge({}, {10, 10, 10, 0}).theta, -std::log(21), 1e-12);
  for (const PairCounts& counts :
       {PairCounts{9998, 1, 1, 0}, {70, 30, 0, 0}, {0, 5, 0, 95}, {100, 0, 0, 0}, {}}) {
    const EdgeScore score = ScoreEdge({}, counts);
    EXPECT_EQ(score.confidence, 0);
    EXPECT_EQ(score.p_value(), 1);
  }
}

TEST(ScoreEdges, CountsEveryPairAsAPlainLoopDoes) {
  Rng rng(0);
  const BitMatrix data = BitMatrix::Random(131, std::vector{0.1, 0.5, 0.0, 0.8, 1.0, 0.3}, rng);
  const std::vector<EdgeScore> scores = ScoreEdges(Kernels::Best(), data);
  const std::vector<Edge> edges = AllEdges(6);
  ASSERT_EQ(scores.size(), edges.size());
  for (size_t e = 0; e < edges.size(); ++e) {
    std::vector<double> n(4);
    for (size_t r = 0; r < data.rows(); ++r) {
      ++n[2 * data.Get(r, edges[e].a) + data.Get(r, edges[e].b)];
    }
    EXPECT_EQ(scores[e].edge, edges[e]);
    EXPECT_EQ(scores[e].statistic, ScoreEdge({}, {n[0], n[1], n[2], n[3]}).statistic);
  }
}

TEST(IsSignificant, HasTheThresholdOfAlgorithmOne) {
  EXPECT_FALSE(IsSignificant({.statistic = 5.0238}, 0.05));
  EXPECT_TRUE(IsSignificant({.statistic = 5.0240}, 0.05));
  EXPECT_THROW(IsSignificant({}, 1), std::invalid_argument);
}

double ShareKept(size_t rows, double mean, double alpha) {
  Rng rng(0);
  const Ranking ranking(ScoreEdges(Kernels::Best(), BitMatrix::Random(rows, 150, mean, rng)));
  return static_cast<double>(ranking.CountSignificant(alpha)) /
         static_cast<double>(ranking.edges().size());
}

TEST(IsSignificant, ItsRealLevelIsHalfOfAlpha) {
  // Four binomial standard errors over 11,175 pairs.
  EXPECT_NEAR(ShareKept(2000, 0.4, 0.05), 0.025, 0.006);
  EXPECT_NEAR(ShareKept(2000, 0.4, 0.2), 0.1, 0.012);
}

TEST(IsSignificant, DoesNotLinkRareIndependentColumns) {
  EXPECT_LT(ShareKept(2000, 0.0005, 0.05), 0.025);
  // What smoothing alone would make of two columns with a single 1 each.
  EXPECT_TRUE(IsSignificant(ScoreEdge({}, {1998.5, 1.5, 1.5, 0.5}), 0.05));
}

TEST(Ranking, CutsTheListBySignificanceOrByShare) {
  const Ranking ranking(
      {{{0, 1}, 0, 0.01, 1}, {{0, 2}, 0, 0, 0}, {{0, 3}, 0, 0.06, 6}, {{1, 2}, 0, 0.01, 1}});
  EXPECT_THAT(ranking.edges(), ElementsAre(Edge{0, 3}, Edge{0, 1}, Edge{1, 2}, Edge{0, 2}));
  EXPECT_EQ(ranking.CountSignificant(0.05), 1);
  EXPECT_EQ(ranking.CountForShare(0), 0);
  EXPECT_EQ(ranking.CountForShare(0.75), 1);
  EXPECT_EQ(ranking.CountForShare(0.76), 2);
  EXPECT_EQ(ranking.CountForShare(0.99), 3);
  EXPECT_EQ(ranking.CountForShare(1), 4);
  EXPECT_EQ(ranking.ShareOf(2), 0.875);
  EXPECT_EQ(ranking.ShareOf(9), 1);
}

}  // namespace
}  // namespace boltzlab
