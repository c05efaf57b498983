#include "core/learn/elimination_likelihood.h"

#include "core/base/testing.h"
#include "core/data/pairs.h"
#include "core/infer/testing.h"
#include "core/learn/exact_likelihood.h"

namespace boltzlab {
namespace {

FitSummary FitByElimination(const Observations& data, double l2, BoltzmannMachine& machine) {
  const auto plan = EliminationLikelihood::Plan(machine, data, 1);
  return plan ? plan->Maximise(Kernels::Best(), l2, machine) : FitSummary{StopReason::kDiverged};
}

TEST(EliminationLikelihoodTest, AgreesWithNewtonsMethodOverAllStates) {
  const BitMatrix rows = ChainRows(500, 7, 2, Rng(0));
  BoltzmannMachine eliminated(7, 0, AllEdges(7));
  BoltzmannMachine enumerated = eliminated;
  EXPECT_EQ(FitByElimination({rows}, 0.01, eliminated).reason, StopReason::kConverged);
  FitExact(Kernels::Best(), EmpiricalDistribution(rows.States(), 7), {.l2 = 0.01}, enumerated);
  EXPECT_THAT(eliminated.parameters(), AllNear(enumerated.parameters(), 1e-3));
}

TEST(EliminationLikelihoodTest, EndsAtAPeakOfTheLikelihoodOfTheKnownCells) {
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

TEST(EliminationLikelihoodTest, ALongChainGetsTheLogOddsRatiosOfItsPairs) {
  const Observations data{ChainRows(400, 500, 2, Rng(4))};
  BoltzmannMachine machine = Chain(500, 0);
  EXPECT_EQ(FitByElimination(data, 0, machine).reason, StopReason::kConverged);
  const PairTables tables(Kernels::Best(), data);
  for (size_t e = 0; e < 499; ++e) {
    const auto [n00, n01, n10, n11] = tables[machine.edges()[e]];
    ASSERT_NEAR(machine.weights()[e], std::log(n00 * n11 / (n01 * n10)), 1e-3);
  }
}

TEST(EliminationLikelihoodTest, SaysWhenThereIsNoFiniteMaximum) {
  BoltzmannMachine machine = Chain(30, 0);
  EXPECT_EQ(FitByElimination({ChainRows(50, 30, 100, Rng(5))}, 0, machine).reason,
            StopReason::kNoFiniteMaximum);
}

}  // namespace
}  // namespace boltzlab
