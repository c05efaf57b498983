#include "core/infer/exact/small_layer.h"

#include "core/infer/exact/enumeration.h"
#include "core/infer/queries/samples.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

TEST(SmallLayerTest, LogZAndMeansAreThoseOfEliminationWithAnyWeights) {
  for (const double sd : {0.5, 30.0, 1000.0}) {
    for (const BoltzmannMachine& shape :
         {BoltzmannMachine::Layered(11, 90, {}), BoltzmannMachine::Layered(90, 11, {}),
          BoltzmannMachine::Layered(10, 30, AllEdges(10)), BoltzmannMachine(13, 0, AllEdges(13))}) {
      const BoltzmannMachine machine = Randomized(shape, sd, Rng(1));
      const LayerSplit split = SplitLayers(machine);
      std::vector<double> moments(machine.parameters().size());
      const double log_z =
          TreeOf(machine).LogPartition(Kernels::Best(), machine.parameters(), moments);
      moments.resize(machine.units());
      std::vector<double> means(machine.units());
      EXPECT_NEAR(LogPartition(Kernels::Best(), machine, split), log_z, 1e-11 * sd);
      EXPECT_NEAR(Marginalise(Kernels::Best(), machine, split, means), log_z, 1e-11 * sd);
      EXPECT_THAT(means, AllNear(moments, 1e-9));
    }
  }
}

TEST(SmallLayerTest, SamplesOfEitherShapeOfRbmHaveTheMeansOfElimination) {
  for (const auto& [visible, hidden] : {std::pair(12, 60), {60, 12}}) {
    const BoltzmannMachine machine =
        Randomized(BoltzmannMachine::Layered(visible, hidden, {}), 0.4, Rng(2));
    std::vector<double> moments(machine.parameters().size());
    TreeOf(machine).LogPartition(Kernels::Best(), machine.parameters(), moments);
    moments.resize(visible);
    const Samples samples = Sample(Kernels::Best(), machine, 20000, {}, Rng(3));
    EXPECT_EQ(samples.method, InferMethod::kSmallLayer);
    EXPECT_THAT(samples.rows.ColumnMeans(), AllNear(moments, 0.015));
  }
}

TEST(ExactPlanTest, TakesALayerOfUpTo25Units) {
  EXPECT_TRUE(ExactPlan::For(BoltzmannMachine::Layered(784, 25, {})));
  EXPECT_TRUE(ExactPlan::For(BoltzmannMachine::Layered(25, 784, {})));
  EXPECT_FALSE(ExactPlan::For(BoltzmannMachine::Layered(784, 26, {})));
}

}  // namespace
}  // namespace boltzlab
