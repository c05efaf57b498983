#include "core/select/ebic_path.h"

#include <algorithm>
#include <numeric>

#include "core/base/math.h"
#include "core/base/testing.h"
#include "core/kernels/cooccurrence.h"
#include "core/select/testing.h"

namespace boltzlab {
namespace {

void ExpectTheLeastEbic(const BitMatrix& data, uint32_t target, const LassoOptions& options = {}) {
  const DesignMatrix columns(data.view());
  const auto rows = static_cast<double>(data.rows());
  const double price = PriceOfWeight(rows, data.columns() - 1, 0.25);
  std::vector<uint32_t> inputs(data.columns());
  std::iota(inputs.begin(), inputs.end(), 0);
  std::erase(inputs, target);
  const NodeFit found =
      FollowPath({Kernels::Best(), {&columns, target}, inputs, options}, price, 20);

  Lasso lasso(Kernels::Best(), {&columns, target}, inputs);
  double least = HUGE_VAL;
  std::vector<double> expected;
  for (int step = 0; step < 100; ++step) {
    const double before = lasso.loss();
    ASSERT_TRUE(lasso.Fit(lasso.largest_lambda() * std::pow(1e-4, step / 99.0)));
    const auto size = std::ssize(inputs) - std::ranges::count(lasso.weights(), 0.0);
    const double ebic = 2 * rows * lasso.loss() + price * static_cast<double>(size);
    if (ebic < least) expected.assign(lasso.weights().begin(), lasso.weights().end());
    least = std::min(least, ebic);
    if (step >= 4 && before - lasso.loss() < 1e-5 * lasso.null_loss()) break;  // As glmnet does.
  }
  std::vector<double> weights;
  for (const uint32_t input : inputs) weights.push_back(found.WeightOf(input));
  EXPECT_THAT(weights, AllNear(expected, 0.005)) << target << " of " << data.columns();
}

TEST(FollowPath, FindsTheLeastEbicOfAPathWhoseEveryFitHasConverged) {
  // With 12 variables the end of the path is taken in strides; with 60, most inputs sit out most
  // steps.
  for (const size_t variables : {12, 60}) {
    Rng rng(variables);
    BitMatrix data = BitMatrix::Random(400, variables, 0.3, rng);
    for (size_t r = 0; r < data.rows(); ++r) {
      for (size_t c = 2; c < variables; ++c) {
        if (rng.Uniform() < 0.5) data.Set(r, c, data.Get(r, c - 1 - rng.Below(2)));
      }
    }
    for (uint32_t target = 0; target < 12; ++target) ExpectTheLeastEbic(data, target);
  }
}

TEST(FollowPath, FindsItWithGuessedHessiansAndFromASteepStart) {
  Rng rng(1);
  BitMatrix data(0, 40);
  for (size_t r = 0; r < 5000; ++r)
    data.Append(BitMatrix::Random(1, 40, Sigmoid(1.5 * rng.Normal() - 1), rng).view());
  const std::vector<uint32_t> counts = Cooccurrences(Kernels::Best(), data.view());
  for (uint32_t target = 0; target < 4; ++target)
    ExpectTheLeastEbic(data, target, {.cooccurrences = counts});
}

// Newton's first step goes much too far, so that the loss rises at the next lambda.
TEST(FollowPath, GoesOnAfterARareColumnHasMetARareNeighbour) {
  for (const size_t both : {60, 90, 120, 150, 180}) {
    BitMatrix data(16'000, 3);
    for (size_t r = 0; r < 260; ++r) data.Set(r, 0, true);
    for (size_t r = 260 - both; r < 660 - both; ++r) data.Set(r, 1, true);
    for (size_t r = 0; r < 400; ++r) data.Set(r < 30 ? r : 1000 + r, 2, true);
    ExpectTheLeastEbic(data, 0);
  }
}

}  // namespace
}  // namespace boltzlab
