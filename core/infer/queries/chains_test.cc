#include "core/infer/queries/chains.h"

#include <gmock/gmock.h>

#include <cmath>

#include "core/infer/testing.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

TEST(RunChains, ReachTheDistributionOfAMachineThatMixes) {
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(0.7, Rng(2))) {
    const BitMatrix ends = RunChains(Kernels::Best(), machine, {}, 8000, 20, Rng(1));
    ASSERT_EQ(ends.columns(), machine.units());
    std::vector<double> shares(16);
    for (const uint32_t state : ends.FirstColumns(4).States()) shares[state] += 1.0 / 8000;
    EXPECT_THAT(shares, AllNear(BruteForce(machine).p, 0.02));
  }
}

TEST(RunChains, GiveOneChainAloneTheSameDistribution) {
  const BoltzmannMachine dense = Randomized({4, 0, AllEdges(4)}, 1, Rng(4));
  std::vector<double> shares(16);
  for (size_t seed = 0; seed < 4000; ++seed) {
    shares[RunChains(Kernels::Best(), dense, {}, 1, 40, Rng(seed)).States()[0]] += 1.0 / 4000;
  }
  EXPECT_THAT(shares, AllNear(BruteForce(dense).p, 0.025));

  constexpr uint32_t kUnits = 65536;
  const BitMatrix end = RunChains(Kernels::Best(), Chain(kUnits, 2), {}, 1, 60, Rng(0));
  double agreeing = 0;
  for (size_t i = 1; i < kUnits; ++i) agreeing += end.Get(0, i) == end.Get(0, i - 1) ? 1 : 0;
  EXPECT_NEAR(agreeing / kUnits, Sigmoid(1), 0.007);
}

TEST(RunChains, StayInTheModesOfTheirRows) {
  BoltzmannMachine machine = BoltzmannMachine::Layered(6, 6, {});
  std::ranges::fill(machine.weights(), 10);
  std::ranges::fill(machine.biases(), -30);
  const BitMatrix start = BitMatrix::FromStates(std::vector<uint32_t>{63, 0}, 6);
  for (const size_t sweeps : {0, 50}) {
    EXPECT_THAT(RunChains(Kernels::Best(), machine, start, 3, sweeps, Rng(0)).States(),
                testing::ElementsAre(4095, 0, 4095));
  }
}

TEST(Energies, GiveTheProbabilitiesOfWholeStates) {
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(1, Rng(3))) {
    const BruteForce truth(machine);
    const BitMatrix all =
        BitMatrix::FromStates(Indices<uint32_t>(1U << machine.units()), machine.units());
    std::vector<double> p(16);
    for (size_t s = 0; const double energy : Energies(Kernels::Best(), machine, all)) {
      p[s++ % 16] += std::exp(-energy - truth.log_z);
    }
    EXPECT_THAT(p, AllNear(truth.p, 1e-12));
  }
}

}  // namespace
}  // namespace boltzlab
