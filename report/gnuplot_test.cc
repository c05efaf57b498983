#include "report/gnuplot.h"

#include <cmath>
#include <cstdlib>

#include "core/base/file.h"
#include "core/base/testing.h"
#include "report/subprocess.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::Not;

bool HasGnuplot() { return RunProgram({"gnuplot", "--version"}, ScratchFolder().path()).empty(); }

Drawings DrawAlone(const Figure& figure) {
  const Figure* pointer = &figure;
  return Draw(Kernels::Best(), {&pointer, 1});
}

Figure Labelled(const std::string& text) {
  return {
      "plot", text, {{text, {text}, {text}, {{text, kBlue, Mark::kBand, {At(1, 2), At(2, 3)}}}}}};
}

TEST(Draw, DrawsEveryKindOfMarkAndAwkwardData) {
  if (!HasGnuplot()) GTEST_SKIP() << "gnuplot is not installed";
  Figure figure{"plot"};
  for (const Mark mark : {Mark::kBand, Mark::kLine, Mark::kDashed, Mark::kPoints, Mark::kSpans}) {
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
  const Drawings drawn = DrawAlone(figure);
  ASSERT_THAT(drawn.problems, IsEmpty());
  EXPECT_THAT(drawn.files.at("plot.pdf"), testing::StartsWith("%PDF"));
  EXPECT_THAT(drawn.files.at("plot.svg"), testing::EndsWith("</svg>\n"));
  EXPECT_THAT(drawn.files.at("plot.svg"), Not(testing::ContainsRegex("scale\\(0(\\.0*)?\\)")));
  ASSERT_EQ(drawn.panels.at("plot").size(), figure.panels.size());
  EXPECT_THAT(drawn.panels.at("plot")[0],
              testing::AllOf(HasSubstr(">shown<"), Not(HasSubstr("nothing"))));
}

TEST(Draw, ShowsTextAsItIsAndNeverRunsIt) {
  if (!HasGnuplot()) GTEST_SKIP() << "gnuplot is not installed";
  const ScratchFolder folder;
  const std::string touch = "touch " + (folder / "ran").string();
  for (const std::string& text :
       {"`" + touch + "`", "\"`" + touch + "`\"", "'; system('" + touch + "'); '",
        "a\n!" + touch + "\n", std::string("<script>x_1^2 @a #b } \\")}) {
    const Drawings drawn = DrawAlone(Labelled(text));
    ASSERT_THAT(drawn.problems, IsEmpty()) << text;
    EXPECT_THAT(drawn.files.at("plot.svg"), Not(HasSubstr("<script")));
    EXPECT_THAT(drawn.files.at("plot.svg"),
                HasSubstr(text.starts_with('<') ? "x_1^2 @a #b }" : touch));
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Draw, WithoutGnuplotKeepsTheScriptAndDataAndSaysWhatIsMissing) {
  const ScratchFolder empty;
  const char* found = std::getenv("PATH");
  const std::string path = found != nullptr ? found : "";
  setenv("PATH", empty.path().c_str(), 1);
  const Drawings drawn = DrawAlone(Labelled("w"));
  setenv("PATH", path.c_str(), 1);
  EXPECT_THAT(drawn.problems, ElementsAre("gnuplot is not installed"));
  EXPECT_THAT(drawn.panels, IsEmpty());
  ASSERT_THAT(drawn.files, ElementsAre(Key("plot.dat"), Key("plot.gp")));
  EXPECT_THAT(drawn.files.at("plot.dat"), HasSubstr("1 2 2 2\n2 3 3 3\n"));

  if (!HasGnuplot()) return;
  for (const auto& [name, content] : drawn.files) WriteFile(empty / name, content);
  EXPECT_EQ(RunProgram({"gnuplot", "plot.gp"}, empty.path()), "");
  EXPECT_THAT(ReadFile(empty / "plot.svg"), HasSubstr("</svg>"));
}

TEST(RunProgram, ReportsTheLastLineOfAFailure) {
  EXPECT_EQ(RunProgram({"sh", "-c", "echo first; echo last >&2; exit 3"}, ScratchFolder().path()),
            "sh failed: last");
}

}  // namespace
}  // namespace boltzlab
