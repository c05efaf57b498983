// The weights as CachedSweeps reads them. They are whole numbers, so that a cached sum never
// drifts, however many flips are added to it.
#ifndef BOLTZLAB_CORE_KERNELS_FLIP_TABLES_H_
#define BOLTZLAB_CORE_KERNELS_FLIP_TABLES_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/kernels/couplings.h"
#include "core/kernels/streams.h"

namespace boltzlab {

struct FlipTables {
  static constexpr uint32_t kNoUnit = UINT32_MAX;
  // A model is dense if it has one in so many of all weights. It is then all of one colour.
  static constexpr size_t kDenseShare = 8;

  struct Link {
    uint32_t place = 0;
    int32_t weight = 0;
  };

  FlipTables(const Couplings& couplings, std::span<const float> biases) {
    const size_t count = couplings.units();
    const bool is_dense = kDenseShare * couplings.CountLinks() >= count * count;
    std::vector<uint32_t> places(count);  // At first, the colours.
    std::vector<std::vector<uint32_t>> colours(1);
    std::vector<uint32_t> barred_for(count, kNoUnit);  // By colour.
    double strongest = 1;
    for (uint32_t i = 0; i < count; ++i) {
      double strength = 0;
      for (const auto [j, weight] : couplings.links(i)) {
        if (j < i && !is_dense) barred_for[places[j]] = i;
        strongest = std::max(strongest, strength += std::abs(weight));
      }
      while (barred_for[places[i]] == i) ++places[i];
      (places[i] < colours.size() ? colours[places[i]] : colours.emplace_back()).push_back(i);
    }
    for (const std::vector<uint32_t>& colour : colours) {
      for (const uint32_t i : colour) places[i] = units.size(), units.push_back(i);
      units.resize(RoundUp(units.size(), kLogicalLanes), kNoUnit);
    }
    scale = std::ldexp(1.0F, 29 - std::ilogb(strongest));
    if (is_dense) dense = Padded<int32_t>(count, count);
    for (const uint32_t i : units) {
      bias.push_back(i == kNoUnit ? -HUGE_VALF : biases[i]);
      if (i != kNoUnit) {
        for (const auto [j, weight] : couplings.links(i)) {
          (is_dense ? dense[i][j] : links.emplace_back(Link{places[j]}).weight) =
              static_cast<int32_t>(weight * scale + std::copysign(0.5, weight));
        }
      }
      starts.push_back(links.size());
    }
  }

  std::vector<uint32_t> units;  // At each place. Each colour fills whole vectors.
  AlignedVector<float> bias;
  float scale = 1;  // What stands for a weight of 1.
  Padded<int32_t> dense;
  std::vector<Link> links;  // Of a sparse model: from starts[place] to starts[place + 1].
  std::vector<uint32_t> starts = {0};
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_FLIP_TABLES_H_
