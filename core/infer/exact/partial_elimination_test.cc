#include "core/infer/exact/partial_elimination.h"

#include "core/infer/queries/samples.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

BoltzmannMachine CoreOf(const PartialElimination& fringe) {
  return fringe.core().MachineOn(fringe.core().AllUnits(), fringe.core().biases());
}

TEST(PartialEliminationTest, LeavesTheCliqueAndKeepsTheDistribution) {
  // A clique, with a star on it, a path between two of its units, and a triangle.
  const std::vector<Edge> edges = {{1, 3}, {1, 5}, {1, 7}, {3, 5}, {3, 7}, {5, 7}, {0, 1},
                                   {0, 2}, {0, 4}, {3, 6}, {6, 8}, {5, 8}, {5, 9}, {7, 9}};
  const BoltzmannMachine machine = Randomized({10, 0, edges}, 1.5, Rng(0));
  const BruteForce truth(machine);
  const PartialElimination fringe{CompiledModel(machine)};
  EXPECT_THAT(fringe.core_units(), testing::ElementsAre(1, 3, 5, 7));
  EXPECT_NEAR(BruteForce(CoreOf(fringe)).log_z + fringe.log_factor(), truth.log_z, 1e-12);

  constexpr size_t kDraws = 100000;
  const BitMatrix cores = Sample(Kernels::Best(), CoreOf(fringe), kDraws, {}, Rng(1)).rows;
  std::vector<double> found(truth.p.size());
  for (const uint32_t state : fringe.Complete(Kernels::Best(), cores, Rng(2)).States()) {
    found[state] += 1.0 / kDraws;
  }
  EXPECT_THAT(found, AllNear(truth.p, 0.006));
}

TEST(PartialEliminationTest, LeavesOneUnitOfATree) {
  const PartialElimination fringe{CompiledModel(Chain(40, 3))};
  EXPECT_EQ(fringe.core().units(), 1);
  EXPECT_NEAR(BruteForce(CoreOf(fringe)).log_z + fringe.log_factor(),
              std::log(2) + 39 * Softplus(-1.5), 1e-12);
}

}  // namespace
}  // namespace boltzlab
