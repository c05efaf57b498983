// Gibbs chains on a path from a tractable distribution q to a model, with the work of annealed
// importance sampling (Neal, 2001). q is a product over blocks of units, and each block's factor is
// a mixture of K components q_c, within which the units are independent. At inverse temperature b,
//
//   f_b(x) = exp(b exponent(x)) * product over blocks of K^-b sum_c (share_c q_c(x))^(1 - b),
//
// so f_0 = q and f_1 is the model. A mode that has a component stays a mode all along the path, and
// is counted once however many components lie on it. A sweep draws each block's component and then
// its units. A jump proposes a whole block afresh from q, and so crosses between modes. In a
// group of levels of which a chain has exactly one, the sweep also draws which one that is.
#ifndef BOLTZLAB_CORE_KERNELS_ANNEAL_H_
#define BOLTZLAB_CORE_KERNELS_ANNEAL_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/kernels/couplings.h"
#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

// A chain has a level if that unit has that value.
struct Level {
  uint32_t unit = 0;
  bool value = true;
};
using OneHotGroup = std::vector<Level>;

struct BlockMixture {
  std::vector<uint32_t> units;      // Rising.
  std::vector<float> shares;        // Of the components. They sum to 1.
  std::vector<float> logits;        // [place in `units` * components + component].
  std::vector<float> offsets;       // ln(share_c q_c(all units off)).
  std::vector<OneHotGroup> groups;  // Of its own units. Any are valid, and one-hot ones are of use.

  size_t components() const { return shares.size(); }
  // Those of one of its units, by component.
  const float* LogitsOf(uint32_t unit) const {
    return &logits[(std::ranges::lower_bound(units, unit) - units.begin()) * components()];
  }
};

struct AnnealPath {
  std::span<const BlockMixture> blocks;  // Each unit is in one.
  // Step t, from 1 on, adds ln f at betas[t] less ln f at betas[t - 1] to the work, and then sweeps
  // at betas[t]. If betas[0] is 0, the chains are first drawn from q.
  std::span<const float> betas;
  size_t jump_every = 4;  // These steps jump before they sweep.
  // Makes every move in the opposite order, from the last beta to the first. The work keeps its
  // sign, so that it compares with that of a forward run (Crooks, 1998).
  bool backward = false;
};

// Advances each row of `chains`, and adds to its entry of `work`. What a chain draws depends on
// `rng` and on its row number alone.
void AnnealChains(const Kernels& kernels, const Couplings& couplings, std::span<const float> bias,
                  const AnnealPath& path, Rng rng, MutableBitRows chains, std::span<double> work);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_ANNEAL_H_
