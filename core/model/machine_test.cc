#include "core/model/machine.h"

#include <algorithm>

#include "core/base/testing.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(BoltzmannMachine, SortsItsEdgesAndReadsWeightsInEitherOrder) {
  BoltzmannMachine machine(2, 1, std::vector<Edge>{{1, 2}, {0, 1}});
  EXPECT_THAT(machine.edges(), ElementsAre(Edge{0, 1}, Edge{1, 2}));
  std::ranges::copy(std::vector{1, 2, 3, 4, 5}, machine.parameters().begin());
  EXPECT_EQ(machine.biases()[2], 3);
  EXPECT_EQ(machine.Weight(2, 1), 5);
  EXPECT_EQ(machine.Weight(0, 2), 0);
  EXPECT_THAT(machine.WeightMatrix(), ElementsAre(0, 4, 0, 4, 0, 5, 0, 5, 0));
}

TEST(BoltzmannMachine, KnowsWhichLayersHaveEdgesInside) {
  const BoltzmannMachine rbm = BoltzmannMachine::Layered(3, 2, {});
  EXPECT_EQ(rbm.edges().size(), 6);
  EXPECT_FALSE(rbm.HasVisibleEdges());
  EXPECT_FALSE(rbm.HasHiddenEdges());
  const BoltzmannMachine vrbm = BoltzmannMachine::Layered(3, 2, AllEdges(3));
  EXPECT_EQ(vrbm.edges().size(), 9);
  EXPECT_TRUE(vrbm.HasVisibleEdges());
  EXPECT_FALSE(vrbm.HasHiddenEdges());
  EXPECT_TRUE(BoltzmannMachine(3, 2, AllEdges(5)).HasHiddenEdges());
}

TEST(BoltzmannMachine, RandomizesOnlyTheWeightsOfHiddenUnits) {
  BoltzmannMachine machine(3, 2, AllEdges(5));
  machine.RandomizeHiddenWeights(0.1, Rng(0));
  for (const auto [a, b] : machine.edges()) EXPECT_EQ(machine.Weight(a, b) != 0, b >= 3);
  for (const double bias : machine.biases()) EXPECT_EQ(bias, 0);
}

TEST(BoltzmannMachine, NamesABadEdge) {
  const auto error = [](const std::vector<Edge>& edges) {
    return ErrorOf([&] { return BoltzmannMachine(3, 0, edges); });
  };
  EXPECT_THAT(error({{1, 1}}), HasSubstr("(1, 1)"));
  EXPECT_THAT(error({{2, 1}}), HasSubstr("(2, 1)"));
  EXPECT_THAT(error({{0, 3}}), HasSubstr("(0, 3)"));
  EXPECT_THAT(error({{0, 1}, {0, 2}, {0, 1}}), HasSubstr("(0, 1) twice"));
}

}  // namespace
}  // namespace boltzlab
