#include "experiments/studies/theory/theory.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/math.h"
#include "core/geometry/fisher.h"
#include "core/geometry/neighbourhood.h"
#include "core/select/confidence.h"
#include "experiments/harness/plan.h"
#include "experiments/studies/fid/fid.h"

namespace boltzlab::theory {
namespace {

std::optional<double> ErrorInTolerances(const TableRow& row) {
  for (const Identity& identity : Identities()) {
    if (row.Is("claim", identity.id)) return row["error"] / identity.tolerance;
  }
  return std::nullopt;
}

TableSchema IdentitySchema() {
  return {
      .name = "theory",
      .columns = {"claim", "variables", "replicate", "error"},
      .keys = {"claim", "variables", "replicate"},
      .invariants = {{"error", "the error over the identity's tolerance", 1, ErrorInTolerances}},
      .rough = {AsSize("error")}};
}

TableSchema OptimalitySchema() {
  return {.name = "theory_optimality",
          .columns = {"variables", "neighbours", "distance", "replicate", "tailored", "best_other",
                      "choices"},
          .keys = {"variables", "neighbours", "distance", "replicate"},
          .estimates = {{"tailored"}, {"best_other"}},
          .constants = {"choices"}};
}

TableSchema SubmanifoldsSchema() {
  return {.name = "theory_submanifolds",
          .columns = {"variables", "target", "least_of_a", "largest_of_b", "tailored", "best"},
          .keys = {"variables", "target"},
          .constants = {"least_of_a", "largest_of_b", "tailored", "best"}};
}

TableSchema VanishingSchema() {
  return {.name = "theory_vanishing",
          .columns = {"epsilon", "replicate", "log10_theta_share"},
          .keys = {"epsilon", "replicate"},
          .estimates = {{"log10_theta_share"}}};
}

TableSchema LevelSchema() {
  return {
      .name = "theory_level",
      .columns = {"samples", "replicate", "kept", "tail_50", "tail_05", "tail_01"},
      .keys = {"samples", "replicate"},
      .estimates = {{"kept"}, {"tail_50"}, {"tail_05"}, {.column = "tail_01", .least_sd = 1e-3}},
      .independent = {"samples"}};
}

TableSchema ProjectionSchema() {
  return {.name = "theory_projection",
          .columns = {"iteration", "replicate", "before", "after"},
          .keys = {"iteration", "replicate"},
          .estimates = {{"before"}, {"after"}},
          .invariants = {{"after", "the rise in a projection", 1e-9,
                          [](const TableRow& row) { return row["after"] - row["before"]; }}}};
}

struct Trial {
  size_t replicate = 0;
  std::vector<size_t> sizes;  // What they are of depends on the task.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(replicate, sizes);
  }
};

Table CheckIdentities(TaskContext context, const Trial& trial) {
  Table table(IdentitySchema().columns);
  for (const Identity& identity : Identities()) {
    for (const size_t n : trial.sizes) {
      table.Add({identity.id, n, trial.replicate,
                 identity.error(context.kernels, n, context.rng.Fork(identity.id).Fork(n))});
    }
  }
  return table;
}

// Every choice of `count` of `size` coordinates. The first is the tailored one.
std::vector<std::vector<size_t>> Choices(size_t size, size_t count) {
  std::vector<std::vector<size_t>> choices;
  for (const uint64_t set : Subsets(size, count, count)) {
    std::vector<size_t>& choice = choices.emplace_back();
    ForEachOne({&set, 1}, [&](size_t i) { choice.push_back(i); });
  }
  return choices;
}

// Proposition 3.1.
Table CompareChoices(TaskContext context, const Trial& trial) {
  Table table(OptimalitySchema().columns);
  for (const size_t n : trial.sizes) {
    const SquareMatrix fisher =
        FisherOfMixed(context.kernels, DrawInteriorDistribution(n, context.rng), kOrder);
    const SquareMatrix inverse = Inverse(fisher);
    const auto choices = Choices(fisher.size(), Subsets(n, 1, kOrder).size());
    for (const auto& [neighbours, moments] : {std::pair("surface", SurfaceUniformMoments(fisher)),
                                              {"fisher", FisherUniformMoments(fisher)}}) {
      for (const bool projected : {true, false}) {
        std::vector<double> kept;
        for (const std::vector<size_t>& choice : choices) {
          kept.push_back(projected ? KeptByProjection(inverse, moments, choice)
                                   : KeptByTruncation(fisher, moments, choice));
        }
        table.Add({n, neighbours, projected ? "projected" : "truncated", trial.replicate, kept[0],
                   *std::max_element(kept.begin() + 1, kept.end()), choices.size()});
      }
    }
  }
  return table;
}

// Proposition 3.1 as it is stated, against every submanifold. Target 0 is the uniform distribution.
// The targets are fixed cases, so they do not follow the run's seed.
Table CompareSubmanifolds(TaskContext context, const Trial& trial) {
  Table table(SubmanifoldsSchema().columns);
  for (const size_t n : trial.sizes) {
    Rng rng = Rng(trial.replicate).Fork(n);
    const StateTable p = trial.replicate == 0 ? StateTable(size_t{1} << n, 1 / std::exp2(n))
                                              : DrawInteriorDistribution(n, rng);
    const MixedSpectrum spectrum = SpectrumOfMixed(context.kernels, p, kOrder);
    const KeptShares kept = KeptBySubmanifolds(spectrum);
    table.Add({n, trial.replicate == 0 ? "uniform" : fmt::format("jeffreys {}", trial.replicate),
               spectrum.eta.front(), spectrum.theta.back(), kept.tailored, kept.best});
  }
  return table;
}

// Section III-A: a significant p moves by about a sqrt(p), and each of the others by a p.
Table ShrinkEpsilon(TaskContext context, const Trial& trial) {
  constexpr double kScale = 0.01;
  Table table(VanishingSchema().columns);
  for (const double epsilon : {1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3}) {
    Rng rng = context.rng;  // The same target and perturbation at each epsilon.
    const auto [p, significant] = fid::DrawSparseTarget(trial.sizes[0], epsilon, rng);
    StateTable moved = p;
    for (double& value : moved) value *= std::exp(kScale * rng.Normal());
    for (const size_t s : significant)
      moved[s] = Square(std::sqrt(p[s]) + kScale / 2 * rng.Normal());
    const double total = std::accumulate(moved.begin(), moved.end(), 0.0);
    for (double& value : moved) value /= total;
    const SplitDistance distance = MixedDistance(context.kernels, p, moved, p, kOrder);
    table.Add(
        {epsilon, trial.replicate, std::log10(distance.theta / (distance.eta + distance.theta))});
  }
  return table;
}

// Algorithm 1 on pairs of independent variables.
Table TestIndependentPairs(TaskContext context, const Trial& trial) {
  constexpr double kPairs = 5000;
  Table table(LevelSchema().columns);
  for (const size_t samples : trial.sizes) {
    std::vector<EdgeScore> scores(static_cast<size_t>(kPairs));
    for (EdgeScore& score : scores) {
      const double a = 0.2 + 0.6 * context.rng.Uniform();
      const double b = 0.2 + 0.6 * context.rng.Uniform();
      const std::vector<double> cells = DrawCounts(
          std::vector{(1 - a) * (1 - b), (1 - a) * b, a * (1 - b), a * b}, samples, context.rng);
      score = ScoreEdge({}, {cells[0], cells[1], cells[2], cells[3]});
    }
    const auto share = [&](auto holds) {
      return static_cast<double>(std::ranges::count_if(scores, holds)) / kPairs;
    };
    const auto tail = [&](double p) {
      return share([=](const EdgeScore& score) { return score.p_value() < p; });
    };
    table.Add({samples, trial.replicate,
               share([](const EdgeScore& score) { return IsSignificant(score, kPaperAlpha); }),
               tail(0.5), tail(0.05), tail(0.01)});
  }
  return table;
}

Table TraceProjection(TaskContext context, const Trial& trial) {
  constexpr size_t kIterations = 256;
  const std::vector<double> chain =
      ProjectionChain(context.kernels, trial.sizes[0], kIterations, context.rng);
  Table table(ProjectionSchema().columns);
  for (size_t iteration = 1; 2 * iteration <= chain.size(); iteration *= 2) {
    table.Add({iteration, trial.replicate, chain[2 * iteration - 2], chain[2 * iteration - 1]});
  }
  return table;
}

void PlanTasks(const Settings& settings, DataCatalog& /*data*/, Plan& plan) {
  const auto add = [&](const TableSchema& schema, Table (*task)(TaskContext, const Trial&),
                       const std::string& sizes, double cost) {
    std::vector<Task<Table>> parts;
    for (size_t r = 0; r < settings.Count("theory.replicates"); ++r) {
      const std::string unit = fmt::format("theory/r{}", r);
      parts.push_back(
          plan.Add({unit + "/" + schema.name, unit, cost}, task, {r, settings.Counts(sizes)}));
    }
    plan.Output("theory", schema.name, parts);
  };
  add(IdentitySchema(), CheckIdentities, "theory.variables", 0.01);
  add(OptimalitySchema(), CompareChoices, "theory.choice_variables", 0.03);
  add(VanishingSchema(), ShrinkEpsilon, "theory.sparse_variables", 0.001);
  add(LevelSchema(), TestIndependentPairs, "theory.samples", 0.01);
  add(ProjectionSchema(), TraceProjection, "theory.projection_variables", 0.01);

  constexpr size_t kPaperVariables = 10;      // Of the paper's experiments in section V.
  constexpr size_t kReplicatesPerTarget = 4;  // A target of that size is much the dearer.
  std::vector<size_t> sizes = settings.Counts("theory.choice_variables");
  sizes.push_back(kPaperVariables);
  std::vector<Task<Table>> parts;
  for (size_t t = 0; t < DivideUp(settings.Count("theory.replicates"), kReplicatesPerTarget); ++t) {
    const std::string unit = fmt::format("theory/submanifolds{}", t);
    parts.push_back(plan.Add({unit, unit, 0.4}, CompareSubmanifolds, {t, sizes}));
  }
  plan.Output("theory", SubmanifoldsSchema().name, parts);
}

}  // namespace

Study MakeStudy() {
  constexpr Origin kOurs = Origin::kOurs;
  const ResourceEstimate matrix = [](double n) { return BytesPerState(8 * std::exp2(n))(n); };
  return {.name = "theory",
          .settings =
              {{"theory.replicates",
                kOurs,
                Whole(1, 10'000, CpuSecondsEach(0.05)),
                {"20", "8", "200"},
                "random distributions for each check and size"},
               {"theory.variables",
                kOurs,
                ListOf(Whole(3, 7, matrix)),
                {"3,4,5", "3,4", "3,4,5,6"},
                "numbers of variables for the identities"},
               {"theory.choice_variables",
                kOurs,
                ListOf(Whole(3, 4,
                             [](double) { return "300 million choices of coordinates or more"; })),
                {"3,4", "3"},
                "numbers of variables at which every choice of coordinates is tried"},
               {"theory.sparse_variables",
                kOurs,
                Whole(3, 12, BytesPerState(48)),
                {"6"},
                "variables of the sparse targets of section III-A"},
               {"theory.samples",
                kOurs,
                ListOf(Whole(10, 1e9)),
                {"100,1000,10000", "10000"},
                "sample sizes at which Algorithm 1 meets independent pairs"},
               {"theory.projection_variables",
                kOurs,
                Whole(2, 14, BytesPerState(128)),
                {"5", "4"},
                "visible units in the traced runs of iterative projection, which have 2 hidden"}},
          .tables = {IdentitySchema(), OptimalitySchema(), SubmanifoldsSchema(), VanishingSchema(),
                     LevelSchema(), ProjectionSchema()},
          .plan = PlanTasks,
          .claims = Claims,
          .headline = Headline,
          .section = ReportSection};
}

}  // namespace boltzlab::theory
