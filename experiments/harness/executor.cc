#include "experiments/harness/executor.h"

#include <tbb/flow_graph.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <ctime>
#include <deque>
#include <exception>
#include <mutex>
#include <numeric>

#include "experiments/harness/codec.h"
#include "experiments/harness/timing.h"

namespace boltzlab {
namespace {

double SecondsOn(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// What both schedulers share: how one task is run and recorded.
class Runner {
 public:
  Runner(const Graph& graph, const Store& store, const ExecuteOptions& options)
      : graph_(graph),
        store_(store),
        options_(options),
        execution_(Survey(graph, store, options)),
        readers_(graph.nodes.size()) {
    std::vector<double> costs(graph.nodes.size());
    for (size_t i = 0; i < graph.nodes.size(); ++i) {
      if (execution_.outcomes[i].state != TaskState::kPending) continue;
      pending_.push_back(i);
      total_cost_ += costs[i] = graph.nodes[i].cost;
      for (const size_t input : graph.nodes[i].inputs) ++readers_[input];
    }
    const std::vector<double> chains = LongestChains(graph, costs);
    std::ranges::stable_sort(pending_, std::greater(), [&](size_t i) { return chains[i]; });
  }

  // The most urgent first, which also puts every task after its inputs.
  const std::vector<size_t>& pending() const { return pending_; }

  void Run(size_t index, int thread, const Kernels& kernels) {
    const Node& node = graph_.nodes[index];
    TaskOutcome& outcome = execution_.outcomes[index];
    outcome.state = TaskState::kSkipped;
    if (const auto inputs = InputsOf(node); inputs && !stopped_) {
      const double start = Now();
      outcome = RunTask(graph_, node, *inputs, kernels);
      outcome.thread = thread;
      outcome.result.start_s = start;
      if (outcome.state == TaskState::kComputed) Save(node, outcome);
    }
    const std::scoped_lock lock(mutex_);
    for (const size_t input : node.inputs) {
      if (--readers_[input] == 0) std::string().swap(execution_.outcomes[input].result.bytes);
    }
    done_cost_ += node.cost;
    ++done_;
    if (options_.on_progress) {
      options_.on_progress({done_, pending_.size(), done_cost_ / total_cost_, Now()});
    }
  }

  Execution Finish() {
    if (store_error_) std::rethrow_exception(store_error_);
    for (size_t i = 0; i < graph_.nodes.size(); ++i) {
      if (!graph_.nodes[i].table.empty() && HasResult(i)) {
        execution_.tables[graph_.nodes[i].table] =
            Decode<Table>(execution_.outcomes[i].result.bytes);
      }
    }
    execution_.wall_s = Now();
    execution_.cpu_s = SecondsOn(CLOCK_PROCESS_CPUTIME_ID) - cpu_start_;
    return std::move(execution_);
  }

 private:
  double Now() const { return SecondsOn(CLOCK_MONOTONIC) - start_; }

  bool HasResult(size_t index) const {
    const TaskState state = execution_.outcomes[index].state;
    return state == TaskState::kCached || state == TaskState::kComputed;
  }

  std::optional<std::vector<const std::string*>> InputsOf(const Node& node) const {
    std::vector<const std::string*> inputs;
    for (const size_t i : node.inputs) {
      const bool constant = !graph_.nodes[i].run;
      if (!constant && !HasResult(i)) return std::nullopt;
      inputs.push_back(constant ? &graph_.nodes[i].constant : &execution_.outcomes[i].result.bytes);
    }
    return inputs;
  }

  void Save(const Node& node, TaskOutcome& outcome) {
    const double start = Now();
    try {
      store_.Save(node.key, outcome.result);
    } catch (const std::exception&) {
      if (!stopped_.exchange(true)) store_error_ = std::current_exception();
    }
    outcome.store_s = Now() - start;
  }

  double start_ = SecondsOn(CLOCK_MONOTONIC);
  double cpu_start_ = SecondsOn(CLOCK_PROCESS_CPUTIME_ID);
  const Graph& graph_;
  const Store& store_;
  const ExecuteOptions& options_;
  Execution execution_;
  std::vector<size_t> pending_;
  double total_cost_ = 0;
  std::atomic<bool> stopped_ = false;
  std::exception_ptr store_error_;

  std::mutex mutex_;             // Guards the rest.
  std::vector<size_t> readers_;  // By node: the tasks that have yet to read it.
  size_t done_ = 0;
  double done_cost_ = 0;
};

void RunFlowGraph(const Graph& graph, const ExecuteOptions& options, Runner& runner) {
  using Step = tbb::flow::continue_node<tbb::flow::continue_msg>;
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, options.threads);
  tbb::task_arena(static_cast<int>(options.threads)).execute([&] {
    tbb::flow::graph flow;
    std::deque<Step> steps;
    std::vector<Step*> step_of(graph.nodes.size());
    auto priority = static_cast<tbb::flow::node_priority_t>(runner.pending().size());
    for (const size_t i : runner.pending()) {
      const auto body = [&, i](tbb::flow::continue_msg /*ready*/) {
        runner.Run(i, tbb::this_task_arena::current_thread_index(), options.kernels);
        return tbb::flow::continue_msg();
      };
      step_of[i] = &steps.emplace_back(flow, body, priority--);
    }
    std::vector<Step*> ready;
    for (const size_t i : runner.pending()) {
      bool waits = false;
      for (const size_t input : graph.nodes[i].inputs) {
        if (step_of[input] == nullptr) continue;
        tbb::flow::make_edge(*step_of[input], *step_of[i]);
        waits = true;
      }
      if (!waits) ready.push_back(step_of[i]);
    }
    for (Step* step : ready) step->try_put({});
    flow.wait_for_all();
  });
}

void RunLevels(const Graph& graph, const ExecuteOptions& options, Runner& runner) {
  std::vector<size_t> depth(graph.nodes.size());
  std::vector<std::vector<size_t>> levels;
  for (const size_t i : runner.pending()) {
    size_t level = 0;
    for (const size_t input : graph.nodes[i].inputs) level = std::max(level, depth[input]);
    depth[i] = level + 1;
    levels.resize(std::max(levels.size(), level + 1));
    levels[level].push_back(i);
  }
  std::atomic<int> started = 0;
#pragma omp parallel num_threads(options.threads)
  {
    const int thread = started++;
    for (const std::vector<size_t>& level : levels) {
      // Each level ends with a barrier.
#pragma omp for schedule(dynamic)
      for (const size_t i : level) runner.Run(i, thread, options.kernels.Serial());
    }
  }
}

}  // namespace

size_t Execution::Count(TaskState state) const {
  return std::ranges::count(outcomes, state, &TaskOutcome::state);
}

TaskOutcome RunTask(const Graph& graph, const Node& node,
                    std::span<const std::string* const> inputs, const Kernels& kernels) {
  TaskOutcome outcome{TaskState::kComputed};
  TaskResult& result = outcome.result;
  KernelClock clock{};
  const double peak = PeakMemoryBytes();
  const double start = SecondsOn(CLOCK_MONOTONIC);
  const double cpu_start = SecondsOn(CLOCK_THREAD_CPUTIME_ID);
  // An exception that left a node would cancel the whole flow graph.
  try {
    result.bytes = node.run({kernels.Timed(&clock), Rng(graph.seed).Fork(node.stream)}, inputs);
  } catch (const std::exception& error) {
    outcome.state = TaskState::kFailed;
    outcome.error = error.what();
  }
  result.cpu_s = SecondsOn(CLOCK_THREAD_CPUTIME_ID) - cpu_start;
  result.wall_s = SecondsOn(CLOCK_MONOTONIC) - start;
  result.added_bytes = PeakMemoryBytes() - peak;
  for (const KernelMeter& meter : clock) {
    result.kernels.push_back({1e-9 * static_cast<double>(meter.nanoseconds),
                              static_cast<double>(meter.calls), static_cast<double>(meter.work)});
  }
  return outcome;
}

Execution Survey(const Graph& graph, const Store& store, const ExecuteOptions& options) {
  Execution execution;
  execution.outcomes.resize(graph.nodes.size());
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    if (!graph.nodes[i].run || (!options.selected.empty() && !options.selected[i])) continue;
    std::optional<TaskResult> stored =
        options.fresh ? std::nullopt : store.Load(graph.nodes[i].key);
    execution.outcomes[i].state = stored ? TaskState::kCached : TaskState::kPending;
    if (stored) execution.outcomes[i].result = std::move(*stored);
  }
  return execution;
}

Execution Execute(const Graph& graph, const Store& store, const ExecuteOptions& options) {
  Runner runner(graph, store, options);
  (options.scheduler == Scheduler::kTbb ? RunFlowGraph : RunLevels)(graph, options, runner);
  return runner.Finish();
}

}  // namespace boltzlab
