// Runs single tasks of a graph on the calling thread, to time them. It writes nothing.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_LONE_TASKS_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_LONE_TASKS_H_

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "core/kernels/kernels.h"
#include "experiments/harness/graph.h"
#include "experiments/harness/store.h"

namespace boltzlab {

// Throws an InputError that suggests other names, if there is no such task.
size_t FindTask(const Graph& graph, const std::string& name);

class LoneTasks {
 public:
  LoneTasks(const Graph& graph, std::optional<Store> store, const Kernels& kernels)
      : graph_(graph), store_(std::move(store)), kernels_(kernels.Serial()) {}

  // Computes the task, whether or not it is stored. Its inputs come from earlier calls or from the
  // store, or else are computed first. Throws if any of that fails.
  const TaskResult& Run(size_t node);

  size_t runs() const { return runs_; }

 private:
  const std::string& BytesOf(size_t node);

  const Graph& graph_;
  std::optional<Store> store_;
  Kernels kernels_;
  std::map<size_t, TaskResult> results_;
  size_t runs_ = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_LONE_TASKS_H_
