// Fewer edges, so that a fit can be exact.
#ifndef BOLTZLAB_CORE_SELECT_TRACTABLE_H_
#define BOLTZLAB_CORE_SELECT_TRACTABLE_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "core/data/data_table.h"
#include "core/data/edge.h"
#include "core/kernels/context.h"

namespace boltzlab {

// Takes the edges in order of their pairs' dependence, and keeps each with which elimination stays
// affordable for a fit. Nothing if that leaves out more than `most_dropped`.
std::optional<std::vector<Edge>> TractableEdges(const Context& context, const Observations& data,
                                                std::vector<Edge> edges, size_t most_dropped);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_TRACTABLE_H_
