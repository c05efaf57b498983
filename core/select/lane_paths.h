// The lasso paths of all variables of a small table, followed side by side in the lanes of vectors.
// The choice is that of FollowPath, several times sooner, which counts where a fit is repeated
// thousands of times.
#ifndef BOLTZLAB_CORE_SELECT_LANE_PATHS_H_
#define BOLTZLAB_CORE_SELECT_LANE_PATHS_H_

#include <optional>
#include <vector>

#include "core/data/bit_matrix.h"
#include "core/kernels/context.h"
#include "core/select/ebic_path.h"

namespace boltzlab {

// Every step here takes a whole Hessian, which pays only for few rows and columns.
bool SuitsLanes(size_t rows, size_t columns);

// For each column, all of which must vary; nothing where a fit on its path did not converge.
std::vector<std::optional<NodeFit>> FollowPathsInLanes(const Context& context,
                                                       const BitMatrix& data, double price,
                                                       double patience);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_LANE_PATHS_H_
