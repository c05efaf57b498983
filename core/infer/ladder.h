// Chains that anneal between a start and the model, or go on in the model.
#ifndef BOLTZLAB_CORE_INFER_LADDER_H_
#define BOLTZLAB_CORE_INFER_LADDER_H_

#include <cstddef>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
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
Runs RunBackward(const Context& context, const Target& target, const Ladder& ladder,
                 BitMatrix states, Rng rng, Stage& stage);
// Gibbs sweeps of the model itself, with jumps between the modes of the start.
void Settle(const Context& context, const Target& target, const Ladder& ladder, size_t sweeps,
            Rng rng, Stage& stage, BitMatrix& chains);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_LADDER_H_
