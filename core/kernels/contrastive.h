// The steps of contrastive divergence that concern one layer of units, for a model of any size and
// a batch of rows; products.h has those between layers. Float matrices may have more rows than the
// batch; those rows are left alone.
#ifndef BOLTZLAB_CORE_KERNELS_CONTRASTIVE_H_
#define BOLTZLAB_CORE_KERNELS_CONTRASTIVE_H_

#include <cstddef>
#include <span>

#include "core/base/random.h"
#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

// Resamples a layer of units, given each unit's present field. If the layer has `lateral` weights
// among its own units, this is one Gibbs sweep in index order, and `fields` follows the states.
void SampleLayer(const Kernels& kernels, const Padded<float>* lateral, Rng rng,
                 Padded<float>& fields, MutableBitRows states);

// Replaces each field of the first `rows` rows by its sigmoid.
void ToProbabilities(const Kernels& kernels, size_t rows, Padded<float>& fields);

// Adds to sums[r] the sum of ln(1 + exp(field)) over row r, for as many rows as there are sums.
void AddSoftplusSums(const Kernels& kernels, const Padded<float>& fields, std::span<double> sums);

// The parameters within a layer. The other two are null if it has no edges of its own.
struct LayerParameters {
  Padded<float>* bias = nullptr;  // One row.
  Padded<float>* lateral = nullptr;
  const Padded<float>* mask = nullptr;  // 1 for an edge and 0 elsewhere, the diagonal included.
};

// Adds to each parameter `rate` times the difference between `data` and `model` in how many rows
// have its unit, or both of its units, on.
void AddCounts(const Kernels& kernels, BitRows data, BitRows model, float rate,
               const LayerParameters& layer);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_CONTRASTIVE_H_
