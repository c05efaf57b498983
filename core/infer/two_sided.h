// ln Z by annealing in both directions between the model and a mixture over its modes.
//
// Forward runs give an unbiased estimate of Z, but miss what they cannot reach, and agree in
// missing it. Reverse runs (Burda, Grosse and Salakhutdinov, 2015) start in the model. Those from
// the forward runs' weighted ends test that the steps are slow enough. Those from the known rows
// and from each mode test that the forward runs get there; where they do not, that mode joins the
// mixture. Rounds grow until the checks pass and the precision is reached, or the cap is.
//
// If known rows or missed modes are far from the typical states, umbrella.h tries to weigh them.
// Annealing then answers for the near states alone.
#ifndef BOLTZLAB_CORE_INFER_TWO_SIDED_H_
#define BOLTZLAB_CORE_INFER_TWO_SIDED_H_

#include <cstddef>
#include <optional>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/infer/ladder.h"
#include "core/infer/method.h"
#include "core/infer/target.h"
#include "core/infer/umbrella.h"
#include "core/kernels/context.h"

namespace boltzlab {

// The cap that `options` set, or else one that is at most about two CPU minutes.
size_t MostSweeps(const Target& target, const InferOptions& options);

struct Annealed {
  LogZEstimate log_z;
  Ladder ladder;                     // Of the last round,
  Runs forward;                      // and its forward runs.
  std::optional<Umbrella> umbrella;  // If one gave the share of the near states.
  Outliers outliers;                 // For an umbrella, if none has been tried.
};

// The known rows of `options` must be of this machine's visible units.
Annealed AnnealBothWays(const Context& context, const Target& target, const InferOptions& options,
                        Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_TWO_SIDED_H_
