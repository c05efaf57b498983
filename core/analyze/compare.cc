#include "core/analyze/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>

#include "core/analyze/centrality.h"
#include "core/analyze/exchange.h"
#include "core/analyze/refits.h"
#include "core/analyze/step_down.h"
#include "core/io/value.h"
#include "core/workflow/fit_options.h"

namespace boltzlab {
namespace {

// With value_of(g) for each group g. The statistic is NaN if any value is.
template <class ValueOf>
FamilyTest TestOf(size_t groups, ValueOf value_of) {
  FamilyTest test;
  for (size_t g = 0; g < groups; ++g) test.values.push_back(value_of(g));
  const auto [least, most] = std::ranges::minmax(test.values);
  const auto is_nan = [](double value) { return std::isnan(value); };
  test.statistic = std::ranges::any_of(test.values, is_nan) ? NAN : most - least;
  return test;
}

// The statistics of one arrangement of the rows, without their p-values.
struct GroupDifferences {
  double structure = 0;
  FamilyTest strength;
  std::vector<Edge> pairs;
  std::vector<std::string> indices;
  std::vector<std::vector<FamilyTest>> families;  // That of the pairs, and then one for each index.
};

// The pairs are the sorted `first_pairs`, and then the other edges of any group.
GroupDifferences DifferencesOf(const Context& context, std::span<const BoltzmannMachine> machines,
                               const Communities& communities, std::span<const Edge> first_pairs) {
  const size_t groups = machines.size();
  std::set<Edge> edges;
  std::vector<Centralities> indices;
  std::vector<double> strengths(groups);
  for (size_t g = 0; g < groups; ++g) {
    edges.insert(machines[g].edges().begin(), machines[g].edges().end());
    indices.push_back(CentralitiesOf(context, machines[g], communities));
    for (const double weight : machines[g].weights()) strengths[g] += std::abs(weight);
  }
  GroupDifferences found{.strength = TestOf(groups, [&](size_t g) { return strengths[g]; }),
                         .pairs = {first_pairs.begin(), first_pairs.end()}};
  std::ranges::set_difference(edges, first_pairs, std::back_inserter(found.pairs));
  found.families.resize(1 + indices[0].size());
  for (const Edge pair : found.pairs) {
    found.families[0].push_back(
        TestOf(groups, [&](size_t g) { return machines[g].Weight(pair.a, pair.b); }));
    found.structure = std::max(found.structure, found.families[0].back().statistic);
  }
  for (size_t k = 0; k < indices[0].size(); ++k) {
    found.indices.push_back(indices[0][k].index);
    for (size_t i = 0; i < machines[0].visible(); ++i)
      found.families[1 + k].push_back(
          TestOf(groups, [&](size_t g) { return indices[g][k].values[i]; }));
  }
  return found;
}

// Adds the fits and what they say to `result`. Returns the groups' tables.
std::vector<Observations> FitEachGroup(const Context& context, const DataTable& data,
                                       const Groups& groups, const FitOptions& options,
                                       CompareResult& result) {
  std::vector<Observations> tables;
  for (const std::vector<size_t>& rows : groups.rows) tables.push_back(data.cells.Rows(rows));
  result.fits = FitAlike(context, data.variables, tables, options);
  for (size_t g = 0; const FitResult& fit : result.fits) {
    for (Diagnostic& line : NetworkDiagnostics(fit)) {
      const bool of_options = !line.option.empty();  // Then it is the same for every group.
      if (!of_options) line.place = "group " + Quote(groups.labels[g]);
      if (!of_options || g == 0) result.diagnostics.push_back(std::move(line));
    }
    ++g;
  }
  return tables;
}

void WarnOfLowPower(const GroupComparison& comparison, Diagnostics& diagnostics) {
  if (const double least = 1 / static_cast<double>(1 + comparison.permutations); least > 0.05) {
    diagnostics.push_back(Warning("few-permutations",
                                  fmt::format("with {}, no p-value can be under {:.2g}",
                                              Count(comparison.permutations, "permutation"), least),
                                  {{"permutations", "1000"}}));
  }
  if (comparison.edges.empty()) {
    diagnostics.push_back(Warning(
        "no-edges", "no group has an edge, so the tests could not have found a difference"));
  }
}

}  // namespace

std::vector<Option> Declare(CompareOptions& options) {
  return {{"permutations",
           &options.permutations,
           "Rearrangements of the rows among the groups",
           {1, 1e6}},
          {"null",
           &options.null,
           "What is tested: equal weights, whatever the biases; or groups that are alike in every "
           "way, as in NetworkComparisonTest",
           {},
           {"weights", "groups"}}};
}

CompareResult CompareGroups(const Context& context, const DataTable& data,
                            const GroupLabels& grouping, const FitOptions& fit,
                            CompareOptions options, const Communities& communities) {
  CheckValues(Declare(options));
  Validate(fit);
  RefuseTuning(fit);
  RequireNetwork(data.variables.size(), HiddenUnitsOf(fit), communities);
  CompareResult result;
  const Groups groups = FormGroups(data.cells, grouping, result.diagnostics);
  const Rng rng = Rng(fit.seed).Fork("compare");
  const Exchange exchange(context, data.cells, groups, options.null == "weights",
                          rng.Fork("exchange"), result.diagnostics);
  const auto tables = [&](size_t p) { return exchange.Draw(rng.Fork("rows").Fork(p)); };
  std::optional<WorkAhead> refits(std::in_place, context,
                                  static_cast<double>(options.permutations) / kRefitsOfAFit);
  const std::vector<Observations> of_groups = FitEachGroup(context, data, groups, fit, result);
  const FitOptions repeated = RefitOptions(context, result.fits[0], tables(0), result.diagnostics);
  std::vector<BoltzmannMachine> machines;
  for (const Observations& rows : of_groups)
    machines.push_back(FitMachine(context, rows, repeated, Rng(fit.seed)).machine);
  refits.reset();
  const GroupDifferences observed = DifferencesOf(context, machines, communities, {});
  GroupComparison& comparison = result.comparison;
  comparison = {
      .null = options.null,
      .paired = groups.paired,
      .gaps_fixed = exchange.gaps_fixed(),
      .permutations = options.permutations,
      .structure = {observed.structure, 1, std::vector<double>(options.permutations)},
      .strength = {observed.strength.statistic, 1, std::vector<double>(options.permutations)}};
  for (size_t g = 0; g < groups.labels.size(); ++g)
    comparison.groups.push_back(
        {groups.labels[g], groups.rows[g].size(), observed.strength.values[g]});

  std::vector<StepDown> families(observed.families.begin(), observed.families.end());
  std::mutex counting;
  const auto count = [&](size_t p, std::span<const BoltzmannMachine> fits) {
    const GroupDifferences permuted =
        DifferencesOf(context.Serial(), fits, communities, observed.pairs);
    comparison.structure.permuted[p] = permuted.structure;
    comparison.strength.permuted[p] = permuted.strength.statistic;
    const std::lock_guard lock(counting);
    for (size_t k = 0; k < families.size(); ++k) families[k].Add(permuted.families[k]);
  };
  comparison.unconverged =
      Refit(context, data.variables, repeated,
            {"permutations", options.permutations, "permutation", "p-values", tables, count}, rng,
            result.diagnostics);
  FindPValue(comparison.structure);
  FindPValue(comparison.strength);
  for (size_t e = 0; FamilyTest & test : families[0].Tests())
    comparison.edges.push_back({observed.pairs[e++], std::move(test)});
  for (size_t k = 0; k < observed.indices.size(); ++k)
    comparison.centralities.push_back({observed.indices[k], families[1 + k].Tests()});
  WarnOfLowPower(comparison, result.diagnostics);
  return result;
}

}  // namespace boltzlab
