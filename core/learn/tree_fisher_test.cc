#include "core/learn/tree_fisher.h"

#include "core/base/testing.h"
#include "core/infer/exact/elimination.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

// The Fisher matrix is the derivative of the moments. Along a residual's direction, which the guess
// maps a pure gradient of one weight to, only that edge's moment may change.
TEST(TreeFisherTest, IsExactForTheWeightsOfATree) {
  const BoltzmannMachine tree =
      Randomized({5, 0, std::vector<Edge>{{0, 1}, {1, 2}, {1, 3}, {3, 4}}}, 1, Rng(0));
  const auto moments_at = [&](std::span<const double> parameters) {
    std::vector<double> moments(parameters.size());
    if (const auto plan = JunctionTree::Plan(tree))
      plan->LogPartition(Kernels::Best(), parameters, moments);
    return moments;
  };
  const std::vector<double> moments = moments_at(tree.parameters());
  const TreeFisher fisher(tree, moments, 0, 0);
  for (size_t k = tree.units(); k < moments.size(); ++k) {
    std::vector<double> wanted(moments.size());
    wanted[k] = 1e-7;
    std::vector<double> step = wanted;
    fisher.Solve(step);
    EXPECT_THAT(fisher.Times(step), AllNear(wanted, 1e-18));
    for (size_t i = 0; i < step.size(); ++i) {
      step[i] += tree.parameters()[i];
      wanted[i] += moments[i];
    }
    EXPECT_THAT(moments_at(step), AllNear(wanted, 1e-11));
  }
}

}  // namespace
}  // namespace boltzlab
