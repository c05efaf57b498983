#include "experiments/studies/vbm/vbm.h"

#include <array>
#include <cmath>

#include "experiments/studies/sweep/testing.h"

namespace boltzlab::vbm {
namespace {

// The expected values are from an independent implementation, on 60 targets.
TEST(Vbm, ExactLikelihoodGivesTheReferenceValues) {
  const Results results =
      RunStudy(MakeStudy(), Profile::kPaper,
               {"replicates=1", "control_factor=40", "steps=1", "samples=100,700,3000",
                "curve_samples=2", "other_variables=10", "doublings=0", "pilot=0"});
  const sweep::Arm exact = sweep::MainArms(results, "vbm").back();
  EXPECT_NEAR(MeanOf(exact.targets, "kl_best_vbm").value, 0.676, 0.02);
  EXPECT_NEAR(
      MeanOf(exact.targets, "kl_uniform").value - MeanOf(exact.targets, "kl_best_vbm").value, 0.054,
      0.008);
  struct Expected {
    double samples;
    std::array<double, 5> excess;
    double se;
  };
  constexpr std::array kExpected = {kFull, kRandCv, kCifCv, kCifHtest, kNone};
  for (const auto& [samples, excess, se] : {Expected{100, {.331, .100, .104, .143, .094}, .010},
                                            {700, {.0410, .0423, .0420, .0437, .0492}, .001},
                                            {3000, {.0095, .0096, .0102, .0143, .0462}, .0004}}) {
    for (size_t m = 0; m < kExpected.size(); ++m) {
      const Moments ours = sweep::Excess(exact, kExpected[m], samples);
      EXPECT_NEAR(ours.mean, excess[m], 4 * std::hypot(ours.se(), se))
          << kExpected[m].key << " at " << samples;
    }
  }
}

TEST(Vbm, CdComesCloseToTheControl) {
  const std::vector<sweep::Arm> arms = sweep::MainArms(
      RunStudy(MakeStudy(), Profile::kPaper,
               {"replicates=8", "control_factor=1", "samples=500,3000", "folds=2", "candidates=2",
                "curve_samples=2", "other_variables=10", "doublings=0", "pilot=0"}),
      "vbm");
  for (const double samples : {500, 3000}) {
    EXPECT_NEAR(sweep::Excess(arms[0], kFull, samples).mean,
                sweep::Excess(arms[1], kFull, samples).mean, 0.005);
  }
}

TEST(Vbm, CurvesRunFromNoEdgesToAllAndFitTheSampleEverBetter) {
  const sweep::Arm exact = sweep::MainArms(RunStudy(MakeStudy(), Profile::kSmoke), "vbm").back();
  const Table curves = exact.curves.Where({{"samples", 100}, {"replicate", 0}});
  EXPECT_EQ(curves.Where({{"order", "cif"}}).Numbers("edges"),
            curves.Where({{"order", "rand"}}).Numbers("edges"));
  const std::vector<double> fit = curves.Where({{"order", "rand"}}).Numbers("kl_sample");
  EXPECT_TRUE(std::ranges::is_sorted(fit, std::greater()));
  EXPECT_NEAR(fit.front(), exact.Column(kNone, 100, "kl_sample")[0], 1e-9);
  EXPECT_NEAR(fit.back(), exact.Column(kFull, 100, "kl_sample")[0], 1e-9);
}

TEST(Vbm, RefusesMoreFoldsThanRows) {
  EXPECT_THAT(ErrorOf([] { RunStudy(MakeStudy(), Profile::kPaper, {"samples=3"}); }),
              testing::HasSubstr("too few for vbm.folds = 5"));
}

TEST(VbmClaims, EachFollowsItsTable) {
  sweep::ExpectFlips(MakeStudy(), {{"V1", "vbm", "kl_true", "method", "rand-cv", 700, 0.1},
                                   {"V2", "vbm", "kl_true", "method", "full", 3000, 0.5},
                                   {"V3", "vbm", "kl_true", "method", "cif-cv", 100, -0.04},
                                   {"V3", "vbm", "kl_true", "method", "cif-cv", 3000, 0.003},
                                   {"V4", "vbm", "kl_true", "method", "cif-cv", 700, 0.01},
                                   {"V5", "vbm_curves", "kl_sample", "order", "cif", 3000, 2},
                                   {"V6", "vbm", "kl_true", "method", "cif-htest", 100, -0.06},
                                   {"V6", "vbm", "kl_true", "method", "cif-htest", 3000, 0.006},
                                   {"V8", "vbm", "edges", "method", "cif-cv", 100, 2},
                                   {"V8", "vbm", "edges", "method", "rand-cv", 3000, -2},
                                   {"V9", "vbm_curves", "kl_true", "order", "cif", 100, -2},
                                   {"V9", "vbm_curves", "kl_true", "order", "cif", 3000, 2},
                                   {"V10", "vbm", "fits", "method", "cif-htest", 100, 1000}});
}

TEST(VbmClaims, V7AsksWhereSelectionPaysAtAnotherSize) {
  const auto grade = [world = sweep::PaperWorld(MakeStudy())](double with_four, double with_eight) {
    return GradeOf(
        Claims(Edited(world, "vbm", "kl_true",
                      [&](RowView row) {
                        const double last = row.Is("variables", 8) ? with_eight : with_four;
                        return row.Is("method", "cif-cv") && row["samples"] <= last ? 0.5 : 1;
                      })),
        "V7");
  };
  EXPECT_EQ(grade(700, 700), "holds");
  EXPECT_EQ(grade(700, 100), "holds with a correction");
  EXPECT_EQ(grade(700, 3000), "does not hold");
}

TEST(VbmClaims, AGainThatEndsAtSomeSizeHoldsInPartAndOneWithinTheMarginFails) {
  const Results world = sweep::PaperWorld(MakeStudy());
  const auto all = [](RowView) { return true; };
  const Judgement v1 = Judged(
      Claims(sweep::Flipped(world, {"", "vbm", "kl_true", "method", "full", 700, -0.1}, all)),
      "V1");
  EXPECT_EQ(v1.grade, Grade::kHoldsInPart);
  EXPECT_THAT(v1.parts_that_hold, testing::ElementsAre("N = 100"));
  // CIF-CV still leads, by 0.001 nats.
  const double nearly_all_of_it = 8.0 / 700 - 0.001;
  EXPECT_EQ(
      GradeOf(Claims(sweep::Flipped(
                  world, {"", "vbm", "kl_true", "method", "cif-cv", 700, nearly_all_of_it}, all)),
              "V4"),
      "does not hold");
}

TEST(VbmClaims, MethodsThatHaveNeverDifferedAreNotYetSimilar) {
  const auto verdict = [world = sweep::PaperWorld(MakeStudy())](double of_no_edges) {
    return VerdictOf(
        Claims(Edited(world, "vbm", "kl_true",
                      [&](RowView row) { return row.Is("method", "none") ? of_no_edges : 1; })),
        "V3");
  };
  EXPECT_EQ(verdict(1.5), "inconclusive");
  EXPECT_EQ(verdict(1), "reproduced");
}

TEST(VbmClaims, NoGradeRestsOnALearnerWhoseFitsFailed) {
  const auto by_cd = [](RowView row) { return row.Is("learner", "cd"); };
  const Results split = sweep::Flipped(
      sweep::PaperWorld(MakeStudy()), {"", "vbm", "kl_true", "method", "cif-cv", 700, 0.01}, by_cd);
  EXPECT_EQ(GradeOf(Claims(split), "V4"), "depends on settings");
  for (const sweep::Flip& fault :
       {sweep::Flip{"", "vbm", "kl_sample", "method", "full", 3000, 0.006},
        {"", "vbm", "kl_sample", "method", "cif-cv", 100, -0.006},
        {"", "vbm_curves", "kl_sample", "learner", "cd", 100, NAN},
        {"", "vbm", "converged", "learner", "cd", 700, -1}}) {
    const Judgement v4 = Judged(Claims(sweep::Flipped(split, fault, by_cd)), "V4");
    EXPECT_EQ(v4.grade, Grade::kHolds) << fault.column;
    EXPECT_EQ(v4.counts.tried, 1);
  }
}

TEST(Vbm, ALearnerThatBarelyMovesIsNeitherConvergedNorAdmissible) {
  const std::vector<sweep::Arm> arms =
      sweep::MainArms(RunStudy(MakeStudy(), Profile::kSmoke, {"rate=1e-5", "samples=3000"}), "vbm");
  EXPECT_EQ(MeanOf(arms[0].methods.Where({{"method", "full"}}), "converged").value, 0);
  EXPECT_NE(arms[0].objection, "");
  EXPECT_EQ(arms[1].objection, "");
}

TEST(Vbm, TargetsAreAddedOnlyWhereAClaimIsUndecided) {
  const auto run = [](const char* doublings) {
    return RunStudy(MakeStudy(), Profile::kSmoke,
                    {"learner=ml", "replicates=10", "other_variables=10", doublings});
  };
  const Results results = run("doublings=3");
  const sweep::Arm arm = sweep::MainArms(results, "vbm")[0];
  const auto curves = [&](double n) {
    return arm.curves.Where({{"samples", n}}).Distinct("replicate");
  };
  EXPECT_EQ(curves(100).size(), 20);
  EXPECT_GT(arm.Column(kCifCv, 700, "kl_true").size(), 20);
  EXPECT_EQ(Judged(Claims(results), "V4").trials[0].evidence[0].looks, 4);
  Draws first = arm.Gap(kCifCv, kRandCv, 700);
  first.resize(20);
  EXPECT_EQ(first, sweep::MainArms(run("doublings=0"), "vbm")[0].Gap(kCifCv, kRandCv, 700));
}

TEST(Vbm, EachOpenSettingChangesTheFitsAndNotTheTargets) {
  const auto run = [](const std::string& assignment) {
    return RunStudy(MakeStudy(), Profile::kSmoke, {"variables=6", "control_factor=0", assignment})
        .tables;
  };
  const Tables plain = run("cd_k=1");
  for (const char* assignment : {"cd_k=3", "learner=pcd", "start_sd=0.5",
                                 "cv_score=pseudo-likelihood", "cv_score=reconstruction"}) {
    const Tables varied = run(assignment);
    EXPECT_NE(varied.at("vbm"), plain.at("vbm")) << assignment;
    EXPECT_EQ(varied.at("vbm_targets"), plain.at("vbm_targets")) << assignment;
  }
  EXPECT_THAT(run("targets=sparse").at("vbm_targets").Numbers("kl_best_vbm"),
              testing::Each(testing::DoubleNear(0, 1e-9)));
  EXPECT_THAT(ErrorOf([&] { run("learner=ml"); }), testing::HasSubstr("leave no learner"));
}

TEST(VbmClaims, NoiseIsInconclusiveAndMissingSizesAreNotTested) {
  const Results noisy = Edited(sweep::PaperWorld(MakeStudy()), "vbm", "kl_true", [](RowView row) {
    return row["kl_true"] + (row.Is("method", "cif-cv") ? std::pow(-1, row["replicate"]) : 0);
  });
  EXPECT_EQ(VerdictOf(Claims(noisy), "V4"), "inconclusive");
  const Results small = RunStudy(MakeStudy(), Profile::kSmoke, {"samples=100", "steps=2"});
  for (const char* id : {"V1", "V2", "V3", "V4", "V6", "V8", "V9"}) {
    EXPECT_EQ(VerdictOf(Claims(small), id), "not tested") << id;
  }
}

}  // namespace
}  // namespace boltzlab::vbm
