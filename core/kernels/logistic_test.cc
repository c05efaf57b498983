#include "core/kernels/logistic.h"

#include <cmath>
#include <vector>

#include "core/base/math.h"
#include "core/base/random.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

// Column 0 regressed on the ones and every other column, with some weights at zero.
struct BitRegression {
  BitRegression(size_t row_count, size_t columns, double scale, Rng rng)
      : words(row_count * DivideUp(columns, 64)), rows{words.data(), row_count, columns} {
    for (size_t r = 0; r < row_count; ++r) {
      for (size_t c = 0; c < columns; ++c) rows.Set(r, c, rng.Uniform() < 0.3);
    }
    for (uint32_t c = columns; c > 0; --c) {
      inputs.push_back(c);
      weights.push_back(c % 5 == 4 ? 0 : scale * rng.Normal());
    }
  }

  LinearField field() const { return {inputs, weights}; }

  double LossByDefinition() const {
    double loss = 0;
    for (size_t r = 0; r < rows.rows; ++r) {
      double t = weights[0];
      for (size_t i = 1; i < inputs.size(); ++i) t += rows.Get(r, inputs[i]) ? weights[i] : 0;
      loss += Softplus(t) - (rows.Get(r, 0) ? t : 0);
    }
    return loss / static_cast<double>(rows.rows);
  }

  // The loss, the gradient and the Hessian, end to end.
  std::vector<double> All(const Kernels& kernels) const {
    const DesignMatrix data(rows);
    const size_t size = inputs.size();
    std::vector<double> all(1 + size + size * size);
    all[0] = Regression{&data, 0}.Loss(kernels, field(), std::span(all).subspan(1, size));
    Regression{&data, 0}.Hessian(kernels, field(), std::span(all).subspan(1 + size));
    return all;
  }

  std::vector<double> AllExponential(const Kernels& kernels) const {
    const DesignMatrix data(rows);
    const size_t size = inputs.size();
    std::vector<double> all(1 + size + size * size);
    all[0] = Regression{&data, 0, LossKind::kExponential}.Loss(kernels, field(),
                                                               std::span(all).subspan(1, size));
    Regression{&data, 0, LossKind::kExponential}.Hessian(kernels, field(),
                                                         std::span(all).subspan(1 + size));
    return all;
  }

  std::vector<uint64_t> words;
  MutableBitRows rows;
  std::vector<uint32_t> inputs;
  std::vector<double> weights;
};

TEST(Logistic, TheReferenceMatchesTheDefinitionAndFiniteDifferences) {
  BitRegression regression(700, 6, 1, Rng(1));  // Most rows repeat.
  const std::vector<double> all = regression.All(Kernels::Reference());
  EXPECT_NEAR(all[0], regression.LossByDefinition(), 1e-12);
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

TEST(Logistic, EveryTargetMatchesTheReferenceAndItsFamilyExactly) {
  const std::vector<std::pair<size_t, size_t>> shapes = {{1, 1},    {255, 63}, {256, 64},
                                                         {257, 65}, {900, 3},  {9000, 30}};
  for (const auto& [rows, columns] : shapes) {
    const BitRegression regression(rows, columns, 0.5, Rng(rows));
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

TEST(ExponentialLoss, EveryTargetMatchesTheReferenceAndItsFiniteDifferences) {
  BitRegression regression(700, 9, 0.5, Rng(5));
  const std::vector<double> expected = regression.AllExponential(Kernels::Reference());
  for (const Kernels& kernels : Kernels::AllVector())
    EXPECT_THAT(regression.AllExponential(kernels), AllNear(expected, 2e-6)) << kernels.name();
  constexpr double kStep = 1e-7;
  for (size_t i = 0; i < 9; ++i) {
    regression.weights[i] += kStep;
    const std::vector<double> above = regression.AllExponential(Kernels::Reference());
    regression.weights[i] -= kStep;
    EXPECT_NEAR(expected[1 + i], (above[0] - expected[0]) / kStep, 1e-6);
    for (size_t j = 0; j < 9; ++j)
      EXPECT_NEAR(expected[10 + 9 * i + j], (above[1 + j] - expected[1 + j]) / kStep, 1e-6);
  }
}

TEST(ExponentialLoss, StaysFiniteWithWeightsOfTenThousand) {
  const BitRegression regression(300, 8, 1e4, Rng(2));
  const double expected = regression.AllExponential(Kernels::Reference())[0];
  for (const Kernels& kernels : Kernels::AllVector())
    EXPECT_NEAR(regression.AllExponential(kernels)[0] / expected, 1, 1e-5) << kernels.name();
}

TEST(Logistic, StaysAccurateWithWeightsOfTenThousand) {
  const BitRegression regression(300, 8, 1e4, Rng(2));
  const std::vector<double> expected = regression.All(Kernels::Reference());
  for (const Kernels& kernels : Kernels::AllVector()) {
    std::vector<double> all = regression.All(kernels);
    EXPECT_NEAR(all[0] / expected[0], 1, 1e-6) << kernels.name();
    all[0] = expected[0];
    EXPECT_THAT(all, AllNear(expected, 1e-6)) << kernels.name();
  }
}

TEST(Logistic, GivesLeadingRowsOfTheHessianAlone) {
  const BitRegression regression(300, 8, 1, Rng(3));
  std::vector<double> two_rows(16);
  const DesignMatrix data(regression.rows);
  Regression{&data, 0}.Hessian(Kernels::Best(), regression.field(), two_rows);
  const std::vector<double> all = regression.All(Kernels::Best());
  EXPECT_THAT(two_rows, testing::ElementsAreArray(&all[9], 16));
}

TEST(Logistic, NamesAColumnThatIsNotThere) {
  BitRegression regression(10, 3, 1, Rng(4));
  regression.inputs[1] = 7;
  EXPECT_EQ(ErrorOf([&] { regression.All(Kernels::Best()); }), "a field reads column 7 of 3");
}

// On every column and the intercept's, with some weights at zero.
struct RealRegression {
  RealRegression(size_t rows, size_t columns, Rng rng) : data(rows, columns) {
    for (size_t r = 0; r < rows; ++r) {
      for (size_t c = 0; c <= data.offsets(); ++c)
        data.Set(r, c, static_cast<float>(rng.Uniform()));
      data.Set(r, data.response(), static_cast<float>(rng.Below(2)));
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
    all[0] = Regression{&data, data.response()}.Loss(kernels, {inputs, weights},
                                                     std::span(all).subspan(1, size));
    Regression{&data, data.response()}.Hessian(kernels, {inputs, weights},
                                               std::span(all).subspan(1 + size));
    return all;
  }

  DesignMatrix data;
  std::vector<uint32_t> inputs;
  std::vector<double> weights;
};

TEST(RealLogistic, TheReferenceMatchesTheDefinitionAndFiniteDifferences) {
  RealRegression regression(300, 5, Rng(1));
  const DesignMatrix& data = regression.data;
  double loss = 0;
  for (size_t r = 0; r < 300; ++r) {
    double t = data.Get(r, data.offsets());
    for (size_t i = 0; i < 6; ++i) t += regression.weights[i] * data.Get(r, regression.inputs[i]);
    loss += std::log1p(std::exp(t)) - data.Get(r, data.response()) * t;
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

TEST(RealLogistic, EveryTargetMatchesTheReferenceAndItsFamilyExactly) {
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
