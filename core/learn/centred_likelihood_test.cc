#include "core/learn/centred_likelihood.h"

#include "core/base/testing.h"
#include "core/infer/exact/enumeration.h"
#include "core/learn/exact_likelihood.h"

namespace boltzlab {
namespace {

// By enumeration, with none of the code under test but the change of coding.
double PenalisedLoss(const StateTable& data, double penalty, const BoltzmannMachine& centred) {
  double loss = -ExpectedLog(data, LogProbabilities(Kernels::Reference(), Uncentred(centred)));
  for (const double parameter : centred.parameters()) loss += penalty * parameter * parameter;
  return loss;
}

TEST(CentredLikelihood, TheCodingIsThatOfSpins) {
  BoltzmannMachine centred(2, 0, AllEdges(2));
  std::ranges::copy(std::vector{0.3, -0.2, 0.7}, centred.parameters().begin());
  const StateTable log_p = LogProbabilities(Kernels::Best(), Uncentred(centred));
  EXPECT_NEAR(log_p[1] - log_p[0], (0.3 + 0.2 - 0.7) - (-0.3 + 0.2 + 0.7), 1e-12);
  EXPECT_NEAR(log_p[3] - log_p[0], 2 * (0.3 - 0.2), 1e-12);
}

TEST(CentredLikelihood, TheMomentErrorIsThatOfFiniteDifferences) {
  Rng rng(1);
  const StateTable data = JeffreysDistribution(32, rng);
  auto centred = BoltzmannMachine::Layered(5, 3, std::vector<Edge>{{0, 3}, {1, 4}});
  for (double& parameter : centred.parameters()) parameter = 0.5 * rng.Normal();
  double squares = 0;
  for (double& parameter : centred.parameters()) {
    parameter += 1e-5;
    const double above = PenalisedLoss(data, 0.01, centred);
    parameter -= 2e-5;
    squares += std::pow((above - PenalisedLoss(data, 0.01, centred)) / 2e-5, 2);
    parameter += 1e-5;
  }
  EXPECT_NEAR(CentredMomentError(Kernels::Best(), data, 0.01, Uncentred(centred)),
              std::sqrt(squares / centred.parameters().size()), 1e-7);
}

TEST(CentredLikelihood, WithoutHiddenUnitsOrPenaltyItIsNewtonsFit) {
  Rng rng(2);
  const StateTable data = JeffreysDistribution(64, rng);
  BoltzmannMachine machine(6, 0, AllEdges(6));
  BoltzmannMachine newton = machine;
  FitCentred(Kernels::Best(), data, {.penalty = 0}, machine);
  FitExact(Kernels::Best(), data, {}, newton);
  EXPECT_THAT(machine.parameters(), AllNear(newton.parameters(), 1e-4));
}

TEST(CentredLikelihood, AFitIsTheSameWhicheverOthersRunBesideIt) {
  Rng rng(3);
  std::vector<StateTable> tables;
  std::vector<BoltzmannMachine> machines;
  for (size_t f = 0; f < 20; ++f) {
    tables.push_back(JeffreysDistribution(32, rng));
    const std::vector<Edge> edges = AllEdges(5);
    machines.push_back(BoltzmannMachine::Layered(5, 2, std::span(edges).first(f % 11)));
    machines.back().RandomizeHiddenWeights(0.3, rng.Fork(f));
  }
  std::vector<BoltzmannMachine> alone = machines;
  std::vector<CentredFit> fits;
  for (size_t f = 0; f < 20; ++f) fits.push_back({&tables[f], &machines[f]});
  EXPECT_THAT(FitCentred(Kernels::Best(), {}, fits), testing::Each(testing::Lt(1e-4)));
  for (size_t f = 0; f < 20; ++f) FitCentred(Kernels::Best(), tables[f], {}, alone[f]);
  EXPECT_EQ(machines, alone);
}

TEST(CentredLikelihood, WeightsThatOverflowNeverLookConverged) {
  auto machine = BoltzmannMachine::Layered(4, 2, {});
  std::ranges::fill(machine.parameters(), 500);
  EXPECT_EQ(CentredMomentError(Kernels::Best(), StateTable(16, 1.0 / 16), 0, machine), HUGE_VAL);
}

}  // namespace
}  // namespace boltzlab
