// The Boltzmann machine (Zhao et al., eq. 12): binary units s, the visible ones first, with
//
//   p(s) = exp(sum_i bias_i s_i + sum over its edges (a, b) of weight_ab s_a s_b) / Z.
//
// The edges are fixed when it is made, and every other weight is zero for good. A VBM has no hidden
// units; an RBM has the edges between the layers; a vRBM has those and some among visible units.
// A deep machine has its hidden units in layers, with edges from each layer to the next, and
// perhaps among its visible units. The schema says which visible units make up each variable.
#ifndef BOLTZLAB_CORE_MODEL_MACHINE_H_
#define BOLTZLAB_CORE_MODEL_MACHINE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/edge.h"
#include "core/model/schema.h"

namespace boltzlab {

// (0, 1), (0, 2), ..., (1, 2), ...
std::vector<Edge> AllEdges(size_t units);

class BoltzmannMachine {
 public:
  BoltzmannMachine() = default;
  // All parameters start at zero.
  BoltzmannMachine(VariableSchema schema, size_t hidden, std::span<const Edge> edges);
  // With a binary variable for each visible unit.
  BoltzmannMachine(size_t visible, size_t hidden, std::span<const Edge> edges)
      : BoltzmannMachine(VariableSchema(visible), hidden, edges) {}
  // With every edge between the layers, as well as `visible_edges`.
  static BoltzmannMachine Layered(size_t visible, size_t hidden,
                                  std::span<const Edge> visible_edges);
  // `layers` are the sizes of the hidden layers, from the lowest up, and the units are in that
  // order. An edge joins two visible units, or a unit to one in the layer above it.
  static BoltzmannMachine Deep(size_t visible, std::vector<size_t> layers,
                               std::span<const Edge> edges);
  // With every edge between neighbouring layers, and no other.
  static BoltzmannMachine Deep(size_t visible, std::vector<size_t> layers);

  const VariableSchema& schema() const { return schema_; }
  size_t visible() const { return schema_.bits(); }
  size_t hidden() const { return units_ - visible(); }
  size_t units() const { return units_; }
  // Empty unless the machine was made by Deep.
  const std::vector<size_t>& layers() const { return layers_; }
  // 0, then the first unit of each of those layers, and then units().
  std::vector<size_t> LayerStarts() const;

  // Sorted, whatever the order they were given in.
  const std::vector<Edge>& edges() const { return edges_; }
  bool HasVisibleEdges() const;
  bool HasHiddenEdges() const;

  // The biases, and then the weights in the order of edges().
  std::span<double> parameters() { return parameters_; }
  std::span<const double> parameters() const { return parameters_; }
  std::span<double> biases() { return parameters().first(units_); }
  std::span<const double> biases() const { return parameters().first(units_); }
  std::span<double> weights() { return parameters().subspan(units_); }
  std::span<const double> weights() const { return parameters().subspan(units_); }

  // In either order; zero if there is no such edge.
  double Weight(size_t a, size_t b) const;
  // Units x units, symmetric.
  std::vector<double> WeightMatrix() const;

  // Draws each weight that touches a hidden unit from N(0, sd^2). Hidden units that start alike
  // stay alike.
  void RandomizeHiddenWeights(double sd, Rng rng);

  bool operator==(const BoltzmannMachine&) const = default;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(schema_, units_, layers_, edges_, parameters_);
  }

 private:
  VariableSchema schema_;
  size_t units_ = 0;
  std::vector<size_t> layers_;
  std::vector<Edge> edges_;
  std::vector<double> parameters_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_MODEL_MACHINE_H_
