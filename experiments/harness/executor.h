// Runs a graph of tasks, taking from the store what is there and adding what is not.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_EXECUTOR_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_EXECUTOR_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/kernels/kernels.h"
#include "experiments/harness/graph.h"
#include "experiments/harness/store.h"
#include "experiments/harness/table.h"

namespace boltzlab {

enum class Scheduler : uint8_t {
  kTbb,     // A flow graph. Of the tasks that are ready, the head of the longest chain goes first.
  kOpenMp,  // Fork and join, one level of the graph at a time, with inner loops serial.
};

enum class TaskState : uint8_t {
  kLeftOut,  // A constant, or another shard's.
  kPending,
  kCached,
  kComputed,
  kFailed,
  kSkipped,  // An input failed.
};

struct TaskOutcome {
  TaskState state = TaskState::kLeftOut;
  int thread = 0;
  double store_s = 0;  // Spent saving the result.
  TaskResult result;   // Its bytes are dropped once every task that needs them has run.
  std::string error;
};

struct Progress {
  size_t done = 0;  // Of the tasks that were not cached.
  size_t total = 0;
  double share = 0;  // Of their estimated cost.
  double elapsed_s = 0;
};

struct ExecuteOptions {
  Kernels kernels = Kernels::Best();
  Scheduler scheduler = Scheduler::kTbb;
  size_t threads = 1;
  std::vector<bool> selected;  // By node; empty for all.
  bool fresh = false;          // Ignore what the store has.
  // Called after each task, from any thread but one at a time.
  std::function<void(const Progress&)> on_progress;
};

struct Execution {
  std::vector<TaskOutcome> outcomes;  // By node.
  Tables tables;
  double wall_s = 0;
  double cpu_s = 0;  // Of all threads.

  size_t Count(TaskState state) const;
};

// Runs one task on this thread, and times it. It is computed or has failed, and nothing is thrown.
TaskOutcome RunTask(const Graph& graph, const Node& node,
                    std::span<const std::string* const> inputs, const Kernels& kernels);

// Finds which tasks are cached and which are pending, and runs none.
Execution Survey(const Graph& graph, const Store& store, const ExecuteOptions& options);

// A task that throws is recorded as failed and the others go on. If the store cannot be written, no
// further task starts and the error is thrown.
Execution Execute(const Graph& graph, const Store& store, const ExecuteOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_EXECUTOR_H_
