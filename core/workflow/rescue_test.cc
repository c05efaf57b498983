#include "core/workflow/rescue.h"

#include "core/infer/queries/likelihood.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

// A fit that has put its mass on all ones.
Learned Failed(size_t variables, const std::vector<Edge>& edges) {
  Learned fit{{variables, 0, edges}};
  std::ranges::fill(fit.machine.weights(), 1);
  fit.summary.check = MomentCheck{.reliable = false};
  return fit;
}

TEST(RescueTest, LeavesOutAFewWeakEdgesForAnExactFit) {
  const Observations data{ChainRows(500, 40, 3, Rng(0))};
  std::vector<Edge> edges = AllEdges(21);
  for (uint32_t i = 21; i < 40; ++i) edges.push_back({i - 1, i});
  const Learned fit = Rescue(Kernels::Best(), data, {}, Failed(40, edges), Rng(1));
  EXPECT_THAT(fit.edges_dropped, testing::AllOf(testing::Gt(0), testing::Le(22)));
  EXPECT_EQ(fit.machine.edges().size() + fit.edges_dropped, edges.size());
  EXPECT_TRUE(fit.summary.check && fit.summary.check->exact && fit.summary.check->passed());
  for (size_t i = 1; i < 40; ++i) EXPECT_NEAR(fit.machine.Weight(i - 1, i), 3, 1.5);
}

TEST(RescueTest, NeverLeavesAFitThatIsWorseThanIndependentColumns) {
  const Observations data{ChainRows(500, 30, 3, Rng(0))};
  const Learned fit = Rescue(Kernels::Best(), data, {}, Failed(30, AllEdges(30)), Rng(1));
  EXPECT_TRUE(fit.weights_dropped);
  EXPECT_TRUE(fit.summary.check && !fit.summary.check->passed());
  EXPECT_GT(LogLikelihood(Kernels::Best(), fit.machine, data, {}, Rng(2)).mean, -30 * std::log(2));
}

TEST(RescueTest, KeepsABetterFitOfEdgesThatWereAskedFor) {
  const Observations data{ChainRows(500, 30, 3, Rng(0))};
  Learned failed = Failed(30, {});
  failed.machine = Chain(30, 2);
  const Learned fit = Rescue(Kernels::Best(), data, {.select = "l1-ebic"}, failed, Rng(1));
  EXPECT_EQ(fit.machine, failed.machine);
}

}  // namespace
}  // namespace boltzlab
