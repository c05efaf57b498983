#include "core/select/lasso.h"

#include <cmath>
#include <numeric>

#include "core/base/math.h"
#include "core/base/testing.h"
#include "core/select/testing.h"

namespace boltzlab {
namespace {

// Follows a path for `target`, and checks the Karush-Kuhn-Tucker conditions by a plain loop.
void ExpectOptimalPath(const BitMatrix& data, uint32_t target,
                       const std::vector<uint32_t>& inputs) {
  const BitColumns columns(data.view());
  const std::vector<double> means = data.ColumnMeans();
  const auto rows = static_cast<double>(data.rows());
  LogisticLasso lasso(Kernels::Best(), columns, means, target, inputs);
  for (const double share : {1.001, 0.99, 0.5, 0.1, 0.09, 0.01}) {
    const double lambda = share * lasso.largest_lambda();
    ASSERT_TRUE(lasso.Fit(lambda)) << share;
    EXPECT_EQ(std::ranges::all_of(lasso.weights(), [](double w) { return w == 0; }), share > 1);
    std::vector<double> pulls(inputs.size());
    double loss = 0;
    double mean_residual = 0;
    for (size_t r = 0; r < data.rows(); ++r) {
      double t = lasso.intercept();
      for (size_t i = 0; i < inputs.size(); ++i) t += data.Get(r, inputs[i]) * lasso.weights()[i];
      loss += Softplus(data.Get(r, target) ? -t : t) / rows;
      const double residual = (data.Get(r, target) - Sigmoid(t)) / rows;
      mean_residual += residual;
      for (size_t i = 0; i < inputs.size(); ++i) {
        const double mean = means[inputs[i]];
        pulls[i] += residual * (data.Get(r, inputs[i]) - mean) / std::sqrt(mean * (1 - mean));
      }
    }
    EXPECT_NEAR(lasso.loss(), loss, 1e-6);
    EXPECT_NEAR(mean_residual, 0, 1e-4);
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (lasso.weights()[i] == 0) {
        EXPECT_LT(std::abs(pulls[i]), lambda + 1e-4) << share;
      } else {
        EXPECT_NEAR(pulls[i], std::copysign(lambda, lasso.weights()[i]), 1e-4) << share;
      }
    }
  }
}

TEST(LogisticLasso, IsOptimalWithManyRowsAndWithFewerRowsThanInputs) {
  std::vector<uint32_t> inputs(59);
  std::iota(inputs.begin(), inputs.end(), 1);
  for (const size_t rows : {30, 50, 150, 1000}) {
    SCOPED_TRACE(rows);
    ExpectOptimalPath(KnownGraph(6, 10, 3, rows, Rng(rows)).data, 0, inputs);
  }
}

TEST(LogisticLasso, IsOptimalUnderSeparationAndWithEqualInputs) {
  const BitMatrix data = AwkwardColumns(200, 8, Rng(1));
  ExpectOptimalPath(data, 0, {1, 4, 5, 6, 7});
  ExpectOptimalPath(data, 4, {0, 1, 5, 6, 7});
  ExpectOptimalPath(data, 5, {0, 1, 4, 6, 7});
}

TEST(LogisticLasso, NamesAConstantColumn) {
  EXPECT_THAT(ErrorOf([] { ExpectOptimalPath(AwkwardColumns(20, 6, Rng(1)), 0, {2}); }),
              testing::HasSubstr("column 2 is constant"));
}

}  // namespace
}  // namespace boltzlab
