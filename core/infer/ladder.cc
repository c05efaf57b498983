#include "core/infer/ladder.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

#include "core/base/math.h"

namespace boltzlab {
namespace {

constexpr size_t kStepsPerCall = 64;  // Between reports of progress.

void Walk(const Context& context, const Target& target, const Ladder& ladder, bool backward,
          Rng rng, Stage& stage, Runs& runs) {
  // The steps are finest at the ends, where strong weights and the mixture change fastest.
  std::vector<float> betas(ladder.steps + 1);
  for (size_t t = 0; t < betas.size(); ++t) {
    const double share = static_cast<double>(t) / static_cast<double>(ladder.steps);
    betas[t] = static_cast<float>(Square(std::sin(share * std::numbers::pi / 2)));
  }
  runs.work.assign(runs.states.rows(), 0);
  const size_t calls = DivideUp(ladder.steps, kStepsPerCall);
  for (size_t call = 0; call < calls; ++call) {
    const size_t first = (backward ? calls - 1 - call : call) * kStepsPerCall;
    const size_t steps = std::min(kStepsPerCall, ladder.steps - first);
    const AnnealPath path{.blocks = ladder.start,
                          .betas = std::span(betas).subspan(first, steps + 1),
                          .jump_every = ladder.jump_every,
                          .backward = backward};
    AnnealChains(context, target.couplings, target.bias, path, rng.Fork(call),
                 runs.states.mutable_view(), runs.work);
    stage.Advance(static_cast<double>(steps * runs.states.rows()));
  }
}

}  // namespace

Runs RunForward(const Context& context, const Target& target, const Ladder& ladder, size_t chains,
                Rng rng, Stage& stage) {
  Runs runs{BitMatrix(chains, target.units())};
  Walk(context, target, ladder, false, rng, stage, runs);
  return runs;
}

Runs RunBackward(const Context& context, const Target& target, const Ladder& ladder,
                 BitMatrix states, Rng rng, Stage& stage) {
  Runs runs{std::move(states)};
  Walk(context, target, ladder, true, rng, stage, runs);
  return runs;
}

void Settle(const Context& context, const Target& target, const Ladder& ladder, size_t sweeps,
            Rng rng, Stage& stage, BitMatrix& chains) {
  const bool jumps = ladder.jump_every != SIZE_MAX &&
                     (ladder.start.size() > 1 || ladder.start[0].components() > 1);
  std::vector<double> work(chains.rows());
  for (size_t done = 0; done < sweeps; done += kStepsPerCall) {
    const size_t steps = std::min(kStepsPerCall, sweeps - done);
    if (!jumps) {
      target.Sweep(context, steps, rng.Fork(done), chains);
    } else {
      const std::vector<float> betas(steps + 1, 1);
      AnnealChains(context, target.couplings, target.bias,
                   {ladder.start, betas, ladder.jump_every / 2}, rng.Fork(done),
                   chains.mutable_view(), work);
    }
    stage.Advance(static_cast<double>(steps * chains.rows()));
  }
}

}  // namespace boltzlab
