#include "core/learn/layer_stack.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "core/base/check.h"

namespace boltzlab {
namespace {

// upper += scale * lower * weights.
void AddUpwards(const Padded<float>& weights, std::span<const float> lower, float scale,
                std::span<float> upper) {
  float* sums = upper.data();
  for (size_t i = 0; i < lower.size(); ++i) {
    const float factor = scale * lower[i];
    const float* row = weights[i];
#pragma omp simd
    for (size_t j = 0; j < upper.size(); ++j) sums[j] += factor * row[j];
  }
}

// lower += scale * weights * upper.
void AddDownwards(const Padded<float>& weights, std::span<const float> upper, float scale,
                  std::span<float> lower) {
  constexpr size_t kLanes = 8;
  std::vector<float> padded(upper.begin(), upper.end());
  padded.resize(RoundUp(upper.size(), kLanes));
  for (size_t i = 0; i < lower.size(); ++i) {
    std::array<float, kLanes> sums{};
    for (size_t first = 0; first < padded.size(); first += kLanes) {
      const float* row = weights[i] + first;
      const float* values = &padded[first];
#pragma omp simd
      for (size_t k = 0; k < kLanes; ++k) sums[k] += row[k] * values[k];
    }
    lower[i] += scale * std::accumulate(sums.begin(), sums.end(), 0.0F);
  }
}

}  // namespace

void LayerStack::Connection::Keep(std::span<const Edge> kept) {
  edges = Padded<float>(weights.rows(), weights.columns());
  for (const auto [a, b] : kept) {
    Require(a < edges.rows() && b - edges.rows() < edges.columns(),
            "LayerStack: edge ({}, {}) does not join layers of {} and {} units", a, b, edges.rows(),
            edges.columns());
    edges[a][b - edges.rows()] = 1;
  }
  std::ranges::transform(weights.flat(), edges.flat(), weights.flat().begin(), std::multiplies());
  if (kept.size() == edges.rows() * edges.columns()) edges = {};
}

LayerStack LayerStack::Of(const BoltzmannMachine& machine, std::span<const double> visible_means) {
  Require(!machine.layers().empty() && visible_means.size() == machine.visible(),
          "LayerStack: no layers, or {} means for {} visible units", visible_means.size(),
          machine.visible());
  const std::vector<size_t> starts = machine.LayerStarts();
  LayerStack stack;
  for (size_t l = 0; l + 1 < starts.size(); ++l) {
    const auto biases = machine.biases().subspan(starts[l], starts[l + 1] - starts[l]);
    stack.layers.push_back({{biases.begin(), biases.end()}, std::vector<float>(biases.size())});
  }
  for (size_t l = 0, e = 0; l < machine.layers().size(); ++l) {
    Connection connection{{stack.layers[l].size(), stack.layers[l + 1].size()}};
    const auto first = static_cast<uint32_t>(starts[l]);
    std::vector<Edge> kept;
    for (; e < machine.edges().size() && machine.edges()[e].a < starts[l + 1]; ++e) {
      const auto [a, b] = machine.edges()[e];
      connection.weights[a - first][b - starts[l + 1]] = static_cast<float>(machine.weights()[e]);
      kept.push_back({a - first, b - first});
    }
    connection.Keep(kept);
    stack.connections.push_back(std::move(connection));
  }
  stack.Recentre(0, std::vector<float>(visible_means.begin(), visible_means.end()));
  for (size_t l = 1; l < stack.layers.size(); ++l) {
    stack.Recentre(l, std::vector(stack.layers[l].size(), 0.5F));
  }
  return stack;
}

BoltzmannMachine LayerStack::Machine() const {
  std::vector<size_t> sizes;
  std::vector<Edge> edges;
  std::vector<float> parameters;
  for (size_t l = 0; l < layers.size(); ++l) {
    std::ranges::copy(RestingFields(l), std::back_inserter(parameters));
  }
  uint32_t first = 0;
  for (const Connection& connection : connections) {
    const auto rows = static_cast<uint32_t>(connection.weights.rows());
    sizes.push_back(connection.weights.columns());
    for (uint32_t i = 0; i < rows; ++i) {
      for (uint32_t j = 0; j < sizes.back(); ++j) {
        if (connection.mask() != nullptr && connection.edges[i][j] == 0) continue;
        edges.push_back({first + i, first + rows + j});
        parameters.push_back(connection.weights[i][j]);
      }
    }
    first += rows;
  }
  BoltzmannMachine machine = BoltzmannMachine::Deep(layers[0].size(), sizes, edges);
  std::ranges::copy(parameters, machine.parameters().begin());
  return machine;
}

std::vector<float> LayerStack::RestingFields(size_t l) const {
  std::vector<float> fields = layers[l].bias;
  for (float& field : fields) field /= layers[l].gain;
  if (l > 0) AddUpwards(connections[l - 1].weights, layers[l - 1].offset, -1, fields);
  if (l < connections.size())
    AddDownwards(connections[l].weights, layers[l + 1].offset, -1, fields);
  return fields;
}

void LayerStack::Recentre(size_t l, std::span<const float> shift) {
  std::ranges::transform(layers[l].offset, shift, layers[l].offset.begin(), std::plus());
  if (l > 0)
    AddDownwards(connections[l - 1].weights, shift, layers[l - 1].gain, layers[l - 1].bias);
  if (l < connections.size()) {
    AddUpwards(connections[l].weights, shift, layers[l + 1].gain, layers[l + 1].bias);
  }
}

}  // namespace boltzlab
