#include "experiments/claims/ledger.h"

#include <set>

#include "core/base/testing.h"
#include "experiments/claims/curve.h"
#include "experiments/claims/testing.h"
#include "experiments/claims/wording.h"

namespace boltzlab {
namespace {

using testing::HasSubstr;

TEST(ClaimsTable, GivesTheCountsAndQuotesASettingThatAgreesWithTheVerdict) {
  const Table table =
      ClaimsTable(std::vector{Judge(ClaimWith("?---------")), Judge(ClaimWith(""))});
  EXPECT_EQ(table.Text(0, "verdict"), "not reproduced");
  EXPECT_EQ(table.Text(0, "paper"), "zhao");
  EXPECT_EQ(table.Text(0, "role"), "central");
  EXPECT_EQ(table.Number(0, "our_value"), -10);
  EXPECT_EQ(table.Number(0, "settings_against"), 9);
  EXPECT_EQ(table.Number(0, "settings_tried"), 10);
  EXPECT_EQ(table.Text(1, "our_value"), "");
}

TEST(Wording, ARemarkStandsOnlyBesideItsGrade) {
  for (const std::string outcomes : {"+", "-"}) {
    Claim claim = ClaimWith(outcomes);
    claim.remarks[Grade::kDoesNotHold] = "That is why.";
    EXPECT_EQ(Finding(Judge(claim)),
              outcomes == "-" ? "That is why." : "For example, gain: 10 [9.28, 10.7].");
  }
}

TEST(LedgerSection, LinksEachClaimToItsEvidence) {
  const std::vector claims = {Judge(ClaimWith("+"))};
  EXPECT_THAT(ToHtml({.sections = {LedgerSection(claims), EvidenceSection(claims)}}),
              testing::AllOf(HasSubstr("href=\"#claim-X\""), HasSubstr("id=\"claim-X\""),
                             HasSubstr("10 [9.28, 10.7]")));
}

TEST(SpecificationCurve, RanksTheSettingsAndMarksTheirChoices) {
  Claim claim = ClaimWith("+-?+");
  claim.trials[3].objection = "its fits failed";
  const Figure figure = SpecificationCurve(Judge(claim));
  for (size_t kind = 0; kind < 4; ++kind) {
    EXPECT_EQ(figure.panels[0].series[kind].points.at(0).x, kind + 1);
  }
  const Panel& chart = figure.panels[1];
  std::set<std::string> of_the_failure;
  for (const Point& point : chart.series[0].points) {
    of_the_failure.insert(chart.y.names.at(static_cast<size_t>(-point.y.value)));
  }
  EXPECT_THAT(of_the_failure, testing::UnorderedElementsAre("exact", "small"));
}

}  // namespace
}  // namespace boltzlab
