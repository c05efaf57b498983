#include "core/analyze/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/analyze/centrality.h"
#include "core/analyze/exchange.h"
#include "core/analyze/refits.h"
#include "core/analyze/step_down.h"
#include "core/io/value.h"
#include "core/workflow/deep_fit.h"
#include "core/workflow/fit_options.h"

namespace boltzlab {
namespace {

// NaN if any value is.
double RangeOf(std::span<const double> values) {
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return NAN;
  const auto [least, most] = std::ranges::minmax(values);
  return most - least;
}

// What the tests look at in one arrangement of the rows.
class GroupNetworks {
 public:
  GroupNetworks(const Context& context, std::vector<BoltzmannMachine> machines,
                const Communities& communities)
      : machines_(std::move(machines)) {
    for (const BoltzmannMachine& machine : machines_) {
      edges_.insert(edges_.end(), machine.edges().begin(), machine.edges().end());
      indices_.push_back(CentralitiesOf(context, machine, communities));
      strengths_.push_back(0);
      for (const double weight : machine.weights()) strengths_.back() += std::abs(weight);
    }
    std::ranges::sort(edges_);
    edges_.erase(std::unique(edges_.begin(), edges_.end()), edges_.end());
  }

  // Those of any group, sorted.
  const std::vector<Edge>& edges() const { return edges_; }
  // The first group's, for their names.
  const Centralities& indices() const { return indices_[0]; }

  // These three have a value for each group.
  const std::vector<double>& strengths() const { return strengths_; }
  std::vector<double> Weights(Edge pair) const {
    std::vector<double> weights(machines_.size());
    for (size_t g = 0; g < weights.size(); ++g) weights[g] = machines_[g].Weight(pair.a, pair.b);
    return weights;
  }
  std::vector<double> Values(size_t index, size_t variable) const {
    std::vector<double> values(machines_.size());
    for (size_t g = 0; g < values.size(); ++g) values[g] = indices_[g][index].values[variable];
    return values;
  }

  double Structure() const {
    double largest = 0;
    for (const Edge edge : edges_) largest = std::max(largest, RangeOf(Weights(edge)));
    return largest;
  }

 private:
  std::vector<BoltzmannMachine> machines_;
  std::vector<Edge> edges_;
  std::vector<Centralities> indices_;
  std::vector<double> strengths_;
};

FamilyTest TestOf(std::vector<double> values) {
  const double statistic = RangeOf(values);
  return {std::move(values), statistic};
}

StepDown EdgeFamily(const GroupNetworks& observed) {
  std::vector<FamilyTest> tests;
  for (const Edge edge : observed.edges()) tests.push_back(TestOf(observed.Weights(edge)));
  return StepDown(std::move(tests));
}

StepDown IndexFamily(const GroupNetworks& observed, size_t index) {
  std::vector<FamilyTest> tests;
  for (size_t i = 0; i < observed.indices()[index].values.size(); ++i)
    tests.push_back(TestOf(observed.Values(index, i)));
  return StepDown(std::move(tests));
}

OverallTest OverallTestOf(double statistic, std::vector<double> permuted) {
  const size_t reached =
      std::ranges::count_if(permuted, [&](double other) { return Reaches(other, statistic); });
  const double p_value = PermutationPValue(reached, permuted.size());
  return {statistic, p_value, std::move(permuted)};
}

// Holds each permutation against the observed networks, and keeps only counts and two numbers.
class PermutationTally {
 public:
  // `observed` must outlive this.
  PermutationTally(const GroupNetworks& observed, size_t permutations)
      : observed_(observed),
        structures_(permutations),
        strengths_(permutations),
        edges_(EdgeFamily(observed)) {
    for (size_t k = 0; k < observed.indices().size(); ++k)
      indices_.push_back(IndexFamily(observed, k));
  }

  // Any thread may call it.
  void Add(size_t permutation, const GroupNetworks& permuted) {
    structures_[permutation] = permuted.Structure();
    strengths_[permutation] = RangeOf(permuted.strengths());
    std::vector<double> of_edges;
    for (const Edge edge : observed_.edges()) of_edges.push_back(RangeOf(permuted.Weights(edge)));
    double largest_other = 0;
    for (const Edge edge : permuted.edges()) {
      if (!std::ranges::binary_search(observed_.edges(), edge))
        largest_other = std::max(largest_other, RangeOf(permuted.Weights(edge)));
    }
    std::vector<std::vector<double>> of_indices(indices_.size());
    for (size_t k = 0; k < indices_.size(); ++k) {
      for (size_t i = 0; i < permuted.indices()[k].values.size(); ++i)
        of_indices[k].push_back(RangeOf(permuted.Values(k, i)));
    }
    const std::lock_guard lock(adding_);
    edges_.Add(of_edges, largest_other);
    for (size_t k = 0; k < indices_.size(); ++k) indices_[k].Add(of_indices[k]);
  }

  void Finish(GroupComparison& comparison) && {
    comparison.structure = OverallTestOf(observed_.Structure(), std::move(structures_));
    comparison.strength = OverallTestOf(RangeOf(observed_.strengths()), std::move(strengths_));
    for (size_t e = 0; FamilyTest & test : std::move(edges_).Finish())
      comparison.edges.push_back({observed_.edges()[e++], std::move(test)});
    for (size_t k = 0; k < indices_.size(); ++k) {
      comparison.centralities.push_back(
          {observed_.indices()[k].index, std::move(indices_[k]).Finish()});
    }
  }

 private:
  const GroupNetworks& observed_;
  std::vector<double> structures_;
  std::vector<double> strengths_;
  std::mutex adding_;
  StepDown edges_;
  std::vector<StepDown> indices_;
};

// Adds the fits and what they say to `result`.
std::vector<BoltzmannMachine> FitEachGroup(const Context& context, const DataTable& data,
                                           const Groups& groups, const FitOptions& options,
                                           CompareResult& result) {
  std::vector<Observations> tables;
  for (const std::vector<size_t>& rows : groups.rows) tables.push_back(data.cells.Rows(rows));
  result.fits = FitAlike(context, data.variables, tables, options);
  std::vector<BoltzmannMachine> machines;
  for (size_t g = 0; const FitResult& fit : result.fits) {
    machines.push_back(fit.model.machine);
    for (Diagnostic& line : NetworkDiagnostics(fit, options)) {
      const bool of_options = !line.option.empty();  // Then it is the same for every group.
      if (!of_options) line.place = "group " + Quote(groups.labels[g]);
      if (!of_options || g == 0) result.diagnostics.push_back(std::move(line));
    }
    ++g;
  }
  return machines;
}

void WarnOfLowPower(const GroupComparison& comparison, Diagnostics& diagnostics) {
  if (const double least = PermutationPValue(0, comparison.permutations); least > 0.05) {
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
  const GroupNetworks observed(context, FitEachGroup(context, data, groups, fit, result),
                               communities);

  Refits refits(data.variables, result.fits[0].options);
  PermutationTally tally(observed, options.permutations);
  Stage stage(context, "permutations", static_cast<double>(options.permutations));
  context.ForEach(options.permutations, [&](size_t p) {
    std::vector<BoltzmannMachine> machines;
    for (const Observations& rows : exchange.Draw(rng.Fork("rows").Fork(p)))
      machines.push_back(refits.Fit(context, rows, rng.Fork(p).Fork(machines.size())));
    tally.Add(p, {context.Serial(), std::move(machines), communities});
    stage.Advance();
  });

  GroupComparison& comparison = result.comparison;
  comparison = {.null = options.null,
                .paired = groups.paired,
                .gaps_fixed = exchange.gaps_fixed(),
                .permutations = options.permutations,
                .unconverged = refits.unconverged()};
  for (size_t g = 0; g < groups.labels.size(); ++g)
    comparison.groups.push_back({groups.labels[g], groups.rows[g].size(), observed.strengths()[g]});
  std::move(tally).Finish(comparison);
  refits.Warn(Count(options.permutations, "permutation"), "p-values", result.diagnostics);
  WarnOfLowPower(comparison, result.diagnostics);
  return result;
}

}  // namespace boltzlab
