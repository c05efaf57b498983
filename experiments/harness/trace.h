// A run as Chrome trace events, which Perfetto opens.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_TRACE_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_TRACE_H_

#include <string>

#include "experiments/harness/executor.h"
#include "experiments/harness/graph.h"

namespace boltzlab {

// A span for each task, with an arrow from each of its inputs. Inside it is one span for each
// kernel, as long as all of that kernel's calls together, which may be millions. Stored tasks come
// first, as a process of their own, with the times that they had when they were computed.
std::string TraceJson(const Graph& graph, const Execution& execution);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_TRACE_H_
