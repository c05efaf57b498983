#include "experiments/harness/timing.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/base/testing.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

void AddTask(Graph& graph, const std::string& name, const std::vector<size_t>& inputs) {
  graph.nodes.push_back({{name}, "", inputs, [](auto, auto) { return std::string(); }});
}

// Two chains, of 4 + 1 and 1 + 3 seconds, that meet in a task of 1.
Graph TwoChains() {
  Graph graph;
  AddTask(graph, "a/first", {});
  AddTask(graph, "a/second", {0});
  AddTask(graph, "b/first", {});
  AddTask(graph, "b/second", {2});
  AddTask(graph, "b/join", {1, 3});
  return graph;
}

constexpr std::array<double, 5> kSeconds = {4, 1, 1, 3, 1};

// The first task is cached, and the others run back to back.
Execution Finished() {
  Execution execution{.wall_s = 6};
  double now = 0;
  for (const double seconds : kSeconds) {
    const bool cached = execution.outcomes.empty();
    execution.outcomes.push_back({.state = cached ? TaskState::kCached : TaskState::kComputed,
                                  .start_s = now,
                                  .result = {.wall_s = seconds, .kernel_s = {0.25, 0.5}}});
    if (!cached) now += seconds;
  }
  return execution;
}

TEST(Simulate, BarriersMakeEachLevelWaitForItsSlowest) {
  EXPECT_EQ(SimulateGraph(TwoChains(), kSeconds, 2), 6);
  EXPECT_EQ(SimulateLevels(TwoChains(), kSeconds, 2), 8);
}

TEST(Simulate, RandomGraphsKeepToGrahamsBounds) {
  Rng rng(0);
  for (int trial = 0; trial < 20; ++trial) {
    Graph graph;
    std::vector<double> seconds;
    for (size_t i = 0; i < 30; ++i) {
      std::vector<size_t> inputs(std::min(i, rng.Below(3)));
      for (size_t& input : inputs) input = rng.Below(i);
      AddTask(graph, "task", inputs);
      seconds.push_back(static_cast<double>(rng.Below(10)));
    }
    const double work = std::accumulate(seconds.begin(), seconds.end(), 0.0);
    const double path = std::ranges::max(LongestChains(graph, seconds));
    EXPECT_EQ(SimulateGraph(graph, seconds, 1), work);
    EXPECT_EQ(SimulateLevels(graph, seconds, 1), work);
    EXPECT_EQ(SimulateGraph(graph, seconds, 30), path);
    EXPECT_GE(SimulateGraph(graph, seconds, 3), std::max(work / 3, path));
    EXPECT_LE(SimulateGraph(graph, seconds, 3), work / 3 + path);
    EXPECT_GE(SimulateLevels(graph, seconds, 3), std::max(work / 3, path));
  }
}

TEST(SummarizeTiming, CountsACachedTaskAsWorkButNotAsBusyTime) {
  const TimingSummary summary = SummarizeTiming(TwoChains(), Finished(), 2);
  EXPECT_EQ(summary.computed, 4);
  EXPECT_EQ(summary.cached, 1);
  EXPECT_EQ(summary.idle_share, 0.5);
  EXPECT_THAT(summary.by_experiment, ElementsAre(FieldsAre("a", 5), FieldsAre("b", 5)));
  EXPECT_THAT(summary.by_kernel.at(0), FieldsAre(std::string(kKernelNames[1]), 2.5));
  EXPECT_THAT(summary.critical_path, ElementsAre(FieldsAre("a/first", 4), FieldsAre("a/second", 1),
                                                 FieldsAre("b/join", 1)));
  EXPECT_THAT(summary.predicted.at(0), FieldsAre(2, 10.0 / 6, 10.0 / 8));
}

TEST(TimingTable, GivesACachedTaskNoTimeAndNoTraceEvent) {
  const Table table = TimingTable(TwoChains(), Finished());
  EXPECT_THAT(table.ToCsv(),
              testing::StartsWith("experiment,task,thread,start_s,wall_s,cpu_s,cached"));
  EXPECT_THAT(table.Numbers("wall_s"), ElementsAre(0, 1, 1, 3, 1));
  EXPECT_THAT(table.Numbers("cached"), ElementsAre(1, 0, 0, 0, 0));
  EXPECT_EQ(TraceJson(table.Where({{"experiment", "a"}})), R"({"traceEvents":[
{"name":"a/second","cat":"a","ph":"X","pid":0,"tid":0,"ts":0,"dur":1000000}
]}
)");
}

}  // namespace
}  // namespace boltzlab
