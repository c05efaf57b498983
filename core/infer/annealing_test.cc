#include "core/infer/annealing.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/testing.h"
#include "core/infer/exact.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

constexpr size_t kUnits = 12;

// Nearly all units are off or nearly all are on, and the way between costs about 21 nats.
BoltzmannMachine TwoModes() {
  BoltzmannMachine machine(kUnits, 0, AllEdges(kUnits));
  std::ranges::fill(machine.weights(), 1.6);
  std::ranges::fill(machine.biases(), -0.8 * (kUnits - 1) + 0.07);
  return machine;
}

double MostlyOn(const StateTable& p) {
  double share = 0;
  for (uint32_t state = 0; state < p.size(); ++state)
    share += std::popcount(state) > 6 ? p[state] : 0;
  return share;
}

StateTable Frequencies(const BitMatrix& samples) {
  return EmpiricalDistribution(samples.States(), samples.columns());
}

TEST(Anneal, GivesEachOfTwoModesItsShareWhereShortChainsCannot) {
  const Kernels kernels = Kernels::Best();
  const BoltzmannMachine machine = TwoModes();
  const double truth = MostlyOn(Exponentials(LogProbabilities(kernels, machine)));
  ASSERT_NEAR(truth, 0.7, 0.01);

  const AnnealSummary summary =
      Anneal(kernels, machine, {.samples = 4000, .steps = 100, .sweeps = 2}, Rng(0));
  EXPECT_TRUE(summary.converged);
  EXPECT_NEAR(MostlyOn(Frequencies(summary.samples)), truth, 0.04);
  EXPECT_NEAR(summary.log_z, LogPartition(kernels, machine), 0.05);
  // The samples are in random order, so any part of them is a sample too.
  EXPECT_NEAR(MostlyOn(Frequencies(summary.samples.Rows(0, 400))), truth, 0.1);

  EXPECT_LT(MostlyOn(Frequencies(ShortChains(kernels, machine, {1000, kUnits}, 40, Rng(0)))), 0.01);
}

TEST(Anneal, MatchesEnumerationForEveryKindOfMachine) {
  const AnnealOptions options{.samples = 8000, .steps = 20, .sweeps = 1};
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(1, Rng(0))) {
    const BruteForce truth(machine);
    const AnnealSummary summary = Anneal(Kernels::Best(), machine, options, Rng(1));
    EXPECT_EQ(summary.samples.rows(), 8000);
    EXPECT_THAT(Frequencies(summary.samples), AllNear(truth.p, 0.025));
    EXPECT_NEAR(summary.log_z, truth.log_z, 0.04);
  }
}

TEST(Anneal, ItsErrorIsHonestOnAnRbmWithStrongWeightsAndFewSteps) {
  // With 8 islands the error has 7 degrees of freedom: 2.4 of it cover 95%, and 5.4 cover 99.9%.
  int covered = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const BoltzmannMachine machine = Randomized(BoltzmannMachine::Layered(8, 6, {}), 3, Rng(seed));
    const AnnealSummary summary =
        Anneal(Kernels::Best(), machine, {.samples = 1, .steps = 10, .sweeps = 1}, Rng(seed + 100));
    const double error = std::abs(summary.log_z - LogPartition(Kernels::Best(), machine));
    EXPECT_LT(summary.log_z_se, 0.3);
    EXPECT_LT(error, 7 * summary.log_z_se);
    covered += error < 2.4 * summary.log_z_se;
  }
  EXPECT_GE(covered, 15);
}

TEST(Anneal, AdmitsThatAHopelessScheduleHasNotConverged) {
  const BoltzmannMachine machine = Randomized({30, 0, AllEdges(30)}, 3, Rng(0));
  EXPECT_FALSE(
      Anneal(Kernels::Best(), machine, {.samples = 1, .chains = 16, .steps = 2}, Rng(1)).converged);
}

TEST(Anneal, StaysFiniteWithWeightsNearThirty) {
  BoltzmannMachine machine(40, 0, AllEdges(40));
  std::ranges::fill(machine.weights(), 30);
  const AnnealSummary summary =
      Anneal(Kernels::Best(), machine, {.samples = 10, .chains = 64, .steps = 10}, Rng(0));
  EXPECT_TRUE(std::isfinite(summary.log_z));
  EXPECT_THAT(summary.samples.ColumnMeans(), testing::Each(1));
  // The state with every unit on holds all of Z.
  EXPECT_TRUE(!summary.converged || std::abs(summary.log_z - 30 * 780) < 1);
}

TEST(Anneal, SeedZeroGivesTheSameSamplesOnOneThreadAndOnMany) {
  const AnnealOptions options{.samples = 300, .chains = 100, .steps = 10};
  const AnnealSummary serial = Anneal(Kernels::Best().Serial(), TwoModes(), options, Rng(0));
  for (int repeat = 0; repeat < 2; ++repeat) {
    const AnnealSummary parallel = Anneal(Kernels::Best(), TwoModes(), options, Rng(0));
    EXPECT_EQ(parallel.samples, serial.samples);
    EXPECT_EQ(parallel.log_z, serial.log_z);
  }
  EXPECT_NE(Anneal(Kernels::Best(), TwoModes(), options, Rng(1)).samples, serial.samples);
}

TEST(ShortChains, ReachTheDistributionOfAMachineThatMixes) {
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(0.7, Rng(0))) {
    EXPECT_THAT(Frequencies(ShortChains(Kernels::Best(), machine, {8000, 4}, 20, Rng(1))),
                AllNear(BruteForce(machine).p, 0.025));
  }
}

}  // namespace
}  // namespace boltzlab
