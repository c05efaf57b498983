// Gibbs sweeps of chains that are each tied by a spring to some distance from one state, the
// origin. A chain at the Hamming distance d has the model's exponent less its spring's Energy(d).
#ifndef BOLTZLAB_CORE_KERNELS_TETHERED_H_
#define BOLTZLAB_CORE_KERNELS_TETHERED_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/random.h"
#include "core/kernels/couplings.h"
#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

struct Spring {
  float length = 0;
  float stiffness = 0;

  double Energy(double distance) const {
    return stiffness * (distance - length) * (distance - length) / 2;
  }
};

struct Tethers {
  std::span<const uint8_t> origin;  // 0 or 1 for each unit.
  std::span<const Spring> springs;  // One for each chain.
};

// Advances each row of `chains`, and writes the distance at which it ends. What a chain draws
// depends on `rng` and on its row number alone.
void TetheredSweeps(const Kernels& kernels, const Couplings& couplings, std::span<const float> bias,
                    Tethers tethers, size_t sweeps, Rng rng, MutableBitRows chains,
                    std::span<uint32_t> distances);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_TETHERED_H_
