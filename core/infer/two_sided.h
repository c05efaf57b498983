// ln Z by annealing in both directions between the model and a mixture over its modes.
//
// Forward runs give an unbiased estimate of Z, but miss what they cannot reach, and agree in
// missing it. Reverse runs (Burda, Grosse and Salakhutdinov, 2015) start in the model. Those from
// the forward runs' weighted ends test that the steps are slow enough. Those from the known rows
// and from each mode test that the forward runs get there; where they do not, that mode joins the
// mixture. Rounds grow until the checks pass and the precision is reached, or the cap is.
#ifndef BOLTZLAB_CORE_INFER_TWO_SIDED_H_
#define BOLTZLAB_CORE_INFER_TWO_SIDED_H_

#include <cstddef>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/infer/method.h"
#include "core/infer/target.h"
#include "core/kernels/anneal.h"
#include "core/kernels/context.h"

namespace boltzlab {

// A way from a start to the model.
struct Ladder {
  std::vector<BlockMixture> start;
  size_t steps = 0;
  size_t jump_every = 4;  // SIZE_MAX for never.
};

// Chains that have been along a ladder.
struct Runs {
  BitMatrix states;
  std::vector<double> work;  // Of a forward run, ln of its importance weight.
};

// Each advances `stage` by its sweeps.
Runs RunForward(const Context& context, const Target& target, const Ladder& ladder, size_t chains,
                Rng rng, Stage& stage);
// Gibbs sweeps of the model itself, with jumps between the modes of the start.
void Settle(const Context& context, const Target& target, const Ladder& ladder, size_t sweeps,
            Rng rng, Stage& stage, BitMatrix& chains);

// The cap that `options` set, or else one that is at most about two CPU minutes.
size_t MostSweeps(const Target& target, const InferOptions& options);

struct Annealed {
  LogZEstimate log_z;
  Ladder ladder;  // Of the last round,
  Runs forward;   // and its forward runs.
};

// The known rows of `options` must be of this machine's visible units.
Annealed AnnealBothWays(const Context& context, const Target& target, const InferOptions& options,
                        Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_TWO_SIDED_H_
