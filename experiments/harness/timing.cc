#include "experiments/harness/timing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <queue>

#include "core/base/text.h"
#include "experiments/harness/machine_info.h"

namespace boltzlab {
namespace {

void AddSeconds(std::vector<NamedSeconds>& list, std::string_view name, double seconds) {
  const auto found = std::ranges::find(list, name, &NamedSeconds::name);
  (found == list.end() ? list.emplace_back(NamedSeconds{std::string(name)}) : *found).seconds +=
      seconds;
}

std::vector<std::vector<size_t>> Readers(const Graph& graph) {
  std::vector<std::vector<size_t>> readers(graph.nodes.size());
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    for (const size_t input : graph.nodes[i].inputs) readers[input].push_back(i);
  }
  return readers;
}

std::vector<NamedSeconds> CriticalPath(const Graph& graph, std::span<const double> seconds) {
  const std::vector<double> chains = LongestChains(graph, seconds);
  const std::vector<std::vector<size_t>> readers = Readers(graph);
  std::vector<NamedSeconds> path;
  size_t at = std::ranges::max_element(chains) - chains.begin();
  while (at < chains.size()) {
    if (seconds[at] > 0) path.push_back({graph.nodes[at].name, seconds[at]});
    if (readers[at].empty()) break;
    at = std::ranges::max(readers[at], {}, [&](size_t i) { return chains[i]; });
  }
  return path;
}

double Microseconds(double seconds) { return std::round(seconds * 1e6); }
double ToMicrosecond(double seconds) { return Microseconds(seconds) / 1e6; }

}  // namespace

double TimingSummary::work_s() const {
  double total = 0;
  for (const NamedSeconds& study : by_experiment) total += study.seconds;
  return total;
}

double SimulateGraph(const Graph& graph, std::span<const double> seconds, size_t cores) {
  using Entry = std::pair<double, size_t>;
  const std::vector<double> chains = LongestChains(graph, seconds);
  const std::vector<std::vector<size_t>> readers = Readers(graph);
  std::priority_queue<Entry> ready;                                     // By chain.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> busy;  // By finishing time.
  std::vector<size_t> waiting_for;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    waiting_for.push_back(graph.nodes[i].inputs.size());
    if (waiting_for[i] == 0) ready.emplace(chains[i], i);
  }
  double now = 0;
  while (!ready.empty() || !busy.empty()) {
    for (; !ready.empty() && busy.size() < cores; ready.pop()) {
      busy.emplace(now + seconds[ready.top().second], ready.top().second);
    }
    now = busy.top().first;
    for (const size_t reader : readers[busy.top().second]) {
      if (--waiting_for[reader] == 0) ready.emplace(chains[reader], reader);
    }
    busy.pop();
  }
  return now;
}

double SimulateLevels(const Graph& graph, std::span<const double> seconds, size_t cores) {
  std::vector<size_t> depth(graph.nodes.size());
  std::map<size_t, std::vector<double>> levels;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    if (!graph.nodes[i].run) continue;
    for (const size_t input : graph.nodes[i].inputs) depth[i] = std::max(depth[i], depth[input]);
    levels[++depth[i]].push_back(seconds[i]);
  }
  double total = 0;
  for (auto& [level, times] : levels) {
    std::ranges::sort(times, std::greater());
    std::vector<double> loads(cores);
    for (const double time : times) *std::ranges::min_element(loads) += time;
    total += std::ranges::max(loads);
  }
  return total;
}

TimingSummary SummarizeTiming(const Graph& graph, const Execution& execution, size_t threads) {
  TimingSummary summary{.wall_s = execution.wall_s,
                        .peak_bytes = PeakMemoryBytes(),
                        .computed = execution.Count(TaskState::kComputed),
                        .cached = execution.Count(TaskState::kCached)};
  std::vector<double> seconds;
  double busy_s = 0;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const TaskOutcome& outcome = execution.outcomes[i];
    seconds.push_back(outcome.result.wall_s);
    if (outcome.state == TaskState::kLeftOut) continue;
    if (outcome.state != TaskState::kCached) busy_s += seconds[i];
    summary.store_s += outcome.store_s;
    AddSeconds(summary.by_experiment, graph.nodes[i].study(), seconds[i]);
    for (size_t k = 0; k < outcome.result.kernel_s.size(); ++k) {
      AddSeconds(summary.by_kernel, kKernelNames.at(k), outcome.result.kernel_s[k]);
    }
  }
  std::ranges::stable_sort(summary.by_kernel, std::greater(), &NamedSeconds::seconds);
  summary.idle_share =
      std::max(0.0, 1 - busy_s / (execution.wall_s * static_cast<double>(threads)));
  summary.critical_path = CriticalPath(graph, seconds);
  for (size_t cores = 2; cores <= 256 && summary.work_s() > 0; cores *= 2) {
    summary.predicted.push_back({cores, summary.work_s() / SimulateGraph(graph, seconds, cores),
                                 summary.work_s() / SimulateLevels(graph, seconds, cores)});
  }
  return summary;
}

Table TimingTable(const Graph& graph, const Execution& execution) {
  Table table(
      {"experiment", "task", "thread", "start_s", "wall_s", "cpu_s", "cached", "first_wall_s"});
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const TaskOutcome& outcome = execution.outcomes[i];
    if (outcome.state == TaskState::kLeftOut || outcome.state == TaskState::kSkipped) continue;
    const bool cached = outcome.state == TaskState::kCached;
    const double wall_s = ToMicrosecond(outcome.result.wall_s);
    table.Add({graph.nodes[i].study(), graph.nodes[i].name, outcome.thread,
               ToMicrosecond(outcome.start_s), cached ? 0 : wall_s, ToMicrosecond(outcome.cpu_s),
               cached, wall_s});
  }
  return table;
}

std::string TraceJson(const Table& timing) {
  std::vector<std::string> events;
  for (size_t r = 0; r < timing.size(); ++r) {
    if (timing.Number(r, "cached") != 0) continue;
    // Task names are the program's own, and need no escaping.
    events.push_back(fmt::format(
        R"({{"name":"{}","cat":"{}","ph":"X","pid":0,"tid":{},"ts":{},"dur":{}}})",
        timing.Text(r, "task"), timing.Text(r, "experiment"), timing.Text(r, "thread"),
        Microseconds(timing.Number(r, "start_s")), Microseconds(timing.Number(r, "wall_s"))));
  }
  return "{\"traceEvents\":[\n" + Join(events, ",\n") + "\n]}\n";
}

}  // namespace boltzlab
