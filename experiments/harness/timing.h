// Where a run's time went: timing.csv, trace.json, and the figures derived from the graph.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_TIMING_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_TIMING_H_

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "experiments/harness/executor.h"
#include "experiments/harness/graph.h"
#include "experiments/harness/table.h"

namespace boltzlab {

std::string CpuName();
double PeakMemoryBytes();

struct NamedSeconds {
  std::string name;
  double seconds = 0;
};

struct KernelUse {
  std::string name;
  std::string unit;  // Of its work.
  double cpu_s = 0;
  double calls = 0;
  double work = 0;
  double peak_rate = 0;  // The most units a second that one core of this machine does.

  double rate() const { return work / cpu_s; }
};

// Of the kernels that `results` used, the costliest first. It measures the peak rates.
std::vector<KernelUse> KernelUses(std::span<const TaskResult* const> results,
                                  const Kernels& kernels);

struct SpeedUp {
  size_t cores = 0;
  double graph = 0;  // When a task starts as soon as its inputs and a core are ready.
};

// A cached task counts with the time it took when it was computed, except in the first five.
struct TimingSummary {
  double wall_s = 0;
  double cpu_s = 0;       // Of the whole process.
  double busy_s = 0;      // The wall time of all tasks.
  double idle_share = 0;  // Of the threads' time, outside any task.
  double store_s = 0;
  double peak_bytes = 0;
  size_t computed = 0;
  size_t cached = 0;
  std::vector<KernelUse> kernels;
  std::vector<NamedSeconds> critical_path;
  // Simulated from the tasks' times, so blind to memory bandwidth, clocks and loops inside tasks.
  std::vector<SpeedUp> predicted;

  // A sentence if the tasks often waited for a core, and otherwise empty.
  std::string BusyWarning() const;
};

TimingSummary SummarizeTiming(const Graph& graph, const Execution& execution,
                              const ExecuteOptions& options);

// experiment,task,thread,start_s,wall_s,cpu_s,cached, and then what the task took when it was
// computed: first_wall_s,first_cpu_s,added_bytes,kernel_cpu_s,main_kernel.
Table TimingTable(const Graph& graph, const Execution& execution);

// How long the graph takes on `cores`, if each free core takes the ready task with the longest
// chain.
double SimulateGraph(const Graph& graph, std::span<const double> seconds, size_t cores);

// Chrome trace events, which Perfetto opens: a span for each task, with an arrow from each of its
// inputs. Inside it is one span for each kernel, as long as all of that kernel's calls together,
// which may be millions. Stored tasks come first, as a process of their own, with the times that
// they had when they were computed.
std::string TraceJson(const Graph& graph, const Execution& execution);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_TIMING_H_
