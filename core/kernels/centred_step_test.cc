#include "core/kernels/centred_step.h"

#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

// The weights, and then the shifts of both layers' biases.
std::vector<float> AfterCentredSteps(const Kernels& kernels, size_t n, size_t m) {
  CentredLayer rows(n);
  CentredLayer columns(m);
  rows.mean = RandomMatrix(1, n, 0.3, Rng(1));
  rows.gradient = RandomMatrix(1, n, 0.1, Rng(2));
  std::ranges::fill(rows.rate_scale.flat(), 2);
  std::ranges::fill(rows.spread.flat(), 0.5F);
  std::ranges::fill(columns.spread.flat(), 0.25F);
  columns.mean = RandomMatrix(1, m, 0.3, Rng(3));
  columns.gradient = RandomMatrix(1, m, 0.1, Rng(4));
  Padded<float> mask = RandomMatrix(n, m, 1, Rng(9));
  for (float& entry : mask.flat()) entry = entry > -1 ? 1 : 0;
  Padded<float> before = RandomMatrix(n, m, 1, Rng(5));
  std::ranges::transform(before.flat(), mask.flat(), before.flat().begin(), std::multiplies());
  Padded<float> weights = before;
  Padded<float> means(n, m);
  Padded<float> squares(n, m);
  std::ranges::fill(squares.flat(), 0.01F);
  for (uint64_t step = 0; step < 3; ++step) {
    const Padded<float> gradient = RandomMatrix(n, m, 0.1, Rng(6 + step));
    CentredStep(kernels,
                {.rate = 0.01F, .l1 = 0.5F, .l2 = 0.5F, .mean_share = 0.5F, .square_share = 0.25F},
                rows, columns, {weights, &mask, gradient, means, squares});
  }
  for (size_t i = 0; i < n; ++i) {
    double change = rows.bias_shift[0][i];  // Of the unit's field, with the others at their means.
    for (size_t j = 0; j < m; ++j) change += (weights[i][j] - before[i][j]) * columns.mean[0][j];
    EXPECT_NEAR(change, 0, 1e-5);
    for (size_t j = 0; j < m; ++j) {
      // The penalty may take a small weight to 0.
      if (mask[i][j] != 0 && std::abs(before[i][j]) < 0.1) continue;
      EXPECT_EQ(weights[i][j] == 0, mask[i][j] == 0);
    }
  }
  std::vector<float> all = Entries(weights);
  for (const CentredLayer* layer : {&rows, &columns})
    std::ranges::copy(Entries(layer->bias_shift), std::back_inserter(all));
  return all;
}

TEST(CentredStepTest, MatchesItsReferenceAndKeepsTheMeanFields) {
  for (const size_t m : {1, 16, 37}) {
    CompareWithReference([&](const Kernels& kernels) { return AfterCentredSteps(kernels, 5, m); },
                         ExpectClose);
  }
}

TEST(CentredStepTest, TheRuleRestsWhereTheGradientEqualsThePenaltysPull) {
  for (const auto& [gradient, rest] : {std::pair(0.6F, 1.0F), {-1.55F, -3.0F}, {0.15F, 0.0F}}) {
    float mean = 0;
    float square = 0;
    float value = 3;
    for (int step = 0; step < 1000; ++step)
      StepRule{.rate = 0.1F, .l1 = 0.2F, .l2 = 0.5F}.Apply(gradient, mean, square, value);
    EXPECT_NEAR(value, rest, 1e-4);
  }
}

}  // namespace
}  // namespace boltzlab
