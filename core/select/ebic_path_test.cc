#include "core/select/ebic_path.h"

#include <algorithm>
#include <numeric>

#include "core/base/testing.h"
#include "core/select/testing.h"

namespace boltzlab {
namespace {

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
    const DesignMatrix columns(data.view());
    const double price = PriceOfWeight(data.rows(), variables - 1, 0.25);
    for (uint32_t target = 0; target < 12; ++target) {
      std::vector<uint32_t> inputs(variables);
      std::iota(inputs.begin(), inputs.end(), 0);
      std::erase(inputs, target);
      Lasso lasso(Kernels::Best(), {&columns, target}, inputs);
      const NodeFit found = FollowPath(lasso, price, 20);

      double least = HUGE_VAL;
      std::vector<double> expected;
      for (int step = 0; step < 100; ++step) {
        ASSERT_TRUE(lasso.Fit(lasso.largest_lambda() * std::pow(1e-4, step / 99.0)));
        const auto size = std::ssize(inputs) - std::ranges::count(lasso.weights(), 0.0);
        const double ebic = 2 * 400 * lasso.loss() + price * static_cast<double>(size);
        if (ebic >= least) continue;
        least = ebic;
        expected.assign(lasso.weights().begin(), lasso.weights().end());
      }
      std::vector<double> weights;
      for (const uint32_t input : inputs) weights.push_back(found.WeightOf(input));
      EXPECT_THAT(weights, AllNear(expected, 0.005)) << target << " of " << variables;
    }
  }
}

}  // namespace
}  // namespace boltzlab
