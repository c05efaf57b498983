#include "experiments/run/timing_section.h"

#include "core/base/testing.h"
#include "report/gnuplot.h"
#include "report/subprocess.h"

namespace boltzlab {
namespace {

TEST(TimingSection, CanBeDrawnWhetherOrNotTheRunComputedAnything) {
  if (!RunProgram({"gnuplot", "--version"}, ScratchFolder().path()).empty()) {
    GTEST_SKIP() << "gnuplot is not installed";
  }
  const RunRecord record{
      .experiments = {"a"},
      .threads = 2,
      .timing = {.wall_s = 2, .by_experiment = {{"a", 2}}, .predicted = {{2, 2, 1.5}, {4, 3, 2}}}};
  for (const int cached : {0, 1}) {
    Table timing({"experiment", "thread", "start_s", "wall_s", "cached", "task", "cpu_s",
                  "first_wall_s", "first_cpu_s", "added_bytes"});
    timing.Add({"a", 1, 0, 2, cached, "a/task", 2, 2, 2, 0});
    const Document document{.sections = {TimingSection(record, timing)}};
    const Drawings drawn = Draw(Kernels::Best(), document.Figures());
    ASSERT_THAT(drawn.problems, testing::IsEmpty());
    EXPECT_EQ(drawn.panels.at("timing").size(), 2 - cached);
  }
}

}  // namespace
}  // namespace boltzlab
