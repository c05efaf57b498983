#include "core/workflow/fit.h"

#include <algorithm>

#include "core/analyze/resampling.h"
#include "core/base/statistics.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

BoltzmannMachine MachineFor(const Observations& data, const FitOptions& options) {
  return FitModel(Kernels::Best(), data, options, Rng(0)).machine;
}

TEST(FitModelTest, WithMissingCellsTheObservedLikelihoodIsAtItsPeak) {
  const Observations data = WithHoles(ChainRows(300, 4, 2, Rng(1)), 0.3, Rng(2));
  for (const size_t hidden : {0, 1}) {
    const double l2 = hidden == 0 ? 0 : 0.01;
    const BoltzmannMachine machine =
        MachineFor(data, {.hidden = hidden, .selector = Selector::kFull, .l2 = l2});
    for (size_t i = 0; i < machine.parameters().size(); ++i) {
      BoltzmannMachine up = machine;
      BoltzmannMachine down = machine;
      up.parameters()[i] += 1e-4;
      down.parameters()[i] -= 1e-4;
      EXPECT_NEAR((PlainLogLikelihood(up, data) - PlainLogLikelihood(down, data)) / 2e-4,
                  i < machine.units() ? 0 : l2 * machine.parameters()[i], 5e-5);
    }
  }
}

// Column 1 is mostly missing where column 0 is 1, so neither zeros nor complete rows would do.
TEST(FitModelTest, EveryLearnerRecoversAChainFromCellsMissingAtRandom) {
  Observations data = WithHoles(ChainRows(6000, 4, 2, Rng(3)), 0, Rng(0));
  for (size_t r = 0; r < data.rows(); ++r) {
    if (!data.values.Get(r, 0) || r % 5 < 2) continue;
    data.values.Set(r, 1, false);
    data.missing.Set(r, 1, true);
  }
  const std::vector<double> exact = BruteForce(MachineFor(data, {.selector = Selector::kFull})).p;
  EXPECT_THAT(exact, AllNear(BruteForce(Chain(4, 2)).p, 0.015));
  for (const LearnerKind learner : {LearnerKind::kProjection, LearnerKind::kPseudoLikelihood,
                                    LearnerKind::kCd, LearnerKind::kPersistentCd}) {
    const BoltzmannMachine machine =
        MachineFor(data, {.selector = Selector::kFull, .learner = learner});
    EXPECT_THAT(BruteForce(machine).p, AllNear(exact, 0.005))
        << kLearnerNames[static_cast<size_t>(learner)];
  }
}

TEST(FitModelTest, EverySelectorKeepsTheEdgesOfAChain) {
  const BitMatrix rows = ChainRows(1500, 6, 2, Rng(4));
  for (const Observations& data : {Observations{rows}, WithHoles(rows, 0.15, Rng(5))}) {
    for (const Selector selector : {Selector::kCifHtest, Selector::kCifCv, Selector::kRandCv,
                                    Selector::kCifConditional, Selector::kL1Ebic}) {
      const BoltzmannMachine machine = MachineFor(data, {.selector = selector});
      for (size_t i = 1; i < 6; ++i) EXPECT_NEAR(machine.Weight(i - 1, i), 2, 0.5);
    }
  }
}

TEST(FitModelTest, DrawnCellsGiveTheConditionalTestNoFalseEdges) {
  std::vector<double> false_shares;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Observations data = WithHoles(ChainRows(1000, 8, 2, Rng(seed)), 0.3, Rng(seed + 100));
    const std::vector<Edge> edges =
        MachineFor(data, {.selector = Selector::kCifConditional}).edges();
    const auto wrong = std::ranges::count_if(edges, [](Edge edge) { return edge.b != edge.a + 1; });
    EXPECT_EQ(edges.size() - wrong, 7);
    false_shares.push_back(static_cast<double>(wrong) / static_cast<double>(edges.size()));
  }
  EXPECT_LT(MomentsOf(false_shares).mean, 0.07);
}

TEST(FitModelTest, AutoLeavesEnumerationAboveTwentyVariables) {
  EXPECT_EQ(LearnerFor({}, 20), LearnerKind::kExact);
  EXPECT_EQ(LearnerFor({.hidden = 5}, 100), LearnerKind::kPersistentCd);
  const Observations data = WithHoles(ChainRows(3000, 24, 2, Rng(6)), 0.2, Rng(7));
  const Fitted fit = FitModel(Kernels::Best(), data, {.selector = Selector::kFull}, Rng(0));
  EXPECT_EQ(fit.learner, LearnerKind::kPseudoLikelihood);
  EXPECT_TRUE(fit.polished);
  std::vector<double> weights;
  for (size_t i = 1; i < 24; ++i) weights.push_back(fit.machine.Weight(i - 1, i));
  EXPECT_NEAR(MomentsOf(weights).mean, 2, 0.1);
}

TEST(FitModelTest, AConstantColumnGetsHalfARowAndNoEdges) {
  BitMatrix rows = ChainRows(50, 3, 2, Rng(8));
  for (size_t r = 0; r < 50; ++r) rows.Set(r, 1, true);
  const BoltzmannMachine machine = MachineFor({rows}, {.hidden = 1, .selector = Selector::kFull});
  EXPECT_THAT(machine.edges(), testing::ElementsAre(Edge{0, 2}, Edge{0, 3}, Edge{2, 3}));
  EXPECT_DOUBLE_EQ(machine.biases()[1], std::log(50.5 / 0.5));
}

TEST(BootstrapTest, GivesWoolfsIntervalForOneLogOddsRatio) {
  const Observations data{ChainRows(2000, 2, 2, Rng(9))};
  const FitOptions options{.selector = Selector::kFull, .l2 = 0};
  const BoltzmannMachine machine = MachineFor(data, options);
  double variance = 0;
  for (const double p : BruteForce(machine).p) variance += 1 / (2000 * p);
  const auto [low, high, kept] =
      Bootstrap(Kernels::Best(), data, options, machine, 600, Rng(0)).intervals.at({0, 1});
  EXPECT_NEAR(low, machine.weights()[0] - 1.96 * std::sqrt(variance), 0.035);
  EXPECT_NEAR(high, machine.weights()[0] + 1.96 * std::sqrt(variance), 0.035);
  EXPECT_EQ(kept, 1);
}

TEST(HeldOutLikelihoodTest, IsNearMinusTheEntropyOfTheSource) {
  const HeldOut held_out =
      HeldOutLikelihood(Kernels::Best(), {ChainRows(4001, 5, 2, Rng(10))}, {}, Rng(0));
  const double stay = Sigmoid(1);
  const double step = stay * std::log(stay) + (1 - stay) * std::log(1 - stay);
  EXPECT_EQ(held_out.rows, 4001);
  EXPECT_NEAR(held_out.model.mean, std::log(0.5) + 4 * step, 3 * held_out.model.rows_se);
  EXPECT_NEAR(held_out.independent.mean, 5 * std::log(0.5), 0.005);
}

}  // namespace
}  // namespace boltzlab
