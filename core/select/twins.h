// Selection among columns that all but determine each other. A regression on several such columns
// needs only one of them, and a column that has a twin needs nothing else, so a selector that
// conditions on the other columns misses their edges.
#ifndef BOLTZLAB_CORE_SELECT_TWINS_H_
#define BOLTZLAB_CORE_SELECT_TWINS_H_

#include <functional>
#include <vector>

#include "core/data/data_table.h"
#include "core/data/edge.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

// Chooses a machine without hidden units. It may be called more than once, with fewer columns.
using ChooseMachine = std::function<BoltzmannMachine(const Observations& data)>;

// Twins are equal, or opposite, in all rows that have both, and too often for chance. `choose` sees
// one column for each set of them, known wherever one of them is. The set is then joined by a tree,
// which on complete data is a star, with parameters that leave the chosen distribution as it was.
BoltzmannMachine SelectOncePerTwin(const Context& context, const Observations& data,
                                   const ChooseMachine& choose);

// The edges of SelectOncePerTwin and two more kinds, for a caller that fits them afresh.
// - Near twins, each of which explains 80% of the other's deviance, are joined. `choose` also runs
//   with one column for each set of them, and its edges are added where the set had none.
// - Separate parts of the graph are independent, so a strong pair between two of them proves that
//   an edge is lacking. The strongest is added, if the other columns explain the share
//   `predictable` of the deviance of one of its ends.
std::vector<Edge> SelectAmongTwins(const Context& context, const Observations& data,
                                   double predictable, const ChooseMachine& choose);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_TWINS_H_
