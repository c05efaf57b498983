#include "core/infer/sampling/base_distribution.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/infer/weights.h"

namespace boltzlab {
namespace {

// No mean comes nearer to 0 or 1.
constexpr double kLeastMean = 1e-4;

// The mean of the two KL divergences between independent units.
double Divergence(const std::vector<double>& p, const std::vector<double>& q) {
  double total = 0;
  for (size_t i = 0; i < p.size(); ++i) {
    total += (p[i] - q[i]) * std::log(p[i] * (1 - q[i]) / (q[i] * (1 - p[i])));
  }
  return total / 2;
}

}  // namespace

std::vector<double> BaseDistribution::Block::Own(std::span<const double> means) const {
  std::vector<double> own;
  own.reserve(units.size());
  for (const uint32_t unit : units) own.push_back(means[unit]);
  return own;
}

BaseDistribution::Component* BaseDistribution::Block::Find(const std::vector<double>& means) {
  // Two estimates of one mode differ by their noise.
  const double alike = 2 + 0.01 * static_cast<double>(units.size());
  const auto found = std::ranges::find_if(components, [&](const Component& component) {
    return component.kind != Kind::kBroad && Divergence(component.means, means) < alike;
  });
  return found == components.end() ? nullptr : &*found;
}

BaseDistribution::BaseDistribution(std::vector<double> means) {
  Block& block = blocks_.emplace_back(Block{Units(means.size())});
  std::iota(block.units.begin(), block.units.end(), 0);
  block.components.push_back({std::move(means)});
}

BaseDistribution::BaseDistribution(const CompiledModel& model, const std::vector<Units>& blocks,
                                   std::span<const Mode> modes, std::span<const double> row_means,
                                   const AnnealingOptions& options) {
  size_t most = options.most_components;  // Aligned one-hot groups have a mode for each level.
  for (const OneHotGroup& group : model.one_hot_groups()) most = std::max(most, group.size());
  const double heaviest = std::ranges::max(modes, {}, &Mode::lower).lower;
  const std::vector<double> centre = CentreOf(modes);
  Block rest;  // The units that have one mode.
  for (const Units& units : blocks) {
    Block block{units};
    std::vector<const Mode*> distinct;
    for (const Mode& mode : modes) {
      std::vector<double> means = block.Own(mode.means);
      if (block.Find(means) != nullptr) continue;
      block.components.push_back({std::move(means)});
      distinct.push_back(&mode);
    }
    const auto sharp = [&](const Mode* mode) {
      return mode->Sharp(static_cast<double>(units.size()) / static_cast<double>(centre.size()));
    };
    if (distinct.size() > most) rugged_ = true;
    // Among several blocks, a light mode may still show how one of them looks in a heavy one.
    std::erase_if(distinct, [&](const Mode* mode) {
      return blocks.size() == 1 && mode != modes.data() &&
             mode->upper < heaviest - options.negligible;
    });
    if (distinct.size() == 1) {
      rest.units.insert(rest.units.end(), units.begin(), units.end());
      continue;
    }
    // Among so many, a component that fits badly would only trap chains.
    const bool many = distinct.size() > most;
    block.components.clear();
    for (const Mode* mode : distinct) {
      const bool room =
          block.components.size() < most || mode->lower > heaviest - options.too_light;
      if (!many || (sharp(mode) && room)) block.components.push_back({block.Own(mode->means)});
    }
    const double share = many ? static_cast<double>(most) : 0.25;
    block.components.push_back({block.Own(centre), share, Kind::kBroad});
    if (!row_means.empty()) block.components.push_back({block.Own(row_means), share, Kind::kFixed});
    blocks_.push_back(std::move(block));
  }
  if (rest.units.empty()) return;
  std::ranges::sort(rest.units);
  rest.components.push_back({rest.Own(modes[0].means)});
  blocks_.push_back(std::move(rest));
}

BlockMixture BaseDistribution::Block::Mixture() const {
  const size_t count = components.size();
  double total = 0;
  for (const Component& component : components) total += component.share;
  BlockMixture mixture{.units = units, .logits = std::vector<float>(units.size() * count)};
  for (size_t c = 0; c < count; ++c) {
    const ProductDistribution product(components[c].means);
    const double share = components[c].share / total;
    mixture.shares.push_back(static_cast<float>(share));
    mixture.offsets.push_back(static_cast<float>(std::log(share) + product.log_of_zeros()));
    for (size_t k = 0; k < units.size(); ++k) {
      mixture.logits[k * count + c] = static_cast<float>(product.logits()[k]);
    }
  }
  return mixture;
}

std::vector<BlockMixture> BaseDistribution::Mixtures(std::span<const OneHotGroup> groups) const {
  std::vector<BlockMixture> mixtures;
  mixtures.reserve(blocks_.size());
  for (const Block& block : blocks_) {
    BlockMixture& mixture = mixtures.emplace_back(block.Mixture());
    for (OneHotGroup group : groups) {
      std::erase_if(
          group, [&](Level level) { return !std::ranges::binary_search(block.units, level.unit); });
      if (group.size() > 1) mixture.groups.push_back(std::move(group));
    }
  }
  return mixtures;
}

void BaseDistribution::Block::Refit(const BitMatrix& states, std::span<const double> shares,
                                    double reserve, const AnnealingOptions& options) {
  const BlockMixture mixture = Mixture();
  const size_t count = components.size();
  std::vector<double> masses(count);
  std::vector<double> ones(units.size() * count);
  std::vector<double> all_ones(units.size());
  std::vector<size_t> on;
  for (size_t r = 0; r < states.rows(); ++r) {
    on.clear();
    for (size_t k = 0; k < units.size(); ++k) {
      if (states.Get(r, units[k])) on.push_back(k);
    }
    std::vector<double> parts(mixture.offsets.begin(), mixture.offsets.end());
    for (const size_t k : on) {
      for (size_t c = 0; c < count; ++c) parts[c] += mixture.logits[k * count + c];
    }
    parts = SharesOf(parts);
    for (size_t c = 0; c < count; ++c) masses[c] += parts[c] *= shares[r];
    for (const size_t k : on) {
      all_ones[k] += shares[r];
      for (size_t c = 0; c < count; ++c) ones[k * count + c] += parts[c];
    }
  }
  double total = 0;
  for (const double mass : masses) total += std::pow(mass, options.flattening);
  const double prior = options.prior_rows / EffectiveSize(shares);
  for (size_t c = 0; c < count; ++c) {
    Component& component = components[c];
    component.share =
        std::max(component.least_share, std::pow(masses[c], options.flattening) / total +
                                            reserve / static_cast<double>(count));
    if (component.kind == Kind::kFixed) continue;
    for (size_t k = 0; k < units.size(); ++k) {
      double& mean = component.means[k];
      mean = component.kind == Kind::kBroad
                 ? (mean + all_ones[k]) / 2
                 : (prior * mean + ones[k * count + c]) / (prior + masses[c]);
      mean = std::clamp(mean, kLeastMean, 1 - kLeastMean);
    }
  }
}

void BaseDistribution::Refit(const BitMatrix& states, std::span<const double> log_weights,
                             const AnnealingOptions& options) {
  // Weights that rest on a few chains are flattened first.
  std::vector<double> shares = SharesOf(log_weights);
  double power = 1;
  while (EffectiveSize(shares) < static_cast<double>(log_weights.size()) / 8) {
    shares = SharesOf(log_weights, power *= 0.7);
  }
  const double reserve = options.reserve / std::sqrt(static_cast<double>(blocks_.size()));
  for (Block& block : blocks_) block.Refit(states, shares, reserve, options);
}

void BaseDistribution::Cover(const Mode& mode, const AnnealingOptions& options) {
  for (Block& block : blocks_) {
    std::vector<double> means = block.Own(mode.means);
    Component* component = block.Find(means);
    if (component == nullptr)
      component = &block.components.emplace_back(
          Component{std::move(means), 0, mode.Sharp() ? Kind::kMode : Kind::kFixed});
    component->share =
        std::max(component->share, mode.Sharp() ? options.fair_share : options.lasting_share);
    if (mode.Sharp()) component->least_share = options.lasting_share;
  }
}

}  // namespace boltzlab
