#include "core/analyze/uncertainty.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "core/analyze/added_edge.h"
#include "core/analyze/centrality.h"
#include "core/analyze/refits.h"
#include "core/base/math.h"
#include "core/kernels/memory.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

// Something that was estimated from all rows, and from each resample.
struct Replicated {
  double value = 0;
  std::vector<double> draws;
};

struct ReplicatedFamily {
  std::string name;
  std::vector<Replicated> members;
};

ReplicatedFamily ReplicatedEdges(const BootstrapResult& bootstrap) {
  const BoltzmannMachine& machine = bootstrap.fit.model.machine;
  ReplicatedFamily family{"weight"};
  for (size_t e = 0; const Edge edge : machine.edges())
    family.members.push_back({machine.weights()[e++], bootstrap.DrawsOf(edge)});
  return family;
}

std::vector<ReplicatedFamily> ReplicatedIndices(const Context& context,
                                                const BootstrapResult& bootstrap,
                                                const Communities& communities) {
  const BoltzmannMachine& machine = bootstrap.fit.model.machine;
  RequireNetwork(machine.visible(), machine.hidden(), communities);
  const size_t resamples = bootstrap.draws.size();
  Stage stage(context, "centralities", static_cast<double>(resamples));
  std::vector<ReplicatedFamily> families;
  for (const auto& [index, values] : CentralitiesOf(context, machine, communities)) {
    families.push_back({index});
    for (const double value : values)
      families.back().members.push_back({value, std::vector<double>(resamples)});
  }
  context.ForEach(resamples, [&](size_t r) {
    const Centralities drawn = CentralitiesOf(context.Serial(), bootstrap.draws[r], communities);
    for (size_t k = 0; k < drawn.size(); ++k) {
      for (size_t i = 0; i < machine.visible(); ++i)
        families[k].members[i].draws[r] = drawn[k].values[i];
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

std::vector<PairInterval> PercentilesOfPairs(const Context& context,
                                             const BootstrapResult& bootstrap, WhichPairs which) {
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
  context.ForEach(pairs.size(), [&](size_t p) {
    intervals[p] =
        chosen.contains(pairs[p]) ? PercentilesOf(bootstrap, pairs[p]) : PairInterval{pairs[p]};
  });
  return intervals;
}

void WidenAbsentPairs(const Context& context, const Observations& data, const NamedModel& model,
                      Rng rng, std::vector<PairInterval>& intervals) {
  std::vector<Edge> absent;
  std::vector<Interval*> narrow;
  for (PairInterval& interval : intervals) {
    if (model.intervals.contains(interval.pair)) continue;
    absent.push_back(interval.pair);
    narrow.push_back(&interval.weight);
  }
  const std::vector<Interval> added = WeightsIfAdded(context, data, model.machine, absent, rng);
  for (size_t p = 0; p < added.size(); ++p) {
    narrow[p]->low = std::min(narrow[p]->low, added[p].low);
    narrow[p]->high = std::max(narrow[p]->high, added[p].high);
  }
}

DifferenceTests TestEachTwo(const Context& context, const ReplicatedFamily& family) {
  const std::vector<Replicated>& members = family.members;
  DifferenceTests result{family.name};
  for (size_t i = 0; i < members.size(); ++i) {
    for (size_t j = i + 1; j < members.size(); ++j) result.tests.push_back({i, j});
  }
  Stage stage(context, "differences", static_cast<double>(result.tests.size()));
  context.ForEach(result.tests.size(), [&](size_t t) {
    const Replicated& first = members[result.tests[t].first];
    const Replicated& second = members[result.tests[t].second];
    std::vector<double> draws(first.draws.size());
    std::ranges::transform(first.draws, second.draws, draws.begin(), std::minus());
    result.tests[t].difference = PercentileInterval(first.value - second.value, std::move(draws));
    stage.Advance();
  });
  return result;
}

}  // namespace

Uncertainty UncertaintyOf(const Context& context, const Observations& data,
                          const FitOptions& options, const BootstrapResult& bootstrap,
                          WhichPairs which, const Communities& communities) {
  if (bootstrap.draws.empty()) return {};
  const NamedModel& model = bootstrap.fit.model;
  Uncertainty result{bootstrap.draws.size(), KeepsSelectorEstimates(options),
                     PercentilesOfPairs(context, bootstrap, which)};
  if (model.machine.hidden() > 0) return result;
  if (!result.shrunken) {
    WidenAbsentPairs(context, data.WithoutBlankRows(), model, Rng(options.seed).Fork("absent"),
                     result.pairs);
  }
  for (auto& [index, members] : ReplicatedIndices(context, bootstrap, communities)) {
    result.centralities.push_back({index});
    for (auto& [value, draws] : members)
      result.centralities.back().values.push_back(PercentileInterval(value, std::move(draws)));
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
