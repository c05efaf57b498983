#include "core/kernels/real_logistic.h"

#include <cmath>
#include <vector>

#include "core/base/math.h"
#include "core/base/random.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

// On every column and the intercept's, with some weights at zero.
struct RealRegression {
  RealRegression(size_t rows, size_t columns, Rng rng) : data(rows, columns) {
    for (size_t r = 0; r < rows; ++r) {
      for (size_t c = 0; c <= data.offsets(); ++c) data(r, c) = static_cast<float>(rng.Uniform());
      data(r, data.signs()) = rng.Below(2) == 0 ? 1 : -1;
    }
    for (uint32_t c = 0; c <= columns; ++c) {
      inputs.push_back(data.ones() - c);
      weights.push_back(c % 5 == 4 ? 0 : rng.Normal() / 2);
    }
  }

  // The loss, the gradient and the Hessian, end to end.
  std::vector<double> All(const Kernels& kernels) const {
    const size_t size = inputs.size();
    std::vector<double> all(1 + size + size * size);
    all[0] = LogisticLoss(kernels, data, {inputs, weights}, std::span(all).subspan(1, size));
    LogisticHessian(kernels, data, {inputs, weights}, std::span(all).subspan(1 + size));
    return all;
  }

  RealColumns data;
  std::vector<uint32_t> inputs;
  std::vector<double> weights;
};

TEST(RealLogistic, TheTwinMatchesTheDefinitionAndFiniteDifferences) {
  RealRegression regression(300, 5, Rng(1));
  const RealColumns& data = regression.data;
  double loss = 0;
  for (size_t r = 0; r < 300; ++r) {
    double t = data(r, data.offsets());
    for (size_t i = 0; i < 6; ++i) t += regression.weights[i] * data(r, regression.inputs[i]);
    loss += std::log1p(std::exp(t)) - (data(r, data.signs()) < 0 ? t : 0);
  }
  const std::vector<double> all = regression.All(Kernels::Reference());
  EXPECT_NEAR(all[0], loss / 300, 1e-12);
  constexpr double kStep = 1e-5;
  for (size_t i = 0; i < 6; ++i) {
    regression.weights[i] += kStep;
    const std::vector<double> above = regression.All(Kernels::Reference());
    regression.weights[i] -= 2 * kStep;
    const std::vector<double> below = regression.All(Kernels::Reference());
    regression.weights[i] += kStep;
    EXPECT_NEAR(all[1 + i], (above[0] - below[0]) / (2 * kStep), 1e-8);
    for (size_t j = 0; j < 6; ++j) {
      EXPECT_NEAR(all[7 + 6 * i + j], (above[1 + j] - below[1 + j]) / (2 * kStep), 1e-8);
    }
  }
}

TEST(RealLogistic, EveryTargetMatchesTheTwinAndItsFamilyExactly) {
  for (const auto& [rows, columns] : {std::pair{1, 0}, {255, 7}, {256, 1}, {257, 33}, {9000, 6}}) {
    const RealRegression regression(rows, columns, Rng(rows));
    const std::vector<double> expected = regression.All(Kernels::Reference());
    for (const Kernels& kernels : Kernels::AllVector()) {
      SCOPED_TRACE(kernels.name());
      const std::vector<double> all = regression.All(kernels);
      EXPECT_THAT(all, AllNear(expected, 1e-6)) << rows << " x " << columns;
      if (kernels.family() == Kernels::Best().family()) {
        EXPECT_EQ(all, regression.All(Kernels::Best()));
      }
    }
  }
}

}  // namespace
}  // namespace boltzlab
