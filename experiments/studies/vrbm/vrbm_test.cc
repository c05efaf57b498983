#include "experiments/studies/vrbm/vrbm.h"

#include "experiments/studies/sweep/testing.h"

namespace boltzlab::vrbm {
namespace {

TEST(Vrbm, ThePlainRbmBeatsTheBestVbmOnlyOnTheLongSchedule) {
  const std::vector<sweep::Arm> arms = sweep::MainArms(
      RunStudy(MakeStudy(), Profile::kPaper,
               {"replicates=5", "samples=3000", "folds=2", "candidates=2", "curve_samples=2"}),
      "vrbm");
  EXPECT_LT(MeanInterval(sweep::Excess(arms[0], kNone, 3000)).high, 0);
  EXPECT_NEAR(sweep::Excess(arms[0], kNone, 3000).mean, 0.61 - 0.676, 0.04);
  EXPECT_NEAR(sweep::Excess(arms[0], kFull, 3000).mean, 0.63 - 0.676, 0.04);
  EXPECT_NEAR(sweep::Excess(arms[1], kFull, 3000).mean, 0.01, 0.015);
  EXPECT_GT(MomentsOf(sweep::Column(arms[0], kNone, 3000, "non_pairwise")).mean,
            10 * MomentsOf(sweep::Column(arms[1], kNone, 3000, "non_pairwise")).mean);
}

TEST(VrbmClaims, EachFollowsItsTable) {
  sweep::ExpectFlips(MakeStudy(), {{"R1", "vrbm", "kl_true", "method", "rand-cv", 3000, 0.003},
                                   {"R2", "vrbm_curves", "kl_sample", "order", "cif", 100, 2},
                                   {"R3", "vrbm", "kl_true", "method", "cif-htest", 100, -0.06},
                                   {"R3", "vrbm", "kl_true", "method", "cif-htest", 3000, 0.001},
                                   {"R4", "vrbm", "kl_true", "method", "cif-cv", 100, 0.5}});
}

}  // namespace
}  // namespace boltzlab::vrbm
