#include "core/infer/sampling/blocks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace boltzlab {
namespace {

// [unit][mode]: the unit's mean in that mode, less its mean over the modes.
using Shifts = std::vector<std::vector<double>>;
using Labels = std::vector<uint32_t>;

// The first phase of the Louvain method (Blondel et al., 2008). An edge counts by its weight times
// the covariance of its ends over the modes.
Labels Communities(const BoltzmannMachine& machine, const Shifts& shifts) {
  std::vector<std::vector<Network::Link>> links(machine.units());
  std::vector<double> degrees(machine.units());
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    const auto [a, b] = machine.edges()[e];
    const double tie =
        std::abs(machine.weights()[e] *
                 std::inner_product(shifts[a].begin(), shifts[a].end(), shifts[b].begin(), 0.0));
    if (tie == 0) continue;
    links[a].push_back({b, tie});
    links[b].push_back({a, tie});
    degrees[a] += tie;
    degrees[b] += tie;
  }
  const double total = std::accumulate(degrees.begin(), degrees.end(), 0.0);
  Labels labels(machine.units());
  std::iota(labels.begin(), labels.end(), 0);
  std::vector<double> sizes = degrees;
  std::vector<double> ties(machine.units());
  constexpr size_t kPasses = 8;
  for (size_t step = 0; step < kPasses * labels.size(); ++step) {
    const size_t i = step % labels.size();
    sizes[labels[i]] -= degrees[i];
    for (const auto [other, tie] : links[i]) ties[labels[other]] += tie;
    const auto gain = [&](uint32_t label) {
      return ties[label] - degrees[i] * sizes[label] / total;
    };
    for (const Network::Link& link : links[i]) {
      if (gain(labels[link.unit]) > gain(labels[i])) labels[i] = labels[link.unit];
    }
    for (const Network::Link& link : links[i]) ties[labels[link.unit]] = 0;
    sizes[labels[i]] += degrees[i];
  }
  return labels;
}

// Joins each block that the others pull on too hard to the one that pulls hardest. A pull is the
// energy, in the mode where it is largest, that a product over the blocks leaves out.
bool JoinDependent(const BoltzmannMachine& machine, const Shifts& shifts, Labels& labels) {
  constexpr double kWeakPull = 3;  // In nats.
  std::map<std::pair<uint32_t, uint32_t>, std::vector<size_t>> edges_between;
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    edges_between[std::minmax(labels[machine.edges()[e].a], labels[machine.edges()[e].b])]
        .push_back(e);
  }
  struct Pulls {
    double inside = 0, outside = 0, hardest = 0;
    uint32_t partner = 0;
  };
  std::vector<Pulls> pulls(labels.size());
  for (const auto& [ends, edges] : edges_between) {
    std::vector<double> energies(shifts[0].size());
    for (const size_t e : edges) {
      const auto [a, b] = machine.edges()[e];
      const double weight = machine.weights()[e];
      for (size_t m = 0; m < energies.size(); ++m)
        energies[m] += weight * shifts[a][m] * shifts[b][m];
    }
    const double pull = std::max(std::ranges::max(energies), -std::ranges::min(energies));
    if (ends.first == ends.second) {
      pulls[ends.first].inside = pull;
      continue;
    }
    for (const auto& [block, other] : {ends, std::pair(ends.second, ends.first)}) {
      pulls[block].outside += pull;
      if (pull <= pulls[block].hardest) continue;
      pulls[block].hardest = pull;
      pulls[block].partner = other;
    }
  }
  Labels parents(labels.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](uint32_t block) {
    while (parents[block] != block) block = parents[block] = parents[parents[block]];
    return block;
  };
  bool joined = false;
  for (uint32_t block = 0; block < pulls.size(); ++block) {
    if (pulls[block].outside <= std::max(kWeakPull, pulls[block].inside / 4)) continue;
    const uint32_t partner = root(pulls[block].partner);
    parents[root(block)] = partner;
    joined = true;
  }
  for (uint32_t& label : labels) label = root(label);
  return joined;
}

// The weights within a one-hot group are the same in every mode, and so hold no block together.
BoltzmannMachine WithoutExclusions(const Target& target) {
  BoltzmannMachine machine = target.machine;
  Labels groups(machine.units());
  std::iota(groups.begin(), groups.end(), 0);
  for (const Levels& group : target.groups) {
    for (const Level level : group) groups[level.unit] = group[0].unit;
  }
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    if (groups[machine.edges()[e].a] == groups[machine.edges()[e].b]) machine.weights()[e] = 0;
  }
  return machine;
}

}  // namespace

std::vector<Units> FindBlocks(const Target& target, std::span<const Mode> modes) {
  const BoltzmannMachine& machine = target.machine;
  Labels labels(machine.units());
  if (modes.size() > 1) {
    const std::vector<double> centre = CentreOf(modes);
    Shifts shifts(machine.units());
    for (size_t i = 0; i < shifts.size(); ++i) {
      for (const Mode& mode : modes) shifts[i].push_back(mode.means[i] - centre[i]);
    }
    labels = Communities(machine, shifts);
    const BoltzmannMachine between = WithoutExclusions(target);
    while (JoinDependent(between, shifts, labels)) {
    }
  }
  std::vector<Units> blocks(labels.size());
  for (uint32_t i = 0; i < labels.size(); ++i) blocks[labels[i]].push_back(i);
  std::erase_if(blocks, [](const Units& units) { return units.empty(); });
  return blocks;
}

}  // namespace boltzlab
