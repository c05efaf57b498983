// One-hot groups: sets of columns of which every row has exactly one on. No two columns of a large
// group show much dependence, so only the whole set can be told from chance.
#ifndef BOLTZLAB_CORE_LEARN_ONE_HOT_H_
#define BOLTZLAB_CORE_LEARN_ONE_HOT_H_

#include <cstdint>
#include <vector>

#include "core/data/data_table.h"
#include "core/data/edge.h"
#include "core/model/machine.h"

namespace boltzlab {

// The groups of six or more columns, each rising, that chance would give to under one table in
// 100,000. No column is in two. Only rows without a missing cell are read.
std::vector<std::vector<uint32_t>> OneHotGroups(const Observations& data);

// The places in `edges` of those within the group.
std::vector<size_t> EdgesWithin(const std::vector<uint32_t>& group, const std::vector<Edge>& edges);

// `edges`, and all those within the data's groups, sorted.
std::vector<Edge> WithOneHotEdges(const Observations& data, std::vector<Edge> edges);

// Makes states that are not one-hot about ten times rarer, and leaves the weight of all others as
// it is. It passes over a group that lacks an edge, or whose weights `l2` would pull back.
void SharpenOneHotGroups(const Observations& data, double l2, BoltzmannMachine& machine);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_ONE_HOT_H_
