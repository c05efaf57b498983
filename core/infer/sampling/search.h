// A search for states in as many of a machine's modes as it can reach. How often a mode comes up
// says nothing of its mass. But for the known rows, all zeros, all ones and the hidden units alone,
// no way of searching depends on which value of a unit is called 1.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_SEARCH_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_SEARCH_H_

#include <cstddef>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/infer/sampling/annealing_options.h"
#include "core/kernels/context.h"

namespace boltzlab {

struct Found {
  BitMatrix states;      // Of all units, after some Gibbs sweeps.
  size_t from_rows = 0;  // The first so many began as known rows.
  // ln of the weight of the distinct states that were seen, and so a lower bound on ln Z.
  double log_weight = 0;
};

// `known_rows` are states of the visible units, and may be none.
Found SearchStates(const Context& context, const CompiledModel& model, const BitMatrix& known_rows,
                   const AnnealingOptions& options, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_SEARCH_H_
