// A machine with no edges among its hidden units, as the kernels of a stochastic learner read it:
// dense weights between the layers, and a list of edges among the variables.
#ifndef BOLTZLAB_CORE_LEARN_TWO_LAYERS_H_
#define BOLTZLAB_CORE_LEARN_TWO_LAYERS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/kernels.h"
#include "core/kernels/sparse_layer.h"
#include "core/model/machine.h"

namespace boltzlab {

struct TwoLayers {
  TwoLayers() = default;
  explicit TwoLayers(const BoltzmannMachine& machine);

  // It has every edge between the layers.
  BoltzmannMachine ToMachine() const;

  size_t visible() const { return between.rows(); }
  size_t hidden() const { return between.columns(); }
  // `sorted` are in order, and each has a weight.
  void SetEdges(std::vector<Edge> sorted, std::vector<float> weights);
  // Up to `units` in all. The new ones are mostly off, and have small random weights.
  void AddHiddenUnits(size_t units, Rng rng);
  // Moves each parameter so far towards that of `other`, which has the same shape.
  void MoveTowards(const TwoLayers& other, float share);

  // Each sets the first rows of `fields` to the biases plus the input from the other layer.
  void HiddenFields(const Kernels& kernels, BitRows visible_states, Padded<float>& fields) const;
  void VisibleFields(const Kernels& kernels, BitRows hidden_states, Padded<float>& fields) const;
  // Adds to each variable's field its input from the ones of `row`.
  void AddEdgeInputs(std::span<const uint64_t> row, float* fields) const;

  Padded<float> visible_bias;  // One row.
  Padded<float> hidden_bias;
  Padded<float> between;
  std::vector<Edge> edges;
  std::vector<float> edge_weights;
  SparseLinks links;
};

// Gibbs sweeps of a fixed number of rows, with the room that they need.
class LayerSampler {
 public:
  LayerSampler(const Kernels& kernels, const TwoLayers& shape, size_t rows);

  // Finds the hidden fields of `states`.
  void Load(const TwoLayers& model, BitRows states);
  // Draws the hidden units from those fields and then `states`, and loads these. If `missing` has
  // rows, only the cells that are 1 there may change.
  void Sweep(const TwoLayers& model, Rng rng, MutableBitRows states, BitRows missing = {});

  const Padded<float>& hidden_fields() const { return hidden_fields_; }
  // Of the last sweep, without the input from other variables.
  const Padded<float>& visible_fields() const { return visible_fields_; }

 private:
  Kernels kernels_;
  Padded<float> visible_fields_;
  Padded<float> hidden_fields_;
  BitMatrix hidden_states_;
};

// The mean over the rows of the sum over the known cells of ln p(cell | the row's other known
// cells). It needs no ln Z, and is blind to the weights of modes that lie far apart. Missing cells
// are summed out by a short Gibbs chain.
double MeanPseudoLikelihood(const Kernels& kernels, const TwoLayers& model,
                            const Observations& rows, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_TWO_LAYERS_H_
