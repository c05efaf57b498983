#include "core/analyze/uncertainty.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <mutex>
#include <numbers>
#include <set>

#include "core/analyze/centrality.h"
#include "core/analyze/refits.h"
#include "core/base/math.h"
#include "core/kernels/memory.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

// The ways to estimate something from a resample: from its own network, from the debiased weights,
// and from those of the fit's edges less what noise adds to their sizes.
enum Estimator : uint8_t { kSelected, kDebiased, kDenoised, kEstimators };

struct Replicated {
  double value = 0;                                    // From all rows.
  std::array<std::vector<double>, kEstimators> draws;  // Empty where an estimator does not apply.
};

Replicated Difference(Replicated first, const Replicated& second) {
  first.value -= second.value;
  for (size_t way = 0; std::vector<double> & draws : first.draws)
    std::ranges::transform(draws, second.draws[way++], draws.begin(), std::minus());
  return first;
}

// Resamples select more edges than the data does, so the percentiles of their networks are also
// taken around the estimate. Both miss the edges that are too weak to be selected, which the
// debiased weights have. All three take the noise in a dense fit for edges, which the denoised
// values do not. The interval spans all of these, and the estimate.
Interval IntervalOf(const Replicated& replicated) {
  const double value = replicated.value;
  Interval span{value, value, value};
  if (std::isnan(value)) return span;
  for (size_t way = 0; way < kEstimators; ++way) {
    const std::vector<double>& draws = replicated.draws[way];
    if (draws.empty()) continue;
    const double shift = way == kSelected ? value - MomentsOf(draws).mean : 0;
    const Interval percentiles = PercentileInterval(value, draws);
    span.low = std::min({span.low, percentiles.low, percentiles.low + shift});
    span.high = std::max({span.high, percentiles.high, percentiles.high + shift});
  }
  return span;
}

struct ReplicatedFamily {
  std::string name;
  std::vector<Replicated> members;
};

// Each variable's strongest edges, which its shortest paths would take.
BoltzmannMachine StrongestEdges(const BoltzmannMachine& full) {
  constexpr size_t kEdgesOfVariable = 2;
  const size_t n = full.visible();
  std::vector<std::vector<std::pair<double, Edge>>> of_variables(n);
  for (size_t e = 0; const Edge edge : full.edges()) {
    const double size = std::abs(full.weights()[e++]);
    for (const uint32_t end : {edge.a, edge.b}) of_variables[end].emplace_back(-size, edge);
  }
  std::set<Edge> strongest;
  for (auto& own : of_variables) {
    const std::span first = std::span(own).first(std::min(own.size(), kEdgesOfVariable));
    std::partial_sort(own.begin(), own.begin() + std::ssize(first), own.end());
    for (const auto& entry : first) strongest.insert(entry.second);
  }
  return NetworkOf(n, std::vector(strongest.begin(), strongest.end()),
                   [&](Edge edge) { return full.Weight(edge.a, edge.b); });
}

// All indices but closeness, from the debiased weights of resample r. The sizes of many noisy
// weights would add up to far too much, so a variable's pairs without an edge in the fit count
// towards its strength by the size of their sum.
IndicesByName DebiasedIndices(const Context& context, const BootstrapResult& bootstrap, size_t r,
                              const Communities& communities) {
  const BoltzmannMachine& machine = bootstrap.fit.model.machine;
  const size_t n = machine.visible();
  const auto weight = [&](Edge pair) { return bootstrap.debiased.Of(pair)[r]; };
  const auto weight_if_edge = [&](Edge e) { return machine.Weight(e.a, e.b) != 0 ? weight(e) : 0; };
  const BoltzmannMachine full = NetworkOf(n, AllEdges(n), weight);
  IndicesByName all = SumIndices(full, communities);
  IndicesByName of_edges = SumIndices(NetworkOf(n, machine.edges(), weight_if_edge), communities);
  for (const std::string prefix : {"", "bridge_"}) {
    const std::string influence = prefix + "expected_influence";
    for (size_t i = 0; all.contains(influence) && i < n; ++i) {
      all[prefix + "strength"][i] =
          of_edges[prefix + "strength"][i] + std::abs(all[influence][i] - of_edges[influence][i]);
    }
  }
  all["betweenness"] = PathIndices(context, StrongestEdges(full))["betweenness"];
  return all;
}

// The indices that rest on the sizes of weights, in resample r. Noise gives a size to an edge whose
// true weight is 0, and a dense fit has many of those. `of_edges` are of their debiased weights.
IndicesByName DenoisedIndices(const Context& context, const BootstrapResult& bootstrap,
                              std::span<const Moments> of_edges, size_t r,
                              const Communities& communities) {
  BoltzmannMachine sizes = bootstrap.fit.model.machine;
  BoltzmannMachine clear = sizes;
  // The largest of as many squared normal numbers as there are variables.
  const double noise_level = 2 * std::log(static_cast<double>(clear.visible()));
  for (size_t e = 0; e < of_edges.size(); ++e) {
    const auto [mean, sd] = std::pair(of_edges[e].mean, of_edges[e].sd);
    const double weight = bootstrap.debiased.Of(clear.edges()[e])[r];
    const double z_squared = sd > 0 ? Square(mean / sd) : HUGE_VAL;
    // On average this is 0 if the true weight is, and never more than the true size.
    sizes.weights()[e] = (mean < 0 ? -weight : weight) -
                         2 * std::numbers::inv_sqrtpi * sd * std::exp(-z_squared / 2);
    // An edge that does not stand out from the noise fades, so that it is no shortcut.
    clear.weights()[e] = -weight * std::expm1(-Square(z_squared / noise_level));
  }
  // A denoised size may be negative, so these are the signed sums.
  IndicesByName sums = SumIndices(sizes, communities);
  return {{"strength", sums["expected_influence"]},
          {"bridge_strength", sums["bridge_expected_influence"]},
          {"closeness", PathIndices(context, clear)["closeness"]}};
}

std::vector<ReplicatedFamily> ReplicatedIndices(const Context& context,
                                                const BootstrapResult& bootstrap,
                                                const Communities& communities) {
  const BoltzmannMachine& machine = bootstrap.fit.model.machine;
  Stage stage(context, "centralities", static_cast<double>(bootstrap.draws.size()));
  std::vector<ReplicatedFamily> families;
  for (const auto& [index, values] : CentralitiesOf(context, machine, communities)) {
    families.push_back({index});
    for (const double value : values) families.back().members.push_back({value});
  }
  std::vector<Moments> of_edges;
  for (const Edge edge : machine.edges()) of_edges.push_back(MomentsOf(bootstrap.DrawsOf(edge)));
  std::mutex keeping;
  context.ForEach(bootstrap.draws.size(), [&](size_t r) {
    std::array<IndicesByName, kEstimators> found = {SumIndices(bootstrap.draws[r], communities)};
    found[kSelected].merge(PathIndices(context.Serial(), bootstrap.draws[r]));
    if (!bootstrap.debiased.empty()) {
      found[kDebiased] = DebiasedIndices(context.Serial(), bootstrap, r, communities);
      found[kDenoised] = DenoisedIndices(context.Serial(), bootstrap, of_edges, r, communities);
    }
    stage.Advance();
    const std::lock_guard lock(keeping);
    for (auto& [index, members] : families) {
      for (size_t way = 0; way < kEstimators; ++way) {
        for (size_t i = 0; const double value : found[way][index]) {
          std::vector<double>& draws = members[i++].draws[way];
          draws.resize(bootstrap.draws.size());
          // A variable that is cut off from the largest component is as far from it as can be.
          draws[r] = std::isnan(value) ? 0 : value;
        }
      }
    }
  });
  return families;
}

void RequireMemoryForPairsOf(size_t count, std::string_view things, double tables = 1) {
  constexpr double kBytesForPair = 200;  // With its line of text.
  RequireMemory(tables * kBytesForPair * Square(static_cast<double>(count)) / 2,
                fmt::format("a table of all pairs of {} {}", count, things),
                {{"columns", "", "for fewer variables"}});
}

std::vector<PairInterval> IntervalsOfPairs(const Context& context, const BootstrapResult& bootstrap,
                                           WhichPairs which) {
  const BoltzmannMachine& machine = bootstrap.fit.model.machine;
  std::set<Edge> chosen;
  for (const auto& [edge, interval] : bootstrap.fit.model.intervals) chosen.insert(edge);
  for (const BoltzmannMachine& draw : bootstrap.draws)
    chosen.insert(draw.edges().begin(), draw.edges().end());
  if (which == WhichPairs::kAll) RequireMemoryForPairsOf(machine.visible(), "variables");
  const std::vector<Edge> pairs = which == WhichPairs::kAll
                                      ? AllEdges(machine.visible())
                                      : std::vector<Edge>(chosen.begin(), chosen.end());
  std::vector<PairInterval> intervals(pairs.size());
  context.ForEach(pairs.size(),
                  [&](size_t p) { intervals[p] = IntervalOfPair(bootstrap, pairs[p]); });
  return intervals;
}

DifferenceTests TestEachTwo(const Context& context, const ReplicatedFamily& family) {
  const std::vector<Replicated>& members = family.members;
  DifferenceTests result{family.name};
  for (size_t i = 0; i < members.size(); ++i) {
    for (size_t j = i + 1; j < members.size(); ++j) result.tests.push_back({i, j});
  }
  Stage stage(context, "differences", static_cast<double>(result.tests.size()));
  context.ForEach(result.tests.size(), [&](size_t t) {
    DifferenceTest& test = result.tests[t];
    test.difference = IntervalOf(Difference(members[test.first], members[test.second]));
    stage.Advance();
  });
  return result;
}

}  // namespace

Uncertainty UncertaintyOf(const Context& context, const FitOptions& options,
                          const BootstrapResult& bootstrap, WhichPairs which,
                          const Communities& communities) {
  if (bootstrap.draws.empty()) return {};
  Uncertainty result{bootstrap.draws.size(), KeepsSelectorEstimates(options),
                     IntervalsOfPairs(context, bootstrap, which)};
  if (bootstrap.fit.model.machine.hidden() > 0) return result;
  for (const auto& [index, members] : ReplicatedIndices(context, bootstrap, communities)) {
    result.centralities.push_back({index});
    const bool is_signed = index.find("influence") != std::string::npos;
    for (const Replicated& member : members) {
      Interval& interval = result.centralities.back().values.emplace_back(IntervalOf(member));
      if (!is_signed && interval.low < 0) interval.low = 0;
    }
  }
  return result;
}

std::vector<DifferenceTests> TestDifferences(const Context& context,
                                             const BootstrapResult& bootstrap,
                                             const Communities& communities) {
  const BoltzmannMachine& machine = bootstrap.fit.model.machine;
  if (bootstrap.draws.empty() || machine.hidden() > 0) return {};
  RequireMemoryForPairsOf(machine.edges().size(), "edges");
  constexpr double kMostIndices = 7;
  RequireMemoryForPairsOf(machine.visible(), "variables", kMostIndices);
  ReplicatedFamily edges{"weight"};
  for (size_t e = 0; const Edge edge : machine.edges())
    edges.members.push_back({machine.weights()[e++], {{{}, bootstrap.DrawsOf(edge)}}});
  std::vector<DifferenceTests> all = {TestEachTwo(context, edges)};
  for (const ReplicatedFamily& family : ReplicatedIndices(context, bootstrap, communities))
    all.push_back(TestEachTwo(context, family));
  return all;
}

}  // namespace boltzlab
