// A run as Chrome trace events.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

#include "core/base/text.h"
#include "experiments/harness/timing.h"

namespace boltzlab {
namespace {

constexpr int kThisRun = 0;
constexpr int kEarlierRuns = 1;

// Perfetto binds each end of an arrow to the innermost span that is open at its time. So a task's
// span keeps this many microseconds at each end free of kernels, and arrows meet it there.
constexpr int64_t kArrowRoom = 2;

// In whole microseconds, so that spans which touch do not overlap by rounding.
struct TraceSpan {
  int process = kThisRun;
  size_t thread = 0;
  int64_t start = 0;
  int64_t end = 0;
};

// By node. Stored tasks may come from several runs or machines, so each takes the first thread that
// is free. Every task waits for its inputs.
std::vector<std::optional<TraceSpan>> PlaceTasks(const Graph& graph, const Execution& execution) {
  std::vector<std::optional<TraceSpan>> spans(graph.nodes.size());
  int64_t offset = 0;
  for (const int process : {kEarlierRuns, kThisRun}) {
    std::vector<TraceSpan*> placed;
    for (size_t i = 0; i < spans.size(); ++i) {
      const auto& [state, thread, store_s, result, error] = execution.outcomes[i];
      const bool ran = state == TaskState::kComputed || state == TaskState::kFailed;
      if (process == kThisRun ? !ran : state != TaskState::kCached) continue;
      int64_t start = offset + std::llround(1e6 * result.start_s);
      for (const size_t input : graph.nodes[i].inputs) {
        start = std::max(start, spans[input].value_or(TraceSpan()).end);
      }
      const int64_t end =
          start + std::max<int64_t>(2 * kArrowRoom, std::llround(1e6 * result.wall_s));
      placed.push_back(
          &spans[i].emplace(TraceSpan{process, static_cast<size_t>(thread), start, end}));
    }
    std::ranges::stable_sort(placed, {}, &TraceSpan::start);
    std::vector<int64_t> free_from = {0};
    for (TraceSpan* span : placed) {
      const auto is_free = [&](int64_t time) { return time <= span->start; };
      if (process == kEarlierRuns) {
        span->thread = std::ranges::find_if(free_from, is_free) - free_from.begin();
      }
      free_from.resize(std::max(free_from.size(), span->thread + 1));
      free_from[span->thread] = span->end;
    }
    offset = std::ranges::max(free_from);
  }
  return spans;
}

}  // namespace

std::string TraceJson(const Graph& graph, const Execution& execution) {
  using nlohmann::json;
  std::vector<std::string> events;  // As text, which takes far less memory.
  const auto add = [&](const TraceSpan& span, int64_t time, json event) {
    event["pid"] = span.process;
    event["tid"] = span.thread;
    event["ts"] = time;
    events.push_back(event.dump(-1, ' ', false, json::error_handler_t::replace));
  };
  const auto add_span = [&](const TraceSpan& span, std::string_view name, std::string_view category,
                            const json& args) {
    add(span, span.start,
        {{"ph", "X"},
         {"name", name},
         {"cat", category},
         {"dur", span.end - span.start},
         {"args", args}});
  };
  for (const auto& [process, name] : {std::pair(kThisRun, "computed in this run"),
                                      {kEarlierRuns, "taken from the store, as when computed"}}) {
    add({process}, 0, {{"ph", "M"}, {"name", "process_name"}, {"args", {{"name", name}}}});
  }
  const std::vector<std::optional<TraceSpan>> spans = PlaceTasks(graph, execution);
  for (size_t i = 0; i < spans.size(); ++i) {
    const std::optional<TraceSpan>& span = spans[i];
    if (!span) continue;
    const TaskResult& result = execution.outcomes[i].result;
    add_span(*span, graph.nodes[i].name, graph.nodes[i].study(), {{"cpu_s", result.cpu_s}});
    for (const size_t input : graph.nodes[i].inputs) {
      // A damaged result is computed again, after the stored tasks that once read it.
      const std::optional<TraceSpan>& from = spans[input];
      if (!from || from->end > span->start) continue;
      json arrow = {{"ph", "s"}, {"name", "input"}, {"cat", "input"}, {"id", events.size()}};
      add(*from, from->end - 1, arrow);
      arrow.update({{"ph", "f"}, {"bp", "e"}});
      add(*span, span->start + 1, arrow);
    }
    double in_kernels = 0;
    for (const KernelTally& tally : result.kernels) in_kernels += tally.seconds;
    // With help from other threads, a task's kernels may take longer than it does.
    const double scale = static_cast<double>(span->end - span->start - 2 * kArrowRoom) /
                         std::max(in_kernels, result.wall_s);
    TraceSpan part{span->process, span->thread, 0, span->start + kArrowRoom};
    for (size_t k = 0; k < result.kernels.size(); ++k) {
      const auto& [seconds, calls, work] = result.kernels[k];
      if (seconds <= 0) continue;
      part.start = std::exchange(part.end, part.end + static_cast<int64_t>(scale * seconds));
      add_span(part, kKernelNames.at(k), "kernel", {{"calls", calls}, {"work", work}});
    }
  }
  return "{\"traceEvents\":[\n" + Join(events, ",\n") + "\n]}\n";
}

}  // namespace boltzlab
