#include "core/learn/contrastive_divergence.h"

#include <algorithm>
#include <cmath>

#include "core/base/testing.h"
#include "core/infer/exact/enumeration.h"
#include "core/learn/exact_likelihood.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

BitMatrix Sample(const BoltzmannMachine& machine, size_t rows, Rng rng) {
  return BitMatrix::FromStates(DrawIndices(BruteForce(machine).p, rows, rng), machine.visible());
}

double Divergence(const BitMatrix& data, const BoltzmannMachine& machine) {
  return KlDivergence(EmpiricalDistribution(data.States(), data.columns()),
                      Logarithms(BruteForce(machine).p));
}

TEST(FitByCd, ComesNearTheMaximumLikelihoodOfTheSameEdges) {
  const BitMatrix data = Sample(Randomized({5, 0, AllEdges(5)}, 1, Rng(0)), 1000, Rng(1));
  const std::vector<Edge> tree = {{0, 1}, {1, 2}, {1, 4}};
  for (const std::vector<Edge>& edges : {AllEdges(5), tree, {}}) {
    BoltzmannMachine exact(5, 0, edges);
    FitExact(Kernels::Best(), EmpiricalDistribution(data.States(), 5), {}, exact);
    CdOptions options{.epochs = 60, .batch = 50, .rate = 0.4, .decay = true};
    for (const auto& [sweeps, persistent] : {std::pair(1, false), {3, false}, {1, true}}) {
      options.sweeps = sweeps;
      options.persistent = persistent;
      BoltzmannMachine machine(5, 0, edges);
      EXPECT_EQ(FitByCd(Kernels::Best(), data, options, Rng(2), machine).reason,
                StopReason::kScheduleFinished);
      EXPECT_NEAR(Divergence(data, machine), Divergence(data, exact), 0.005)
          << edges.size() << " edges, " << sweeps << " sweeps, persistent " << persistent;
    }
  }
}

TEST(FitByCd, WeightDecayFindsThePenalisedMaximum) {
  const BitMatrix data = Sample(Randomized({4, 0, AllEdges(4)}, 0.6, Rng(0)), 1000, Rng(1));
  BoltzmannMachine exact(4, 0, AllEdges(4));
  BoltzmannMachine machine = exact;
  FitExact(Kernels::Best(), EmpiricalDistribution(data.States(), 4), {.l2 = 0.05}, exact);
  FitByCd(Kernels::Best(), data,
          {.epochs = 300, .batch = 100, .rate = 0.1, .decay = true, .persistent = true, .l2 = 0.05},
          Rng(2), machine);
  for (size_t e = 0; e < 6; ++e) EXPECT_NEAR(machine.weights()[e], exact.weights()[e], 0.04);
}

TEST(FitByCd, AnEdgeThatIsLeftOutNeverActs) {
  // Columns 0 and 1 nearly agree. A weight between them would drag their biases far below zero.
  BoltzmannMachine source(3, 0, AllEdges(3));
  source.weights()[0] = 6;
  source.biases()[0] = source.biases()[1] = -3;
  const BitMatrix data = Sample(source, 1000, Rng(0));
  for (const Kernels& kernels : {Kernels::Best(), Kernels::Reference()}) {
    BoltzmannMachine machine(3, 0, std::vector<Edge>{{1, 2}});
    FitByCd(kernels, data, {.epochs = 20, .batch = 50, .rate = 0.3, .decay = true}, Rng(1),
            machine);
    EXPECT_NEAR(machine.biases()[0], LogOdds(data)[0], 0.15);
  }
}

TEST(FitByCd, HiddenUnitsLearnTheDependenceThatNoVisibleEdgeCarries) {
  BoltzmannMachine source(4, 0, AllEdges(4));
  std::ranges::fill(source.weights(), 1.5);
  std::ranges::fill(source.biases(), -2.25);
  const BitMatrix data = Sample(source, 1000, Rng(0));
  ASSERT_GT(Divergence(data, {4, 0, {}}), 0.4);
  std::vector<Edge> general = BoltzmannMachine::Layered(4, 2, {}).edges();
  general.push_back({4, 5});
  for (BoltzmannMachine machine :
       {BoltzmannMachine::Layered(4, 2, {}), BoltzmannMachine::Layered(4, 2, AllEdges(2)),
        BoltzmannMachine(4, 2, general)}) {
    machine.RandomizeHiddenWeights(0.1, Rng(1));
    FitByCd(Kernels::Best(), data, {.epochs = 60, .batch = 50, .rate = 0.5, .decay = true}, Rng(2),
            machine);
    EXPECT_LT(Divergence(data, machine), 0.03) << machine.edges().size() << " edges";
  }
}

TEST(FitByCd, UsesEveryRowOnceAnEpochWhateverTheBatch) {
  // Row r has only unit r on, and the model never turns a unit on. So bias r rises only when row r
  // is used, by the rate over the size of its batch.
  for (const auto& [rows, in_last_batch] : {std::pair<size_t, int>(13, 3), {3, 3}}) {
    BitMatrix data(rows, rows);
    for (size_t r = 0; r < rows; ++r) data.Set(r, r, true);
    BoltzmannMachine machine(rows, 0, {});
    std::ranges::fill(machine.biases(), -60);
    FitByCd(Kernels::Best(), data, {.epochs = 1, .batch = 10, .rate = 3}, Rng(0), machine);
    std::vector<double> expected(rows - in_last_batch, -59.7);
    expected.resize(rows, -59);
    std::vector<double> biases(machine.biases().begin(), machine.biases().end());
    std::ranges::sort(biases);
    EXPECT_THAT(biases, AllNear(expected, 1e-4));
  }
}

TEST(FitByCd, AStepFarTooLargeGivesFiniteParametersOrSaysThatItDiverged) {
  Rng rng(0);
  const BitMatrix data = BitMatrix::Random(50, 40, 0.3, rng);
  const BoltzmannMachine start =
      Randomized(BoltzmannMachine::Layered(40, 3, AllEdges(40)), 30, rng);
  for (const double rate : {0.01, 100.0, 1e6, 1e38}) {
    BoltzmannMachine machine = start;
    const FitSummary summary =
        FitByCd(Kernels::Best(), data, {.epochs = 3, .rate = rate}, rng, machine);
    EXPECT_EQ(summary.reason == StopReason::kDiverged, rate >= 1e6) << rate;
    EXPECT_EQ(machine == start, rate >= 1e6) << rate;
    EXPECT_TRUE(
        std::ranges::all_of(machine.parameters(), [](double x) { return std::isfinite(x); }));
  }
}

TEST(FitByCd, DependsOnTheSeedAndNotOnTheThreads) {
  Rng rng(0);
  const BitMatrix data = BitMatrix::Random(300, 70, 0.3, rng);
  const auto fit = [&](const Kernels& kernels, uint64_t seed) {
    BoltzmannMachine machine = BoltzmannMachine::Layered(70, 5, AllEdges(70));
    FitByCd(kernels, data, {.epochs = 1, .batch = 100}, Rng(seed), machine);
    return machine;
  };
  EXPECT_EQ(fit(Kernels::Best(), 0), fit(Kernels::Best().Serial(), 0));
  EXPECT_NE(fit(Kernels::Best(), 0), fit(Kernels::Best(), 1));
}

TEST(DecayedRate, HoldsForHalfOfTheStepsAndThenFallsLinearly) {
  EXPECT_EQ(DecayedRate(2, 0, 100), 2);
  EXPECT_EQ(DecayedRate(2, 50, 100), 2);
  EXPECT_EQ(DecayedRate(2, 75, 100), 1);
  EXPECT_DOUBLE_EQ(DecayedRate(2, 99, 100), 0.04);
}

TEST(LogOdds, AreFiniteForConstantColumns) {
  EXPECT_THAT(LogOdds(BitMatrix::FromStates(std::vector<uint32_t>{2, 2, 6}, 3)),
              AllNear(std::vector{-std::log(7), std::log(7), std::log(0.6)}, 1e-14));
}

}  // namespace
}  // namespace boltzlab
