#include "core/infer/elimination.h"

#include <numbers>

#include "core/infer/exact.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

BoltzmannMachine RandomGraph(size_t units, double density, double sd, Rng rng) {
  std::vector<Edge> edges = AllEdges(units);
  std::erase_if(edges, [&](Edge) { return rng.Uniform() >= density; });
  return Randomized({units, 0, edges}, sd, rng);
}

TEST(JunctionTreeTest, LogZAndMomentsAreThoseOfEnumeration) {
  const Kernels kernels = Kernels::Best();
  for (const double sd : {1, 30, 1000}) {
    for (const double density : {0.0, 0.1, 0.3, 0.7, 1.0}) {
      const BoltzmannMachine machine = RandomGraph(15, density, sd, Rng(1));
      std::vector<double> moments(machine.parameters().size());
      EXPECT_NEAR(TreeOf(machine).LogPartition(kernels, machine.parameters(), moments),
                  LogPartition(kernels, machine), 1e-12 * sd);
      const StateTable p = Exponentials(LogProbabilities(kernels, machine));
      EXPECT_THAT(moments, AllNear(ExpectedStatistics(kernels, machine, p), 1e-10));
    }
  }
}

TEST(JunctionTreeTest, DrawsEachStateAsOftenAsItShould) {
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(1.5, Rng(2))) {
    const JunctionTree tree = TreeOf(machine);
    const BitMatrix rows = tree.Sample(Kernels::Best(), machine.parameters(), 40000, Rng(0));
    EXPECT_THAT(EmpiricalDistribution(rows.FirstColumns(4).States(), 4),
                AllNear(BruteForce(machine).p, 0.01));
    EXPECT_EQ(rows, tree.Sample(Kernels::Best().Serial(), machine.parameters(), 40000, Rng(0)));
  }
}

TEST(JunctionTreeTest, ALongChainAndAWideStarHaveTheirClosedForms) {
  constexpr uint32_t kUnits = 20000;
  const BoltzmannMachine chain = Chain(kUnits, 2);
  EXPECT_NEAR(TreeOf(chain).LogPartition(Kernels::Best(), chain.parameters()),
              std::numbers::ln2 + (kUnits - 1) * Softplus(-1), 1e-7);
  std::vector<Edge> spokes;
  for (uint32_t i = 1; i < kUnits; ++i) spokes.push_back({0, i});
  BoltzmannMachine star(kUnits, 0, spokes);
  std::ranges::fill(star.weights(), 1);
  EXPECT_NEAR(TreeOf(star).LogPartition(Kernels::Best(), star.parameters()),
              (kUnits - 1) * Softplus(1), 1e-7);
}

TEST(JunctionTreeTest, RefusesWhatIsNotAffordable) {
  EXPECT_FALSE(JunctionTree::Plan({300, 0, AllEdges(300)}));
  EXPECT_FALSE(JunctionTree::Plan(RandomGraph(400, 0.02, 1, Rng(3))));
  const BoltzmannMachine dense(20, 0, AllEdges(20));
  EXPECT_TRUE(JunctionTree::Plan(dense));
  EXPECT_FALSE(JunctionTree::Plan(dense, 1e6));
}

}  // namespace
}  // namespace boltzlab
