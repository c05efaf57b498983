#include "core/infer/sampling/exclusion.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace boltzlab {
namespace {

constexpr double kLeastExclusion = 5;

// The seed's level is taken to be its value 1.
Levels GroupAround(const Network& network, uint32_t seed, const std::vector<bool>& taken) {
  std::vector<Network::Link> links = network.links(seed);
  std::erase_if(links, [&](const Network::Link& link) {
    return taken[link.unit] || std::abs(link.weight) < kLeastExclusion;
  });
  std::ranges::stable_sort(links, std::greater(),
                           [](const Network::Link& link) { return std::abs(link.weight); });
  Levels group = {{seed, true}};
  for (const Network::Link& link : links) {
    const Level level{link.unit, link.weight < 0};
    const auto excludes = [&](Level other) {
      const double weight = network.Weight(level.unit, other.unit);
      return (level.value == other.value ? -weight : weight) >= kLeastExclusion;
    };
    if (std::ranges::all_of(group, excludes)) group.push_back(level);
  }
  return group;
}

// The weights cannot tell a level from its absence. But with no level a state is far heavier than
// with all of them. Other units count as half on.
void Orient(const Network& network, Levels& group) {
  double all_over_none = 0;
  for (const auto [unit, value] : group) {
    double field = network.biases()[unit];
    for (const Network::Link& link : network.links(unit)) field += link.weight / 2;
    all_over_none += value ? field : -field;
  }
  if (all_over_none <= 0) return;
  for (Level& level : group) level.value = !level.value;
}

}  // namespace

std::vector<Levels> ExclusiveGroups(const Network& network) {
  std::vector<Levels> groups;
  std::vector<bool> taken(network.biases().size());
  for (uint32_t seed = 0; seed < taken.size(); ++seed) {
    if (taken[seed]) continue;
    Levels group = GroupAround(network, seed, taken);
    if (group.size() < 3) continue;
    Orient(network, group);
    for (const Level level : group) taken[level.unit] = true;
    groups.push_back(std::move(group));
  }
  return groups;
}

std::vector<BlockMixture> WithGroups(std::vector<BlockMixture> blocks,
                                     std::span<const Levels> groups) {
  for (BlockMixture& block : blocks) {
    for (Levels group : groups) {
      std::erase_if(
          group, [&](Level level) { return !std::ranges::binary_search(block.units, level.unit); });
      if (group.size() > 1) block.groups.push_back(std::move(group));
    }
  }
  return blocks;
}

}  // namespace boltzlab
