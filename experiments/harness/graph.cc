#include "experiments/harness/graph.h"

#include <algorithm>
#include <map>

#include "core/base/check.h"

namespace boltzlab {

std::vector<double> LongestChains(const Graph& graph, std::span<const double> seconds) {
  std::vector<double> chains(graph.nodes.size());
  for (size_t i = chains.size(); i-- > 0;) {
    chains[i] += seconds[i];
    for (const size_t input : graph.nodes[i].inputs) {
      chains[input] = std::max(chains[input], chains[i]);
    }
  }
  return chains;
}

std::vector<bool> ShardOf(const Graph& graph, size_t index, size_t count) {
  Require(index < count, "ShardOf: shard {} of {}", index, count);
  std::map<std::string, double> costs;
  for (const Node& node : graph.nodes) {
    if (!node.unit.empty()) costs[node.unit] += node.cost;
  }
  std::vector<std::pair<std::string, double>> units(costs.begin(), costs.end());
  std::ranges::stable_sort(units, std::greater(), [](const auto& unit) { return unit.second; });
  std::vector<double> loads(count);
  std::map<std::string, size_t> owners;
  for (const auto& [unit, cost] : units) {
    const auto lightest = std::ranges::min_element(loads);
    *lightest += cost;
    owners[unit] = lightest - loads.begin();
  }
  std::vector<bool> mine;
  for (const Node& node : graph.nodes) {
    mine.push_back(!node.unit.empty() && owners[node.unit] == index);
  }
  return mine;
}

}  // namespace boltzlab
