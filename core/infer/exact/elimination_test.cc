#include "core/infer/exact/elimination.h"

#include <numbers>

#include "core/infer/budget.h"
#include "core/infer/exact/enumeration.h"
#include "core/infer/method.h"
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

TEST(JunctionTreeTest, FindsTheWidthOfLatticesHoweverTheyAreNumbered) {
  for (auto [units, edges] : {std::pair{400, LatticeEdges({20, 20})},
                              {200, LatticeEdges({4, 5, 10}, 2)},
                              {100, LatticeEdges({10, 10}, 2)}}) {
    Rng rng(units);
    const std::vector<size_t> numbers = Permutation(units, rng);
    for (Edge& edge : edges) {
      const auto [a, b] = std::minmax(numbers[edge.a], numbers[edge.b]);
      edge = {static_cast<uint32_t>(a), static_cast<uint32_t>(b)};
    }
    const auto tree = JunctionTree::Plan({numbers.size(), 0, edges}, kWholeJobPasses);
    if (!tree) FAIL() << units << " units have no plan";
    EXPECT_LT(tree->cost(), units * StatesOf(20));
  }
}

TEST(JunctionTreeTest, GivesMomentsAndSamplesFromCheckpoints) {
  const BoltzmannMachine grid = Randomized({289, 0, LatticeEdges({17, 17})}, 1.5, Rng(4));
  const JunctionTree tree = TreeOf(grid);
  ASSERT_GT(tree.cost(), 1.5 * StatesOf(22));  // So it has several segments.
  std::vector<double> moments(grid.parameters().size());
  const double log_z = tree.LogPartition(Kernels::Best(), grid.parameters(), moments);
  // The moments are the gradient of ln Z, which alone needs no checkpoint.
  const BoltzmannMachine step = Randomized(grid, 1e-8, Rng(5));
  std::vector<double> moved(moments.size());
  std::ranges::transform(grid.parameters(), step.parameters(), moved.begin(), std::plus());
  EXPECT_NEAR(tree.LogPartition(Kernels::Best(), moved) - log_z,
              std::inner_product(moments.begin(), moments.end(), step.parameters().begin(), 0.0),
              5e-12);
  moments.resize(grid.units());
  EXPECT_THAT(tree.Sample(Kernels::Best(), grid.parameters(), 10000, Rng(6)).ColumnMeans(),
              AllNear(moments, 0.022));
}

TEST(ExactPlanTest, ASmallLayerAndAnEliminationGiveTheSameMeans) {
  for (const double sd : {1, 300}) {
    const BoltzmannMachine rbm = Randomized(BoltzmannMachine::Layered(14, 10, {}), sd, Rng(7));
    std::vector<double> layered(rbm.units());
    std::vector<double> eliminated(rbm.units());
    ExactPlan(SplitLayers(rbm)).LogZ(Kernels::Best(), rbm, layered);
    ExactPlan(TreeOf(rbm)).LogZ(Kernels::Best(), rbm, eliminated);
    EXPECT_THAT(layered, AllNear(eliminated, 1e-10));
  }
}

TEST(JunctionTreeTest, RefusesWhatIsNotAffordable) {
  EXPECT_FALSE(JunctionTree::Plan({300, 0, AllEdges(300)}));
  EXPECT_FALSE(JunctionTree::Plan(RandomGraph(400, 0.02, 1, Rng(3))));
  const BoltzmannMachine dense(20, 0, AllEdges(20));
  EXPECT_TRUE(JunctionTree::Plan(dense));
  EXPECT_FALSE(JunctionTree::Plan(dense, 1e6));
  // This one is quick enough for a step of a job, but its tables would take too much memory.
  const BoltzmannMachine wide(24, 0, AllEdges(24));
  EXPECT_FALSE(JunctionTree::Plan(wide));
  EXPECT_TRUE(JunctionTree::Plan(wide, kWholeJobPasses));
}

}  // namespace
}  // namespace boltzlab
