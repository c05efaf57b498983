// For selectors that need whole rows.
#ifndef BOLTZLAB_CORE_SELECT_COMPLETIONS_H_
#define BOLTZLAB_CORE_SELECT_COMPLETIONS_H_

#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"

namespace boltzlab {

// Copies of the data, each completed by draws from a model with every edge.
std::vector<BitMatrix> Completions(const Context& context, const Observations& data, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_COMPLETIONS_H_
