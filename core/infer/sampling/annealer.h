// The approximate engine behind ln Z, samples and conditionals: rounds of population annealing,
// each checked by reverse runs. They grow until the checks pass and the precision is reached, or
// the cap.
//
// No schedule crosses a first-order transition, so the base distribution is a mixture over the
// modes that a search finds, and a mode that the reverse runs show to be missed joins it. But where
// the modes are too many to list, as in a spin glass, such a base would hold the chains in the ones
// that happened to be found. There the base is broad, unless the reverse runs show that it misses
// some.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_ANNEALER_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_ANNEALER_H_

#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/infer/method.h"
#include "core/infer/sampling/annealing_options.h"
#include "core/infer/sampling/modes.h"
#include "core/infer/sampling/population.h"
#include "core/kernels/context.h"
#include "core/model/compiled_model.h"

namespace boltzlab {

struct Annealed {
  LogZEstimate log_z;
  Schedule schedule;      // Of the last round,
  Population population;  // and its forward chains.
  ModeList modes;         // Those that the search found.
};

// `known_rows` are states of the visible units, and may be none.
Annealed Anneal(const Context& context, const CompiledModel& model, const BitMatrix& known_rows,
                const AnnealingOptions& options, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_ANNEALER_H_
