#include "experiments/harness/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

#include "core/base/text.h"

namespace boltzlab {
namespace {

constexpr int kThisRun = 0;
constexpr int kEarlierRuns = 1;

// In whole microseconds, so that spans which touch do not overlap by rounding.
struct TraceSpan {
  int process = kThisRun;
  size_t thread = 0;
  int64_t start = 0;
  int64_t end = 0;
};

using TraceSpans = std::vector<std::optional<TraceSpan>>;  // By node.

int64_t Microseconds(double seconds) { return std::llround(seconds * 1e6); }

// They may come from several runs or machines, so each waits for its inputs and takes the first
// thread that is free. Returns when the last one ends.
int64_t PlaceStoredTasks(const Graph& graph, const Execution& execution, TraceSpans& spans) {
  std::vector<TraceSpan*> placed;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    if (execution.outcomes[i].state != TaskState::kCached) continue;
    const TaskResult& result = execution.outcomes[i].result;
    int64_t start = Microseconds(result.start_s);
    for (const size_t input : graph.nodes[i].inputs) {
      start = std::max(start, spans[input].value_or(TraceSpan()).end);
    }
    placed.push_back(
        &spans[i].emplace(TraceSpan{kEarlierRuns, 0, start, start + Microseconds(result.wall_s)}));
  }
  std::ranges::stable_sort(placed, {}, &TraceSpan::start);
  std::vector<int64_t> free_from = {0};
  for (TraceSpan* span : placed) {
    span->thread = std::ranges::find_if(free_from, [&](int64_t t) { return t <= span->start; }) -
                   free_from.begin();
    free_from.resize(std::max(free_from.size(), span->thread + 1));
    free_from[span->thread] = span->end;
  }
  return std::ranges::max(free_from);
}

TraceSpans PlaceTasks(const Graph& graph, const Execution& execution) {
  TraceSpans spans(graph.nodes.size());
  const int64_t offset = PlaceStoredTasks(graph, execution, spans);
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const TaskOutcome& outcome = execution.outcomes[i];
    if (outcome.state != TaskState::kComputed && outcome.state != TaskState::kFailed) continue;
    const TaskResult& result = outcome.result;
    spans[i] = {kThisRun, static_cast<size_t>(outcome.thread),
                offset + Microseconds(result.start_s),
                offset + Microseconds(result.start_s + result.wall_s)};
  }
  return spans;
}

class TraceEvents {
 public:
  void NameProcess(int process, std::string_view name) {
    events_.push_back(fmt::format(
        R"({{"name":"process_name","ph":"M","pid":{},"args":{{"name":"{}"}}}})", process, name));
  }

  void AddTask(const Node& node, const TaskResult& result, const TraceSpan& span) {
    AddSpan(node.name, node.study(), span, fmt::format(R"("cpu_s":{:.6f})", result.cpu_s));
    double in_kernels = 0;
    for (const KernelTally& tally : result.kernels) in_kernels += tally.seconds;
    // With help from other threads, a task's kernels may take longer than it does.
    const double whole = std::max(in_kernels, result.wall_s);
    TraceSpan part = span;
    for (size_t k = 0; k < result.kernels.size(); ++k) {
      const auto& [seconds, calls, work] = result.kernels[k];
      if (seconds <= 0) continue;
      part.end = part.start +
                 static_cast<int64_t>(static_cast<double>(span.end - span.start) * seconds / whole);
      AddSpan(std::string(kKernelNames.at(k)), "kernel", part,
              fmt::format(R"("calls":{},"work":{})", calls, work));
      part.start = part.end;
    }
  }

  void AddArrow(const TraceSpan& from, const TraceSpan& to) {
    const auto add = [&](std::string_view phase, const TraceSpan& span, int64_t time) {
      events_.push_back(
          fmt::format(R"({{"name":"input","cat":"input",{},"id":{},"pid":{},"tid":{},"ts":{}}})",
                      phase, arrows_, span.process, span.thread, time));
    };
    ++arrows_;
    add(R"("ph":"s")", from, std::max(from.start, from.end - 1));
    add(R"("ph":"f")", to, to.start);
  }

  std::string ToJson() const { return "{\"traceEvents\":[\n" + Join(events_, ",\n") + "\n]}\n"; }

 private:
  static std::string JsonText(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

  void AddSpan(const std::string& name, const std::string& category, const TraceSpan& span,
               const std::string& arguments) {
    events_.push_back(fmt::format(
        R"({{"name":{},"cat":{},"ph":"X","pid":{},"tid":{},"ts":{},"dur":{},"args":{{{}}}}})",
        JsonText(name), JsonText(category), span.process, span.thread, span.start,
        span.end - span.start, arguments));
  }

  std::vector<std::string> events_;
  size_t arrows_ = 0;
};

}  // namespace

std::string TraceJson(const Graph& graph, const Execution& execution) {
  const TraceSpans spans = PlaceTasks(graph, execution);
  TraceEvents events;
  events.NameProcess(kThisRun, "computed in this run");
  events.NameProcess(kEarlierRuns, "taken from the store, as when computed");
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const std::optional<TraceSpan>& span = spans[i];
    if (!span) continue;
    for (const size_t input : graph.nodes[i].inputs) {
      // A damaged result is computed again, after the stored tasks that once read it.
      const std::optional<TraceSpan>& from = spans[input];
      if (from && from->start <= span->start) events.AddArrow(*from, *span);
    }
    events.AddTask(graph.nodes[i], execution.outcomes[i].result, *span);
  }
  return events.ToJson();
}

}  // namespace boltzlab
