#include "experiments/harness/timing.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <numeric>
#include <queue>

#include "core/base/text.h"
#include "core/kernels/peak_rate.h"

namespace boltzlab {
namespace {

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

double ToMicrosecond(double seconds) { return std::round(seconds * 1e6) / 1e6; }

// Kernels are timed by the wall clock, which is far cheaper to read. This share of their time is
// left when the task's waiting for a core is taken out.
double RunningShare(const TaskResult& result) {
  return result.cpu_s < result.wall_s ? result.cpu_s / result.wall_s : 1;
}

}  // namespace

std::string CpuName() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return std::string(Trim(Split(line, ':').back()));
  }
  return "unknown";
}

double PeakMemoryBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return static_cast<double>(usage.ru_maxrss);
#else
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
#endif
}

std::vector<KernelUse> KernelUses(std::span<const TaskResult* const> results,
                                  const Kernels& kernels) {
  std::vector<KernelUse> uses(kKernelNames.size());
  for (const TaskResult* result : results) {
    for (size_t k = 0; k < result->kernels.size(); ++k) {
      uses.at(k).cpu_s += RunningShare(*result) * result->kernels[k].seconds;
      uses.at(k).calls += result->kernels[k].calls;
      uses.at(k).work += result->kernels[k].work;
    }
  }
  std::map<WorkUnit, double> peak_rates;
  for (size_t k = 0; k < uses.size(); ++k) {
    const WorkUnit unit = UnitOf(static_cast<Kernel>(k));
    if (!peak_rates.contains(unit)) peak_rates[unit] = MeasurePeakRate(kernels, unit);
    uses[k].name = kKernelNames.at(k);
    uses[k].unit = NameOf(unit);
    uses[k].peak_rate = peak_rates[unit];
  }
  std::erase_if(uses, [](const KernelUse& use) { return use.cpu_s <= 0; });
  std::ranges::stable_sort(uses, std::greater(), &KernelUse::cpu_s);
  return uses;
}

std::string TimingSummary::BusyWarning() const {
  if (busy_s < 1 || cpu_s > 0.8 * busy_s) return "";
  return fmt::format(
      "the machine was busy: tasks that took {} had a core for {:.0f}% of it, so "
      "go by CPU time and not by wall time",
      FormatDuration(busy_s), 100 * cpu_s / busy_s);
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

TimingSummary SummarizeTiming(const Graph& graph, const Execution& execution,
                              const ExecuteOptions& options) {
  TimingSummary summary{.wall_s = execution.wall_s,
                        .cpu_s = execution.cpu_s,
                        .peak_bytes = PeakMemoryBytes(),
                        .computed = execution.Count(TaskState::kComputed),
                        .cached = execution.Count(TaskState::kCached)};
  std::vector<double> seconds;
  std::vector<const TaskResult*> results;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const TaskOutcome& outcome = execution.outcomes[i];
    seconds.push_back(outcome.result.wall_s);
    if (outcome.state == TaskState::kLeftOut) continue;
    if (outcome.state != TaskState::kCached) summary.busy_s += seconds[i];
    results.push_back(&outcome.result);
    summary.store_s += outcome.store_s;
  }
  summary.kernels = KernelUses(results, options.kernels);
  summary.idle_share =
      std::max(0.0, 1 - summary.busy_s / (execution.wall_s * static_cast<double>(options.threads)));
  summary.critical_path = CriticalPath(graph, seconds);
  const double work_s = std::reduce(seconds.begin(), seconds.end());
  for (size_t cores = 2; cores <= 256 && work_s > 0; cores *= 2) {
    summary.predicted.push_back({cores, work_s / SimulateGraph(graph, seconds, cores)});
  }
  return summary;
}

Table TimingTable(const Graph& graph, const Execution& execution) {
  Table table({"experiment", "task", "thread", "start_s", "wall_s", "cpu_s", "cached",
               "first_wall_s", "first_cpu_s", "added_bytes", "kernel_cpu_s", "main_kernel"});
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const TaskOutcome& outcome = execution.outcomes[i];
    if (outcome.state == TaskState::kLeftOut || outcome.state == TaskState::kSkipped) continue;
    const bool cached = outcome.state == TaskState::kCached;
    const TaskResult& result = outcome.result;
    const auto now = [&](double seconds) { return cached ? 0 : ToMicrosecond(seconds); };
    double in_kernels = 0;
    for (const KernelTally& tally : result.kernels) in_kernels += tally.seconds;
    const auto busiest = std::ranges::max_element(result.kernels, {}, &KernelTally::seconds);
    table.Add({graph.nodes[i].study(), graph.nodes[i].name, outcome.thread, now(result.start_s),
               now(result.wall_s), now(result.cpu_s), cached, ToMicrosecond(result.wall_s),
               ToMicrosecond(result.cpu_s), result.added_bytes,
               ToMicrosecond(std::min(result.cpu_s, RunningShare(result) * in_kernels)),
               in_kernels > 0 ? kKernelNames.at(busiest - result.kernels.begin()) : ""});
  }
  return table;
}

}  // namespace boltzlab
