#include "core/learn/monte_carlo_likelihood.h"

#include "core/base/testing.h"
#include "core/infer/exact/enumeration.h"
#include "core/infer/testing.h"
#include "core/infer/weights.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/pseudo_likelihood.h"
#include "core/learn/sample_pool.h"

namespace boltzlab {
namespace {

TEST(MonteCarloLikelihoodTest, RemovesTheFalseModeOfPseudoLikelihood) {
  Rng rng(2);
  BitMatrix rows(0, 16);
  for (size_t r = 0; r < 8000; ++r)
    rows.Append(BitMatrix::Random(1, 16, r % 5 == 0 ? 0.25 : 0.01, rng).view());
  const Kernels kernels = Kernels::Best();
  const StateTable table = EmpiricalDistribution(rows.States(), 16);
  BoltzmannMachine best(16, 0, AllEdges(16));
  std::ranges::fill(best.biases(), -2.8);
  BoltzmannMachine guess = best;
  BoltzmannMachine machine = best;
  FitExact(kernels, table, {}, best);
  FitByPseudoLikelihood(kernels, rows, {}, guess);
  const auto shortfall = [&](const BoltzmannMachine& fit) {
    return ExpectedLog(table, LogProbabilities(kernels, best)) -
           ExpectedLog(table, LogProbabilities(kernels, fit));
  };
  EXPECT_TRUE(FitByMonteCarlo(kernels, {rows}, 0, guess.parameters(), rng, machine).check.passed());
  EXPECT_GT(shortfall(guess), 1);
  EXPECT_LT(shortfall(machine), 136 / (2 * 8000.0));  // What sampling the rows costs.
}

TEST(MonteCarloLikelihoodTest, FitsRowSumsWithALongTail) {
  constexpr size_t kColumns = 40;
  Rng rng(1);
  BitMatrix rows(0, kColumns);
  for (size_t r = 0; r < 6000; ++r) {
    const double density = std::min(0.9, 0.02 / std::pow(1 - rng.Uniform(), 0.6));  // Pareto.
    rows.Append(BitMatrix::Random(1, kColumns, density, rng).view());
  }
  const Kernels kernels = Kernels::Best();
  BoltzmannMachine machine(kColumns, 0, AllEdges(kColumns));
  std::ranges::fill(machine.biases(), -3);
  BoltzmannMachine guess = machine;
  FitByPseudoLikelihood(kernels, rows, {}, guess);
  const MonteCarloSummary summary =
      FitByMonteCarlo(kernels, {rows}, 1e-5, guess.parameters(), rng, machine);
  EXPECT_TRUE(summary.check.fitted());
  // With all edges, the maximum has the data's mean square of the row sums, which the tail rules.
  const auto mean_square = [](const BitMatrix& table) {
    double total = 0;
    for (size_t r = 0; r < table.rows(); ++r) total += std::pow(table.RowSum(r), 2);
    return total / static_cast<double>(table.rows());
  };
  const Samples plain = Sample(kernels, machine, 50000, {.known_rows = &rows}, Rng(2));
  EXPECT_NEAR(mean_square(plain.rows) / mean_square(rows), 1, 0.2);
}

TEST(MonteCarloLikelihoodTest, SmoothedMomentsAreNearerToTheExactOnesThanPlainMeans) {
  const Kernels kernels = Kernels::Best();
  BoltzmannMachine machine(14, 0, AllEdges(14));
  Rng rng(0);
  for (double& parameter : machine.parameters()) parameter = 0.3 * rng.Normal();
  std::vector<double> exact(machine.parameters().size());
  JunctionTree::Plan(machine).value().LogPartition(kernels, machine.parameters(), exact);
  double plain = 0;
  double smoothed = 0;
  for (size_t seed = 0; seed < 10; ++seed) {
    const BitMatrix states = Sample(kernels, machine, 20'000, {}, Rng(seed)).rows;
    const std::vector<double> means = StateSample(states, machine.edges()).Means(kernels);
    const std::vector<double> moments = SmoothedMoments(kernels, machine, states, {});
    for (size_t k = 0; k < exact.size(); ++k) {
      plain += std::pow(means[k] - exact[k], 2);
      smoothed += std::pow(moments[k] - exact[k], 2);
    }
  }
  EXPECT_LT(smoothed, plain / 5);
}

TEST(SamplePoolTest, GivesTheLogZOfAMachineBetweenThoseItHasSeen) {
  BoltzmannMachine machine = Chain(12, 0);
  SamplePool pool(machine);
  for (const double weight : {0.0, 3.0}) {
    const Samples samples =
        Sample(Kernels::Best(), Chain(12, weight), weight > 0 ? 6000 : 20000, {}, Rng(0));
    pool.Add(Kernels::Best(), samples.rows, Chain(12, weight).parameters(), samples.log_z.value);
  }
  EXPECT_NEAR(LogSumExp(pool.LogWeights(Kernels::Best(), Chain(12, 1.5).parameters())),
              BruteForce(Chain(12, 1.5)).log_z, 0.02);
}

}  // namespace
}  // namespace boltzlab
