// The selectors on data whose edges are known: sparse models, and independent columns.
#include <fmt/format.h>

#include <algorithm>

#include "experiments/studies/selection/methods.h"
#include "experiments/studies/selection/selection.h"
#include "experiments/studies/selection/truth.h"

namespace boltzlab::selection {
namespace {

constexpr size_t kMostInSmallGraph = 50;

struct Target {
  std::string family;
  size_t variables = 0;
  size_t replicate = 0;
  size_t probes = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(family, variables, replicate, probes);
  }
};

struct Trial {
  Target target;
  size_t samples = 0;
  std::string method;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(target, samples, method);
  }
};

Truth MakeTruth(TaskContext context, const Target& target) {
  const auto& [kernels, rng] = context;
  return TruthOf(kernels, RandomSparseModel(target.family, target.variables, rng.Fork("model")),
                 target.probes, rng);
}

BitMatrix DrawRows(TaskContext context, const size_t& samples, const Truth& truth) {
  return DrawFromSparseModel(context.kernels, truth.model, samples, context.rng);
}

Table CompareWithTruth(TaskContext context, const Trial& trial, const Truth& truth,
                       const FittedModel& fitted) {
  const std::vector<Edge>& real = truth.model.edges();
  const std::vector<Edge>& kept = fitted.machine.edges();
  const auto edges = static_cast<double>(kept.size());
  const auto found = static_cast<double>(std::ranges::count_if(
      kept, [&](Edge edge) { return std::ranges::binary_search(real, edge); }));
  const Target& target = trial.target;
  const Divergence divergence = DivergenceFrom(context.kernels, truth, fitted.machine, context.rng);
  Table table(KnownGraphsSchema().columns);
  table.Add({target.family, target.variables, trial.samples, trial.method, target.replicate,
             real.size(), edges, kept.empty() ? Cell() : Cell(found / edges),
             found / static_cast<double>(real.size()), kept.empty() ? 0 : 1 - found / edges,
             divergence.kl, divergence.se, divergence.basis, fitted.converged});
  return table;
}

void PlanTarget(const Settings& settings, const Target& target, Plan& plan,
                std::vector<Task<Table>>& rows) {
  const std::string unit =
      fmt::format("selection/{}/n{}/r{}", target.family, target.variables, target.replicate);
  const double sweep_cost = 5e-11 * static_cast<double>(target.variables * target.variables);
  const auto cost = [&](size_t sweeps) { return sweep_cost * static_cast<double>(sweeps); };
  const auto truth =
      plan.Add({unit + "/truth", unit, cost(60 * target.probes) + LikelihoodCost(target.variables)},
               MakeTruth, target);
  for (const size_t samples : settings.Counts("selection.samples")) {
    const std::string stem = fmt::format("{}/N{}/", unit, samples);
    const auto data = plan.Add({stem + "data", unit, cost(60 * samples)}, DrawRows, samples, truth);
    for (const auto& [method, options] : Methods(settings)) {
      const std::string name = stem + method;
      const auto fitted = plan.Add({name, unit, FitCost(options, samples, target.variables)},
                                   FitRows, options, data);
      rows.push_back(plan.Add({name + "/compare", unit, LikelihoodCost(target.variables) / 2},
                              CompareWithTruth, {target, samples, method}, truth, fitted));
    }
  }
}

struct Independence {
  size_t variables = 0;
  size_t samples = 0;
  double mean = 0;
  size_t trials = 0;
  double alpha = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(variables, samples, mean, trials, alpha);
  }
};

// Every edge is false here, so the false discovery rate is the chance of keeping any.
Table CountFalseAlarms(TaskContext context, const Independence& shape) {
  Table table(IndependenceSchema().columns);
  for (const std::string_view method : {kCifHtest.key, kCifConditional.key}) {
    // Only the edges count, so the cheapest learner will do.
    const FitOptions options{.select = std::string(method), .learner = "pl", .alpha = shape.alpha};
    std::vector<double> any_edge(shape.trials);
    context.kernels.ForEach(shape.trials, [&](size_t trial) {
      Rng rng = context.rng.Fork(trial);
      const BitMatrix rows = BitMatrix::Random(shape.samples, shape.variables, shape.mean, rng);
      any_edge[trial] =
          FitRows({context.kernels, rng}, options, rows).machine.edges().empty() ? 0 : 1;
    });
    const Moments alarms = MomentsOf(any_edge);
    table.Add({shape.variables, shape.samples, shape.mean, method, alarms.mean, alarms.se(),
               shape.trials});
  }
  return table;
}

// A model with d parameters that contains the truth is about d / 2N from it (Wilks). Below 20
// variables, chance moves that too much.
std::optional<double> ExcessOfFullModel(const TableRow& row) {
  const double variables = row["variables"];
  if (!row.Is("method", "full") || variables < 20) return std::nullopt;
  return row["kl"] * 4 * row["samples"] / (variables * (variables + 1)) - 1;
}

}  // namespace

TableSchema KnownGraphsSchema() {
  return {
      .name = "selection",
      .columns = {"graph", "variables", "samples", "method", "replicate", "true_edges", "edges",
                  "precision", "recall", "false_share", "kl", "kl_se", "kl_basis", "converged"},
      .keys = {"graph", "variables", "samples", "method", "replicate"},
      .estimates = {{.column = "recall", .least_sd = 0.05},
                    {.column = "false_share", .least_sd = 0.05},
                    {.column = "kl", .least_sd = 1e-3},
                    {.column = "kl", .least_sd = 0.02, .relative_above = 1e-3}},
      .constants = {"true_edges"},
      .independent = {"graph", "variables"},
      .arms = {{"method"}},
      .invariants = {{"kl", "the share by which the full model's KL exceeds d / 2N", 0.7,
                      ExcessOfFullModel}},
      .rough = {AsSize("edges", 2), AsShare("precision"), AsSize("kl_se"), AsShare("converged")},
      .exempt = {{{"kl_basis"}, "it follows the graph that was chosen"}}};
}

void PlanKnownGraphs(const Settings& settings, Plan& plan) {
  const size_t probes = settings.Count("selection.probes");
  std::vector<Task<Table>> rows;
  for (const std::string_view family : kGraphFamilies) {
    for (const size_t variables : settings.Counts("selection.variables")) {
      const size_t replicates = settings.Count(
          variables > kMostInSmallGraph ? "selection.large_replicates" : "selection.replicates");
      for (size_t r = 0; r < replicates; ++r) {
        PlanTarget(settings, {std::string(family), variables, r, probes}, plan, rows);
      }
    }
  }
  plan.Output("selection", "selection", rows);
}

TableSchema IndependenceSchema() {
  return {.name = "selection_independent",
          .columns = {"variables", "samples", "column_mean", "method", "false_discovery_rate", "se",
                      "trials"},
          .keys = {"variables", "samples", "column_mean", "method"},
          .estimates = {{"false_discovery_rate", "se", "trials", 0.2}},
          .constants = {"trials"},
          .independent = {"variables", "samples", "column_mean"},
          .rough = {AsSize("se")}};
}

void PlanIndependence(const Settings& settings, Plan& plan) {
  const size_t trials = settings.Count("selection.trials");
  std::vector<Task<Table>> rows;
  for (const size_t variables : settings.Counts("selection.independent_variables")) {
    for (const size_t samples : settings.Counts("selection.samples")) {
      for (const double mean : {0.5, 0.05}) {
        const std::string name =
            fmt::format("selection/independent/n{}/N{}/p{}", variables, samples, mean);
        const double cost = static_cast<double>(trials) * FitCost({}, samples, variables);
        rows.push_back(
            plan.Add({name, name, cost}, CountFalseAlarms,
                     {variables, samples, mean, trials, settings.Number("selection.alpha")}));
      }
    }
  }
  plan.Output("selection", "selection_independent", rows);
}

}  // namespace boltzlab::selection
