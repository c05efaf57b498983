#include "core/learn/quasi_newton.h"

#include <cmath>
#include <stdexcept>
#include <vector>

#include "core/base/math.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

double Rosenbrock(std::span<const double> x, std::span<double> gradient) {
  const double valley = x[1] - x[0] * x[0];
  gradient[0] = 2 * (x[0] - 1) - 400 * x[0] * valley;
  gradient[1] = 200 * valley;
  return Square(x[0] - 1) + 100 * Square(valley);
}

TEST(Minimize, FindsTheBottomOfACurvedValley) {
  std::vector<double> point = {-1.2, 1};
  EXPECT_EQ(Minimize(Rosenbrock, {}, point).reason, StopReason::kConverged);
  EXPECT_THAT(point, AllNear(std::vector{1.0, 1.0}, 1e-5));
}

// Near the saddle the slope grows along the step, so the search must lengthen it.
TEST(Minimize, LeavesASaddleInAFewSteps) {
  const auto wells = [](std::span<const double> x, std::span<double> gradient) {
    gradient[0] = 0.04 * x[0] * (x[0] * x[0] - 1);
    return 0.01 * Square(x[0] * x[0] - 1);
  };
  std::vector<double> point = {1e-3};
  EXPECT_EQ(Minimize(wells, {.max_iterations = 12}, point).reason, StopReason::kConverged);
  EXPECT_NEAR(std::abs(point[0]), 1, 1e-4);
}

TEST(Minimize, BacksAwayFromWhereTheObjectiveIsUndefined) {
  const auto barrier = [](std::span<const double> x, std::span<double> gradient) {
    gradient[0] = x[0] > 0 ? 10 - 1 / x[0] : std::nan("");
    return 10 * x[0] - std::log(x[0]);
  };
  std::vector<double> point = {1};
  EXPECT_EQ(Minimize(barrier, {}, point).reason, StopReason::kConverged);
  EXPECT_NEAR(point[0], 0.1, 1e-6);
}

TEST(Minimize, SaysWhenItRanOutOfIterations) {
  std::vector<double> point = {-1.2, 1};
  const FitSummary summary = Minimize(Rosenbrock, {.max_iterations = 3}, point);
  EXPECT_EQ(summary.reason, StopReason::kIterationLimit);
  EXPECT_EQ(summary.iterations, 3);
}

TEST(Minimize, PassesOnAnExceptionAndReportsANan) {
  std::vector<double> point = {2};
  const auto throws = [](auto, auto) -> double { throw std::runtime_error("inside"); };
  EXPECT_EQ(ErrorOf([&] { Minimize(throws, {}, point); }), "inside");
  const auto undefined = [](auto, std::span<double> gradient) {
    return gradient[0] = std::nan("");
  };
  EXPECT_EQ(Minimize(undefined, {}, point).reason, StopReason::kDiverged);
  EXPECT_EQ(point[0], 2);
}

}  // namespace
}  // namespace boltzlab
