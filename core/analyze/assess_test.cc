#include "core/analyze/assess.h"

#include "core/infer/testing.h"

namespace boltzlab {
namespace {

TEST(HeldOutLikelihoodTest, IsNearMinusTheEntropyOfTheSource) {
  const HeldOut held_out =
      HeldOutLikelihood(Kernels::Best(), {ChainRows(4001, 5, 2, Rng(10))}, {}, Rng(0));
  const double stay = Sigmoid(1);
  const double step = stay * std::log(stay) + (1 - stay) * std::log(1 - stay);
  EXPECT_EQ(held_out.rows, 4001);
  EXPECT_NEAR(held_out.model.mean, std::log(0.5) + 4 * step, 3 * held_out.model.rows_se);
  EXPECT_NEAR(held_out.independent.mean, 5 * std::log(0.5), 0.005);
}

// Weights of 3 on the rows that begin with 1 turn a fair chain into one that begins with 1 three
// times in four.
TEST(AssessTest, CountsRowsByTheirWeights) {
  Observations data{ChainRows(4000, 3, 2, Rng(11))};
  for (size_t r = 0; r < data.rows(); ++r) data.weights.push_back(data.values.Get(r, 0) ? 3 : 1);
  const Assessment seen = Assess(Kernels::Best(), data, {}, BoltzmannMachine(3, 0, {}));
  const double stay = Sigmoid(1);
  EXPECT_EQ(seen.known_cells[0], 4000);
  EXPECT_NEAR(seen.means[0].data, 0.75, 0.02);
  EXPECT_NEAR(seen.pairs[0].data, 0.75 * stay, 0.025);
  const double all_ones = 0.75 * stay * stay;
  EXPECT_NEAR(seen.row_sums[3].data, all_ones, 0.025);
  EXPECT_NEAR(seen.row_sums[3].model, 0.125, 0.005);
  // Kish's effective number is four fifths of the rows.
  EXPECT_NEAR(seen.row_sum_intervals[3].high - seen.row_sum_intervals[3].low,
              2 * 1.96 * std::sqrt(all_ones * (1 - all_ones) / 3200), 0.001);
  const auto plogp = [](double p) { return p * std::log(p) + (1 - p) * std::log(1 - p); };
  const HeldOutMean score = seen.held_out.value_or(HeldOut()).model;
  EXPECT_NEAR(score.mean, plogp(0.75) + 2 * plogp(stay), 3 * score.rows_se);
}

}  // namespace
}  // namespace boltzlab
