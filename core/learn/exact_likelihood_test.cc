#include "core/learn/exact_likelihood.h"

#include <cmath>

#include "core/base/testing.h"
#include "core/data/pairs.h"
#include "core/infer/exact/enumeration.h"
#include "core/infer/testing.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

double Divergence(const StateTable& data, const BoltzmannMachine& machine) {
  return KlDivergence(data, Logarithms(BruteForce(machine).p));
}

TEST(FitExact, RecoversAVbmFromItsOwnDistribution) {
  const BoltzmannMachine truth = Randomized({5, 0, AllEdges(5)}, 1, Rng(0));
  BoltzmannMachine fitted(5, 0, truth.edges());
  EXPECT_EQ(FitExact(Kernels::Best(), BruteForce(truth).p, {}, fitted).reason,
            StopReason::kConverged);
  for (size_t i = 0; i < truth.parameters().size(); ++i) {
    EXPECT_NEAR(fitted.parameters()[i], truth.parameters()[i], 1e-8);
  }
}

TEST(FitExact, MatchesTheMomentsOfItsEdgesAndOfNoOthers) {
  const Kernels kernels = Kernels::Best();
  Rng rng(0);
  const StateTable data = JeffreysDistribution(16, rng);
  BoltzmannMachine machine(4, 0, std::vector<Edge>{{0, 2}, {2, 3}});
  FitExact(kernels, data, {}, machine);
  const StateTable wanted = EtaFromP(kernels, data);
  const StateTable eta = EtaFromP(kernels, BruteForce(machine).p);
  for (const uint32_t set : {1, 2, 4, 8, 0b0101, 0b1100}) EXPECT_NEAR(eta[set], wanted[set], 1e-10);
  EXPECT_NEAR(eta[0b0011], wanted[1] * wanted[2], 1e-10);
}

TEST(FitExact, StopsFinitelyAtTheSupremumWhenThereIsNoMaximum) {
  const StateTable equal_columns = {0.3, 0, 0, 0.2, 0.15, 0, 0, 0.35};
  const StateTable constant_column = {0.3, 0.2, 0.1, 0.4, 0, 0, 0, 0};
  const StateTable one_row = {0, 0, 0, 0, 0, 1, 0, 0};
  for (const StateTable& data : {equal_columns, constant_column, one_row}) {
    BoltzmannMachine machine(3, 0, AllEdges(3));
    EXPECT_EQ(FitExact(Kernels::Best(), data, {}, machine).reason, StopReason::kNoFiniteMaximum);
    EXPECT_NEAR(Divergence(data, machine), 0, 1e-9);
    for (const double parameter : machine.parameters()) EXPECT_LT(std::abs(parameter), 200);
  }
  BoltzmannMachine penalised(3, 0, AllEdges(3));
  EXPECT_EQ(FitExact(Kernels::Best(), equal_columns, {.l2 = 0.01}, penalised).reason,
            StopReason::kConverged);
}

TEST(FitExact, StopsCleanlyOnSamplesFarTooSmallForTheModel) {
  const Kernels kernels = Kernels::Best();
  Rng rng(0);
  for (size_t rows = 1; rows <= 30; ++rows) {
    const StateTable data =
        EmpiricalDistribution(DrawIndices(JeffreysDistribution(128, rng), rows, rng), 7);
    BoltzmannMachine machine(7, 0, AllEdges(7));
    EXPECT_THAT(FitExact(kernels, data, {}, machine).reason,
                testing::AnyOf(StopReason::kConverged, StopReason::kNoFiniteMaximum))
        << rows;
    const StateTable p = Exponentials(LogProbabilities(kernels, machine));
    EXPECT_THAT(ExpectedStatistics(kernels, machine, p),
                AllNear(ExpectedStatistics(kernels, machine, data), 1e-8))
        << rows;
  }
}

TEST(FitExact, EndsWhereThePenalisedLikelihoodIsFlatForEveryKindOfMachine) {
  constexpr double kL2 = 0.02;
  Rng rng(0);
  const StateTable data = JeffreysDistribution(16, rng);
  const auto loss = [&](const BoltzmannMachine& machine) {
    double value = KlDivergence(data, LogProbabilities(Kernels::Best(), machine));
    for (const double weight : machine.weights()) value += kL2 * weight * weight / 2;
    return value;
  };
  for (BoltzmannMachine machine : MachinesOfEveryKind(0.3, rng)) {
    EXPECT_EQ(FitExact(Kernels::Best(), data, {.l2 = kL2}, machine).reason, StopReason::kConverged);
    for (size_t i = 0; i < machine.parameters().size(); ++i) {
      BoltzmannMachine moved = machine;
      moved.parameters()[i] += 1e-5;
      EXPECT_NEAR((loss(moved) - loss(machine)) / 1e-5, 0, 1e-4);
    }
  }
}

TEST(FitExact, HiddenUnitsCaptureParityWhichNoVbmCan) {
  const StateTable parity = {0.22, 0.03, 0.03, 0.22, 0.03, 0.22, 0.22, 0.03};
  BoltzmannMachine vbm(3, 0, AllEdges(3));
  FitExact(Kernels::Best(), parity, {}, vbm);
  EXPECT_NEAR(Divergence(parity, vbm), std::log(8) - Entropy(parity), 1e-10);
  BoltzmannMachine rbm = BoltzmannMachine::Layered(3, 6, {});
  rbm.RandomizeHiddenWeights(1, Rng(0));
  FitExact(Kernels::Best(), parity, {}, rbm);
  EXPECT_LT(Divergence(parity, rbm), 1e-3);
}

FitSummary FitByElimination(const Observations& data, double l2, BoltzmannMachine& machine) {
  const auto plan = ExactLikelihood::ByElimination(machine, data, 1);
  return plan ? plan->Maximise(Kernels::Best(), {.l2 = l2}, machine)
              : FitSummary{StopReason::kDiverged};
}

TEST(FitByElimination, AgreesWithNewtonsMethodOverAllStates) {
  const BitMatrix rows = ChainRows(500, 7, 2, Rng(0));
  BoltzmannMachine eliminated(7, 0, AllEdges(7));
  BoltzmannMachine enumerated = eliminated;
  EXPECT_EQ(FitByElimination({rows}, 0.01, eliminated).reason, StopReason::kConverged);
  FitExact(Kernels::Best(), EmpiricalDistribution(rows.States(), 7), {.l2 = 0.01}, enumerated);
  EXPECT_THAT(eliminated.parameters(), AllNear(enumerated.parameters(), 1e-3));
}

TEST(FitByElimination, EndsAtAPeakOfTheLikelihoodOfTheKnownCells) {
  const Observations data = WithHoles(ChainRows(200, 5, 2, Rng(1)), 0.4, Rng(2));
  for (const size_t hidden : {0, 2}) {
    BoltzmannMachine machine = BoltzmannMachine::Layered(5, hidden, Chain(5, 0).edges());
    machine.RandomizeHiddenWeights(0.5, Rng(3));
    EXPECT_EQ(FitByElimination(data, 0.002, machine).reason, StopReason::kConverged);
    for (size_t k = 0; k < machine.parameters().size(); ++k) {
      BoltzmannMachine up = machine;
      BoltzmannMachine down = machine;
      up.parameters()[k] += 1e-4;
      down.parameters()[k] -= 1e-4;
      EXPECT_NEAR((PlainLogLikelihood(up, data) - PlainLogLikelihood(down, data)) / 2e-4,
                  k < machine.units() ? 0 : 0.002 * machine.parameters()[k],
                  hidden > 0 ? 4e-3 : 2e-5);
    }
  }
}

TEST(FitByElimination, ALongChainGetsTheLogOddsRatiosOfItsPairs) {
  const Observations data{ChainRows(400, 500, 2, Rng(4))};
  BoltzmannMachine machine = Chain(500, 0);
  EXPECT_EQ(FitByElimination(data, 0, machine).reason, StopReason::kConverged);
  const PairTables tables(Kernels::Best(), data);
  for (size_t e = 0; e < 499; ++e) {
    const auto [n00, n01, n10, n11] = tables[machine.edges()[e]];
    ASSERT_NEAR(machine.weights()[e], std::log(n00 * n11 / (n01 * n10)), 1e-3);
  }
}

TEST(FitByElimination, SaysWhenThereIsNoFiniteMaximum) {
  BoltzmannMachine machine = Chain(30, 0);
  EXPECT_EQ(FitByElimination({ChainRows(50, 30, 100, Rng(5))}, 0, machine).reason,
            StopReason::kNoFiniteMaximum);
}

}  // namespace
}  // namespace boltzlab
