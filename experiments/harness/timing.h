// Where a run's time went: timing.csv, trace.json, and the figures derived from the graph.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_TIMING_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_TIMING_H_

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "experiments/harness/executor.h"
#include "experiments/harness/graph.h"
#include "experiments/harness/table.h"

namespace boltzlab {

struct NamedSeconds {
  std::string name;
  double seconds = 0;
};

struct SpeedUp {
  size_t cores = 0;
  double graph = 0;   // When a task starts as soon as its inputs and a core are ready.
  double levels = 0;  // When each level of the graph waits for the one before.
};

// A cached task counts with the time it took when it was computed, except in the first three.
struct TimingSummary {
  double wall_s = 0;
  double idle_share = 0;  // Of the threads' time, outside any task.
  double store_s = 0;
  double peak_bytes = 0;
  size_t computed = 0;
  size_t cached = 0;
  std::vector<NamedSeconds> by_experiment;
  std::vector<NamedSeconds> by_kernel;
  std::vector<NamedSeconds> critical_path;
  // Simulated from the tasks' times, so blind to memory bandwidth, clocks and loops inside tasks.
  std::vector<SpeedUp> predicted;

  double work_s() const;
};

TimingSummary SummarizeTiming(const Graph& graph, const Execution& execution, size_t threads);

// experiment,task,thread,start_s,wall_s,cpu_s,cached, and first_wall_s: the time when computed.
Table TimingTable(const Graph& graph, const Execution& execution);

// A TimingTable as Chrome trace events, which Perfetto opens.
std::string TraceJson(const Table& timing);

// How long the graph takes on `cores`, if each free core takes the ready task with the longest
// chain.
double SimulateGraph(const Graph& graph, std::span<const double> seconds, size_t cores);
// The same when levels are separated by barriers.
double SimulateLevels(const Graph& graph, std::span<const double> seconds, size_t cores);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_TIMING_H_
