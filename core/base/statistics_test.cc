#include "core/base/statistics.h"

#include <cmath>
#include <numbers>
#include <vector>

#include "core/base/math.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

TEST(Moments, SurviveALargeOffset) {
  const Moments moments = MomentsOf(std::vector{1e9 + 1, 1e9 + 2, 1e9 + 6});
  EXPECT_EQ(moments.mean, 1e9 + 3);
  EXPECT_DOUBLE_EQ(moments.sd, std::sqrt(7));
  EXPECT_DOUBLE_EQ(moments.se(), std::sqrt(7.0 / 3));
}

TEST(Moments, EqualValuesHaveNoSpreadAndNoValuesAreRefused) {
  const Moments moments = MomentsOf(std::vector(7, 0.1));
  EXPECT_EQ(moments.mean, 0.1);
  EXPECT_EQ(moments.sd, 0);
  EXPECT_THROW(MomentsOf({}), std::invalid_argument);
}

TEST(MeanInterval, IsStudentsAndUnboundedForOneValue) {
  // With one degree of freedom, Student's distribution is Cauchy's.
  const double critical = std::tan(0.475 * std::numbers::pi);
  const Interval interval = MeanInterval(std::vector{1.0, 3.0});
  EXPECT_NEAR(interval.low, 2 - critical, 1e-9);
  EXPECT_NEAR(interval.high, 2 + critical, 1e-9);
  EXPECT_EQ(MeanInterval(std::vector{1.0}).low, -HUGE_VAL);
  EXPECT_EQ(MeanInterval(std::vector{1.0}).high, HUGE_VAL);
}

TEST(Distributions, MatchPrintedTables) {
  EXPECT_NEAR(StudentCritical(0.05, 19), 2.093, 5e-4);
  EXPECT_NEAR(StudentCritical(0.01, 1e6), 2.576, 5e-4);
  EXPECT_EQ(ChiSquareTail(0), 1);
  EXPECT_NEAR(ChiSquareTail(3.8415), 0.05, 1e-5);
  EXPECT_NEAR(ChiSquareTail(10.828), 0.001, 1e-6);
}

TEST(Math, SigmoidAndSoftplusMatchTheirFormulasAndNeverOverflow) {
  for (const double t : {-40.0, -1.5, 0.0, 0.25, 40.0}) {
    EXPECT_DOUBLE_EQ(Sigmoid(t), 1 / (1 + std::exp(-t)));
    EXPECT_DOUBLE_EQ(Softplus(t), std::log1p(std::exp(t)));
  }
  EXPECT_EQ(Sigmoid(10'000), 1);
  EXPECT_EQ(Sigmoid(-10'000), 0);
  EXPECT_EQ(Softplus(10'000), 10'000);
  EXPECT_EQ(Softplus(-10'000), 0);
}

}  // namespace
}  // namespace boltzlab
