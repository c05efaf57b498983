#include "core/learn/moment_check.h"

#include "core/base/testing.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

// Forty coins, in a model with every edge: too dense for elimination.
BoltzmannMachine CoinsWithEveryEdge(double weight) {
  BoltzmannMachine machine(40, 0, AllEdges(40));
  std::ranges::fill(machine.weights(), weight);
  return machine;
}

TEST(MomentCheckTest, AnErrorIsInUnitsOfTheDatasOwn) {
  const BitMatrix rows = BitMatrix::FromStates(std::vector<uint32_t>{0, 0, 0, 1}, 1);
  const MomentCheck check = CheckMoments(Kernels::Best(), {rows}, {1, 0, {}}, 0, Rng(0));
  EXPECT_TRUE(check.exact);
  EXPECT_NEAR(check.errors.rms, 0.25 / std::sqrt(0.25 / 4), 1e-12);
}

TEST(MomentCheckTest, OneColumnThatIsFarOffFailsAmongManyThatAreRight) {
  BitMatrix rows(400, 300);
  for (size_t r = 0; r < 200; ++r) {
    for (size_t c = 0; c < 300; ++c) rows.Set(r, c, true);
  }
  BoltzmannMachine machine(300, 0, {});
  EXPECT_TRUE(CheckMoments(Kernels::Best(), {rows}, machine, 0, Rng(0)).fitted());
  machine.biases()[7] = 0.5;
  const MomentCheck check = CheckMoments(Kernels::Best(), {rows}, machine, 0, Rng(0));
  EXPECT_LT(check.errors.rms, 1);
  EXPECT_FALSE(check.fitted());
  EXPECT_EQ(check.errors.place, (Edge{7, 7}));
}

TEST(MomentCheckTest, SeesTheDependenceThatAGraphLeavesOut) {
  BitMatrix rows = ChainRows(300, 12, 3, Rng(1));
  for (const bool reversed : {false, true}) {
    for (size_t r = 0; r < rows.rows() && reversed; ++r) {
      for (size_t c = 0; c < 12; c += 2) rows.Set(r, c, !rows.Get(r, c));
    }
    BoltzmannMachine independent(12, 0, {});
    std::ranges::transform(CountColumns({rows}), independent.biases().begin(),
                           &ColumnCounts::log_odds);
    const MomentCheck check = CheckMoments(Kernels::Best(), {rows}, independent, 0, Rng(0));
    EXPECT_TRUE(check.fitted());
    EXPECT_FALSE(check.passed());
    EXPECT_NEAR(check.missed.share, 1, 0.05);
    if (!reversed) {
      EXPECT_TRUE(check.missed.in_row_sums);
      EXPECT_NEAR(check.missed.model_spread, std::sqrt(12) / 2, 0.1);
    }
  }
}

TEST(MomentCheckTest, TheTrueModelMissesNoDependenceOnFewRowsOrOnCopiedOnes) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    const size_t columns = 2 + seed % 9;
    const double weight = seed % 2 == 0 ? 0 : 2;
    Observations data{ChainRows(30 + 5 * seed, columns, weight, Rng(seed))};
    std::vector<size_t> rows;
    for (size_t r = 0; r < data.rows(); ++r) {
      data.clusters.push_back(r);
      rows.insert(rows.end(), seed % 3 == 0 ? 10 : 1, r);
    }
    EXPECT_FALSE(
        CheckMoments(Kernels::Best(), data.Rows(rows), Chain(columns, weight), 0, Rng(seed))
            .missed.too_much())
        << seed;
  }
}

// Chains that start from the rows would stay near them for ever, and so match their moments.
TEST(MomentCheckTest, FindsAFalseModeFarFromTheData) {
  BoltzmannMachine machine = CoinsWithEveryEdge(0.27);
  std::ranges::fill(machine.biases(), -5);
  Rng rng(1);
  const MomentCheck check =
      CheckMoments(Kernels::Best(), {BitMatrix::Random(500, 40, 0.007, rng)}, machine, 0, rng);
  EXPECT_FALSE(check.exact);
  EXPECT_GT(check.errors.rms, 100);
  EXPECT_GT(check.beyond_row_sums, 0.99);
}

// Each of three hidden units is copied into 20 columns, so that no chain ever changes it. The first
// has these log odds. With its idle units and edges, the machine is too large for an exact check.
BoltzmannMachine ThreeSwitches(double log_odds) {
  BoltzmannMachine machine = BoltzmannMachine::Layered(60, 30, {});
  std::ranges::fill(machine.biases().first(60), -3);
  for (size_t i = 0; i < 60; ++i) machine.weights()[30 * i + i / 20] = 6;
  std::ranges::fill(machine.biases().subspan(60, 3), -60);
  machine.biases()[60] += log_odds;
  return machine;
}

// The chains are the rows themselves, which is the best that steering could do.
MomentCheck CheckOfSwitches(double in_data, double in_model, size_t work = 1'000'000) {
  Rng rng(1);
  BitMatrix rows(1000, 60);
  for (size_t r = 0; r < rows.rows(); ++r) {
    for (size_t k = 0; k < 3; ++k) {
      const bool on = k == 0 ? static_cast<double>(r) < 1000 * Sigmoid(in_data) : (r & k) != 0;
      for (size_t i = 20 * k; i < 20 * k + 20; ++i)
        rows.Set(r, i, rng.Uniform() < Sigmoid(on ? 3 : -3));
    }
  }
  return CheckTraining(Kernels::Best(), {rows}, ThreeSwitches(in_model), 0, {rows, work}, Rng(2));
}

TEST(TrainingCheckTest, ChainsThatMatchTheDataCannotVouchForAWrongModel) {
  EXPECT_TRUE(CheckOfSwitches(0, 0).passed());
  // A mode has the wrong share; the chains have lost one; and they are in one that has no mass.
  for (const auto& [in_data, in_model] : {std::pair(0.0, 0.5), {-30.0, -2.0}, {-2.0, -30.0}}) {
    const MomentCheck check = CheckOfSwitches(in_data, in_model);
    EXPECT_FALSE(check.passed()) << in_data;
    EXPECT_FALSE(check.undecided) << in_data;
  }
}

TEST(TrainingCheckTest, TooLittleWorkLeavesEvenTheRightModelUndecided) {
  const MomentCheck check = CheckOfSwitches(0, 0, 50'000);
  EXPECT_TRUE(check.undecided);
  EXPECT_FALSE(check.passed());
}

}  // namespace
}  // namespace boltzlab
