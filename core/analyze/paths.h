// The centralities that rest on shortest paths, where an edge has the length 1 / |weight|.
#ifndef BOLTZLAB_CORE_ANALYZE_PATHS_H_
#define BOLTZLAB_CORE_ANALYZE_PATHS_H_

#include <vector>

#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

// Of each unit.
struct PathIndices {
  // 1 over the sum of its distances to the others in the largest component, and NaN outside that.
  // As in qgraph, the first of equal components is taken, and it is 0 for all if there is no edge.
  std::vector<double> closeness;
  // The pairs of others whose shortest path runs through it. Paths that tie share their pair.
  std::vector<double> betweenness;
};

PathIndices FollowShortestPaths(const Context& context, const BoltzmannMachine& machine);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_PATHS_H_
