// The tasks of a run as the executor and the store see them: functions from bytes to bytes, each
// with a key that covers everything its result depends on. plan.h builds this from typed functions.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_GRAPH_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_GRAPH_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/base/random.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

struct TaskContext {
  Kernels kernels;
  Rng rng;  // From the run's seed and the task's name, and nothing else.
};

struct TaskInfo {
  // A path such as "vbm/n10/r3/data". Its first part is the study.
  std::string name;
  // Tasks with the same unit, such as one replicate, go to the same shard, and take inputs from
  // that unit only. A task without one is a reduction, which runs after the shards are merged.
  std::string unit;
  // Roughly the seconds that it takes. It orders, balances and forecasts, and never changes a
  // result.
  double cost = 0.001;
};

struct Node : TaskInfo {
  std::string key;
  std::vector<size_t> inputs;  // Earlier nodes.
  // Empty for a constant, whose value is `constant` and is never stored.
  std::function<std::string(TaskContext, std::span<const std::string* const> inputs)> run;
  std::string constant;
  std::string table;  // The name of the table that the result is, if it is one.
  // Names its random stream. It is the name that the study gave, which a variant's task shares with
  // the run's own so that both see the same targets and samples.
  std::string stream;

  std::string study() const { return name.substr(0, name.find('/')); }
};

struct Graph {
  uint64_t seed = 0;
  std::vector<Node> nodes;
};

// For each node, the longest chain of `seconds` from its start to the end of the run.
std::vector<double> LongestChains(const Graph& graph, std::span<const double> seconds);

// For each node, whether shard `index` of `count` runs it. Whole units are dealt out, the costliest
// first, each to the shard that has least so far.
std::vector<bool> ShardOf(const Graph& graph, size_t index, size_t count);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_GRAPH_H_
