// How long a run would take on this machine, from timing a few of its own tasks.
//
// A task's declared cost is only a guess from its size. Those of a family that are timed set the
// scale for the rest of it.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_FORECAST_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_FORECAST_H_

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "experiments/harness/graph.h"

namespace boltzlab {

// A task's name with a star for the number that ends each of its parts: "vbm/n*/r*/cd*/curves".
std::string TaskFamily(const std::string& task);

struct Forecast {
  std::vector<double> seconds;  // By node; 0 for one that is not pending.
  size_t timed = 0;
  double spent_s = 0;
};

// `time` runs a task and returns its seconds. It is called after those for the task's pending
// inputs, and for about a fiftieth of the run in all: at least a second, and at most twenty.
Forecast ForecastRun(const Graph& graph, const std::vector<bool>& pending,
                     const std::function<double(size_t node)>& time);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_FORECAST_H_
