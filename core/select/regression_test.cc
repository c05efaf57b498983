#include "core/select/regression.h"

#include "core/base/testing.h"
#include "core/data/row_weights.h"
#include "core/select/lasso.h"
#include "core/select/testing.h"

namespace boltzlab {
namespace {

// Whole weights give the loss of the rows repeated, and so the same lasso at any lambda.
TEST(RegressionTest, WeightsActAsRepeatedRowsInBothKindsOfColumns) {
  Rng rng(1);
  Observations data{ChainsOf(5, 300, 5, 2, rng)};
  std::vector<size_t> repeats;
  for (size_t r = 0; r < data.rows(); ++r) {
    const size_t count = 1 + rng.Below(data.values.Get(r, 0) == data.values.Get(r, 4) ? 9 : 2);
    data.weights.push_back(static_cast<double>(count));
    repeats.insert(repeats.end(), count, r);
  }
  const BitMatrix repeated = data.values.Rows(repeats);
  const BitColumns plain(repeated.view());
  const std::vector<double> weights = EffectiveWeights(data.weights);
  const BitColumns bits(data.values.view(), weights);
  RealColumns reals(data.rows(), 4, weights);
  for (size_t r = 0; r < data.rows(); ++r) {
    for (size_t c = 0; c < 4; ++c) reals(r, c) = data.values.Get(r, c) ? 1 : 0;
    reals(r, reals.ones()) = 1;
    reals(r, reals.signs()) = data.values.Get(r, 4) ? -1 : 1;
  }
  const std::vector<uint32_t> inputs = FirstSlots(4);
  const std::vector<double> point = {0.3, -1, 0.5, 2};
  for (const Kernels& kernels : {Kernels::Best(), Kernels::Reference()}) {
    std::vector<double> expected(16);
    RegressionOf(kernels, plain, 4).hessian({inputs, point}, expected);
    for (const Regression& regression :
         {RegressionOf(kernels, bits, 4), RegressionOf(kernels, reals)}) {
      std::vector<double> hessian(16);
      regression.hessian({inputs, point}, hessian);
      EXPECT_THAT(hessian, AllNear(expected, 1e-6));
      EXPECT_DOUBLE_EQ(regression.rows, EffectiveRows(data));
    }
    LogisticLasso whole(kernels, plain, repeated.ColumnMeans(), 4, inputs);
    ASSERT_TRUE(whole.Fit(0.02));
    for (LogisticLasso lasso :
         {LogisticLasso(kernels, bits, MeansOf(WeighColumns(data)), 4, inputs),
          LogisticLasso(kernels, reals, inputs)}) {
      ASSERT_TRUE(lasso.Fit(0.02));
      EXPECT_NEAR(lasso.loss(), whole.loss(), 1e-4);
      EXPECT_THAT(lasso.weights(), AllNear(whole.weights(), 2e-3));
    }
  }
}

}  // namespace
}  // namespace boltzlab
