// What the rows say of a pair that a model has no edge for.
#ifndef BOLTZLAB_CORE_ANALYZE_ADDED_EDGE_H_
#define BOLTZLAB_CORE_ANALYZE_ADDED_EDGE_H_

#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/base/statistics.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

// For each pair, the weight that it would get if it alone were added to `machine`, with a 95%
// interval: one Newton step in the regression of either end on its neighbours, under the usual weak
// prior. `machine` is a fit of `data`, and has no hidden units.
std::vector<Interval> WeightsIfAdded(const Context& context, const Observations& data,
                                     const BoltzmannMachine& machine, std::span<const Edge> pairs,
                                     Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_ADDED_EDGE_H_
