#include "core/learn/forest.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/data/weighted_pairs.h"

namespace boltzlab {
namespace {

// The mutual information times the number of rows.
double GainOfPair(const PairCounts& t) {
  const auto term = [&](double cell, double first, double second) {
    return cell > 0 ? cell * std::log(cell * t.rows() / (first * second)) : 0;
  };
  return term(t.n00, t.n00 + t.n01, t.n00 + t.n10) + term(t.n01, t.n00 + t.n01, t.n01 + t.n11) +
         term(t.n10, t.n10 + t.n11, t.n00 + t.n10) + term(t.n11, t.n10 + t.n11, t.n01 + t.n11);
}

}  // namespace

// Prim's algorithm, which also gives each column its parent.
BoltzmannMachine ChowLiuForest(const Context& context, const Observations& data) {
  constexpr double kPriorRows = 0.1;  // In each cell.
  constexpr double kLeastGain = 1;
  constexpr uint32_t kRoot = UINT32_MAX;
  const size_t n = data.columns();
  const WeightedPairs pairs(context, data);
  const std::vector<ColumnWeights> columns = WeighColumns(data);
  std::vector<double> gains(n, kLeastGain);  // Negative once a column is in the forest.
  std::vector<uint32_t> parents(n, kRoot);
  std::vector<double> biases(n);
  std::map<Edge, double> weights;
  for (size_t step = 0; step < n; ++step) {
    context.CheckInterrupt();
    const auto child = static_cast<uint32_t>(std::ranges::max_element(gains) - gains.begin());
    gains[child] = -1;
    if (const uint32_t parent = parents[child]; parent == kRoot) {
      biases[child] += columns[child].log_odds();
    } else {
      const PairCounts t = pairs[{parent, child}];
      const double if_off = std::log((t.n01 + kPriorRows) / (t.n00 + kPriorRows));
      const double if_on = std::log((t.n11 + kPriorRows) / (t.n10 + kPriorRows));
      biases[child] += if_off;
      biases[parent] += Softplus(if_off) - Softplus(if_on);
      weights[{std::min(parent, child), std::max(parent, child)}] = if_on - if_off;
    }
    for (uint32_t other = 0; other < n; ++other) {
      if (gains[other] < 0) continue;
      const double gain = GainOfPair(pairs[{child, other}]);
      if (gain <= gains[other]) continue;
      gains[other] = gain;
      parents[other] = child;
    }
  }
  std::vector<Edge> edges;
  for (const auto& entry : weights) edges.push_back(entry.first);
  BoltzmannMachine machine(n, 0, edges);
  std::ranges::copy(biases, machine.biases().begin());
  for (size_t e = 0; const auto& entry : weights) machine.weights()[e++] = entry.second;
  return machine;
}

}  // namespace boltzlab
