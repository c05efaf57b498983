#include "core/learn/pseudo_likelihood.h"

#include <cmath>
#include <vector>

#include "core/base/math.h"
#include "core/base/testing.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

BitMatrix Draw(const BoltzmannMachine& machine, size_t rows, Rng rng) {
  return BitMatrix::FromStates(DrawIndices(BruteForce(machine).p, rows, rng), machine.visible());
}

double PenalisedPseudoLikelihood(const BoltzmannMachine& machine, const BitMatrix& data,
                                 double l2) {
  const size_t n = data.columns();
  const std::vector<double> weights = machine.WeightMatrix();
  double total = 0;
  for (size_t r = 0; r < data.rows(); ++r) {
    for (size_t i = 0; i < n; ++i) {
      double field = machine.biases()[i];
      for (size_t j = 0; j < n; ++j) field += data.Get(r, j) ? weights[i * n + j] : 0;
      total -= Softplus(data.Get(r, i) ? -field : field);
    }
  }
  total /= static_cast<double>(data.rows());
  for (const double weight : machine.weights()) total -= l2 * weight * weight / 2;
  return total;
}

StopReason Fit(const BitMatrix& data, double l2, BoltzmannMachine& machine) {
  const StopReason reason = FitByPseudoLikelihood(Kernels::Best(), data, {l2}, machine).reason;
  for (const double parameter : machine.parameters()) EXPECT_TRUE(std::isfinite(parameter));
  return reason;
}

TEST(PseudoLikelihood, TwoVariablesGetTheirLogOddsRatio) {
  std::vector<uint32_t> states;
  for (const auto& [state, count] : {std::pair{0, 40}, {1, 10}, {2, 20}, {3, 30}}) {
    states.insert(states.end(), count, state);
  }
  BoltzmannMachine machine(2, 0, AllEdges(2));
  EXPECT_EQ(Fit(BitMatrix::FromStates(states, 2), 0, machine), StopReason::kConverged);
  EXPECT_THAT(std::vector(machine.parameters().begin(), machine.parameters().end()),
              AllNear(std::vector{std::log(0.25), std::log(0.5), std::log(6.0)}, 1e-3));
}

TEST(PseudoLikelihood, EndsWhereTheDefinitionIsFlatFromAnyStart) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    Rng rng(seed);
    const BitMatrix data = Draw(Randomized({6, 0, AllEdges(6)}, 0.6, rng.Fork(0)), 400, rng);
    std::vector<Edge> edges = AllEdges(6);
    Shuffle(edges, rng);
    edges.resize(3 * seed);
    const double l2 = seed % 2 == 0 ? 0 : 0.05;
    BoltzmannMachine machine = Randomized({6, 0, edges}, seed < 4 ? 0.1 : 30, rng.Fork(1));
    ASSERT_EQ(Fit(data, l2, machine), StopReason::kConverged) << seed;
    for (double& parameter : machine.parameters()) {
      parameter += 1e-4;
      const double above = PenalisedPseudoLikelihood(machine, data, l2);
      parameter -= 2e-4;
      EXPECT_NEAR((above - PenalisedPseudoLikelihood(machine, data, l2)) / 2e-4, 0, 1e-4) << seed;
      parameter += 1e-4;
    }
  }
}

TEST(PseudoLikelihood, RecoversTheModelFromManyRows) {
  const BoltzmannMachine truth = Randomized({7, 0, AllEdges(7)}, 0.5, Rng(1));
  BoltzmannMachine machine(7, 0, AllEdges(7));
  EXPECT_EQ(Fit(Draw(truth, 200'000, Rng(2)), 0, machine), StopReason::kConverged);
  for (size_t i = 0; i < truth.parameters().size(); ++i) {
    EXPECT_NEAR(machine.parameters()[i], truth.parameters()[i], 0.1);
  }
}

TEST(PseudoLikelihood, EqualColumnsHaveNoMaximumUnlessPenalisedOrUnconnected) {
  Rng rng(3);
  BitMatrix data = BitMatrix::Random(300, 4, 0.4, rng);
  for (size_t r = 0; r < data.rows(); ++r) data.Set(r, 1, data.Get(r, 0));
  BoltzmannMachine full(4, 0, AllEdges(4));
  EXPECT_EQ(Fit(data, 0, full), StopReason::kNoFiniteMaximum);
  EXPECT_GT(full.Weight(0, 1), 10);
  EXPECT_EQ(Fit(data, 0.01, full), StopReason::kConverged);
  BoltzmannMachine apart(4, 0, std::vector<Edge>{{0, 2}, {1, 3}});
  EXPECT_EQ(Fit(data, 0, apart), StopReason::kConverged);
}

TEST(PseudoLikelihood, AConstantColumnHasNoMaximumEvenWhenPenalised) {
  Rng rng(4);
  const BitMatrix data = BitMatrix::Random(200, std::vector{0.0, 0.5, 1.0}, rng);
  BoltzmannMachine machine(3, 0, AllEdges(3));
  EXPECT_EQ(Fit(data, 0.01, machine), StopReason::kNoFiniteMaximum);
}

TEST(PseudoLikelihood, FindsSeparationThatNoPairShows) {
  Rng rng(5);
  BitMatrix data = BitMatrix::Random(2000, 4, 0.5, rng);
  for (size_t r = 0; r < data.rows(); ++r) {
    data.Set(r, 3, data.Get(r, 0) + data.Get(r, 1) + data.Get(r, 2) >= 2);
  }
  BoltzmannMachine machine(4, 0, AllEdges(4));
  EXPECT_EQ(Fit(data, 0, machine), StopReason::kNoFiniteMaximum);
}

TEST(PseudoLikelihood, GivesTheSameBitsOnOneThreadAndOnAvx2) {
  Rng rng(6);
  const BitMatrix data = BitMatrix::Random(1500, 70, 0.3, rng);
  const auto fit = [&](const Kernels& kernels) {
    BoltzmannMachine machine(70, 0, AllEdges(70));
    EXPECT_EQ(FitByPseudoLikelihood(kernels, data, {}, machine).reason, StopReason::kConverged);
    return machine;
  };
  EXPECT_EQ(fit(Kernels::Best()), fit(Kernels::Avx2().value_or(Kernels::Best()).Serial()));
}

TEST(PseudoLikelihood, ReportsItsLimitAndRefusesHiddenUnits) {
  const BitMatrix data = Draw(Randomized({4, 0, AllEdges(4)}, 1, Rng(7)), 500, Rng(8));
  BoltzmannMachine machine(4, 0, AllEdges(4));
  const FitSummary summary =
      FitByPseudoLikelihood(Kernels::Best(), data, {.max_iterations = 2}, machine);
  EXPECT_EQ(summary.reason, StopReason::kIterationLimit);
  EXPECT_EQ(summary.iterations, 2);
  BoltzmannMachine rbm = BoltzmannMachine::Layered(4, 2, {});
  EXPECT_THAT(ErrorOf([&] { Fit(data, 0, rbm); }), testing::HasSubstr("hidden units"));
}

}  // namespace
}  // namespace boltzlab
