#include "core/analyze/uncertainty.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <set>

#include "core/analyze/centrality.h"
#include "core/analyze/paths.h"
#include "core/analyze/refits.h"
#include "core/base/math.h"
#include "core/kernels/memory.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

// Something that was estimated from all rows, and from each resample in up to three ways.
struct Replicated {
  double value = 0;
  std::vector<double> selected;  // From the resample's own network.
  std::vector<double> debiased;  // From the debiased weights.
  std::vector<double> denoised;  // From those of the fit's edges, less what noise adds to sizes.
};

Replicated Difference(Replicated first, const Replicated& second) {
  first.value -= second.value;
  std::ranges::transform(first.selected, second.selected, first.selected.begin(), std::minus());
  std::ranges::transform(first.debiased, second.debiased, first.debiased.begin(), std::minus());
  std::ranges::transform(first.denoised, second.denoised, first.denoised.begin(), std::minus());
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
  const auto include = [&](const std::vector<double>& draws, double shift) {
    const Interval percentiles = PercentileInterval(value, draws);
    span.low = std::min({span.low, percentiles.low, percentiles.low + shift});
    span.high = std::max({span.high, percentiles.high, percentiles.high + shift});
  };
  if (!replicated.selected.empty())
    include(replicated.selected, value - MomentsOf(replicated.selected).mean);
  if (!replicated.debiased.empty()) include(replicated.debiased, 0);
  if (!replicated.denoised.empty()) include(replicated.denoised, 0);
  return span;
}

struct ReplicatedFamily {
  std::string name;
  std::vector<Replicated> members;
};

ReplicatedFamily ReplicatedEdges(const BootstrapResult& bootstrap) {
  const BoltzmannMachine& machine = bootstrap.fit.model.machine;
  ReplicatedFamily family{"weight"};
  for (size_t e = 0; const Edge edge : machine.edges())
    family.members.push_back({machine.weights()[e++], {}, bootstrap.DrawsOf(edge)});
  return family;
}

// Each variable's strongest debiased weights in resample r, which its shortest paths would take.
BoltzmannMachine StrongestPairs(const DebiasedWeights& debiased, uint32_t n, size_t r) {
  constexpr size_t kPairsOfVariable = 2;
  std::set<Edge> strongest;
  for (uint32_t i = 0; i < n; ++i) {
    std::vector<Edge> pairs;
    for (uint32_t j = 0; j < n; ++j) {
      if (j != i) pairs.push_back({std::min(i, j), std::max(i, j)});
    }
    std::ranges::stable_sort(pairs, std::greater(),
                             [&](Edge pair) { return std::abs(debiased.Of(pair)[r]); });
    pairs.resize(std::min(pairs.size(), kPairsOfVariable));
    strongest.insert(pairs.begin(), pairs.end());
  }
  BoltzmannMachine network(n, 0, std::vector(strongest.begin(), strongest.end()));
  std::ranges::transform(network.edges(), network.weights().begin(),
                         [&](Edge pair) { return debiased.Of(pair)[r]; });
  return network;
}

using IndicesByName = std::map<std::string, std::vector<double>>;

// All indices but closeness, by name, from the debiased weights of resample r. The sizes of many
// noisy weights would add up to far too much, so a variable's pairs without an edge in the fit
// count towards its strength by the size of their sum.
IndicesByName DebiasedIndices(const Context& context, const BootstrapResult& bootstrap, size_t r,
                              const Communities& communities) {
  const BoltzmannMachine& machine = bootstrap.fit.model.machine;
  const auto n = static_cast<uint32_t>(machine.visible());
  const auto weight = [&](uint32_t i, uint32_t j) -> double {
    return i == j ? 0 : bootstrap.debiased.Of({std::min(i, j), std::max(i, j)})[r];
  };
  IndicesByName sums;
  const auto add_sums = [&](const std::string& prefix, auto counts) {
    for (uint32_t i = 0; i < n; ++i) {
      double all = 0;
      double sizes = 0;
      double without_edge = 0;
      for (uint32_t j = 0; j < n; ++j) {
        if (!counts(i, j)) continue;
        all += weight(i, j);
        const bool edge = machine.Weight(i, j) != 0;
        (edge ? sizes : without_edge) += edge ? std::abs(weight(i, j)) : weight(i, j);
      }
      sums[prefix + "strength"].push_back(sizes + std::abs(without_edge));
      sums[prefix + "expected_influence"].push_back(all);
    }
  };
  add_sums("", std::not_equal_to());
  if (!communities.empty())
    add_sums("bridge_", [&](uint32_t i, uint32_t j) { return communities[i] != communities[j]; });
  const std::vector<double>& influence = sums["expected_influence"];
  for (uint32_t i = 0; i < n; ++i) {
    double& sum = sums["expected_influence_2"].emplace_back();
    for (uint32_t j = 0; j < n; ++j) sum += weight(i, j) * (1 + influence[j]);
  }
  sums["betweenness"] =
      FollowShortestPaths(context, StrongestPairs(bootstrap.debiased, n, r)).betweenness;
  return sums;
}

// The indices that rest on the sizes of weights, in resample r. Noise gives a size to an edge whose
// true weight is 0, and a dense fit has many of those. `of_edges` are of their debiased weights.
IndicesByName DenoisedIndices(const Context& context, const BootstrapResult& bootstrap,
                              std::span<const Moments> of_edges, size_t r,
                              const Communities& communities) {
  BoltzmannMachine clear = bootstrap.fit.model.machine;
  const size_t n = clear.visible();
  const double noise_level = 2 * std::log(static_cast<double>(n));  // The largest of n squares.
  IndicesByName indices = {{"strength", std::vector<double>(n)},
                           {"bridge_strength", std::vector<double>(n)}};
  for (size_t e = 0; e < of_edges.size(); ++e) {
    const Edge edge = clear.edges()[e];
    const auto [mean, sd] = std::pair(of_edges[e].mean, of_edges[e].sd);
    const double weight = bootstrap.debiased.Of(edge)[r];
    const double z_squared = sd > 0 ? Square(mean / sd) : HUGE_VAL;
    // On average this is 0 if the true weight is, and never more than the true size.
    const double size = (mean < 0 ? -weight : weight) -
                        2 * std::numbers::inv_sqrtpi * sd * std::exp(-z_squared / 2);
    const bool bridge = !communities.empty() && communities[edge.a] != communities[edge.b];
    for (const uint32_t end : {edge.a, edge.b}) {
      indices["strength"][end] += size;
      indices["bridge_strength"][end] += bridge ? size : 0;
    }
    // An edge that does not stand out from the noise fades, so that it is no shortcut.
    clear.weights()[e] = -weight * std::expm1(-Square(z_squared / noise_level));
  }
  indices["closeness"] = FollowShortestPaths(context, clear).closeness;
  return indices;
}

std::vector<ReplicatedFamily> ReplicatedIndices(const Context& context,
                                                const BootstrapResult& bootstrap,
                                                const Communities& communities) {
  const BoltzmannMachine& machine = bootstrap.fit.model.machine;
  RequireNetwork(machine.visible(), machine.hidden(), communities);
  const size_t resamples = bootstrap.draws.size();
  Stage stage(context, "centralities", static_cast<double>(resamples));
  std::vector<Moments> of_edges;
  for (const Edge edge : machine.edges()) of_edges.push_back(MomentsOf(bootstrap.DrawsOf(edge)));
  const auto debiased_indices = [&](size_t r) -> std::pair<IndicesByName, IndicesByName> {
    if (bootstrap.debiased.empty()) return {};
    return {DebiasedIndices(context.Serial(), bootstrap, r, communities),
            DenoisedIndices(context.Serial(), bootstrap, of_edges, r, communities)};
  };
  const auto in_first = debiased_indices(0);
  std::vector<ReplicatedFamily> families;
  for (const auto& [index, values] : CentralitiesOf(context, machine, communities)) {
    families.push_back({index});
    for (const double value : values) {
      families.back().members.push_back(
          {value, std::vector<double>(resamples),
           std::vector<double>(in_first.first.contains(index) ? resamples : 0),
           std::vector<double>(in_first.second.contains(index) ? resamples : 0)});
    }
  }
  context.ForEach(resamples, [&](size_t r) {
    const Centralities drawn = CentralitiesOf(context.Serial(), bootstrap.draws[r], communities);
    const auto [debiased, denoised] = debiased_indices(r);
    // A variable that is cut off from the largest component is as far from it as can be.
    const auto or_zero = [](double value) { return std::isnan(value) ? 0 : value; };
    for (size_t k = 0; k < drawn.size(); ++k) {
      for (size_t i = 0; i < machine.visible(); ++i) {
        Replicated& member = families[k].members[i];
        member.selected[r] = or_zero(drawn[k].values[i]);
        if (!member.denoised.empty()) member.denoised[r] = or_zero(denoised.at(drawn[k].index)[i]);
        if (!member.debiased.empty()) member.debiased[r] = debiased.at(drawn[k].index)[i];
      }
    }
    stage.Advance();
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
  std::vector<DifferenceTests> all = {TestEachTwo(context, ReplicatedEdges(bootstrap))};
  for (const ReplicatedFamily& family : ReplicatedIndices(context, bootstrap, communities))
    all.push_back(TestEachTwo(context, family));
  return all;
}

}  // namespace boltzlab
