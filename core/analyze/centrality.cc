#include "core/analyze/centrality.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

// For each variable, its neighbours and the distance to each.
using Arcs = std::vector<std::vector<std::pair<uint32_t, double>>>;

// The shortest paths from one source, found by Dijkstra's method and counted as by Brandes (2001).
class ShortestPaths {
 public:
  ShortestPaths(const Arcs& arcs, uint32_t source)
      : arcs_(arcs), distances_(arcs.size(), HUGE_VAL), places_(arcs.size()) {
    using Entry = std::pair<double, uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    queue.emplace(distances_[source] = 0, source);
    while (!queue.empty()) {
      const auto [distance, unit] = queue.top();
      queue.pop();
      if (distance > distances_[unit]) continue;
      places_[unit] = reached_.size();
      reached_.push_back(unit);
      total_distance_ += distance;
      for (const auto& [other, length] : arcs[unit]) {
        if (distance + length < distances_[other])
          queue.emplace(distances_[other] = distance + length, other);
      }
    }
  }

  // The source's component, the nearest unit first.
  const std::vector<uint32_t>& reached() const { return reached_; }
  double closeness() const { return total_distance_ > 0 ? 1 / total_distance_ : 0; }

  // Each pair is seen from both of its ends, so it counts half.
  void AddBetweenness(std::vector<double>& betweenness) const {
    std::vector<double> paths(reached_.size());   // By place: the shortest paths to it.
    std::vector<double> beyond(reached_.size());  // By place: the units whose paths run through it.
    paths[0] = 1;
    for (size_t place = 1; place < reached_.size(); ++place)
      ForEachBefore(place, [&](size_t before) { paths[place] += paths[before]; });
    for (size_t place = reached_.size() - 1; place > 0; --place) {
      ForEachBefore(place, [&](size_t before) {
        beyond[before] += paths[before] / paths[place] * (1 + beyond[place]);
      });
      betweenness[reached_[place]] += beyond[place] / 2;
    }
  }

 private:
  // Visits the places of the last steps of the shortest paths to a place.
  template <class Visit>
  void ForEachBefore(size_t place, Visit visit) const {
    constexpr double kTie = 1e-10;  // As in igraph, which qgraph calls.
    const uint32_t unit = reached_[place];
    for (const auto& [other, length] : arcs_[unit]) {
      if (distances_[other] + length <= distances_[unit] * (1 + kTie) && places_[other] < place)
        visit(places_[other]);
    }
  }

  const Arcs& arcs_;
  std::vector<double> distances_;
  std::vector<uint32_t> reached_;
  std::vector<size_t> places_;  // Of the units in `reached_`.
  double total_distance_ = 0;
};

}  // namespace

void RequireNetwork(size_t variables, size_t hidden, const Communities& communities) {
  if (hidden > 0) {
    throw InputError(Diagnostic{
        .code = "hidden-units",
        .message = "hidden units carry dependence that no edge between variables shows, so a "
                   "model with them has no network to measure",
        .remedies = {{"hidden", "0", "when fitting"}}});
  }
  if (!communities.empty() && communities.size() != variables) {
    throw InputError("there are {}, and {} for them", Count(variables, "variable"),
                     Count(communities.size(), "community label"));
  }
}

IndicesByName PathIndices(const Context& context, const BoltzmannMachine& machine) {
  const size_t n = machine.units();
  Arcs arcs(n);
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    const double length = 1 / std::abs(machine.weights()[e++]);
    if (std::isinf(length)) continue;
    arcs[a].emplace_back(b, length);
    arcs[b].emplace_back(a, length);
  }
  // The parts depend on the size alone, so the sums do not depend on the threads.
  std::vector parts(std::min<size_t>(DivideUp(n, 128), 64), std::vector<double>(n));
  std::vector<double> closeness(n);
  std::vector<size_t> component_sizes(n);
  std::vector<size_t> first_units(n);  // Of each unit's component.
  Stage stage(context, "shortest paths", static_cast<double>(n));
  context.ForEach(parts.size(), [&](size_t part) {
    for (size_t source = part; source < n; source += parts.size()) {
      const ShortestPaths paths(arcs, source);
      closeness[source] = paths.closeness();
      component_sizes[source] = paths.reached().size();
      first_units[source] = std::ranges::min(paths.reached());
      paths.AddBetweenness(parts[part]);
      stage.Advance();
    }
  });
  std::vector<double> betweenness(n);
  const size_t largest = std::ranges::max_element(component_sizes) - component_sizes.begin();
  for (size_t i = 0; i < n; ++i) {
    for (const std::vector<double>& part : parts) betweenness[i] += part[i];
    if (component_sizes[largest] > 1 && first_units[i] != largest) closeness[i] = NAN;
  }
  return {{"closeness", closeness}, {"betweenness", betweenness}};
}

IndicesByName SumIndices(const BoltzmannMachine& machine, const Communities& communities) {
  IndicesByName indices;
  // For each variable i, the sum of term(i, j, weight) over its neighbours j.
  const auto add = [&](const char* index, auto term) -> const std::vector<double>& {
    std::vector<double>& sums = indices[index] = std::vector<double>(machine.units());
    for (size_t e = 0; const auto [a, b] : machine.edges()) {
      sums[a] += term(a, b, machine.weights()[e]);
      sums[b] += term(b, a, machine.weights()[e++]);
    }
    return sums;
  };
  add("strength", [](size_t, size_t, double w) { return std::abs(w); });
  const auto& influence = add("expected_influence", [](size_t, size_t, double w) { return w; });
  add("expected_influence_2", [&](size_t, size_t j, double w) { return w * (1 + influence[j]); });
  if (communities.empty()) return indices;
  const auto across = [&](size_t i, size_t j, double w) {
    return communities[i] != communities[j] ? w : 0;
  };
  add("bridge_strength", [&](size_t i, size_t j, double w) { return std::abs(across(i, j, w)); });
  add("bridge_expected_influence", across);
  return indices;
}

Centralities CentralitiesOf(const Context& context, const BoltzmannMachine& machine,
                            const Communities& communities) {
  RequireNetwork(machine.visible(), machine.hidden(), communities);
  IndicesByName found = SumIndices(machine, communities);
  found.merge(PathIndices(context, machine));
  Centralities indices;
  for (const char* index :
       {"strength", "expected_influence", "closeness", "betweenness", "expected_influence_2",
        "bridge_strength", "bridge_expected_influence"}) {
    if (found.contains(index)) indices.push_back({index, std::move(found[index])});
  }
  return indices;
}

CentralityResult MeasureCentrality(const Context& context, const NamedModel& model,
                                   const Communities& communities, const Observations* rows) {
  CentralityResult result{CentralitiesOf(context, model.machine, communities)};
  const auto closeness = std::ranges::find(result.indices, "closeness", &Centrality::index);
  std::vector<std::string> outside;
  for (size_t i = 0; i < model.variables.size(); ++i) {
    if (std::isnan(closeness->values[i])) outside.push_back(model.variables[i].name);
  }
  if (!outside.empty()) {
    result.diagnostics.push_back(Warning("disconnected",
                                         "the network is in pieces, so closeness is measured "
                                         "within the largest, and is missing for " +
                                             QuoteSome(outside)));
  }
  if (rows != nullptr) AddPredictability(context, model, *rows, result);
  return result;
}

}  // namespace boltzlab
