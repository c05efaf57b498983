// CD for many small models at once, one model in each lane. The models have the same units and
// the same schedule, but each has its own rows and its own visible edges. They also share their
// random numbers, so a draw costs a broadcast; each fit is the textbook algorithm all the same, and
// its result does not depend on which fits run beside it.
//
// One step draws a batch of rows x with replacement, and starts a chain y from each. A sweep
// samples the hidden units and then the visible ones in index order. After the sweeps, the step's
// rate times the mean of the statistics (x, p(h | x)) less (y, p(h | y)) is added to the
// parameters.
//
// The vector code samples with weights in 16-bit fixed point, as lane_weights-inl.h describes.
#ifndef BOLTZLAB_CORE_KERNELS_SIDE_BY_SIDE_H_
#define BOLTZLAB_CORE_KERNELS_SIDE_BY_SIDE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

inline constexpr size_t kMaxSmallVisible = 16;
inline constexpr size_t kMaxSmallHidden = 20;

// Where each parameter of a small model is in a flat array.
struct SmallLayout {
  size_t visible = 0;
  size_t hidden = 0;

  static constexpr size_t VisibleBias(size_t i) { return i; }
  constexpr size_t HiddenBias(size_t j) const { return visible + j; }
  constexpr size_t HiddenWeight(size_t i, size_t j) const { return visible + (i + 1) * hidden + j; }
  // For i > k.
  constexpr size_t VisibleWeight(size_t i, size_t k) const {
    return HiddenWeight(visible, 0) + i * (i - 1) / 2 + k;
  }
  constexpr size_t size() const { return VisibleWeight(visible, 0); }
};

struct SmallFit {
  std::span<const uint32_t> rows;  // Variable i is bit i.
  std::vector<float> parameters;   // The starting point, and then the result.
  std::vector<float> mask;         // 1 for a parameter that is learned, 0 for one that is not.
};

struct SmallSchedule {
  size_t batch = 0;
  std::vector<float> rates;  // One for each step.
  size_t sweeps = 1;
  bool persistent = false;  // Only the first step starts the chains; the others go on with them.
};

void TrainSideBySide(const Kernels& kernels, SmallLayout layout, const SmallSchedule& schedule,
                     Rng rng, std::span<SmallFit> fits);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_SIDE_BY_SIDE_H_
