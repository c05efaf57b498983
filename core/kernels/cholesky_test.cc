#include "core/kernels/cholesky.h"

#include <cmath>

#include "core/base/testing.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

// Positive definite, and far from diagonal.
double Entry(size_t i, size_t j) {
  return std::pow(0.9, i > j ? i - j : j - i) * (1 + i) * (1 + j);
}

void Fill(size_t size, CholeskySolver& solver) {
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = i; j < size; ++j) solver.Row(i)[j] = Entry(i, j);
  }
}

TEST(CholeskySolver, RecoversASolutionOnRaggedSizesAndWhenUsedAgain) {
  for (const size_t size : {0, 1, 3, 4, 7, 8, 9, 16, 55, 130}) {
    SCOPED_TRACE(size);
    const std::vector<double> x = RandomNormals<double>(size, 1, Rng(1));
    std::vector<double> product(size);
    for (size_t i = 0; i < size; ++i) {
      for (size_t j = 0; j < size; ++j) product[i] += Entry(i, j) * x[j];
    }
    CholeskySolver solver(size);
    CompareWithReference(
        [&](const Kernels& kernels) {
          std::vector<double> v = product;
          Fill(size, solver);
          EXPECT_TRUE(solver.Solve(kernels, v));
          return v;
        },
        [&](const auto& solution, const auto& reference) {
          EXPECT_THAT(solution, AllNear(x, 1e-10));
          EXPECT_THAT(reference, AllNear(x, 1e-10));
        });
  }
}

TEST(CholeskySolver, RefusesAMatrixThatIsNotPositiveAndThenRecovers) {
  constexpr size_t kSize = 10;
  OnEveryTarget([](const Kernels& kernels) {
    CholeskySolver solver(kSize);
    std::vector<double> v(kSize);
    for (size_t i = 0; i < kSize; ++i) v[i] = Entry(i, 0);
    const std::vector<double> first_column = v;
    for (const double entry : {1e3, std::nan("")}) {
      Fill(kSize, solver);
      solver.Row(2)[5] = entry;
      EXPECT_FALSE(solver.Solve(kernels, v));
      EXPECT_EQ(v, first_column);
    }
    Fill(kSize, solver);
    EXPECT_TRUE(solver.Solve(kernels, v));
    EXPECT_THAT(v, AllNear(std::vector<double>{1, 0, 0, 0, 0, 0, 0, 0, 0, 0}, 1e-13));
  });
}

}  // namespace
}  // namespace boltzlab
