#include "experiments/studies/vrbm/vrbm.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "experiments/studies/sweep/testing.h"

namespace boltzlab::vrbm {
namespace {

TEST(Vrbm, ThePlainRbmBeatsTheBestVbmOnlyOnTheLongSchedule) {
  const std::vector<sweep::Arm> arms =
      sweep::MainArms(RunStudy(MakeStudy(), Profile::kPaper,
                               {"replicates=5", "samples=3000", "folds=2", "candidates=2",
                                "curve_samples=2", "control_factor=0", "doublings=0", "pilot=0"}),
                      "vrbm");
  EXPECT_LT(MeanInterval(sweep::Excess(arms[0], kNone, 3000)).high, 0);
  EXPECT_NEAR(sweep::Excess(arms[0], kNone, 3000).mean, 0.61 - 0.676, 0.04);
  EXPECT_NEAR(sweep::Excess(arms[0], kFull, 3000).mean, 0.63 - 0.676, 0.04);
  EXPECT_NEAR(sweep::Excess(arms[1], kFull, 3000).mean, 0.01, 0.015);
  EXPECT_GT(MomentsOf(arms[0].Column(kNone, 3000, "non_pairwise")).mean,
            10 * MomentsOf(arms[1].Column(kNone, 3000, "non_pairwise")).mean);
}

// The expected values are from an independent implementation, as means over 16 targets. Targets
// differ by about 0.03 nats, but what edges gain on each is far steadier.
TEST(Vrbm, TheControlGivesTheReferenceValues) {
  struct Expected {
    int hidden;
    double samples;
    std::array<double, 2> from_sample;  // With no visible edges, and with all.
    std::array<double, 2> from_target;
  };
  for (const auto& [hidden, samples, from_sample, from_target] :
       {Expected{2, 700, {1.200, 1.113}, {0.710, 0.702}},
        {2, 3000, {0.821, 0.760}, {0.689, 0.645}},
        {10, 700, {0.928, 0.818}, {0.673, 0.650}},
        {10, 3000, {0.664, 0.588}, {0.570, 0.521}}}) {
    const sweep::Arm control =
        sweep::MainArms(RunStudy(MakeStudy(), Profile::kPaper,
                                 {"learner=ml", "replicates=16", fmt::format("hidden={}", hidden),
                                  fmt::format("samples={}", samples), "folds=2", "candidates=2",
                                  "curve_samples=2", "doublings=0"}),
                        "vrbm")[0];
    for (const auto& [column, expected] :
         {std::pair("kl_sample", from_sample), {"kl_true", from_target}}) {
      const Draws plain = control.Column(kNone, samples, column);
      const Draws full = control.Column(kFull, samples, column);
      const auto expect = [&, column = column](const Draws& draws, double value) {
        const Moments ours = MomentsOf(draws);
        EXPECT_NEAR(ours.mean, value, 3 * std::sqrt(2.0) * ours.se()) << column << " " << ours.se();
      };
      expect(plain, expected[0]);
      expect(full, expected[1]);
      expect(Minus(plain, full), expected[0] - expected[1]);
    }
    EXPECT_THAT(Contrast(control.methods, "kl_sample", "method", "full", "none"),
                testing::Each(testing::Lt(0)));
  }
}

TEST(Vrbm, AFactorOfZeroTurnsTheControlOff) {
  const auto learners = [](const char* factor) {
    return RunStudy(MakeStudy(), Profile::kSmoke, {"variables=4", factor})
        .tables.at("vrbm")
        .Distinct("learner");
  };
  EXPECT_THAT(learners("control_factor=1"), testing::ElementsAre("cd", "ml"));
  EXPECT_THAT(learners("control_factor=0"), testing::ElementsAre("cd"));
}

TEST(Vrbm, AnUntrainedMachineIsNotConvergedEvenOnASmallSample) {
  const sweep::Arm arm = sweep::MainArms(
      RunStudy(MakeStudy(), Profile::kSmoke, {"rate=1e-6", "samples=100", "control_factor=0"}),
      "vrbm")[0];
  EXPECT_THAT(arm.Column(kFull, 100, "converged"), testing::Each(0));
  EXPECT_NE(arm.objection, "");
}

TEST(Vrbm, IdleHiddenUnitsFailThePilotAndAreNotCrossValidated) {
  const Results results =
      RunStudy(MakeStudy(), Profile::kSmoke,
               {"hidden=2", "start_sd=0.01", "rate=0.1", "steps=1500", "short_steps=1500",
                "samples=500,700,1500", "curve_samples=700", "replicates=6", "pilot=4"});
  const std::vector<sweep::Arm> arms = sweep::MainArms(results, "vrbm");
  EXPECT_THAT(arms[0].objection, testing::HasSubstr("the hidden units do nothing"));
  EXPECT_EQ(arms[0].methods.Distinct("replicate").size(), 4);
  EXPECT_FALSE(arms[0].Has(kCifCv));
  EXPECT_EQ(arms[1].objection, "");
  EXPECT_EQ(Judged(Claims(results), "R4").unmeasured.size(), 1);
  EXPECT_EQ(FiguresIn(ReportSection(results)).back().panels.at(0).title, "exact likelihood");
}

TEST(VrbmClaims, EachFollowsItsTable) {
  sweep::ExpectFlips(MakeStudy(), {{"R1", "vrbm", "kl_true", "method", "rand-cv", 3000, 0.003},
                                   {"R2", "vrbm_curves", "kl_sample", "order", "cif", 3000, 2},
                                   {"R3", "vrbm", "kl_true", "method", "cif-htest", 100, -0.06},
                                   {"R3", "vrbm", "kl_true", "method", "cif-htest", 3000, 0.002},
                                   {"R5", "vrbm", "edges", "method", "rand-cv", 3000, -2}});
}

TEST(VrbmClaims, R4NeedsAGainThatRandomEdgesDoNotShare) {
  const auto grade = [world = sweep::PaperWorld(MakeStudy())](double of_random) {
    return GradeOf(Claims(Edited(world, "vrbm", "kl_true",
                                 [&](RowView row) {
                                   return row.Is("method", "cif-cv")    ? 0.5
                                          : row.Is("method", "rand-cv") ? of_random
                                                                        : 1;
                                 })),
                   "R4");
  };
  EXPECT_EQ(grade(1), "holds");
  EXPECT_EQ(grade(0.5), "does not hold");
}

}  // namespace
}  // namespace boltzlab::vrbm
