#include "experiments/claims/claim.h"

#include <cmath>

#include "core/base/testing.h"
#include "experiments/harness/testing.h"

namespace boltzlab {
namespace {

using enum Outcome;
using enum Verdict;
using testing::ElementsAre;
using testing::HasSubstr;

Claim With(const std::vector<std::pair<std::string, Outcome>>& pieces) {
  Claim claim{.id = "X"};
  for (const auto& [setting, outcome] : pieces) {
    const auto index = static_cast<double>(claim.evidence.size());
    claim.evidence.push_back({setting, "gain", {index, index - 1, index + 1}, outcome});
  }
  return claim;
}

TEST(Rules, DecideOnlyWhenTheWholeIntervalDoes) {
  const Interval interval{2, 1, 3};
  const auto at_limits = [&](Outcome (*rule)(const Interval&, double)) {
    return std::vector{rule(interval, 0), rule(interval, 1), rule(interval, 2), rule(interval, 3),
                       rule(interval, 4)};
  };
  EXPECT_THAT(at_limits(Below), ElementsAre(kFails, kFails, kUnclear, kUnclear, kHolds));
  EXPECT_THAT(at_limits(Above), ElementsAre(kHolds, kUnclear, kUnclear, kFails, kFails));
  EXPECT_THAT(at_limits(AtMost), ElementsAre(kFails, kUnclear, kUnclear, kHolds, kHolds));
  EXPECT_EQ(Within(interval, 2, 1), kHolds);
  EXPECT_EQ(Within(interval, 2, 0.5), kUnclear);
  EXPECT_EQ(Within(interval, 0, 0.5), kFails);
  EXPECT_EQ(Within(interval, 4, 0.5), kFails);
}

TEST(Rules, ANanOrAnUnboundedIntervalDecidesNothing) {
  for (const Interval& interval : {Exactly(std::nan("")), Interval{0, -HUGE_VAL, HUGE_VAL}}) {
    for (const auto rule : {Below, Above, AtMost}) EXPECT_EQ(rule(interval, 1), kUnclear);
    EXPECT_EQ(Within(interval, 0, 1), kUnclear);
  }
}

TEST(Claim, UnderOneSettingTheWorstPieceDecides) {
  EXPECT_EQ(With({}).verdict(), kNotTested);
  EXPECT_EQ(With({{"", kHolds}, {"", kHolds}}).verdict(), kReproduced);
  EXPECT_EQ(With({{"", kHolds}, {"", kUnclear}}).verdict(), kInconclusive);
  EXPECT_EQ(With({{"", kHolds}, {"", kUnclear}, {"", kFails}}).verdict(), kNotReproduced);
}

TEST(Claim, OverSeveralSettingsTheConclusiveOnesDecide) {
  EXPECT_EQ(With({{"cd", kHolds}, {"ml", kFails}}).verdict(), kDependsOnSettings);
  EXPECT_EQ(With({{"cd", kUnclear}, {"ml", kFails}}).verdict(), kNotReproduced);
  const Claim claim = With({{"cd", kHolds}, {"cd", kUnclear}, {"ml", kHolds}});
  EXPECT_EQ(claim.verdict(), kReproduced);
  EXPECT_EQ(claim.BySetting(), "cd: inconclusive; ml: reproduced");
  EXPECT_EQ(claim.Deciding(), &claim.evidence[2]);
}

TEST(ClaimsTable, ShowsTheEvidenceThatSettledEachVerdict) {
  std::vector<Claim> claims = {With({{"", kHolds}, {"", kFails}, {"", kFails}}), With({}),
                               With({})};
  claims[1].proof = "docs/page.md";
  const Table table = ClaimsTable(claims);
  EXPECT_EQ(table.Text(0, "verdict"), "not reproduced");
  EXPECT_EQ(table.Text(0, "basis"), "computed");
  EXPECT_EQ(table.Number(0, "low"), 0);
  EXPECT_EQ(table.Number(0, "our_value"), 1);
  EXPECT_EQ(table.Number(0, "high"), 2);
  EXPECT_EQ(table.Text(1, "basis"), "proof");
  EXPECT_EQ(table.Text(1, "our_value"), "");
  EXPECT_EQ(CountVerdicts(claims), "1 not reproduced, 2 not tested");
}

TEST(ClaimSections, EachVerdictLinksToItsEvidence) {
  const std::vector<Claim> claims = {With({{"", kHolds}})};
  EXPECT_THAT(ToHtml({.sections = {VerdictsSection(claims), EvidenceSection(claims)}}, {}),
              testing::AllOf(HasSubstr("href=\"#claim-X\""), HasSubstr("id=\"claim-X\""),
                             HasSubstr("0 [-1, 1] (gain)")));
}

TEST(FlagChangedVerdicts, FailsOnlyOnAReversalOrALostTest) {
  const Table reference = TableOf({"id", "verdict"}, {{"A", "reproduced"},
                                                      {"B", "reproduced"},
                                                      {"C", "reproduced"},
                                                      {"D", "inconclusive"},
                                                      {"E", "not reproduced"}});
  const Table run = TableOf({"id", "verdict"}, {{"A", "reproduced"},
                                                {"B", "not reproduced"},
                                                {"C", "inconclusive"},
                                                {"D", "not tested"},
                                                {"E", "reproduced"}});
  TableCheck check;
  FlagChangedVerdicts(run, reference, check);
  EXPECT_THAT(check.failures, ElementsAre(HasSubstr("id=B"), HasSubstr("id=D"), HasSubstr("id=E")));
  EXPECT_THAT(check.notes, ElementsAre(HasSubstr("id=C")));
}

}  // namespace
}  // namespace boltzlab
