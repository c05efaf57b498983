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
Labels Communities(const CompiledModel& model, const Shifts& shifts) {
  std::vector<std::vector<Link>> links(model.units());
  std::vector<double> degrees(model.units());
  for (size_t a = 0; a < links.size(); ++a) {
    for (const auto [b, weight] : model.links(a)) {
      const double tie = std::abs(
          weight * std::inner_product(shifts[a].begin(), shifts[a].end(), shifts[b].begin(), 0.0));
      if (tie == 0) continue;
      links[a].push_back({b, tie});
      degrees[a] += tie;
    }
  }
  const double total = std::accumulate(degrees.begin(), degrees.end(), 0.0);
  Labels labels = model.AllUnits();
  std::vector<double> sizes = degrees;
  std::vector<double> ties(model.units());
  constexpr size_t kPasses = 8;
  for (size_t step = 0; step < kPasses * labels.size(); ++step) {
    const size_t i = step % labels.size();
    sizes[labels[i]] -= degrees[i];
    for (const auto [other, tie] : links[i]) ties[labels[other]] += tie;
    const auto gain = [&](uint32_t label) {
      return ties[label] - degrees[i] * sizes[label] / total;
    };
    for (const Link& link : links[i]) {
      if (gain(labels[link.unit]) > gain(labels[i])) labels[i] = labels[link.unit];
    }
    for (const Link& link : links[i]) ties[labels[link.unit]] = 0;
    sizes[labels[i]] += degrees[i];
  }
  return labels;
}

// Joins each block that the others pull on too hard to the one that pulls hardest. A pull is the
// energy, in the mode where it is largest, that a product over the blocks leaves out.
bool JoinDependent(const CompiledModel& model, const Shifts& shifts,
                   const AnnealingOptions& options, Labels& labels) {
  // The weights within a one-hot group are the same in every mode, and so hold no block together.
  Labels groups = model.AllUnits();
  for (const OneHotGroup& group : model.one_hot_groups()) {
    for (const Level level : group) groups[level.unit] = group[0].unit;
  }
  std::map<std::pair<uint32_t, uint32_t>, std::vector<double>> energies_between;  // By mode.
  for (size_t a = 0; a < labels.size(); ++a) {
    for (const auto [b, weight] : model.links(a)) {
      if (b < a || groups[a] == groups[b]) continue;
      std::vector<double>& energies = energies_between[std::minmax(labels[a], labels[b])];
      energies.resize(shifts[a].size());
      for (size_t m = 0; m < energies.size(); ++m)
        energies[m] += weight * shifts[a][m] * shifts[b][m];
    }
  }
  struct Pulls {
    double inside = 0, outside = 0, hardest = 0;
    uint32_t partner = 0;
  };
  std::vector<Pulls> pulls(labels.size());
  for (const auto& [ends, energies] : energies_between) {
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
  Labels parents = model.AllUnits();
  const auto root = [&](uint32_t block) {
    while (parents[block] != block) block = parents[block] = parents[parents[block]];
    return block;
  };
  bool joined = false;
  for (uint32_t block = 0; block < pulls.size(); ++block) {
    if (pulls[block].outside <=
        std::max(options.weak_pull, options.weak_share * pulls[block].inside))
      continue;
    const uint32_t partner = root(pulls[block].partner);
    parents[root(block)] = partner;
    joined = true;
  }
  for (uint32_t& label : labels) label = root(label);
  return joined;
}

}  // namespace

std::vector<Units> FindBlocks(const CompiledModel& model, std::span<const Mode> modes,
                              const AnnealingOptions& options) {
  Labels labels(model.units());
  if (modes.size() > 1) {
    const std::vector<double> centre = CentreOf(modes);
    Shifts shifts(model.units());
    for (size_t i = 0; i < shifts.size(); ++i) {
      for (const Mode& mode : modes) shifts[i].push_back(mode.means[i] - centre[i]);
    }
    labels = Communities(model, shifts);
    while (JoinDependent(model, shifts, options, labels)) {
    }
  }
  std::vector<Units> blocks(labels.size());
  for (uint32_t i = 0; i < labels.size(); ++i) blocks[labels[i]].push_back(i);
  std::erase_if(blocks, [](const Units& units) { return units.empty(); });
  return blocks;
}

}  // namespace boltzlab
