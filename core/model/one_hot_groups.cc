#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/model/compiled_model.h"

namespace boltzlab {
namespace {

// The least weight against two levels together, in nats.
constexpr double kLeastExclusion = 5;

// The seed's level is taken to be its value 1.
OneHotGroup GroupAround(const CompiledModel& model, uint32_t seed, const std::vector<bool>& taken) {
  std::vector<Link> links;
  std::ranges::copy_if(model.links(seed), std::back_inserter(links), [&](const Link& link) {
    return std::abs(link.weight) >= kLeastExclusion && !taken[link.unit];
  });
  std::ranges::stable_sort(links, std::greater(),
                           [](const Link& link) { return std::abs(link.weight); });
  OneHotGroup group = {{seed, true}};
  for (const Link& link : links) {
    const Level level{link.unit, link.weight < 0};
    const auto excludes = [&](Level other) {
      const double weight = model.Weight(level.unit, other.unit);
      return (level.value == other.value ? -weight : weight) >= kLeastExclusion;
    };
    if (std::ranges::all_of(group, excludes)) group.push_back(level);
  }
  return group;
}

// The weights cannot tell a level from its absence. But with no level a state is far heavier than
// with all of them. Other units count as half on.
void Orient(const CompiledModel& model, OneHotGroup& group) {
  double all_over_none = 0;
  for (const auto [unit, value] : group) {
    const double field = model.biases()[unit] + model.mean_input(unit);
    all_over_none += value ? field : -field;
  }
  if (all_over_none <= 0) return;
  for (Level& level : group) level.value = !level.value;
}

}  // namespace

std::vector<OneHotGroup> FindOneHotGroups(const CompiledModel& model) {
  std::vector<OneHotGroup> groups;
  std::vector<bool> taken(model.biases().size());
  for (uint32_t seed = 0; seed < taken.size(); ++seed) {
    if (taken[seed]) continue;
    OneHotGroup group = GroupAround(model, seed, taken);
    if (group.size() < 3) continue;
    Orient(model, group);
    for (const Level level : group) taken[level.unit] = true;
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace boltzlab
