// A layer with few edges among its own units, whose weights change at every step. The work follows
// the edges, and nothing needs preparing; contrastive.h is for dense weights.
#ifndef BOLTZLAB_CORE_KERNELS_SPARSE_LAYER_H_
#define BOLTZLAB_CORE_KERNELS_SPARSE_LAYER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

struct SparseLink {
  uint32_t unit = 0;
  uint32_t edge = 0;
};

// Of each unit. An edge is listed at both of its ends.
using SparseLinks = std::vector<std::vector<SparseLink>>;

// One Gibbs sweep in index order. `fields` are the units' inputs from outside the layer, and
// `weights` are by edge.
void SweepSparse(const Kernels& kernels, const SparseLinks& links, std::span<const float> weights,
                 const Padded<float>& fields, Rng rng, MutableBitRows states);

// For each edge, adds `scale` times the difference between `data` and `model` in how many rows have
// both ends on. Both are transposed, as in products.h.
void AddEdgeCounts(const Kernels& kernels, const SparseLinks& links, BitRows data, BitRows model,
                   float scale, std::span<float> counts);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_SPARSE_LAYER_H_
