#include "core/infer/exact/enumeration.h"

#include <cmath>
#include <numbers>

#include "core/base/testing.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

TEST(Exact, MatchesBruteForceForEveryKindOfMachine) {
  for (const Kernels& kernels : {Kernels::Best(), Kernels::Reference()}) {
    for (const double sd : {0.3, 3.0}) {
      std::vector<BoltzmannMachine> machines = MachinesOfEveryKind(sd, Rng(0));
      machines.push_back(Randomized({3, 0, {}}, sd, Rng(1)));
      machines.push_back(Randomized(BoltzmannMachine::Layered(1, 5, {}), sd, Rng(2)));
      machines.push_back(Randomized({5, 2, std::vector<Edge>{{0, 6}, {3, 5}}}, sd, Rng(3)));
      for (const BoltzmannMachine& machine : machines) {
        const BruteForce truth(machine);
        EXPECT_NEAR(LogPartition(kernels, machine), truth.log_z, 1e-11);
        EXPECT_THAT(LogProbabilities(kernels, machine), AllNear(Logarithms(truth.p), 1e-11));
      }
    }
  }
}

TEST(Exact, HugeParametersDoNotOverflow) {
  for (BoltzmannMachine machine : MachinesOfEveryKind(0, Rng(0))) {
    const auto count = static_cast<double>(machine.parameters().size());
    std::ranges::fill(machine.parameters(), 10'000);
    EXPECT_NEAR(LogPartition(Kernels::Best(), machine), 10'000 * count, 1e-6);
    EXPECT_NEAR(LogProbabilities(Kernels::Best(), machine).back(), 0, 1e-6);
    std::ranges::fill(machine.parameters(), -10'000);
    EXPECT_NEAR(LogPartition(Kernels::Best(), machine), 0, 1e-6);
  }
}

TEST(Exact, RefusesATableOfTooManyVariables) {
  EXPECT_THAT(ErrorOf([] { LogPartition(Kernels::Best(), {40, 0, AllEdges(40)}); }),
              testing::HasSubstr("40 variables"));
}

TEST(ExpectedStatistics, GiveTheGradientOfTheLikelihood) {
  const Kernels kernels = Kernels::Best();
  Rng rng(0);
  const StateTable data = JeffreysDistribution(16, rng);
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(1, rng)) {
    const std::vector<double> of_data = ExpectedStatistics(kernels, machine, data);
    const std::vector<double> of_model =
        ExpectedStatistics(kernels, machine, BruteForce(machine).p);
    ASSERT_EQ(of_data.size(), machine.parameters().size());
    for (size_t i = 0; i < of_data.size(); ++i) {
      const auto likelihood = [&](double shift) {
        BoltzmannMachine moved = machine;
        moved.parameters()[i] += shift;
        return ExpectedLog(data, LogProbabilities(kernels, moved));
      };
      EXPECT_NEAR(of_data[i] - of_model[i], (likelihood(1e-5) - likelihood(-1e-5)) / 2e-5, 1e-8);
    }
  }
}

TEST(JointWith, TheModelsOwnMarginalGivesItsJointDistribution) {
  const Kernels kernels = Kernels::Best();
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(1, Rng(0))) {
    EXPECT_THAT(JointWith(kernels, machine, BruteForce(machine).p),
                AllNear(PFromTheta(kernels, ThetaOf(machine)), 1e-13));
  }
}

TEST(KlDivergence, IgnoresStatesWithoutMass) {
  const StateTable q = {0.5, 0.5, 0, 0};
  EXPECT_DOUBLE_EQ(Entropy(q), std::numbers::ln2);
  EXPECT_EQ(KlDivergence(q, Logarithms(q)), 0);
  EXPECT_NEAR(KlDivergence(q, Logarithms({0.5, 0.125, 0.375, 0})), std::numbers::ln2, 1e-15);
  EXPECT_EQ(KlDivergence(q, Logarithms({1, 0, 0, 0})), HUGE_VAL);
}

}  // namespace
}  // namespace boltzlab
