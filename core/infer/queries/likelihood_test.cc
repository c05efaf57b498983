#include "core/infer/queries/likelihood.h"

#include <numbers>

#include "core/data/pairs.h"
#include "core/infer/queries/hamming.h"
#include "core/infer/queries/samples.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

TEST(LogLikelihoodTest, SumsOutMissingCellsAndHiddenUnits) {
  Rng rng(1);
  const Observations data = WithHoles(BitMatrix::Random(60, 4, 0.5, rng), 0.4, Rng(2));
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(2, Rng(3))) {
    const Likelihood score = LogLikelihood(Kernels::Best(), machine, data, {}, Rng(0));
    EXPECT_TRUE(score.exact);
    EXPECT_NEAR(score.mean, PlainLogLikelihood(machine, data), 1e-12);
    EXPECT_NEAR(score.log_z, BruteForce(machine).log_z, 1e-12);
  }
}

TEST(LogLikelihoodTest, ALargeModelOfSmallPartsIsExact) {
  std::vector<Edge> pairs;
  for (uint32_t a = 0; a < 50; ++a) pairs.push_back({a, a + 50});
  BoltzmannMachine machine(100, 0, pairs);
  for (double& weight : machine.weights()) weight = 1;
  const Likelihood score = LogLikelihood(Kernels::Best(), machine, {BitMatrix(1, 100)}, {}, Rng(0));
  EXPECT_TRUE(score.exact);
  EXPECT_NEAR(score.mean, -50 * std::log(3 + std::numbers::e), 1e-10);
}

TEST(LogLikelihoodTest, AnnealsALongChainToWithinItsError) {
  // Of the second row only the first cell is known.
  Observations data{BitMatrix(2, 40), BitMatrix(2, 40)};
  for (size_t c = 1; c < 40; ++c) data.missing.Set(1, c, true);
  const Likelihood score = LogLikelihood(Kernels::Best(), Chain(40, 2), data,
                                         {.method = MethodChoice::kAnnealing}, Rng(0));
  EXPECT_FALSE(score.exact);
  EXPECT_LT(score.error, 0.05);
  EXPECT_NEAR(score.mean, std::log(0.5) + 39 * std::log(Sigmoid(1)) / 2, 4 * score.error);
}

TEST(SampleTest, DrawsEachStateAsOftenAsItShould) {
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(1.5, Rng(4))) {
    std::vector<double> shares(16);
    for (const uint32_t state : Sample(Kernels::Best(), machine, 40000, {}, Rng(0)).rows.States()) {
      shares[state] += 1 / 40000.0;
    }
    EXPECT_THAT(shares, AllNear(BruteForce(machine).p, 0.01));
  }
  const Samples chain = Sample(Kernels::Best(), Chain(40, 2), 3000, {}, Rng(0));
  const PairCounts last = PairTables(Kernels::Best(), {chain.rows})[{38, 39}];
  EXPECT_NEAR((last.n00 + last.n11) / 3000, Sigmoid(1), 0.03);
}

TEST(ShortChains, ReachTheDistributionOfAMachineThatMixes) {
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(0.7, Rng(0))) {
    const BitMatrix rows = ShortChains(Kernels::Best(), machine, {8000, 4}, 20, Rng(1));
    EXPECT_THAT(EmpiricalDistribution(rows.States(), 4), AllNear(BruteForce(machine).p, 0.025));
  }
}

TEST(ImputeTest, ForgetsTheOldValuesOfAStiffChain) {
  // Only the first cell is known, and is 1. Sweeps would leave the others at their old 0.
  Observations data{BitMatrix(2000, 12), BitMatrix(2000, 12)};
  std::vector<double> expected = {1};
  for (size_t c = 1; c < 12; ++c) expected.push_back((1 + std::pow(std::tanh(2.5), c)) / 2);
  for (size_t r = 0; r < data.rows(); ++r) {
    for (size_t c = 0; c < 12; ++c) (c == 0 ? data.values : data.missing).Set(r, c, true);
  }
  BitMatrix filled = data.values;
  Impute(Kernels::Best(), Chain(12, 10), data, Rng(0), filled);
  EXPECT_THAT(filled.ColumnMeans(), AllNear(expected, 0.02));
}

TEST(ImputeTest, SweepsWhereNothingExactIsCheap) {
  constexpr size_t kRows = 3000;
  const BoltzmannMachine machine = Randomized({15, 0, AllEdges(15)}, 0.3, Rng(1));
  const Observations data = WithHoles(BitMatrix(kRows, 15), 1, Rng(2));
  BitMatrix filled = data.values;
  Impute(Kernels::Best(), machine, data, Rng(0), filled);
  EXPECT_THAT(
      filled.ColumnMeans(),
      AllNear(Sample(Kernels::Best(), machine, 20000, {}, Rng(3)).rows.ColumnMeans(), 0.04));
}

TEST(LogLikelihoodTest, ManyRowsScoreAsFewDo) {
  // So many rows go to the single-precision kernel.
  const BoltzmannMachine machine = Randomized(BoltzmannMachine::Layered(2000, 12, {}), 0.1, Rng(1));
  Rng rng(2);
  const BitMatrix few = BitMatrix::Random(10, 2000, 0.9, rng);
  BitMatrix many(0, 2000);
  while (many.rows() < 25000) many.Append(few.view());
  EXPECT_NEAR(LogLikelihood(Kernels::Best(), machine, {many}, {}, Rng(0)).mean,
              LogLikelihood(Kernels::Best(), machine, {few}, {}, Rng(0)).mean, 1e-3);
}

TEST(ImputeTest, DrawsFromTheConditionalAndKeepsKnownCells) {
  Observations data{BitMatrix::FromStates(std::vector<uint32_t>(20000, 0b1000), 4),
                    BitMatrix::FromStates(std::vector<uint32_t>(20000, 0b0011), 4)};
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(1, Rng(5))) {
    BitMatrix filled = data.values;
    Impute(Kernels::Best(), machine, data, Rng(0), filled);
    const std::vector<double> p = BruteForce(machine).p;
    const double total = p[8] + p[9] + p[10] + p[11];
    EXPECT_THAT(
        filled.ColumnMeans(),
        AllNear(std::vector<double>{(p[9] + p[11]) / total, (p[10] + p[11]) / total, 0, 1}, 0.015));
  }
}

TEST(PairTablesTest, CountsTheRowsThatHaveBothCells) {
  Rng rng(6);
  const Observations data = WithHoles(BitMatrix::Random(33000, 65, 0.3, rng), 0.2, Rng(7));
  const PairTables tables(Kernels::Best(), data);
  for (const Edge pair : {Edge{0, 1}, Edge{7, 64}, Edge{63, 64}, Edge{5, 5}}) {
    std::array<double, 4> plain{};
    for (size_t r = 0; r < data.rows(); ++r) {
      if (data.IsMissing(r, pair.a) || data.IsMissing(r, pair.b)) continue;
      ++plain[(data.values.Get(r, pair.a) ? 2 : 0) + (data.values.Get(r, pair.b) ? 1 : 0)];
    }
    const auto [n00, n01, n10, n11] = tables[pair];
    EXPECT_THAT(plain, testing::ElementsAre(n00, n01, n10, n11));
  }
}

TEST(PairTablesTest, AWideTableGivesTheSameCountsOnDemand) {
  Rng rng(6);
  const Observations wide = WithHoles(BitMatrix::Random(130, 5000, 0.3, rng), 0.2, Rng(7));
  Observations narrow = wide;
  narrow.KeepColumns(std::vector<size_t>{3, 4999});
  const auto [n00, n01, n10, n11] = PairTables(Kernels::Best(), narrow)[{0, 1}];
  EXPECT_THAT((PairTables(Kernels::Best(), wide)[{3, 4999}]),
              testing::FieldsAre(n00, n01, n10, n11));
}

TEST(HammingTest, IsThatOfAPlainLoopOverKnownCells) {
  Rng rng(8);
  for (const size_t columns : {1, 63, 64, 65, 511, 513}) {
    const Observations data = WithHoles(BitMatrix::Random(9, columns, 0.5, rng), 0.01, Rng(9));
    const BitMatrix samples = BitMatrix::Random(11, columns, 0.5, rng);
    double total = 0;
    for (size_t r = 0; r < data.rows(); ++r) {
      double nearest = HUGE_VAL;
      for (size_t s = 0; s < samples.rows(); ++s) {
        double distance = 0;
        for (size_t c = 0; c < columns; ++c) {
          if (!data.IsMissing(r, c) && data.values.Get(r, c) != samples.Get(s, c)) ++distance;
        }
        nearest = std::min(nearest, distance);
      }
      total += nearest;
    }
    EXPECT_DOUBLE_EQ(HammingScore(Kernels::Best(), data.values, samples, data.missing), total / 9);
  }
}

}  // namespace
}  // namespace boltzlab
