#include "core/geometry/moment_matching.h"

#include <cmath>

#include "core/base/math.h"
#include "core/base/random.h"
#include "core/base/testing.h"
#include "core/geometry/coordinates.h"

namespace boltzlab {
namespace {

TEST(MatchMoments, RecoversTheFreeThetaFromAFarStartAndLeavesTheOthers) {
  Rng rng(0);
  for (const Kernels& kernels : {Kernels::Best(), Kernels::Reference()}) {
    for (size_t n = 2; n <= 7; ++n) {
      StateTable truth = MakeStateTable(n);
      for (const uint32_t set : Subsets(n, 1, 3)) truth[set] = 0.5 * rng.Normal();
      const std::vector<uint32_t> free = Subsets(n, 1, 2);
      StateTable theta = truth;
      for (const uint32_t set : free) theta[set] = 3 * rng.Normal();
      const StateTable target = EtaFromP(kernels, PFromTheta(kernels, truth));
      EXPECT_EQ(MatchMoments(kernels, free, target, {}, theta).reason, StopReason::kConverged);
      EXPECT_THAT(theta, AllNear(truth, 1e-7)) << n;
    }
  }
}

TEST(MatchMoments, APenaltyBalancesTheMismatch) {
  const std::vector<uint32_t> free = {1};
  StateTable theta(2);
  const FitSummary summary =
      MatchMoments(Kernels::Best(), free, StateTable{1, 1}, {.l2 = {0.1}}, theta);
  EXPECT_EQ(summary.reason, StopReason::kConverged);
  EXPECT_NEAR(1 - Sigmoid(theta[1]), 0.1 * theta[1], 1e-10);
}

TEST(MatchMoments, SaysWhyItStopped) {
  const std::vector<uint32_t> free = {1};
  const auto reason = [&](double mean, size_t iterations) {
    StateTable theta(2);
    return MatchMoments(Kernels::Best(), free, StateTable{1, mean}, {.max_iterations = iterations},
                        theta)
        .reason;
  };
  EXPECT_EQ(reason(0.999, 200), StopReason::kConverged);
  EXPECT_EQ(reason(0.999, 2), StopReason::kIterationLimit);
  EXPECT_EQ(reason(1, 200), StopReason::kNoFiniteMaximum);
  EXPECT_EQ(reason(0, 200), StopReason::kNoFiniteMaximum);
  EXPECT_EQ(reason(std::nan(""), 200), StopReason::kDiverged);
}

}  // namespace
}  // namespace boltzlab
