#include "experiments/run/timing_section.h"

#include <fmt/format.h>

#include "core/base/testing.h"

namespace boltzlab {
namespace {

TEST(TimingPage, NamesFamiliesUpToMostOfTheTimeWhetherOrNotTheRunComputedThem) {
  const RunRecord record{
      .experiments = {"a"}, .threads = 2, .timing = {.wall_s = 2, .predicted = {{2, 2}, {4, 3}}}};
  for (const int cached : {0, 1}) {
    Table timing({"experiment", "thread", "start_s", "wall_s", "cached", "task", "first_wall_s",
                  "first_cpu_s", "added_bytes", "kernel_cpu_s", "main_kernel"});
    const auto add = [&](const std::string& task, double seconds, const char* kernel) {
      timing.Add({"a", 1, 0, seconds, cached, task, seconds, seconds, 0, seconds / 4, kernel});
    };
    add("a/slowest", 16, "energy");
    add("a/tiny", 4, "energy");
    for (int r = 0; r < 80; ++r) add(fmt::format("a/r{}/fit", r), 1, r < 9 ? "energy" : "sweeps");
    const Document page = TimingPage(record, timing);
    EXPECT_THAT(
        ToMarkdown(page),
        testing::HasSubstr("|\n| a/r\\*/fit | 80 | 80.0 s | 80.0% | 80.0% | sweeps | 60.0 s | "
                           "80.0 s |  |\n| a/slowest | 1 | 16.0 s | 16.0% | 96.0% | energy | "
                           "12.0 s | 16.0 s |  |\n\n"));
    EXPECT_THAT(ToHtml(page), testing::HasSubstr("What each thread ran</text>"));
  }
}

}  // namespace
}  // namespace boltzlab
