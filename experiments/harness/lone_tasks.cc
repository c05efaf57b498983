#include "experiments/harness/lone_tasks.h"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "core/base/check.h"
#include "core/base/text.h"
#include "experiments/harness/executor.h"

namespace boltzlab {

size_t FindTask(const Graph& graph, const std::string& name) {
  std::vector<std::string> names;
  std::vector<const Node*> longer;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const Node& node = graph.nodes[i];
    if (!node.run) continue;
    if (node.name == name) return i;
    names.push_back(node.name);
    if (node.name.starts_with(name)) longer.push_back(&node);
  }
  if (longer.empty()) {
    throw InputError("these settings have no task '{}'; the nearest is {}", name,
                     Nearest(name, names));
  }
  throw InputError("'{}' is only the start of {} names of tasks, such as {}", name, longer.size(),
                   std::ranges::max(longer, {}, &Node::cost)->name);
}

const TaskResult& LoneTasks::Run(size_t node) {
  const Node& task = graph_.nodes.at(node);
  std::vector<const std::string*> inputs;
  for (const size_t input : task.inputs) inputs.push_back(&BytesOf(input));
  TaskOutcome outcome = RunTask(graph_, task, inputs, kernels_);
  if (outcome.state == TaskState::kFailed) {
    throw std::runtime_error(fmt::format("the task {} failed: {}", task.name, outcome.error));
  }
  ++runs_;
  return results_[node] = std::move(outcome.result);
}

const std::string& LoneTasks::BytesOf(size_t node) {
  const Node& task = graph_.nodes[node];
  if (!task.run) return task.constant;
  if (results_.contains(node)) return results_[node].bytes;
  if (std::optional<TaskResult> stored = store_ ? store_->Load(task.key) : std::nullopt) {
    return (results_[node] = std::move(*stored)).bytes;
  }
  return Run(node).bytes;
}

}  // namespace boltzlab
