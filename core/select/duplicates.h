// Selection among columns that all but determine each other. A regression on several such columns
// needs only one of them, and a column that has a duplicate needs nothing else, so a selector that
// conditions on the other columns misses their edges.
#ifndef BOLTZLAB_CORE_SELECT_DUPLICATES_H_
#define BOLTZLAB_CORE_SELECT_DUPLICATES_H_

#include <functional>
#include <vector>

#include "core/data/data_table.h"
#include "core/data/edge.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

// Chooses a machine without hidden units.
using ChooseMachine = std::function<BoltzmannMachine(const Observations& data)>;

// Duplicates are equal, or opposite, in all rows that have both, and too often for chance. `choose`
// sees one column for each set of them, known wherever one of them is. The set is then joined by a
// tree, which on complete data is a star, with parameters that leave the chosen distribution as it
// was.
BoltzmannMachine SelectWithoutDuplicates(const Context& context, const Observations& data,
                                         const ChooseMachine& choose);

// The edges of SelectWithoutDuplicates, for a caller that fits them afresh, with those that near
// duplicates hide. Separate components of a graph are independent, so a pair across two of them
// that is dependent beyond chance proves that an edge is lacking. The strongest such pairs are
// added, and so are all pairs within a one-hot group.
std::vector<Edge> SelectForRefit(const Context& context, const Observations& data,
                                 const ChooseMachine& choose);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_DUPLICATES_H_
