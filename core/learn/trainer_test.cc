#include "core/learn/trainer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>

#include "core/base/statistics.h"
#include "core/base/testing.h"
#include "core/infer/exact/enumeration.h"
#include "core/infer/queries/likelihood.h"
#include "core/infer/testing.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/learner.h"
#include "core/learn/testing.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

BitMatrix ExactRows(const BoltzmannMachine& machine, size_t rows, Rng rng) {
  return BitMatrix::FromStates(DrawIndices(BruteForce(machine).p, rows, rng), machine.visible());
}

// Row r is prototype r % `prototypes`, with this share of its cells flipped.
BitMatrix PrototypeRows(size_t count, size_t columns, size_t prototypes, double flipped, Rng rng) {
  const BitMatrix centres = BitMatrix::Random(prototypes, columns, 0.5, rng);
  BitMatrix rows(count, columns);
  for (size_t r = 0; r < count; ++r) {
    for (size_t c = 0; c < columns; ++c)
      rows.Set(r, c, centres.Get(r % prototypes, c) != (rng.Uniform() < flipped));
  }
  return rows;
}

double Divergence(const BitMatrix& data, const BoltzmannMachine& machine) {
  return KlDivergence(EmpiricalDistribution(data.States(), data.columns()),
                      Logarithms(BruteForce(machine).p));
}

TEST(Train, ComesNearTheMaximumLikelihoodOfTheSameEdges) {
  const BitMatrix data = ExactRows(Randomized({5, 0, AllEdges(5)}, 1, Rng(0)), 1000, Rng(1));
  const std::vector<Edge> tree = {{0, 1}, {1, 2}, {1, 4}};
  for (const std::vector<Edge>& edges : {AllEdges(5), tree, {}}) {
    BoltzmannMachine exact(5, 0, edges);
    FitExact(Kernels::Best(), EmpiricalDistribution(data.States(), 5), {}, exact);
    TrainingOptions options{.epochs = 60, .batch = 50, .rate = 0.4, .decay = true};
    for (const auto& [sweeps, persistent] : {std::pair(1, false), {3, false}, {1, true}}) {
      options.sweeps = sweeps;
      options.chains = persistent ? ChainKind::kPersistent : ChainKind::kFromRows;
      BoltzmannMachine machine(5, 0, edges);
      EXPECT_EQ(Train(Kernels::Best(), {data}, options, Rng(2), machine).reason,
                StopReason::kScheduleFinished);
      EXPECT_NEAR(Divergence(data, machine), Divergence(data, exact), 0.005)
          << edges.size() << " edges, " << sweeps << " sweeps, persistent " << persistent;
    }
  }
}

TEST(Train, WeightDecayFindsThePenalisedMaximum) {
  const BitMatrix data = ExactRows(Randomized({4, 0, AllEdges(4)}, 0.6, Rng(0)), 1000, Rng(1));
  BoltzmannMachine exact(4, 0, AllEdges(4));
  BoltzmannMachine machine = exact;
  FitExact(Kernels::Best(), EmpiricalDistribution(data.States(), 4), {.l2 = 0.05}, exact);
  Train(Kernels::Best(), {data},
        {.epochs = 300,
         .batch = 100,
         .rate = 0.1,
         .decay = true,
         .chains = ChainKind::kPersistent,
         .l2 = 0.05},
        Rng(2), machine);
  for (size_t e = 0; e < 6; ++e) EXPECT_NEAR(machine.weights()[e], exact.weights()[e], 0.04);
}

TEST(Train, AnEdgeThatIsLeftOutNeverActs) {
  // Columns 0 and 1 nearly agree. A weight between them would drag their biases far below zero.
  BoltzmannMachine source(3, 0, AllEdges(3));
  source.weights()[0] = 6;
  source.biases()[0] = source.biases()[1] = -3;
  const BitMatrix data = ExactRows(source, 1000, Rng(0));
  for (const Kernels& kernels : {Kernels::Best(), Kernels::Reference()}) {
    BoltzmannMachine machine(3, 0, std::vector<Edge>{{1, 2}});
    Train(kernels, {data}, {.epochs = 20, .batch = 50, .rate = 0.3, .decay = true}, Rng(1),
          machine);
    EXPECT_NEAR(machine.biases()[0], LogOdds({data})[0], 0.15);
  }
}

TEST(Train, HiddenUnitsLearnTheDependenceThatNoVisibleEdgeCarries) {
  BoltzmannMachine source(4, 0, AllEdges(4));
  std::ranges::fill(source.weights(), 1.5);
  std::ranges::fill(source.biases(), -2.25);
  const BitMatrix data = ExactRows(source, 1000, Rng(0));
  ASSERT_GT(Divergence(data, {4, 0, {}}), 0.4);
  std::vector<Edge> general = BoltzmannMachine::Layered(4, 2, {}).edges();
  general.push_back({4, 5});
  for (BoltzmannMachine machine :
       {BoltzmannMachine::Layered(4, 2, {}), BoltzmannMachine::Layered(4, 2, AllEdges(2)),
        BoltzmannMachine(4, 2, general)}) {
    machine.RandomizeHiddenWeights(0.1, Rng(1));
    Train(Kernels::Best(), {data}, {.epochs = 60, .batch = 50, .rate = 0.5, .decay = true}, Rng(2),
          machine);
    EXPECT_LT(Divergence(data, machine), 0.03) << machine.edges().size() << " edges";
  }
}

TEST(Train, UsesEveryRowOnceAnEpochWhateverTheBatch) {
  // Row r has only unit r on, and the model never turns a unit on. So bias r rises only when row r
  // is used, by the rate over the size of its batch.
  for (const auto& [rows, in_last_batch] : {std::pair<size_t, int>(13, 3), {3, 3}}) {
    BitMatrix data(rows, rows);
    for (size_t r = 0; r < rows; ++r) data.Set(r, r, true);
    BoltzmannMachine machine(rows, 0, {});
    std::ranges::fill(machine.biases(), -60);
    Train(Kernels::Best(), {data}, {.epochs = 1, .batch = 10, .rate = 3}, Rng(0), machine);
    std::vector<double> expected(rows - in_last_batch, -59.7);
    expected.resize(rows, -59);
    std::vector<double> biases(machine.biases().begin(), machine.biases().end());
    std::ranges::sort(biases);
    EXPECT_THAT(biases, AllNear(expected, 1e-4));
  }
}

TEST(Train, AStepFarTooLargeGivesFiniteParametersOrSaysThatItDiverged) {
  Rng rng(0);
  const BitMatrix data = BitMatrix::Random(50, 40, 0.3, rng);
  const BoltzmannMachine start =
      Randomized(BoltzmannMachine::Layered(40, 3, AllEdges(40)), 30, rng);
  for (const double rate : {0.01, 100.0, 1e6, 1e38}) {
    BoltzmannMachine machine = start;
    const FitSummary summary =
        Train(Kernels::Best(), {data}, {.epochs = 3, .rate = rate}, rng, machine);
    EXPECT_EQ(summary.reason == StopReason::kDiverged, rate >= 1e6) << rate;
    EXPECT_EQ(machine == start, rate >= 1e6) << rate;
    EXPECT_TRUE(
        std::ranges::all_of(machine.parameters(), [](double x) { return std::isfinite(x); }));
  }
}

TEST(Train, DependsOnTheSeedAndNotOnTheThreads) {
  Rng rng(0);
  const BitMatrix data = BitMatrix::Random(300, 70, 0.3, rng);
  const auto fit = [&](const Kernels& kernels, uint64_t seed) {
    BoltzmannMachine machine = BoltzmannMachine::Layered(70, 5, AllEdges(70));
    Train(kernels, {data}, {.epochs = 1, .batch = 100}, Rng(seed), machine);
    return machine;
  };
  EXPECT_EQ(fit(Kernels::Best(), 0), fit(Kernels::Best().Serial(), 0));
  EXPECT_NE(fit(Kernels::Best(), 0), fit(Kernels::Best(), 1));
}

// Many tiny steps add up to the gradient, whatever a row leaves unknown.
TEST(Train, StepsFollowTheGradientOfTheLikelihood) {
  constexpr double kTolerance = 0.012;
  const BitMatrix rows = ChainRows(64, 4, 4, Rng(2));
  Observations weighted = WithHoles(rows, 0.2, Rng(3));
  for (size_t r = 0; r < 64; ++r) weighted.weights.push_back(r < 16 ? 3 : 1);
  std::vector<size_t> repeated;
  for (size_t r = 0; r < 96; ++r) repeated.push_back(r < 64 ? r : r % 16);
  for (const BoltzmannMachine& machine :
       {SparseDeepMachine(0.5), Randomized({4, 3, AllEdges(7)}, 0.5, Rng(1))}) {
    for (const Observations& data : {Observations{rows}, weighted}) {
      const std::vector<double> exact =
          GradientByDifferences(machine, data.weighted() ? data.Rows(repeated) : data);
      const TrainingOptions options{
          .epochs = 1000, .batch = 64, .rate = 2e-5, .chains = ChainKind::kPersistent};
      BoltzmannMachine after = machine;
      Train(Kernels::Best(), data, options, Rng(4), after);
      std::vector<double> moved;
      for (size_t k = 0; k < exact.size(); ++k)
        moved.push_back((after.parameters()[k] - machine.parameters()[k]) / (1000 * options.rate));
      EXPECT_THAT(moved, AllNear(exact, kTolerance));
      EXPECT_GT(std::ranges::max(exact), 3 * kTolerance);
    }
  }
}

// The chain is long enough to take the kernels of sparse edges.
TEST(Train, EveryKindOfChainsRecoversALongChainFromRowsWithHoles) {
  const Observations data = WithHoles(ChainRows(1000, 150, 2, Rng(1)), 0.1, Rng(2));
  for (const ChainKind chains :
       {ChainKind::kFromRows, ChainKind::kPersistent, ChainKind::kWeighted}) {
    BoltzmannMachine machine = UntrainedMachine(data, Chain(150, 2).edges(), 0, 0, Rng(0));
    Train(Kernels::Best(), data,
          {.epochs = 100, .batch = 128, .rate = 1, .decay = true, .chains = chains}, Rng(3),
          machine);
    EXPECT_NEAR(MomentsOf(machine.weights()).mean, 2, 0.06);
    EXPECT_LT(MomentsOf(machine.weights()).sd, 0.2);  // The rows' own sampling error is 0.16.
  }
}

TEST(Train, WeightedChainsFindThePenalisedMaximum) {
  const BitMatrix data = ExactRows(Randomized({5, 0, AllEdges(5)}, 1, Rng(0)), 1000, Rng(1));
  BoltzmannMachine exact(5, 0, AllEdges(5));
  BoltzmannMachine machine = exact;
  FitExact(Kernels::Best(), EmpiricalDistribution(data.States(), 5), {.l2 = 0.02}, exact);
  Train(Kernels::Best(), {data}, DefaultTraining({data}, 0.02, 500), Rng(2), machine);
  for (size_t e = 0; e < 10; ++e) EXPECT_NEAR(machine.weights()[e], exact.weights()[e], 0.04);
}

TEST(Train, RefiningStaysNearItsStartAndEndsNearerToTheMaximum) {
  const Observations data{ExactRows(Randomized({5, 0, AllEdges(5)}, 0.5, Rng(0)), 1000, Rng(1))};
  BoltzmannMachine exact(5, 0, AllEdges(5));
  FitExact(Kernels::Best(), EmpiricalDistribution(data.values.States(), 5), {}, exact);
  TrainingOptions options = DefaultTraining(data, 0);
  options.batch = 2048;
  options.step_scale = 0.1;
  BoltzmannMachine machine = exact;
  machine.weights()[0] += 0.2;
  const double before = Divergence(data.values, machine) - Divergence(data.values, exact);
  options.epochs = 4;  // Two steps.
  Train(Kernels::Best(), data, options, Rng(2), machine);
  EXPECT_NEAR(machine.weights()[0], exact.weights()[0] + 0.2, 0.001);
  options.epochs = 600;
  Train(Kernels::Best(), data, options, Rng(2), machine);
  EXPECT_LT(Divergence(data.values, machine) - Divergence(data.values, exact), before / 10);
}

TEST(Train, AThresholdHoldsFalseEdgesAtZeroAndTheSamplesAreTheModels) {
  const Observations data{ChainRows(3000, 8, 2, Rng(5))};
  TrainingOptions options = DefaultTraining(data, 0, 100);
  options.edge_penalty = {.threshold = 3};
  BoltzmannMachine machine(8, 0, AllEdges(8));
  const BitMatrix samples = Train(Kernels::Best(), data, options, Rng(1), machine).samples;
  for (const auto [a, b] : machine.edges())
    EXPECT_NEAR(machine.Weight(a, b), b == a + 1 ? 2 : 0, b == a + 1 ? 0.4 : 0.1);
  EXPECT_GE(samples.rows(), 8000);
  const StateTable shares = EmpiricalDistribution(samples.States(), 8);
  EXPECT_THAT(shares, AllNear(BruteForce(machine).p, 0.015));
}

TEST(Train, CheckpointsKnowLogZAndCanStopTheFit) {
  const Observations data{PrototypeRows(400, 40, 4, 0.1, Rng(1))};
  const BoltzmannMachine start = UntrainedMachine(data, {}, 8, kMostlyOffBias, Rng(2));
  TrainingOptions options = DefaultTraining(data, 1e-3, 600);
  BoltzmannMachine unwatched = start;
  const size_t steps = Train(Kernels::Best(), data, options, Rng(3), unwatched).iterations;
  for (const size_t stop : {steps, steps / 10}) {
    BoltzmannMachine last;
    size_t last_step = 0;
    options.on_checkpoint = [&](const Checkpoint& now) {
      EXPECT_NEAR(now.log_z, FindLogZ(Kernels::Best(), now.machine, {}, Rng(0)).value, 0.3);
      last = now.machine;
      last_step = now.step;
      return now.step < stop;
    };
    BoltzmannMachine machine = start;
    EXPECT_EQ(Train(Kernels::Best(), data, options, Rng(3), machine).iterations, last_step);
    EXPECT_EQ(machine, last);
    EXPECT_EQ(machine == unwatched, stop == steps);
  }
}

// No Gibbs chain crosses between the prototypes.
TEST(Train, ADeepMachineGivesEachClusterItsShare) {
  const Observations data{PrototypeRows(1000, 60, 10, 0.05, Rng(1))};
  const BitMatrix centres = PrototypeRows(10, 60, 10, 0, Rng(1));
  const BoltzmannMachine machine =
      Learn(Kernels::Best(), data, {}, {.epochs = 400, .layers = {30, 10}}, Rng(2)).machine;
  const BitMatrix samples = Sample(Kernels::Best(), machine, 2000,
                                   {.precision = 0.05, .known_rows = &data.values}, Rng(3))
                                .rows;
  std::vector<double> shares(10);
  for (size_t r = 0; r < samples.rows(); ++r) {
    for (size_t k = 0; k < 10; ++k)
      shares[k] +=
          std::popcount(samples.view().row(r)[0] ^ centres.view().row(k)[0]) < 12 ? 1.0 / 2000 : 0;
  }
  EXPECT_THAT(shares, AllNear(std::vector(10, 0.1), 0.04));
}

// Each of 16 rare causes is copied into 8 columns, as in tables of the words in web addresses.
TEST(Train, ADeepMachineLearnsSparseDuplicateColumns) {
  constexpr double kCommonness = 0.04;
  Rng rng(1);
  const BitMatrix causes = BitMatrix::Random(1000, 16, kCommonness, rng);
  Observations data{BitMatrix(1000, 128)};
  for (size_t r = 0; r < data.rows(); ++r) {
    for (size_t c = 0; c < 128; ++c) data.values.Set(r, c, causes.Get(r, c / 8));
  }
  const BoltzmannMachine machine =
      Learn(Kernels::Best(), data, {}, {.epochs = 300, .layers = {24, 8}}, Rng(2)).machine;
  const double entropy =
      -kCommonness * std::log(kCommonness) - (1 - kCommonness) * std::log1p(-kCommonness);
  // The truth has -16 times that entropy, and independent columns -128 times.
  EXPECT_GT(
      LogLikelihood(Kernels::Best(), machine, data, {.precision = 0.2, .effort = 0.05}, Rng(3))
          .mean,
      -32 * entropy);
}

TEST(Train, ValidationRowsStopADeepMachineBeforeItLearnsNoise) {
  Rng rng(1);
  const Observations data{BitMatrix::Random(30, 8, 0.5, rng)};
  const auto other =
      std::make_shared<Observations>(Observations{BitMatrix::Random(200, 8, 0.5, rng)});
  FitOptions options{.l2 = 0, .epochs = 4500, .layers = {5, 2}};
  const auto score = [&] {
    return PlainLogLikelihood(Learn(Kernels::Best(), data, {}, options, Rng(2)).machine, *other);
  };
  const double unstopped = score();
  options.validation = other;
  EXPECT_GT(score(), unstopped + 0.3);
}

TEST(DecayedRate, HoldsForHalfOfTheStepsAndThenFallsLinearly) {
  EXPECT_EQ(DecayedRate(2, 0, 100), 2);
  EXPECT_EQ(DecayedRate(2, 50, 100), 2);
  EXPECT_EQ(DecayedRate(2, 75, 100), 1);
  EXPECT_DOUBLE_EQ(DecayedRate(2, 99, 100), 0.04);
}

TEST(LogOdds, AreFiniteForConstantColumns) {
  EXPECT_THAT(LogOdds({BitMatrix::FromStates(std::vector<uint32_t>{2, 2, 6}, 3)}),
              AllNear(std::vector{-std::log(7), std::log(7), std::log(0.6)}, 1e-14));
}

}  // namespace
}  // namespace boltzlab
