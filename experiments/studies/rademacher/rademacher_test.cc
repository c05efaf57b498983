#include "experiments/studies/rademacher/rademacher.h"

#include <cmath>

#include "experiments/claims/wording.h"
#include "experiments/studies/testing.h"

namespace boltzlab::rademacher {
namespace {

Results SmallRun(size_t pairs) {
  return RunStudy(MakeStudy(), Profile::kPaper,
                  {"pairs=" + std::to_string(pairs), "n=50", "rows=50", "visible=10", "hidden=4",
                   "weights=1", "fitted_rows=40", "fitted_hidden=1", "fitted_replicates=1"});
}

// The expected values are from an independent implementation, with 300 pairs.
TEST(Rademacher, MeasuredPointsGiveTheReferenceValues) {
  const Results results = SmallRun(40);
  struct Expected {
    const char* function;
    double B, W, C, mean, se, printed, proved;
  };
  for (const auto& [function, B, W, C, mean, se, printed, proved] :
       {Expected{"linear", 1, 1, 0, .169725, 0, .3035, .169725},
        {"fe", 1, 1, 0, .5082, .0087, 2.4279, .6660},
        {"fe", 1, 1, 1, .7441, .0158, 2.4279, 1.1633},
        {"ll", 1, 1, 0, .4248, .0059, 2.4279, .9314},
        {"ll", 1, 1, 1, .5326, .0074, 2.4279, .9314},
        {"cd", 0, 1, 0, .2788, .0038, 5.180, .949},
        {"cd", 0, 4, 0, 1.5421, .0202, 20.719, 17.744}}) {
    const Table row =
        results.tables.at("rademacher")
            .Where({{"class", function}, {"data", kFairData}, {"B", B}, {"W", W}, {"C", C}});
    ASSERT_EQ(row.size(), 1);
    EXPECT_NEAR(row.Number(0, "estimate"), mean, 4 * std::hypot(row.Number(0, "se"), se))
        << function;
    EXPECT_NEAR(row.Number(0, "paper_bound"), printed, 6e-4) << function;
    EXPECT_NEAR(row.Number(0, "proved_bound"), proved, 6e-4) << function;
  }
  const Table paired =
      results.tables.at("rademacher_paired").Where({{"data", kFairData}, {"W", 1}});
  const double ll = paired.Number(0, "ll");
  EXPECT_NEAR(1 + paired.Number(0, "cd_minus_ll") / ll, 0.963,
              4 * std::hypot(paired.Number(0, "se") / ll, 0.004));
}

TEST(Rademacher, TheAuditGivesTheKnownCounterexamples) {
  const Table audit = AuditPaper({Kernels::Best(), Rng(1)}, 16);
  const auto expect = [&](const char* subject, const std::vector<double>& values,
                          const std::vector<double>& claimed) {
    EXPECT_THAT(audit.Where({{"subject", subject}}).Numbers("value"), AllNear(values, 1e-5))
        << subject;
    EXPECT_THAT(audit.Where({{"subject", subject}}).Numbers("claimed"), AllNear(claimed, 1e-5))
        << subject;
  };
  expect("equation 11", {2.386294}, {3.386294});
  expect("lemma 1", {1}, {0});
  expect("lemma 2", {0.5 + 1.440479, 0.375 + 1.035693}, {0.5 + 2.5, 0.375 + 1.8125});
  expect("remark 2", {5}, {1.177410});
  expect("ln Z", {0.5}, {0});
  expect("theorem 1, free energy", {2.5}, {2.354820});
  expect("theorem 1, log-likelihood", {0.5}, {0});
  expect("lemma 3", {1.386294}, {0.693147});
  expect("lemma 1, corrected", {1, 0.5}, {1.177410, 0.679778});
  expect("corollary 1", {5.105716, 1.203175, 1.893001}, {4.709640, 1.177410, 1.665109});
}

TEST(RademacherClaims, EachFollowsItsCasesAndItsMeasuredPoints) {
  Results sound =
      Edited(SmallRun(2), "rademacher_audit", "value", [](RowView row) { return row["claimed"]; });
  sound = Edited(sound, "rademacher", "se", [](RowView) { return 0; });
  sound =
      Edited(sound, "rademacher", "estimate", [](RowView row) { return row["paper_bound"] / 2; });
  sound = Edited(sound, "rademacher_extremes", "cd_lower", [](RowView) { return 0; });
  const std::vector<Cell> subjects = sound.tables.at("rademacher_audit").Distinct("subject");
  constexpr size_t kStatements = 10;
  for (size_t s = 0; s < kStatements; ++s) {
    const std::vector<Claim> claims =
        Claims(Edited(sound, "rademacher_audit", "value", [&](RowView row) {
          return row["value"] + (row.Is("subject", subjects[s]) ? 1e-6 : 0);
        }));
    for (size_t b = 0; b < kStatements; ++b) {
      EXPECT_EQ(VerdictOf(claims, "B" + std::to_string(b + 1)),
                b == s ? "not reproduced" : "reproduced");
    }
  }
  for (const auto& [function, id] :
       {std::pair("linear", "B2"), {"fe", "B6"}, {"ll", "B7"}, {"cd", "B10"}}) {
    const Results above =
        Edited(sound, "rademacher", "estimate", [function = function](RowView row) {
          return row["estimate"] * (row.Is("class", function) ? 3 : 1);
        });
    EXPECT_EQ(VerdictOf(Claims(above), id), "not reproduced");
  }
}

TEST(RademacherClaims, SmallCorrectionsAreTestedAndRealErrorsAreNotExcused) {
  const Results run = SmallRun(20);
  for (const char* id : {"B1", "B2", "B7"})
    EXPECT_EQ(GradeOf(Claims(run), id), "holds with a correction");
  for (const char* id : {"B4", "B5", "B6", "B8"})
    EXPECT_EQ(GradeOf(Claims(run), id), "does not hold");
  EXPECT_EQ(GradeOf(Claims(run), "B9"), "holds");
  const Results broken =
      Edited(run, "rademacher_audit", "value", [](RowView row) { return row["value"] + 2; });
  for (const char* id : {"B1", "B2", "B7"}) EXPECT_EQ(GradeOf(Claims(broken), id), "does not hold");
}

// The expected values are from NumPy, with 40 pairs for the mean.
TEST(Rademacher, TheExtremesGiveTheKnownBounds) {
  const Table rows = BoundExtremes({Kernels::Best(), Rng(1)}, 10);
  EXPECT_NEAR(rows.Number(0, "cd_lower"), 44183, 4 * std::hypot(rows.Number(0, "se"), 2));
  EXPECT_LT(rows.Number(0, "se"), 10);
  EXPECT_NEAR(rows.Number(0, "paper_bound"), 34131.14, 0.01);
  EXPECT_NEAR(rows.Number(0, "ll_upper"), 23665.56, 0.01);
  EXPECT_NEAR(rows.Number(1, "cd_lower"), 0.206630, 1e-6);
  EXPECT_NEAR(rows.Number(1, "ll_lower"), 0.235308, 1e-6);
}

// Akaike: a regular model of d parameters scores about d / n better on its own n rows. A hidden
// unit is free to pick the best of many directions, so it may gain some more.
TEST(Rademacher, AFittedMachinesGapIsNearAkaikesAndUnderEveryBound) {
  const Results run =
      RunStudy(MakeStudy(), Profile::kSmoke, {"pairs=2", "fitted_rows=1000", "fitted_hidden=1"});
  const Table& fits = run.tables.at("rademacher_fitted");
  for (size_t r = 0; r < fits.size(); ++r) {
    EXPECT_NEAR(fits.Number(r, "gap"), 201.0 / 1000, 0.08);
    const double ratio = fits.Number(r, "proved_bound") / fits.Number(r, "least_complexity");
    EXPECT_TRUE(ratio > 1 && ratio < 2.25) << ratio;
    EXPECT_GT(2 * fits.Number(r, "least_complexity"), fits.Number(r, "gap"));
  }
  const auto sentence = [&](double bound) {
    const auto set = [&](RowView) { return bound; };
    return FittedSentence(Edited(Edited(run, "rademacher_fitted", "paper_bound", set),
                                 "rademacher_fitted", "proved_bound", set));
  };
  EXPECT_THAT(sentence(1),
              testing::StartsWith("The paper's main bound and ours both say something"));
  EXPECT_THAT(sentence(100),
              testing::StartsWith("The paper's main bound and ours are both too loose"));
}

Results WithExtreme(const Results& run, double k, const char* column, double value) {
  return Edited(run, "rademacher_extremes", column,
                [&](RowView row) { return row.Is("k", k) ? value : row[column]; });
}

TEST(RademacherClaims, B10FallsOnlyToAMachineWithSeveralVisibleUnits) {
  using testing::HasSubstr;
  const Results run = SmallRun(4);
  const Judgement refuted = Judged(Claims(run), "B10");
  EXPECT_EQ(refuted.grade, Grade::kDoesNotHold);
  EXPECT_THAT(Finding(refuted), HasSubstr("10 x 2048 units"));
  EXPECT_THAT(Finding(refuted), HasSubstr("10 x 4 units with W = 1 it is true"));
  const Results unproved = Edited(run, "rademacher", "proved_bound", [](RowView) { return 1e3; });
  EXPECT_THAT(Finding(Judged(Claims(unproved), "B10")), testing::Not(HasSubstr("it is true")));
  EXPECT_EQ(GradeOf(Claims(WithExtreme(run, 10, "cd_lower", 30'000)), "B10"), "undecided");
}

TEST(RademacherClaims, WithoutTheExtremesNeitherB10NorB11IsDecided) {
  Results run = SmallRun(2);
  run.tables["rademacher_extremes"] = Table(ExtremesSchema().columns);
  EXPECT_EQ(GradeOf(Claims(run), "B10"), "undecided");
  EXPECT_EQ(GradeOf(Claims(run), "B11"), "not tested");
}

TEST(RademacherClaims, B11NeedsALowerBoundAboveAnUpperOne) {
  const Results run = SmallRun(4);
  const auto grade = [](const Results& results) { return GradeOf(Claims(results), "B11"); };
  EXPECT_EQ(grade(run), "holds in part");
  EXPECT_EQ(grade(Edited(run, "rademacher_paired", "cd_minus_ll", [](RowView) { return 9; })),
            "holds in part");
  const Results overlapping = WithExtreme(run, 1, "ll_lower", 0);
  EXPECT_EQ(grade(WithExtreme(overlapping, 10, "ll_upper", 50'000)), "undecided");
  EXPECT_EQ(grade(WithExtreme(overlapping, 1, "ll_upper", 0.1)), "holds");
  EXPECT_EQ(grade(WithExtreme(run, 10, "ll_lower", 1e6)), "does not hold");
}

}  // namespace
}  // namespace boltzlab::rademacher
