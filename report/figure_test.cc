#include "report/figure.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "core/base/file.h"
#include "core/base/testing.h"
#include "core/base/text.h"
#include "report/figure_file.h"
#include "report/gnuplot.h"

namespace boltzlab {
namespace {

using testing::HasSubstr;
using testing::Not;

Figure AwkwardFigure() {
  Figure figure{"plot"};
  for (const Mark mark : {Mark::kBand, Mark::kLine, Mark::kDashed, Mark::kPoints, Mark::kDots,
                          Mark::kSpans, Mark::kColumns}) {
    figure.panels.push_back(
        {"marks",
         {"x", true, {1, 10}},
         {"y", true},
         {{"nothing"}, {"shown", kBlue, mark, {{1, {2, -1, 3}}, {10, {4, -HUGE_VAL, HUGE_VAL}}}}}});
  }
  figure.panels.push_back({"empty"});
  figure.panels.push_back({"empty, with a zero line", {"x", true}, {}, {}, true});
  figure.panels.push_back({"one point", {}, {}, {{"shown", kBlue, Mark::kBand, {At(1, 1)}}}});
  figure.panels.push_back({"one point, in logs",
                           {"x", true},
                           {"y", true},
                           {{"shown", kBlue, Mark::kBand, {At(100, 1)}}}});
  figure.panels.push_back(
      {"nothing finite",
       {},
       {},
       {{"shown", kBlue, Mark::kBand, {At(1, HUGE_VAL), At(2, std::nan(""))}}}});
  figure.panels.push_back(
      {"zero, in logs", {}, {"y", true}, {{"shown", kBlue, Mark::kBand, {At(1, 0), At(2, 0)}}}});
  return figure;
}

Figure Labelled(const std::string& text) {
  return {
      "plot", text, {{text, {text}, {text}, {{text, kBlue, Mark::kBand, {At(1, 2), At(2, 3)}}}}}};
}

// The y of each piece of text that is just `words`.
std::vector<double> HeightsOf(const std::string& svg, const std::string& words) {
  std::vector<double> heights;
  for (const std::string& tag : Split(svg, '<')) {
    if (tag.ends_with(">" + words)) heights.push_back(std::stod(tag.substr(tag.find(" y='") + 4)));
  }
  return heights;
}

// Returns the SVG that gnuplot draws from the figure's script.
std::string DrawnByGnuplot(const Figure& figure) {
  const ScratchFolder folder;
  for (const auto& [name, content] : GnuplotFiles(figure)) WriteFile(folder / name, content);
  const std::string command =
      fmt::format("cd '{}' && gnuplot plot.gp 2>log", folder.path().string());
  EXPECT_EQ(std::system(command.c_str()), 0) << ReadFile(folder / "log");  // NOLINT
  EXPECT_THAT(ReadFile(folder / "plot.pdf"), testing::StartsWith("%PDF"));
  return ReadFile(folder / "plot.svg");
}

bool HasGnuplot() { return std::system("command -v gnuplot >/dev/null") == 0; }  // NOLINT

TEST(DrawPanels, DrawsEveryKindOfMarkAndAwkwardData) {
  const std::string svg = DrawPanels(AwkwardFigure().panels, 2);
  EXPECT_THAT(svg, HasSubstr(">shown<"));
  EXPECT_THAT(svg, Not(testing::ContainsRegex(">nothing<|nan|inf")));
  EXPECT_THAT(FigureFile(svg, FigureFormat::kPdf), testing::StartsWith("%PDF"));
}

TEST(DrawPanels, ShowsTextAsItIs) {
  EXPECT_THAT(DrawPanels(Labelled("<script>x_1^2 @a").panels, 1),
              testing::AllOf(Not(HasSubstr("<script")), HasSubstr("&lt;script&gt;x_1^2 @a")));
}

TEST(DrawPanels, SharesALegendOnlyIfEachColourHasOneMeaning) {
  std::vector<Panel> panels(2, {.series = {{"one", kBlue, Mark::kBand, {At(1, 1)}}}});
  EXPECT_EQ(HeightsOf(DrawPanels(panels, 2), "one").size(), 1);
  panels[1].series[0].ink = kOrange;
  EXPECT_EQ(HeightsOf(DrawPanels(panels, 2), "one").size(), 2);
}

TEST(DrawPanels, GivesNamedRowsRoomAndMarksAnyLogarithmicAxis) {
  Panel rows{.y = {.range = {{0, 39}}}};
  for (int row = 0; row < 40; ++row) {
    rows.y.ticks.push_back(row);
    rows.y.names.emplace_back("row");
  }
  const std::vector<double> heights = HeightsOf(DrawPanels({&rows, 1}, 1), "row");
  ASSERT_EQ(heights.size(), 40);
  EXPECT_GE(heights[0] - heights[1], 12);
  for (const double top : {3.1, 8.0, 25.0, 60.0, 1e3, 1e12}) {
    const Panel panel{.x = {.ticks = {-1}},
                      .y = {"", true},
                      .series = {{"", kBlue, Mark::kLine, {At(1, 3), At(2, top)}}}};
    EXPECT_GE(Split(DrawPanels({&panel, 1}, 1, kPanelWidth), '\n').size(), 7 + 2 * 3) << top;
  }
}

TEST(FigureFile, ReportsWhatTheConverterSays) {
  EXPECT_THAT(ErrorOf([] { FigureFile("<svg", FigureFormat::kPdf); }),
              HasSubstr("rsvg-convert failed: "));
}

TEST(GnuplotFiles, DrawEveryKindOfMarkAndAwkwardData) {
  EXPECT_THAT(GnuplotFiles(Labelled("w")).at("plot.dat"), HasSubstr("1 2 2 2\n2 3 3 3\n"));
  if (!HasGnuplot()) GTEST_SKIP() << "gnuplot is not installed";
  EXPECT_THAT(DrawnByGnuplot(AwkwardFigure()), HasSubstr(">shown<"));
}

TEST(GnuplotFiles, ShowTextAsItIsAndNeverRunIt) {
  if (!HasGnuplot()) GTEST_SKIP() << "gnuplot is not installed";
  const ScratchFolder folder;
  const std::string touch = "touch " + (folder / "ran").string();
  for (const std::string& text :
       {"`" + touch + "`", "\"`" + touch + "`\"", "'; system('" + touch + "'); '",
        "a\n!" + touch + "\n", std::string("<script>x_1^2 @a #b } \\")}) {
    EXPECT_THAT(DrawnByGnuplot(Labelled(text)),
                HasSubstr(text.starts_with('<') ? "x_1^2 @a #b }" : touch));
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace boltzlab
