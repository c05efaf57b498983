#include "core/learn/weighted_chains.h"

#include <algorithm>
#include <cmath>

#include "core/infer/queries/likelihood.h"
#include "core/learn/testing.h"

namespace boltzlab {
namespace {

// Chains that have come to `machine` from fair coins, and then taken `steps` there.
struct Followed {
  Followed(const BoltzmannMachine& machine, const BitMatrix& rows, size_t count, size_t steps)
      : model(Kernels::Best(), machine),
        chains(model, std::vector<double>(machine.units()), rows, count, Rng(1)) {
    chains.AnnealTo(Kernels::Best(), machine.parameters(), 40);
    chains.AnnealTo(Kernels::Best(), machine.parameters(), steps);
  }

  SplitMachine model;
  WeightedChains chains;
};

TEST(WeightedChains, HaveTheDistributionAndTheLogZOfAnyMachine) {
  for (const BoltzmannMachine& machine :
       {Randomized({4, 0, AllEdges(4)}, 1.5, Rng(1)), SparseDeepMachine(1.5),
        Randomized(BoltzmannMachine::Layered(4, 2, std::vector<Edge>{{0, 1}, {1, 3}}), 1.5, Rng(2)),
        Randomized({4, 3, AllEdges(7)}, 1, Rng(3))}) {
    Rng rng(4);
    const BitMatrix rows =
        BitMatrix::Random(50, SplitMachine(Kernels::Best(), machine).sampled(), 0.2, rng);
    Followed run(machine, rows, 2048, 0);
    EXPECT_NEAR(run.chains.log_z(), FindLogZ(Kernels::Best(), machine, {}, Rng(0)).value, 0.05);
    std::vector<double> shares(16);
    for (size_t draw = 0; draw < 10; ++draw) {
      run.chains.Advance();
      for (const uint32_t state : run.chains.sample().states.States())
        shares[state % 16] += 0.1 / 2048;
    }
    EXPECT_THAT(shares, AllNear(BruteForce(machine).p, 0.02));
  }
}

TEST(WeightedChains, FindTheLogZOfALongSparseChain) {
  const BoltzmannMachine machine = Chain(200, 1);
  const BitMatrix rows = ChainRows(50, 200, 1, Rng(2));
  EXPECT_NEAR(Followed(machine, rows, 512, 0).chains.log_z(),
              FindLogZ(Kernels::Best(), machine, {}, Rng(0)).value, 0.15);
}

// The full mode rises from nothing to 20 times the mass of the empty one, in a single step.
TEST(WeightedChains, CrossToAModeThatOneRowShows) {
  BoltzmannMachine machine = BoltzmannMachine::Layered(40, 1, {});
  std::ranges::fill(machine.biases(), -4);
  std::ranges::fill(machine.weights(), 8);
  machine.biases()[40] = -300;
  BitMatrix rows(500, 40);
  for (size_t i = 0; i < 40; ++i) rows.Set(7, i, true);
  Followed run(machine, rows, 1024, 0);
  ASSERT_LT(run.chains.sample().states.ColumnMeans()[0], 0.05);
  machine.biases()[40] = std::log(20) - 160;
  run.model.SetParameters(machine.parameters());
  for (size_t step = 0; step < 600; ++step) run.chains.Advance();
  EXPECT_NEAR(run.chains.sample().states.ColumnMeans()[0], (20 * Sigmoid(4) + Sigmoid(-4)) / 21,
              0.025);
  EXPECT_NEAR(run.chains.log_z(), 40 * Softplus(-4) + std::log(21), 0.15);
}

}  // namespace
}  // namespace boltzlab
