#include "core/analyze/centrality.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/analyze/paths.h"
#include "core/analyze/predictability.h"
#include "core/base/check.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

// For each variable i, the sum of term(i, j, weight) over its neighbours j.
template <class Term>
std::vector<double> SumOverNeighbours(const BoltzmannMachine& machine, Term term) {
  std::vector<double> sums(machine.units());
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    const double weight = machine.weights()[e++];
    sums[a] += term(a, b, weight);
    sums[b] += term(b, a, weight);
  }
  return sums;
}

void WarnOfPieces(const NamedModel& model, const Centralities& indices, Diagnostics& diagnostics) {
  std::vector<std::string> outside;
  for (size_t i = 0; const double closeness :
                     std::ranges::find(indices, "closeness", &Centrality::index)->values) {
    if (std::isnan(closeness)) outside.push_back(model.variables[i].name);
    ++i;
  }
  if (outside.empty()) return;
  diagnostics.push_back(Warning(
      "disconnected",
      "the network is in pieces, so closeness is measured within the largest, and is missing for " +
          QuoteSome(outside)));
}

}  // namespace

void RequireNetwork(size_t variables, size_t hidden, const Communities& communities) {
  if (hidden > 0) {
    throw InputError(Diagnostic{
        .code = "hidden-units",
        .message = "hidden units carry dependence that no edge between variables shows, so a "
                   "model with them has no network to measure; fit one without them"});
  }
  if (!communities.empty() && communities.size() != variables) {
    throw InputError("there are {}, and {} for them", Count(variables, "variable"),
                     Count(communities.size(), "community label"));
  }
}

Centralities CentralitiesOf(const Context& context, const BoltzmannMachine& machine,
                            const Communities& communities) {
  RequireNetwork(machine.visible(), machine.hidden(), communities);
  const auto sum = [&](auto term) { return SumOverNeighbours(machine, term); };
  const std::vector<double> influence = sum([](size_t, size_t, double w) { return w; });
  PathIndices paths = FollowShortestPaths(context, machine);
  Centralities indices = {{"strength", sum([](size_t, size_t, double w) { return std::abs(w); })},
                          {"expected_influence", influence},
                          {"closeness", std::move(paths.closeness)},
                          {"betweenness", std::move(paths.betweenness)},
                          {"expected_influence_2", sum([&](size_t, size_t j, double w) {
                             return w * (1 + influence[j]);
                           })}};
  if (communities.empty()) return indices;
  const auto across = [&](size_t i, size_t j, double w) {
    return communities[i] != communities[j] ? w : 0;
  };
  indices.push_back({"bridge_strength",
                     sum([&](size_t i, size_t j, double w) { return std::abs(across(i, j, w)); })});
  indices.push_back({"bridge_expected_influence", sum(across)});
  return indices;
}

CentralityResult MeasureCentrality(const Context& context, const NamedModel& model,
                                   const Communities& communities, const Observations* rows) {
  CentralityResult result{CentralitiesOf(context, model.machine, communities)};
  WarnOfPieces(model, result.indices, result.diagnostics);
  if (rows != nullptr) {
    Predictability found = PredictabilityOf(context, model, *rows, result.diagnostics);
    result.indices.push_back({"predictability", std::move(found.accuracy)});
    result.indices.push_back({"predictability_gain", std::move(found.gain)});
  }
  return result;
}

}  // namespace boltzlab
