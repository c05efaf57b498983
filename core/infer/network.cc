#include "core/infer/network.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace boltzlab {

Network::Network(const BoltzmannMachine& machine)
    : visible_(machine.visible()),
      biases_(machine.biases().begin(), machine.biases().end()),
      links_(machine.units()) {
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    const auto [a, b] = machine.edges()[e];
    const double weight = machine.weights()[e];
    if (weight == 0) continue;
    links_[a].push_back({b, weight});
    links_[b].push_back({a, weight});
  }
}

std::vector<double> Network::Fields(std::span<const uint64_t> row) const {
  std::vector<double> fields = biases_;
  ForEachOne(row, [&](size_t unit) { Spread(unit, 1, fields); });
  return fields;
}

double Network::Weight(size_t a, size_t b) const {
  const auto found = std::ranges::lower_bound(links_[a], b, {}, &Link::unit);
  return found != links_[a].end() && found->unit == b ? found->weight : 0;
}

double Network::Exponent(std::span<const uint64_t> row, std::span<const double> fields) const {
  double exponent = 0;  // The fields count each edge between two ones twice.
  ForEachOne(row, [&](size_t i) { exponent += (biases_[i] + fields[i]) / 2; });
  return exponent;
}

void Network::Spread(size_t unit, double change, std::vector<double>& fields) const {
  for (const auto [other, weight] : links_[unit]) fields[other] += change * weight;
}

Units Network::AllUnits() const {
  Units units(biases_.size());
  std::iota(units.begin(), units.end(), 0);
  return units;
}

Units Network::Unknown(const Observations& data, size_t row) const {
  Units units;
  if (!data.complete()) {
    ForEachOne(data.missing.view().row(row), [&](size_t unit) { units.push_back(unit); });
  }
  for (size_t unit = visible_; unit < biases_.size(); ++unit) units.push_back(unit);
  return units;
}

std::vector<Units> Network::Components(const Units& units) const {
  std::vector<uint8_t> waiting(biases_.size());
  for (const uint32_t unit : units) waiting[unit] = 1;
  std::vector<Units> components;
  for (const uint32_t start : units) {
    if (std::exchange(waiting[start], 0) == 0) continue;
    Units& component = components.emplace_back(1, start);
    for (size_t next = 0; next < component.size(); ++next) {
      for (const Link& link : links_[component[next]]) {
        if (std::exchange(waiting[link.unit], 0) != 0) component.push_back(link.unit);
      }
    }
    std::ranges::sort(component);
  }
  return components;
}

BoltzmannMachine Network::MachineOn(const Units& units, std::span<const double> fields) const {
  std::vector<Edge> edges;
  std::vector<double> weights;
  for (uint32_t a = 0; a < units.size(); ++a) {
    const std::vector<Link>& links = links_[units[a]];
    auto place = units.begin() + a;
    for (auto link = std::ranges::upper_bound(links, units[a], {}, &Link::unit);
         link != links.end(); ++link) {
      if (*place < link->unit) ++place;  // In a dense part, it is the next.
      if (place != units.end() && *place < link->unit) {
        place = std::lower_bound(place, units.end(), link->unit);
      }
      if (place == units.end()) break;
      if (*place != link->unit) continue;
      edges.push_back({a, static_cast<uint32_t>(place - units.begin())});
      weights.push_back(link->weight);
    }
  }
  const size_t visible = std::ranges::lower_bound(units, visible_) - units.begin();
  const size_t hidden = visible > 0 ? units.size() - visible : 0;
  BoltzmannMachine machine(units.size() - hidden, hidden, edges);
  for (size_t i = 0; i < units.size(); ++i) machine.biases()[i] = fields[units[i]];
  std::ranges::copy(weights, machine.weights().begin());  // Links rise, so the edges were sorted.
  return machine;
}

Couplings CouplingsOf(const BoltzmannMachine& machine) {
  std::vector<Couplings::Pair> pairs;
  pairs.reserve(machine.edges().size());
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    pairs.push_back({machine.edges()[e].a, machine.edges()[e].b, machine.weights()[e]});
  }
  return {machine.units(), pairs};
}

}  // namespace boltzlab
