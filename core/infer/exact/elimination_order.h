// The order in which variable elimination sums out the units. The best one is NP-hard to find, and
// no single heuristic is near it on every graph: min-fill suits irregular networks, and a sweep
// suits lattices. So several are tried, for as long as that is cheap beside the elimination itself.
#ifndef BOLTZLAB_CORE_INFER_EXACT_ELIMINATION_ORDER_H_
#define BOLTZLAB_CORE_INFER_EXACT_ELIMINATION_ORDER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/model/machine.h"

namespace boltzlab {

struct EliminationOrder {
  struct Step {
    uint32_t unit = 0;
    std::vector<uint32_t> neighbours;  // When its turn comes.
  };

  std::vector<Step> steps;
  double entries = 0;  // In the tables over each step's neighbours, together.
};

// The order with the fewest entries that it finds, which depends on the edges alone. Nothing if
// each has more than `most_entries`, or a step with more than `widest` neighbours.
std::optional<EliminationOrder> FindEliminationOrder(const BoltzmannMachine& machine,
                                                     double most_entries, size_t widest);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_EXACT_ELIMINATION_ORDER_H_
