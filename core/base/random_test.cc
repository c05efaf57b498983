#include "core/base/random.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "core/base/statistics.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

TEST(Rng, ACopyReplaysAndForkingLeavesTheParentAlone) {
  Rng rng(0);
  Rng copy = rng;
  rng.Fork("child")();
  for (int i = 0; i < 10; ++i) EXPECT_EQ(rng(), copy());
}

TEST(Rng, NoTwoSeedsOrForksShareAStream) {
  std::vector<Rng> streams;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Rng root(seed);
    streams.push_back(root);
    for (uint64_t index = 0; index < 20; ++index) {
      streams.insert(streams.end(), {root.Fork(index), root.Fork(index).Fork(seed)});
    }
    for (const char* name : {"a", "b", "ab", "ba"}) streams.push_back(root.Fork(name));
  }
  std::set<uint64_t> draws;
  for (Rng& stream : streams) draws.insert({stream(), stream()});
  EXPECT_EQ(draws.size(), 2 * streams.size());
}

TEST(Rng, UniformAndNormalHaveTheirMoments) {
  Rng rng(0);
  std::vector<double> uniform(40'000);
  std::vector<double> normal(40'000);
  for (double& value : uniform) value = rng.Uniform();
  for (double& value : normal) value = rng.Normal();
  EXPECT_GE(std::ranges::min(uniform), 0);
  EXPECT_LT(std::ranges::max(uniform), 1);
  EXPECT_NEAR(MomentsOf(uniform).mean, 0.5, 0.006);
  EXPECT_NEAR(MomentsOf(uniform).sd, std::sqrt(1.0 / 12), 0.003);
  EXPECT_NEAR(MomentsOf(normal).mean, 0, 0.02);
  EXPECT_NEAR(MomentsOf(normal).sd, 1, 0.015);
}

TEST(Permutation, EveryOrderIsEquallyLikely) {
  Rng rng(0);
  std::map<std::vector<size_t>, int> counts;
  for (int i = 0; i < 12'000; ++i) ++counts[Permutation(3, rng)];
  ASSERT_EQ(counts.size(), 6);
  for (const auto& [order, count] : counts) EXPECT_NEAR(count, 2000, 170);
  EXPECT_TRUE(Permutation(0, rng).empty());
}

TEST(JeffreysDistribution, HasTheMomentsOfDirichletOneHalf) {
  Rng rng(0);
  std::vector<double> first;
  for (int i = 0; i < 10'000; ++i) {
    const std::vector<double> p = JeffreysDistribution(4, rng);
    ASSERT_NEAR(std::accumulate(p.begin(), p.end(), 0.0), 1, 1e-14);
    first.push_back(p[0]);
  }
  // Beta(1/2, 3/2). A flat prior would have a deviation of 0.19.
  EXPECT_NEAR(MomentsOf(first).mean, 0.25, 0.01);
  EXPECT_NEAR(MomentsOf(first).sd, 0.25, 0.01);
}

TEST(Draws, FollowTheProbabilitiesAndNeverPickAnImpossibleIndex) {
  const std::vector<double> p = {0, 0.1, 0, 0.6, 0.3, 0};
  constexpr size_t kDraws = 50'000;
  Rng rng(0);
  std::vector<double> tallied(p.size());
  for (const uint32_t index : DrawIndices(p, kDraws, rng)) ++tallied.at(index);
  for (const std::vector<double>& counts : {tallied, DrawCounts(p, kDraws, rng)}) {
    EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), 0.0), kDraws);
    for (size_t i = 0; i < p.size(); ++i) {
      EXPECT_NEAR(counts[i], kDraws * p[i], 4 * std::sqrt(kDraws * p[i] * (1 - p[i]))) << i;
    }
  }
}

TEST(DrawCounts, KeepsTinyProbabilitiesInHugeSamples) {
  Rng rng(0);
  const std::vector<double> p = {1 - 2e-9, 1e-9, 1e-9};
  const std::vector<double> counts = DrawCounts(p, 1'000'000'000'000, rng);
  EXPECT_NEAR(counts[1], 1000, 130);
  EXPECT_NEAR(counts[2], 1000, 130);
}

}  // namespace
}  // namespace boltzlab
