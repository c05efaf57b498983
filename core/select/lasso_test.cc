#include "core/learn/lasso.h"

#include <cmath>
#include <numeric>

#include "core/base/math.h"
#include "core/base/testing.h"
#include "core/data/row_weights.h"
#include "core/select/testing.h"

namespace boltzlab {
namespace {

// Follows a path for `target`, and checks the Karush-Kuhn-Tucker conditions by a plain loop.
void ExpectOptimalPath(const BitMatrix& data, uint32_t target,
                       const std::vector<uint32_t>& inputs) {
  const DesignMatrix columns(data.view());
  const std::vector<double> means = data.ColumnMeans();
  const auto rows = static_cast<double>(data.rows());
  Lasso lasso(Kernels::Best(), {&columns, target}, inputs);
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

TEST(Lasso, IsOptimalWithManyRowsAndWithFewerRowsThanInputs) {
  std::vector<uint32_t> inputs(59);
  std::iota(inputs.begin(), inputs.end(), 1);
  for (const size_t rows : {30, 50, 150, 1000}) {
    SCOPED_TRACE(rows);
    ExpectOptimalPath(KnownGraph(6, 10, 3, rows, Rng(rows)).data, 0, inputs);
  }
}

TEST(Lasso, IsOptimalUnderSeparationAndWithEqualInputs) {
  const BitMatrix data = AwkwardColumns(200, 8, Rng(1));
  ExpectOptimalPath(data, 0, {1, 4, 5, 6, 7});
  ExpectOptimalPath(data, 4, {0, 1, 5, 6, 7});
  ExpectOptimalPath(data, 5, {0, 1, 4, 6, 7});
}

TEST(Lasso, NamesAConstantColumn) {
  EXPECT_THAT(ErrorOf([] { ExpectOptimalPath(AwkwardColumns(20, 6, Rng(1)), 0, {2}); }),
              testing::HasSubstr("column 2 is constant"));
}

// Whole weights give the loss of the rows repeated, and so the same lasso at any lambda.
TEST(Lasso, WeightsActAsRepeatedRowsInBothKindsOfColumns) {
  Rng rng(1);
  Observations data{ChainsOf(5, 300, 5, 2, rng)};
  std::vector<size_t> repeats;
  for (size_t r = 0; r < data.rows(); ++r) {
    const size_t count = 1 + rng.Below(data.values.Get(r, 0) == data.values.Get(r, 4) ? 9 : 2);
    data.weights.push_back(static_cast<double>(count));
    repeats.insert(repeats.end(), count, r);
  }
  const BitMatrix repeated = data.values.Rows(repeats);
  const DesignMatrix plain(repeated.view());
  const std::vector<double> weights = EffectiveWeights(data.weights);
  const DesignMatrix bits(data.values.view(), weights);
  DesignMatrix reals(data.rows(), 4, weights);
  for (size_t r = 0; r < data.rows(); ++r) {
    for (size_t c = 0; c < 4; ++c) reals.Set(r, c, data.values.Get(r, c) ? 1 : 0);
    reals.Set(r, reals.ones(), 1);
    reals.Set(r, reals.response(), data.values.Get(r, 4) ? 1 : 0);
  }
  const std::vector<uint32_t> inputs = {0, 1, 2, 3};
  const std::vector<double> point = {0.3, -1, 0.5, 2};
  for (const Kernels& kernels : {Kernels::Best(), Kernels::Reference()}) {
    std::vector<double> expected(16);
    Regression{&plain, 4}.Hessian(kernels, {inputs, point}, expected);
    for (const Regression& regression :
         {Regression{&bits, 4}, Regression{&reals, reals.response()}}) {
      std::vector<double> hessian(16);
      regression.Hessian(kernels, {inputs, point}, hessian);
      EXPECT_THAT(hessian, AllNear(expected, 1e-6));
      EXPECT_DOUBLE_EQ(regression.data->effective_rows(), EffectiveRows(data));
    }
    Lasso whole(kernels, {&plain, 4}, inputs);
    ASSERT_TRUE(whole.Fit(0.02));
    for (Lasso lasso :
         {Lasso(kernels, {&bits, 4}, inputs), Lasso(kernels, {&reals, reals.response()}, inputs)}) {
      ASSERT_TRUE(lasso.Fit(0.02));
      EXPECT_NEAR(lasso.loss(), whole.loss(), 1e-4);
      EXPECT_THAT(lasso.weights(), AllNear(whole.weights(), 2e-3));
    }
  }
}

}  // namespace
}  // namespace boltzlab
