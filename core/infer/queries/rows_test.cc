#include "core/infer/queries/rows.h"

#include <numeric>

#include "core/base/statistics.h"
#include "core/base/testing.h"
#include "core/infer/queries/likelihood.h"
#include "core/infer/sampling/annealing_options.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

// A machine and rows that are annealed as if they were among a million, and so briefly, with the
// exact sums to compare.
struct ForcedRows {
  ForcedRows(const BoltzmannMachine& machine, Observations rows, size_t most_sweeps = 1 << 14)
      : model(machine),
        data(std::move(rows)),
        forced{.method = MethodChoice::kAnnealing, .most_sweeps = most_sweeps, .rows = 1e6} {}

  ConditionedModel Given(size_t r, const InferOptions& options, const Units& targets = {}) const {
    ConditionedModel given(model, UnknownIn(model, data, r), options, targets);
    given.Condition(data.values.view().row(r));
    return given;
  }
  double ExactSum(size_t r) const { return Given(r, {}).LogZ(Kernels::Best(), Rng(0)).value; }
  LogZEstimate AnnealedSum(size_t r) const {
    ConditionedModel given = Given(r, forced);
    given.set_precision(0.1);
    return given.LogZ(Kernels::Best(), Rng(r));
  }

  // Each unit's conditional must be within 5 errors of the exact one.
  void ExpectConditionals(size_t r) const {
    const Units all = model.AllUnits();
    const RowConditionals exact = Given(r, {}, all).Conditionals(Kernels::Best(), Rng(0));
    const RowConditionals found = Given(r, forced, all).Conditionals(Kernels::Best(), Rng(r));
    ASSERT_TRUE(exact.exact && !found.exact);
    EXPECT_TRUE(found.converged);
    for (const uint32_t unit : all) {
      const auto [chance, error] = found.chances[unit];
      EXPECT_NEAR(chance, exact.chances[unit].value, 5 * error + 1e-4) << "unit " << unit;
      EXPECT_LT(error, 0.03);
    }
  }

  CompiledModel model;
  Observations data;
  InferOptions forced;
};

Observations RandomRowsWithHoles(size_t rows, size_t columns) {
  Rng rng(5);
  return WithHoles(BitMatrix::Random(rows, columns, 0.5, rng), 0.15, rng.Fork("holes"));
}

// Each block of 4 + 4 hidden units is all on or all off, and no Gibbs chain goes between the two.
// The first variable pulls on the lowest layer by `gate`, where `tilt` pulls back.
BoltzmannMachine BistableLayers(uint32_t blocks, double gate, double tilt) {
  BoltzmannMachine machine = BoltzmannMachine::Deep(2, {4 * blocks, 4 * blocks});
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    const auto [a, b] = machine.edges()[e];
    if (a == 0) machine.weights()[e] = gate;
    if (a >= 2 && (a - 2) / 4 + blocks == (b - 2) / 4) machine.weights()[e] = 6;
  }
  for (size_t j = 0; j < machine.hidden(); ++j)
    machine.biases()[2 + j] = -12 - (j < 4 * blocks ? tilt : 0);
  return machine;
}

// The exact answers take the kernel for all known cells at once, and so are held to plain sums.
TEST(DenseRows, ExactConditionalsAreThoseOfASumForEachValue) {
  for (const double sd : {0.5, 8.0, 200.0}) {
    const CompiledModel model(Randomized({24, 0, AllEdges(24)}, sd, Rng(1)));
    Units unknown(12);
    std::iota(unknown.begin(), unknown.end(), 12);
    ConditionedModel given(model, unknown, {}, model.AllUnits());
    const auto log_z = [&](uint64_t row) {
      given.Condition({&row, 1});
      return given.LogZ(Kernels::Best(), Rng(0)).value;
    };
    const uint64_t row = 0xa35;
    given.Condition({&row, 1});
    const RowConditionals found = given.Conditionals(Kernels::Best(), Rng(0));
    for (size_t c = 0; c < 12; ++c) {
      const double chance = Sigmoid(log_z(row | 1U << c) - log_z(row & ~(1U << c)));
      EXPECT_NEAR(found.chances[c].value, chance, 1e-9 * chance + 1e-300) << sd << " " << c;
    }
  }
}

TEST(DenseRows, EstimatesAreWithinTheirErrors) {
  Rng rng(5);
  const ForcedRows forced(Randomized({40, 0, AllEdges(40)}, 0.3, Rng(1)),
                          WithHoles(BitMatrix::Random(8, 40, 0.5, rng), 0.4, rng), 1 << 18);
  for (size_t r = 0; r < forced.data.rows(); ++r) forced.ExpectConditionals(r);
}

TEST(DenseRows, AFewGetTheBriefAttemptOnlyIfTheyHaveOneMode) {
  // The largest eigenvalue is 20 times the weight.
  for (const double weight : {0.19, 0.21}) {
    BoltzmannMachine machine(21, 0, AllEdges(21));
    std::ranges::fill(machine.weights(), weight);
    EXPECT_EQ(AnnealingOptions::Brief(CompiledModel(machine), {.rows = 2}).has_value(),
              weight < 0.2);
  }
}

TEST(DeepRows, ExactScoresAgreeWithEnumeration) {
  const BoltzmannMachine machine = Randomized(BoltzmannMachine::Deep(4, {3, 2, 2}), 1, Rng(1));
  const Observations data = RandomRowsWithHoles(30, 4);
  const Likelihood score = LogLikelihood(Kernels::Best(), machine, data, {}, Rng(0));
  EXPECT_TRUE(score.exact);
  EXPECT_NEAR(score.mean, PlainLogLikelihood(machine, data), 1e-9);
}

TEST(DeepRows, SumsAreWithinTheirErrors) {
  const ForcedRows forced(Randomized(BoltzmannMachine::Deep(8, {12, 8, 5}), 1, Rng(1)),
                          RandomRowsWithHoles(150, 8));
  double squares = 0;
  for (size_t r = 0; r < forced.data.rows(); ++r) {
    const LogZEstimate sum = forced.AnnealedSum(r);
    EXPECT_TRUE(sum.converged);
    EXPECT_LE(sum.error, 0.2);
    squares += Square((sum.value - forced.ExactSum(r)) / sum.error);
  }
  EXPECT_NEAR(std::sqrt(squares / 150), 1, 0.3);
}

// The round that first looks precise is low on average.
TEST(DeepRows, TheMeanOverManyRowsHasNoBias) {
  Rng rng(6);
  const ForcedRows forced(Randomized(BoltzmannMachine::Deep(20, {12, 40}), 0.5, Rng(1)),
                          {BitMatrix::Random(600, 20, 0.5, rng)}, 1 << 18);
  std::vector<double> misses;
  for (size_t r = 0; r < forced.data.rows(); ++r) {
    const LogZEstimate sum = forced.AnnealedSum(r);
    misses.push_back(sum.value + Square(sum.error) / 2 - forced.ExactSum(r));
  }
  EXPECT_NEAR(MomentsOf(misses).mean, 0, 3 * MomentsOf(misses).se());
}

TEST(DeepRows, ConditionalsAgreeWithExactOnes) {
  const ForcedRows forced(Randomized(BoltzmannMachine::Deep(8, {10, 6, 3}), 1, Rng(2)),
                          RandomRowsWithHoles(6, 8), 1 << 16);
  for (size_t r = 0; r < forced.data.rows(); ++r) forced.ExpectConditionals(r);
}

TEST(DeepRows, ModesThatNoChainLeavesGetTheirShares) {
  const ForcedRows forced(BistableLayers(2, 0.2, 0.1), {BitMatrix(1, 2)});
  const LogZEstimate sum = forced.AnnealedSum(0);
  EXPECT_NEAR(sum.value, forced.ExactSum(0), 4 * sum.error + 1e-3);
  forced.ExpectConditionals(0);
}

TEST(DeepRows, AFlipMaySwitchTheMode) {
  // With the first variable off, the block's upper mode is 24 nats too light to be sampled.
  ForcedRows(BistableLayers(1, 7, 6), {BitMatrix(1, 2)}).ExpectConditionals(0);
}

TEST(DeepRows, VeryManyModesGetTheFullSearch) {
  const ForcedRows forced(BistableLayers(10, 0.01, 0), {BitMatrix(1, 2)}, 1 << 18);
  BoltzmannMachine joined = BistableLayers(10, 0.01, 0);  // Its blocks are one part.
  for (double& weight : joined.weights()) weight += 1e-9;
  const LogZEstimate sum = ForcedRows(joined, forced.data, 1 << 18).AnnealedSum(0);
  EXPECT_TRUE(sum.converged);
  EXPECT_NEAR(sum.value, forced.ExactSum(0), 4 * sum.error + 1e-3);
}

// With the gate off, the magnet's full state is not even a local mode. With it on, it has most of
// the weight, and the empty state hardly moves.
TEST(DeepRows, AFlipMayOpenAMode) {
  BoltzmannMachine machine(1, 20, AllEdges(21));
  std::ranges::fill(machine.biases(), -12);
  std::ranges::fill(machine.weights(), 12.0 / 19);
  std::ranges::fill(machine.weights().first(20), 6.1);
  machine.biases()[0] = -2;
  ForcedRows(machine, {BitMatrix(1, 1)}).ExpectConditionals(0);
}

TEST(DeepRows, DrawsFollowTheConditionals) {
  Observations row{BitMatrix(1, 4), BitMatrix(1, 4)};
  row.values.Set(0, 0, true);
  row.missing.Set(0, 1, true);
  row.missing.Set(0, 3, true);
  const BoltzmannMachine machine = Randomized(BoltzmannMachine::Deep(4, {4, 3}), 1, Rng(3));
  const ForcedRows forced(machine, row);
  std::vector<double> shares(16);
  for (size_t run = 0; run < 20; ++run) {
    for (const uint32_t state :
         forced.Given(0, forced.forced).Sample(Kernels::Best(), 200, 4, Rng(run)).rows.States())
      shares[state] += 1.0 / 4000;
  }
  std::vector<double> p = BruteForce(machine).p;
  for (size_t s = 0; s < p.size(); ++s) p[s] *= (s & 0b0101) == 0b0001 ? 1 : 0;
  const double total = std::reduce(p.begin(), p.end());
  for (double& value : p) value /= total;
  EXPECT_THAT(shares, AllNear(p, 0.03));
}

TEST(DeepRows, ManyRowsAreEstimatedWhereAFewAreExact) {
  const BoltzmannMachine machine = Randomized(BoltzmannMachine::Deep(10, {18, 18}), 0.5, Rng(4));
  const Observations data = RandomRowsWithHoles(200, 10);
  const LogZEstimate z = FindLogZ(Kernels::Best(), machine, {}, Rng(0));
  const Likelihood many = LogLikelihood(Kernels::Best(), machine, data, z, {}, Rng(1));
  const Likelihood few = LogLikelihood(Kernels::Best(), machine,
                                       data.Rows(std::vector<size_t>{0, 1, 2}), z, {}, Rng(1));
  ASSERT_TRUE(few.exact && !many.exact && many.converged);
  for (size_t r = 0; r < 3; ++r) EXPECT_NEAR(many.rows[r], few.rows[r], 4 * many.row_errors[r]);
}

}  // namespace
}  // namespace boltzlab
