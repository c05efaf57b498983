#include "core/model/machine.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/check.h"

namespace boltzlab {

std::vector<Edge> AllEdges(size_t units) {
  std::vector<Edge> edges;
  edges.reserve(units * (units - 1) / 2);
  for (uint32_t a = 0; a < units; ++a) {
    for (uint32_t b = a + 1; b < units; ++b) edges.push_back({a, b});
  }
  return edges;
}

BoltzmannMachine::BoltzmannMachine(VariableSchema schema, size_t hidden,
                                   std::span<const Edge> edges)
    : schema_(std::move(schema)),
      units_(visible() + hidden),
      edges_(edges.begin(), edges.end()),
      parameters_(units_ + edges.size()) {
  Require(visible() > 0, "BoltzmannMachine: there are no visible units");
  if (!std::ranges::is_sorted(edges_)) std::ranges::sort(edges_);
  for (size_t e = 0; e < edges_.size(); ++e) {
    const auto [a, b] = edges_[e];
    Require(a < b && b < units_, "BoltzmannMachine: edge ({}, {}) needs a < b < {}", a, b, units_);
    Require(e == 0 || edges_[e - 1] != edges_[e], "BoltzmannMachine: edge ({}, {}) twice", a, b);
  }
}

BoltzmannMachine BoltzmannMachine::Layered(size_t visible, size_t hidden,
                                           std::span<const Edge> visible_edges) {
  std::vector<Edge> edges(visible_edges.begin(), visible_edges.end());
  for (uint32_t a = 0; a < visible; ++a) {
    for (uint32_t b = visible; b < visible + hidden; ++b) edges.push_back({a, b});
  }
  return {visible, hidden, edges};
}

BoltzmannMachine BoltzmannMachine::Deep(size_t visible, std::vector<size_t> layers,
                                        std::span<const Edge> edges) {
  Require(!layers.empty() && std::ranges::min(layers) > 0,
          "BoltzmannMachine: a deep machine needs layers, each with units");
  BoltzmannMachine machine(visible, std::reduce(layers.begin(), layers.end()), edges);
  machine.layers_ = std::move(layers);
  const std::vector<size_t> starts = machine.LayerStarts();
  for (const auto [a, b] : edges) {
    const auto rise = std::ranges::upper_bound(starts, b) - std::ranges::upper_bound(starts, a);
    Require(rise == 1 || b < visible,
            "BoltzmannMachine: edge ({}, {}) does not join a layer to the next", a, b);
  }
  return machine;
}

BoltzmannMachine BoltzmannMachine::Deep(size_t visible, std::vector<size_t> layers) {
  const std::vector<size_t> starts = Deep(visible, layers, {}).LayerStarts();
  std::vector<Edge> edges;
  for (size_t l = 0; l < layers.size(); ++l) {
    for (uint32_t a = starts[l]; a < starts[l + 1]; ++a) {
      for (uint32_t b = starts[l + 1]; b < starts[l + 2]; ++b) edges.push_back({a, b});
    }
  }
  return Deep(visible, std::move(layers), edges);
}

std::vector<size_t> BoltzmannMachine::LayerStarts() const {
  std::vector<size_t> starts = {0, visible()};
  for (const size_t size : layers_) starts.push_back(starts.back() + size);
  return starts;
}

bool BoltzmannMachine::HasVisibleEdges() const {
  return std::ranges::any_of(edges_, [&](Edge edge) { return edge.b < visible(); });
}

bool BoltzmannMachine::HasHiddenEdges() const {
  return !edges_.empty() && edges_.back().a >= visible();
}

double BoltzmannMachine::Weight(size_t a, size_t b) const {
  const Edge edge{static_cast<uint32_t>(std::min(a, b)), static_cast<uint32_t>(std::max(a, b))};
  const auto found = std::ranges::lower_bound(edges_, edge);
  return found != edges_.end() && *found == edge ? weights()[found - edges_.begin()] : 0;
}

std::vector<double> BoltzmannMachine::WeightMatrix() const {
  std::vector<double> matrix(units_ * units_);
  for (size_t e = 0; e < edges_.size(); ++e) {
    const auto [a, b] = edges_[e];
    matrix[a * units_ + b] = matrix[b * units_ + a] = weights()[e];
  }
  return matrix;
}

void BoltzmannMachine::RandomizeHiddenWeights(double sd, Rng rng) {
  for (size_t e = 0; e < edges_.size(); ++e) {
    if (edges_[e].b >= visible()) weights()[e] = sd * rng.Normal();
  }
}

}  // namespace boltzlab
