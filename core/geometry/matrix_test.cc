#include "core/geometry/matrix.h"

#include <algorithm>
#include <cmath>

#include "core/base/testing.h"
#include "core/geometry/testing.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;

SquareMatrix TwoByTwo(const std::vector<double>& entries) {
  SquareMatrix matrix(2);
  std::ranges::copy(entries, matrix.values().begin());
  return matrix;
}

TEST(SolvePositive, ReadsOnlyTheLowerTriangle) {
  std::vector<double> v = {6, 7};
  ASSERT_TRUE(SolvePositive(TwoByTwo({4, 99, 1, 3}), v));
  EXPECT_THAT(v, AllNear(std::vector{1.0, 2.0}, 1e-14));
}

TEST(SolvePositive, LeavesTheVectorAloneIfTheMatrixIsIndefinite) {
  std::vector<double> v = {6, 7};
  EXPECT_FALSE(SolvePositive(TwoByTwo({1, 2, 2, 1}), v));
  EXPECT_THAT(v, ElementsAre(6, 7));
  EXPECT_THROW(Inverse(TwoByTwo({1, 2, 2, 1})), std::invalid_argument);
}

TEST(Matrix, InverseBlockAndQuadraticFormMatchHandCalculation) {
  const SquareMatrix matrix = TwoByTwo({2, 1, 1, 3});
  const SquareMatrix inverse = Inverse(matrix);
  EXPECT_NEAR(inverse(0, 0), 0.6, 1e-15);
  EXPECT_NEAR(inverse(0, 1), -0.2, 1e-15);
  EXPECT_EQ(matrix.Block(std::vector<size_t>{1})(0, 0), 3);
  EXPECT_EQ(QuadraticForm(matrix, std::vector{1.0, -2.0}), 10);
}

TEST(Decompose, GivesRisingValuesAndOneUnitVectorARow) {
  SquareMatrix matrix(3);
  std::ranges::copy(std::vector{2, -1, 0, -1, 2, -1, 0, -1, 2}, matrix.values().begin());
  const Eigensystem system = Decompose(matrix);
  EXPECT_THAT(system.values, AllNear(std::vector{2 - std::sqrt(2), 2.0, 2 + std::sqrt(2)}, 1e-13));
  for (size_t i = 0; i < 3; ++i) {
    EXPECT_NEAR(QuadraticForm(matrix, system.vectors.values().subspan(3 * i, 3)), system.values[i],
                1e-13);
  }
}

}  // namespace
}  // namespace boltzlab
