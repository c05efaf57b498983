#include "experiments/harness/timing.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/base/testing.h"
#include "experiments/harness/forecast.h"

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
  Execution execution{.wall_s = 6, .cpu_s = 3};
  double now = 0;
  for (const double seconds : kSeconds) {
    const bool cached = execution.outcomes.empty();
    execution.outcomes.push_back({.state = cached ? TaskState::kCached : TaskState::kComputed,
                                  .result = {.start_s = now,
                                             .wall_s = seconds,
                                             .cpu_s = seconds / 2,
                                             .kernels = {{0.25, 1, 10}, {0.5, 2, 100}}}});
    if (!cached) now += seconds;
  }
  return execution;
}

TEST(Simulate, ATaskStartsWhenItsInputsAndACoreAreReady) {
  EXPECT_EQ(SimulateGraph(TwoChains(), kSeconds, 2), 6);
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
    EXPECT_EQ(SimulateGraph(graph, seconds, 30), path);
    EXPECT_GE(SimulateGraph(graph, seconds, 3), std::max(work / 3, path));
    EXPECT_LE(SimulateGraph(graph, seconds, 3), work / 3 + path);
  }
}

TEST(SummarizeTiming, CountsACachedTaskAsWorkButNotAsBusyTime) {
  const TimingSummary summary = SummarizeTiming(TwoChains(), Finished(), {.threads = 2});
  EXPECT_EQ(summary.computed, 4);
  EXPECT_EQ(summary.cached, 1);
  EXPECT_EQ(summary.idle_share, 0.5);
  EXPECT_THAT(summary.critical_path, ElementsAre(FieldsAre("a/first", 4), FieldsAre("a/second", 1),
                                                 FieldsAre("b/join", 1)));
  EXPECT_THAT(summary.predicted.at(0), FieldsAre(2, 10.0 / 6));
}

TEST(SummarizeTiming, TakesWaitingOutOfAKernelsRateAndWarnsOfIt) {
  TimingSummary summary = SummarizeTiming(TwoChains(), Finished(), {});
  ASSERT_EQ(summary.kernels.size(), 2);
  EXPECT_THAT(summary.kernels[0], FieldsAre(std::string(kKernelNames[1]), "multiply-adds", 1.25, 10,
                                            500, testing::Gt(0)));
  EXPECT_EQ(summary.kernels[0].rate(), 400);
  EXPECT_THAT(summary.BusyWarning(), testing::HasSubstr("had a core for 50%"));
  summary.cpu_s = 5.9;
  EXPECT_EQ(summary.BusyWarning(), "");
}

TEST(TimingTable, GivesACachedTaskNoTimeButThatOfItsFirstRun) {
  const Table table = TimingTable(TwoChains(), Finished());
  EXPECT_THAT(table.ToCsv(),
              testing::StartsWith("experiment,task,thread,start_s,wall_s,cpu_s,cached"));
  EXPECT_THAT(table.Numbers("wall_s"), ElementsAre(0, 1, 1, 3, 1));
  EXPECT_THAT(table.Numbers("cached"), ElementsAre(1, 0, 0, 0, 0));
  EXPECT_EQ(table.Number(0, "first_cpu_s"), 2);
  EXPECT_EQ(table.Number(0, "kernel_cpu_s"), 0.375);
  EXPECT_EQ(table.Text(0, "main_kernel"), kKernelNames[1]);
}

TEST(TaskFamily, StarsTheNumberAtTheEndOfEachPart) {
  EXPECT_EQ(TaskFamily("robustness/vrbm12/20news/l1-ebic/cif0.25/r0/fit"),
            "robustness/vrbm*/20news/l1-ebic/cif*/r*/fit");
}

TEST(TraceJson, HasStoredTasksFirstWithKernelsInside) {
  const nlohmann::json trace = nlohmann::json::parse(TraceJson(TwoChains(), Finished()));
  std::map<std::string, std::vector<std::array<int, 3>>> spans;
  for (const nlohmann::json& event : trace["traceEvents"]) {
    if (event["ph"] == "X")
      spans[event["name"]].push_back({event["pid"], event["ts"], event["dur"]});
  }
  EXPECT_THAT(spans["a/first"], ElementsAre(ElementsAre(1, 0, 4'000'000)));
  EXPECT_THAT(spans["a/second"], ElementsAre(ElementsAre(0, 4'000'000, 1'000'000)));
  EXPECT_THAT(spans[std::string(kKernelNames[1])].at(1), ElementsAre(0, 4'250'001, 499'998));
}

// Perfetto binds the start of an arrow to the innermost span that is open on its thread. It does
// the same with the end only if that has "bp": "e", and otherwise takes the next span to begin.
std::string SpanBoundTo(const nlohmann::json& events, const nlohmann::json& end) {
  if (end["ph"] == "f" && end.value("bp", "") != "e") return "the next span";
  std::string innermost = "no span";
  int64_t shortest = INT64_MAX;
  for (const nlohmann::json& span : events) {
    if (span["ph"] != "X" || span["pid"] != end["pid"] || span["tid"] != end["tid"]) continue;
    const int64_t since = end["ts"].get<int64_t>() - span["ts"].get<int64_t>();
    if (since < 0 || since > span["dur"] || span["dur"] > shortest) continue;
    shortest = span["dur"];
    innermost = span["name"];
  }
  return innermost;
}

TEST(TraceJson, EveryArrowRunsFromAnInputToItsTaskUnderPerfettosRule) {
  Rng rng(0);
  for (int trial = 0; trial < 30; ++trial) {
    // Stored tasks, instant ones, and kernels that fill their task or, with help, take longer.
    Execution execution;
    double now = 0;
    for (size_t i = 0; i < kSeconds.size(); ++i) {
      const double seconds = 1e-6 * static_cast<double>(rng.Below(3) * rng.Below(30));
      const bool cached = i < static_cast<size_t>(trial % 6);
      execution.outcomes.push_back(
          {.state = cached ? TaskState::kCached : TaskState::kComputed,
           .result = {.start_s = cached ? 0 : now,
                      .wall_s = seconds,
                      .kernels = {{seconds * static_cast<double>(rng.Below(3)), 1, 1}}}});
      now += seconds + 5e-6;  // Saving a result takes longer than that.
    }
    const nlohmann::json events =
        nlohmann::json::parse(TraceJson(TwoChains(), execution))["traceEvents"];
    std::map<size_t, std::string> arrows;
    for (const nlohmann::json& event : events) {
      if (event["name"] == "input") arrows[event["id"]] += SpanBoundTo(events, event) + " ";
    }
    using testing::_;
    using testing::Pair;
    EXPECT_THAT(arrows, ElementsAre(Pair(_, "a/first a/second "), Pair(_, "b/first b/second "),
                                    Pair(_, "a/second b/join "), Pair(_, "b/second b/join ")));
  }
}

TEST(ForecastRun, ScalesEachKindOfTaskByAFewThatItTimesAfterTheirInputs) {
  Graph graph;
  for (size_t r = 0; r < 2000; ++r) {
    AddTask(graph, fmt::format("a/r{}/data", r), {});
    AddTask(graph, fmt::format("a/r{}/fit", r), {2 * r});
  }
  std::vector<bool> pending(graph.nodes.size(), true);
  pending[0] = pending[1] = false;
  std::vector<bool> done(graph.nodes.size());
  const Forecast forecast = ForecastRun(graph, pending, [&](size_t node) {
    EXPECT_TRUE(pending[node] && !done[node] && (node % 2 == 0 || done[node - 1])) << node;
    done[node] = true;
    return node % 2 == 0 ? 1e-4 : 0.1;  // Both declare 0.001.
  });
  EXPECT_NEAR(std::reduce(forecast.seconds.begin(), forecast.seconds.end()), 1999 * 0.1001, 1e-6);
  EXPECT_LE(forecast.spent_s, 4.1);
}

TEST(ForecastRun, FindsAStepThatCostsFarMoreThanItDeclares) {
  Graph graph;
  for (size_t r = 0; r < 200; ++r) {
    AddTask(graph, fmt::format("a/r{}/known", r), {});
    graph.nodes.back().cost = 0.0625;
    AddTask(graph, fmt::format("a/r{}/hidden", r), {});
    graph.nodes.back().cost = 1e-7;
  }
  const Forecast forecast = ForecastRun(graph, std::vector<bool>(graph.nodes.size(), true),
                                        [](size_t node) { return node % 2 == 0 ? 0.0625 : 0.1; });
  EXPECT_NEAR(std::reduce(forecast.seconds.begin(), forecast.seconds.end()), 32.5, 1e-6);
}

TEST(ForecastRun, DoesNotStartALongTaskBecauseATrivialOneWasQuick) {
  Graph graph;
  AddTask(graph, "a/header", {});
  AddTask(graph, "a/search", {});
  graph.nodes.back().cost = 100;
  const Forecast forecast =
      ForecastRun(graph, {true, true}, [](size_t node) { return node == 0 ? 1e-6 : 120; });
  EXPECT_LT(forecast.spent_s, 1);
  EXPECT_EQ(forecast.seconds[1], 100);
}

}  // namespace
}  // namespace boltzlab
