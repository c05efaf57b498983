#include "core/learn/centred_descent.h"

#include <algorithm>
#include <cmath>

#include "core/infer/testing.h"
#include "core/learn/mode_jumps.h"

namespace boltzlab {
namespace {

BoltzmannMachine SmallVrbm(double sd) {
  return Randomized(BoltzmannMachine::Layered(4, 2, std::vector<Edge>{{0, 1}, {0, 3}, {1, 2}}), sd,
                    Rng(1));
}

std::vector<double> SharesOfStates(const BitMatrix& rows) {
  std::vector<double> shares(size_t{1} << rows.columns());
  for (const uint32_t state : rows.States()) shares[state] += 1 / static_cast<double>(rows.rows());
  return shares;
}

TEST(TwoLayersTest, ThePseudoLikelihoodIsThatOfTheKnownCells) {
  const BoltzmannMachine machine = SmallVrbm(1.5);
  const std::vector<double> p = BruteForce(machine).p;
  const BitMatrix rows = ChainRows(1000, 4, 1, Rng(2));
  for (const Observations& data : {Observations{rows}, WithHoles(rows, 0.3, Rng(3))}) {
    const std::vector<uint32_t> states = data.values.States();
    const std::vector<uint32_t> masks =
        data.complete() ? std::vector<uint32_t>(states.size()) : data.missing.States();
    double expected = 0;
    for (size_t r = 0; r < states.size(); ++r) {
      const auto chance = [&](uint32_t free) {
        double sum = 0;
        for (uint32_t s = 0; s < 16; ++s) sum += ((s ^ states[r]) & ~free) == 0 ? p[s] : 0;
        return sum;
      };
      for (size_t i = 0; i < 4; ++i)
        expected += std::log(chance(masks[r]) / chance(masks[r] | 1U << i)) / 1000;
    }
    EXPECT_NEAR(MeanPseudoLikelihood(Kernels::Best(), TwoLayers(machine), data, Rng(4)), expected,
                data.complete() ? 1e-5 : 0.03);
  }
}

TEST(ModeJumpsTest, JumpsAloneReachTheModelsDistribution) {
  const BoltzmannMachine machine = SmallVrbm(1.5);
  const TwoLayers model(machine);
  const BitMatrix rows = ChainRows(50, 4, 1, Rng(2));
  ModeJumps jumps(Kernels::Best(), model, rows, std::vector(4, 0.3));
  BitMatrix chains(10'000, 4);
  for (uint64_t turn = 0; turn < 12; ++turn) jumps.Jump(model, Rng(turn), chains.mutable_view());
  EXPECT_THAT(SharesOfStates(chains), AllNear(BruteForce(machine).p, 0.015));
}

// Gibbs chains that start in the empty mode never find the full one, which has 20 times its mass.
TEST(ModeJumpsTest, ChainsCrossToAModeThatOneRowShows) {
  BoltzmannMachine machine = BoltzmannMachine::Layered(40, 1, {});
  std::ranges::fill(machine.biases(), -4);
  std::ranges::fill(machine.weights(), 8);
  machine.biases()[40] = std::log(20) - 160;
  const TwoLayers model(machine);
  BitMatrix rows(500, 40);
  for (size_t i = 0; i < 40; ++i) rows.Set(7, i, true);
  ModeJumps jumps(Kernels::Best(), model, rows, std::vector(40, 0.02));
  BitMatrix chains(2000, 40);
  for (uint64_t turn = 0; turn < 60; ++turn) jumps.Jump(model, Rng(turn), chains.mutable_view());
  EXPECT_NEAR(chains.ColumnMeans()[0], (20 * Sigmoid(4) + Sigmoid(-4)) / 21, 0.025);
}

TEST(CentredDescentTest, RewiringFindsTheEdgesOfAChain) {
  const Observations data{ChainRows(3000, 8, 2, Rng(5))};
  CentredDescent descent(data, TwoLayers(BoltzmannMachine(8, 0, {})));
  for (uint64_t leg = 0; leg < 4; ++leg) {
    descent.Run(Kernels::Best(), {1000, {.edge_threshold = 3}}, Rng(leg));
    descent.Rewire(Kernels::Best(), 3, 7, Rng(0));
  }
  const BoltzmannMachine machine = descent.model().ToMachine();
  for (const auto [a, b] : AllEdges(8)) EXPECT_NEAR(machine.Weight(a, b), b == a + 1 ? 2 : 0, 0.4);
}

}  // namespace
}  // namespace boltzlab
