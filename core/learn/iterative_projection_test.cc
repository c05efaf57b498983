#include "core/learn/iterative_projection.h"

#include "core/base/testing.h"
#include "core/infer/exact/enumeration.h"
#include "core/learn/exact_likelihood.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

TEST(FitByProjection, TheDivergenceNeverRisesAndBoundsThatOfTheVisibleUnits) {
  Rng rng(0);
  const StateTable data = JeffreysDistribution(16, rng);
  for (BoltzmannMachine machine : MachinesOfEveryKind(0.5, rng)) {
    const double start = KlDivergence(data, Logarithms(BruteForce(machine).p));
    const std::vector<double> chain =
        FitByProjection(Kernels::Best(), data, {.max_iterations = 30}, machine).divergences;
    ASSERT_GE(chain.size(), 4);
    // The first projection copies p(h | x), so the hidden units add no divergence.
    EXPECT_NEAR(chain[0], start, 1e-12);
    for (size_t i = 1; i < chain.size(); ++i) EXPECT_LE(chain[i], chain[i - 1] + 1e-12) << i;
    EXPECT_LT(chain.back(), start);
    EXPECT_LE(KlDivergence(data, Logarithms(BruteForce(machine).p)), chain.back() + 1e-12);
  }
}

TEST(FitByProjection, WithoutHiddenUnitsIsMaximumLikelihoodInOneStep) {
  Rng rng(0);
  const StateTable data = JeffreysDistribution(16, rng);
  BoltzmannMachine projected(4, 0, std::vector<Edge>{{0, 1}, {1, 3}});
  BoltzmannMachine exact = projected;
  const ProjectionSummary summary = FitByProjection(Kernels::Best(), data, {}, projected);
  FitExact(Kernels::Best(), data, {}, exact);
  EXPECT_EQ(summary.reason, StopReason::kConverged);
  EXPECT_EQ(summary.iterations, 2);
  EXPECT_THAT(BruteForce(projected).p, AllNear(BruteForce(exact).p, 1e-10));
}

TEST(FitByProjection, EndsWhereTheLikelihoodIsFlat) {
  const Kernels kernels = Kernels::Best();
  const StateTable data = BruteForce(Randomized(BoltzmannMachine::Layered(4, 1, {}), 2, Rng(0))).p;
  BoltzmannMachine machine = Randomized(BoltzmannMachine::Layered(4, 1, {}), 0.5, Rng(1));
  const ProjectionSummary summary =
      FitByProjection(kernels, data, {.max_iterations = 20'000, .tolerance = 1e-8}, machine);
  EXPECT_THAT(summary.reason, testing::AnyOf(StopReason::kConverged, StopReason::kNoFiniteMaximum));
  EXPECT_THAT(ExpectedStatistics(kernels, machine, BruteForce(machine).p),
              AllNear(ExpectedStatistics(kernels, machine, data), 1e-3));
}

}  // namespace
}  // namespace boltzlab
