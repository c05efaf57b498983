// The pages and figures, of results that are made up here.
#include <fmt/format.h>

#include "core/base/check.h"
#include "core/base/testing.h"
#include "core/base/text.h"
#include "report/findings.h"
#include "report/network_picture.h"

namespace boltzlab {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// Of the tags that hold `marker`, the value of an attribute.
std::vector<std::string> AttributeOfTags(const std::string& svg, const std::string& marker,
                                         const std::string& attribute) {
  std::vector<std::string> values;
  for (const std::string& tag : Split(svg, '<')) {
    const size_t at = tag.find(" " + attribute + "='");
    if (tag.find(marker) != std::string::npos && at != std::string::npos)
      values.push_back(Split(tag.substr(at), '\'')[1]);
  }
  return values;
}

TEST(DrawNetworks, GroupsShareTheLayoutAndTheScale) {
  const std::array groups = {NetworkPanel{"first", {{0, 1, 4}, {1, 2, 1}}},
                             NetworkPanel{"second", {{0, 2, -1}}}};
  const std::string svg = DrawNetworks({{"a", "b", "c"}}, groups).svg;
  const std::vector<std::string> x = AttributeOfTags(svg, "circle", "cx");
  const std::vector<std::string> y = AttributeOfTags(svg, "circle", "cy");
  ASSERT_EQ(x.size(), 6);
  for (size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(y[i], y[i + 3]);
    EXPECT_NEAR(std::stod(x[i + 3]) - std::stod(x[i]), std::stod(x[3]) - std::stod(x[0]), 0.21);
  }
  // The weak edges are drawn first.
  const std::vector<std::string> positive = AttributeOfTags(svg, "#0072b2", "stroke-width");
  const std::vector<std::string> negative = AttributeOfTags(svg, "dasharray", "stroke-width");
  EXPECT_EQ(positive.at(0), negative.at(0));
  EXPECT_GT(std::stod(positive.at(1)), 2 * std::stod(positive.at(0)));
}

TEST(DrawNetworks, ColoursCommunitiesAndSaysWhatItLeavesOut) {
  NetworkNodes nodes;
  NetworkPanel chain;
  for (uint32_t i = 0; i < 230; ++i) {
    nodes.names.push_back(fmt::format("x{}", i));
    nodes.communities.emplace_back(i < 5 ? "few" : "many");
    if (i > 0 && i < 10) chain.links.push_back({i - 1, i, 1});
  }
  const Picture picture = DrawNetworks(nodes, std::array{chain});
  EXPECT_EQ(AttributeOfTags(picture.svg, "#e69f00", "fill").size(), 5 + 1);  // With the legend's.
  EXPECT_EQ(AttributeOfTags(picture.svg, "#56b4e9", "fill").size(), 195 + 1);
  EXPECT_THAT(picture.svg, AllOf(HasSubstr(">many<"), HasSubstr("200 of 230 nodes")));
}

TEST(HeatMap, HasACellForEachWeightOrForTheStrongestOfABlock) {
  for (const uint32_t units : {3, 250}) {
    NamedModel model{
        .machine = {units, 0, std::vector<Edge>{{0, 1}, {0, units - 1}, {1, units - 1}}}};
    for (size_t i = 0; i < units; ++i) model.variables.push_back({fmt::format("<{}>", i)});
    std::ranges::copy(std::array{0.0, -3.0, 4.0}, model.machine.weights().begin());
    const std::string svg = DrawFigure(CentralityFindings{model}, "weights").svg;
    // The scale has ten steps on either side, and 0.
    EXPECT_EQ(AttributeOfTags(svg, "#0072b2", "fill").size(), 10 + 2);
    EXPECT_EQ(std::ranges::count(AttributeOfTags(svg, "#d55e00", "opacity"), "0.75"),
              units == 3 ? 2 : 0);
    EXPECT_THAT(svg, HasSubstr(">&lt;0&gt;<"));
    EXPECT_EQ(svg.find("among 3 rows") != std::string::npos, units == 250);
  }
}

class PagesTest : public testing::Test {
 protected:
  PagesTest() {
    model_.machine.weights()[0] = 1.5;
    model_.machine.weights()[1] = -2.25;
  }

  DataTable data_{{{"a"}, {"<b>"}, {"c"}, {"d", Coding{.threshold = 3}}},
                  {BitMatrix(90, 4)},
                  {Note("table-read", "secret/d.csv: 90 rows of 4 variables (no header)"),
                   {"odd-label",
                    Severity::kWarning,
                    "secret/d.csv, column 2",
                    "",
                    "it is odd",
                    {{"na", "9"}}}}};
  NamedModel model_{data_.variables,
                    BoltzmannMachine(4, 0, std::array{Edge{0, 1}, Edge{1, 2}}),
                    {},
                    FitRecord{"9.9",
                              false,
                              {{"gamma", 0.5}, {"rule", std::string("or")}, {"seed", uint64_t{7}}},
                              {{"selector", std::string("l1-ebic")}, {"rows", uint64_t{90}}}}};
  Diagnostics diagnostics_;
};

TEST_F(PagesTest, AFitOpensWithFindingsAndShowsNoPath) {
  const FitFindings fit{
      data_,
      model_,
      diagnostics_,
      {.uncertainty = {40, true, {{{0, 1}, {1.5, 0, 2}, 0.9}, {{1, 2}, {-2.25, -3, -1}, 1}}}}};
  const std::string page = ReportPage(fit);
  EXPECT_THAT(page,
              HasSubstr("</h1>\n<p>Of the 6 pairs of variables, 2 are linked by an edge: 1 "
                        "positive and 1 negative. The strongest are &lt;b&gt; – c (weight "
                        "−2.25, 95% interval −3.00 to −1.00) and a – &lt;b&gt; (1.50, 0.00 to "
                        "2.00). The interval excludes 0 for 1 of the 2 edges. Without any "
                        "edge: d.</p>"));
  EXPECT_THAT(page, AllOf(Not(HasSubstr("secret")), Not(HasSubstr("na=9")), Not(HasSubstr("<b>"))));
  EXPECT_LT(page.find("Column 2: it is odd."), page.find("<figure"));
  EXPECT_THAT(page.substr(page.find("id=\"methods\"")), HasSubstr("90 rows of 4 variables"));
  EXPECT_THROW(DrawFigure(fit, "stability"), InputError);
}

TEST_F(PagesTest, TheMethodsFollowTheRecordAndCiteOnlyWhatWasUsed) {
  const FitFindings fit{data_, model_, diagnostics_, {.uncertainty = {40, true}}};
  EXPECT_THAT(
      MethodsText(fit),
      AllOf(HasSubstr("90 observations"), HasSubstr("boltzlab 9.9"), HasSubstr("3 or more"),
            HasSubstr("γ = 0.5 and the OR rule"), HasSubstr("not refitted"),
            HasSubstr("40 bootstrap resamples"), HasSubstr("not of the true weight"),
            HasSubstr("seed 7"), HasSubstr("Scientific Reports"), Not(HasSubstr("Westfall"))));
  model_.fit = FitRecord{
      "9.9",
      false,
      {{"alpha", 0.01}},
      {{"selector", std::string("cif-conditional")}, {"learner", std::string("pl")}, {"l2", 0.0}}};
  EXPECT_THAT(MethodsText(FitFindings{data_, model_, diagnostics_}),
              AllOf(HasSubstr("false discovery rate of 0.01"),
                    HasSubstr("pseudo-likelihood, with no penalty"),
                    HasSubstr("could not be shown to match"), Not(HasSubstr("Borkulo")),
                    Not(HasSubstr("bootstrap"))));
}

TEST_F(PagesTest, TheMethodsNameTheLearnerOfRefitsIfItIsAnother) {
  const Diagnostics notes = {Note("refit-learner", "the refits are by pseudo-likelihood")};
  const FitAppraisal appraisal{.uncertainty = {40, true}};
  EXPECT_THAT(MethodsText(FitFindings{data_, model_, notes, appraisal}),
              HasSubstr("used maximum pseudo-likelihood"));
  EXPECT_THAT(MethodsText(FitFindings{data_, model_, diagnostics_, appraisal}),
              Not(HasSubstr("pseudo-likelihood")));
}

TEST_F(PagesTest, TheMethodsCountTheMissingCellsOfTheRowsThatWereFitted) {
  data_.cells = {BitMatrix(100, 4), BitMatrix(100, 4)};
  for (size_t r = 0; r < 19; ++r) {
    for (size_t c = 0; c < (r < 10 ? 4 : 1); ++c) data_.cells.missing.Set(r, c, true);
  }
  EXPECT_THAT(MethodsText(FitFindings{data_, model_, diagnostics_}),
              AllOf(HasSubstr("90 observations. This leaves out 10 rows without any known cell."),
                    HasSubstr("Missing cells (9, or 2.5%)")));
}

TEST_F(PagesTest, StabilityIsGradedAtItsThresholds) {
  const std::vector<StabilityLevel> levels = {{0.05, 85, {}, {0.9, 0.8, 1}, 1}};
  const Stability stability{
      90,
      10,
      0,
      {{"strength", 0.52, levels}, {"closeness", 0.25, levels}, {"betweenness", 0.2, levels}}};
  EXPECT_THAT(ReportPage(StabilityFindings{data_, model_, diagnostics_, stability}),
              AllOf(HasSubstr("by strength (CS 0.52) is stable"),
                    HasSubstr("by closeness (CS 0.25) may be read with care"),
                    HasSubstr("by betweenness (CS 0.20) should not be read")));
}

TEST_F(PagesTest, AComparisonClaimsOnlyWhatItsAdjustedTestsShow) {
  const GroupComparison comparison{
      .groups = {{"f", 30, 3.75}, {"m", 60, 1}},
      .permutations = 99,
      .structure = {2.25, 0.01, {0.5, 1}},
      .strength = {2.75, 0.0501, {1, 3}},
      .edges = {{{0, 1}, {{1.5, 1}, 0.5, 0.01, 0.2}}, {{1, 2}, {{-2.25, 0}, 2.25, 0.01, 0.02}}},
      .centralities = {{"strength", std::vector(4, FamilyTest{{1, 2}, 1, 0.01, 0.06})}}};
  const ComparisonFindings findings{data_, {&model_, &model_}, diagnostics_, comparison, {}, "sex"};
  EXPECT_THAT(ReportPage(findings),
              AllOf(HasSubstr("networks differ in structure (p = 0.010)"),
                    HasSubstr("not shown to differ in global strength (p = 0.051)"),
                    HasSubstr("3.75 for sex = f"), HasSubstr("1 edge: &lt;b&gt; – c (p = 0.020)."),
                    HasSubstr("No variable's centrality"), HasSubstr("from 30 to 60 rows")));
  EXPECT_THAT(DrawFigure(findings, "edges").svg,
              AllOf(HasSubstr(">* &lt;b&gt; – c<"), HasSubstr(">a – &lt;b&gt;<")));
}

}  // namespace
}  // namespace boltzlab
