#include "experiments/studies/fid/fid.h"

#include <array>
#include <cmath>

#include "experiments/studies/testing.h"

namespace boltzlab::fid {
namespace {

using Row = std::array<double, 5>;  // n = 3, ..., 7.

// The expected values are from an independent implementation, with 5,000 replicates.
void ExpectMeans(std::vector<std::string> assignments, const Row& means, const Row& sds) {
  assignments.insert(assignments.end(), {"replicates=5000", "grid_replicates=2"});
  const Table fid = RunStudy(MakeStudy(), Profile::kSmoke, assignments).tables.at("fid");
  for (size_t r = 0; r < means.size(); ++r) {
    EXPECT_NEAR(fid.Number(r, "mean"), means[r], 4 * sds[r] * std::sqrt(2.0 / 5000) + 5e-5) << r;
    EXPECT_NEAR(fid.Number(r, "sd"), sds[r], 0.35 * sds[r]) << r;
  }
}

TEST(Fid, TheDefaultGivesTheReferenceValues) {
  ExpectMeans({}, {.9977, .9969, .9942, .9889, .9800}, {.0092, .0072, .0111, .0133, .0197});
}

TEST(Fid, AddingAHalfGivesTheReferenceValues) {
  ExpectMeans({"epsilon=1e-4", "samples=1000", "smoothing=half"},
              {.9969, .9907, .9880, .9808, .9749}, {.0039, .0070, .0060, .0071, .0076});
}

TEST(Fid, TheSettingsDecideTheResult) {
  const Results results = RunStudy(MakeStudy(), Profile::kSmoke);
  const auto [least, most] =
      std::ranges::minmax(results.tables.at("fid_grid").Where({{"n", 7}}).Numbers("mean"));
  EXPECT_NEAR(least, 0.17, 0.08);
  EXPECT_NEAR(most, 1, 0.005);
}

TEST(FidClaims, T1FollowsTheSharesOfParameters) {
  const Results results = RunStudy(MakeStudy(), Profile::kSmoke);
  EXPECT_EQ(VerdictOf(Claims(results), "T1"), "reproduced");
  const Results off = Edited(results, "fid", "parameter_ratio", [](RowView row) {
    return row["parameter_ratio"] + (row.Is("n", 6) ? 0.002 : 0);
  });
  EXPECT_EQ(VerdictOf(Claims(off), "T1"), "not reproduced");
}

TEST(FidClaims, T2FollowsTheChosenSettingAndTheGrid) {
  const Results run = RunStudy(MakeStudy(), Profile::kSmoke);
  const auto verdict = [&](double chosen_error, double grid_error, double se) {
    Results results = run;
    for (const auto& [name, error] : {std::pair("fid", chosen_error), {"fid_grid", grid_error}}) {
      results = Edited(results, name, "se", [&](RowView) { return se; });
      results = Edited(results, name, "mean", [error = error](RowView row) {
        return Row{.9972, .9963, .9923, .9824, .9715}.at(static_cast<size_t>(row["n"]) - 3) - error;
      });
    }
    return VerdictOf(Claims(results), "T2");
  };
  EXPECT_EQ(verdict(0, 0.001, 1e-4), "reproduced");
  EXPECT_EQ(verdict(0, 0.1, 1e-4), "depends on settings");
  EXPECT_EQ(verdict(0.1, 0.1, 1e-4), "not reproduced");
  EXPECT_EQ(verdict(0, 0, 0.1), "inconclusive");
}

TEST(FidClaims, T3CountsEverySettingOnceAndQuotesTheChosenOne) {
  const Results run = RunStudy(MakeStudy(), Profile::kSmoke, {"grid_epsilon=1e-8,1e-5"});
  const Judgement most = Judged(Claims(run), "T3");
  EXPECT_EQ(most.grade, Grade::kDependsOnSettings);
  EXPECT_EQ(most.counts.tried, 16);
  EXPECT_EQ(most.Quoted(), most.trials.data());
  EXPECT_EQ(GradeOf(Claims(Edited(run, "fid_grid", "mean", [](RowView) { return 2; })), "T3"),
            "holds");
}

}  // namespace
}  // namespace boltzlab::fid
