#include "experiments/claims/evidence.h"

#include <cmath>

#include "core/base/testing.h"

namespace boltzlab {
namespace {

using enum Outcome;
using testing::ElementsAre;

TEST(Rules, DecideOnlyWhenTheWholeIntervalDoes) {
  const Interval interval{2, 1, 3};
  const auto at_limits = [&](Rule (*rule)(double)) {
    std::vector<Outcome> outcomes;
    for (const double limit : {0, 1, 2, 3, 4}) outcomes.push_back(rule(limit)(interval));
    return outcomes;
  };
  EXPECT_THAT(at_limits(Below), ElementsAre(kFails, kFails, kUnclear, kUnclear, kHolds));
  EXPECT_THAT(at_limits(Above), ElementsAre(kHolds, kUnclear, kUnclear, kFails, kFails));
  EXPECT_THAT(at_limits(AtMost), ElementsAre(kFails, kUnclear, kUnclear, kHolds, kHolds));
  EXPECT_THAT(at_limits(AtLeast), ElementsAre(kHolds, kHolds, kUnclear, kUnclear, kFails));
  EXPECT_EQ(Lower(1)({-2, -3, -1.5}), kHolds);
  EXPECT_EQ(Lower(1)({-2, -3, -0.5}), kUnclear);
  EXPECT_EQ(Lower(1)({-0.5, -0.9, -0.1}), kFails);
  EXPECT_EQ(Within(2, 1)(interval), kHolds);
  EXPECT_EQ(Within(2, 0.5)(interval), kUnclear);
  EXPECT_EQ(Within(0, 0.5)(interval), kFails);
  EXPECT_EQ(Within(4, 0.5)(interval), kFails);
}

TEST(Rules, MorePrecisionNeverReversesAnOutcome) {
  for (const Rule& rule : {Lower(1), Higher(1), Within(0, 1), AtMost(1), AtLeast(1)}) {
    for (int tenths = -30; tenths <= 30; ++tenths) {
      const double effect = tenths / 10.0;
      Outcome wider = kUnclear;
      for (int step = 40; step >= 0; --step) {
        const Outcome outcome = rule({effect, effect - step / 10.0, effect + step / 10.0});
        EXPECT_TRUE(wider == kUnclear || outcome == wider) << effect;
        wider = outcome;
      }
    }
  }
}

TEST(Rules, ANanOrAnUnboundedIntervalDecidesNothing) {
  for (const Interval& interval : {Exactly(std::nan("")), Interval{0, -HUGE_VAL, HUGE_VAL}}) {
    for (const auto rule : {Below, Above, AtMost, AtLeast, Lower, Higher}) {
      EXPECT_EQ(rule(1)(interval), kUnclear);
    }
    EXPECT_EQ(Within(0, 1)(interval), kUnclear);
  }
}

TEST(IntervalOf, AShareOnWhichAllAgreeStillHasAWidth) {
  const Interval all = IntervalOf(Share{10, 10}, 0.05);
  EXPECT_NEAR(all.low, std::pow(0.025, 0.1), 1e-12);
  EXPECT_EQ(all.high, 1);
}

}  // namespace
}  // namespace boltzlab
