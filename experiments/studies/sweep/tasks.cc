#include "experiments/studies/sweep/tasks.h"

#include <algorithm>
#include <cmath>

#include "core/geometry/fisher.h"
#include "core/infer/exact/enumeration.h"
#include "core/learn/exact_likelihood.h"
#include "core/select/cross_validation.h"
#include "experiments/studies/sweep/held_out.h"

namespace boltzlab::sweep {
namespace {

// As many edges as variables, at random, each with a log odds ratio of 1 to 2 and either sign.
StateTable SparseDistribution(const Kernels& kernels, size_t variables, Rng& rng) {
  std::vector<Edge> edges = RandomEdgeOrder(variables, rng.Fork("edges"));
  edges.resize(std::min(edges.size(), variables));
  BoltzmannMachine centred(variables, 0, edges);
  for (double& weight : centred.weights()) {
    weight = (1 + rng.Uniform()) / 4;
    if (rng.Uniform() < 0.5) weight = -weight;
  }
  return Exponentials(LogProbabilities(kernels, Uncentred(centred)));
}

// The root mean square, over all states, of the part of ln p that no VBM can express.
double NonPairwise(const Kernels& kernels, const StateTable& p) {
  const StateTable uniform(p.size(), 1 / static_cast<double>(p.size()));
  return std::sqrt(MixedDistance(kernels, p, uniform, uniform, 2).theta);
}

// KL(q || model) for many models, with the entropy of q taken once.
class Divergence {
 public:
  explicit Divergence(StateTable q) : q_(std::move(q)), entropy_(Entropy(q_)) {}
  // To ten decimals. No fit is more exact than that, and further digits only swell the tables.
  double To(const StateTable& log_p) const {
    return std::round((-entropy_ - ExpectedLog(q_, log_p)) * 1e10) / 1e10;
  }

 private:
  StateTable q_;
  double entropy_;
};

// A row of a table, waiting for its model.
struct Entry {
  size_t sample;
  const char* label;
  size_t edges;
  size_t ticket;
  size_t fits = 1;
  double ratio = 0;
};

std::vector<Divergence> FromSamples(const Replicate& data) {
  std::vector<Divergence> divergences;
  for (const BitMatrix& rows : data.samples) divergences.emplace_back(DistributionOf(rows));
  return divergences;
}

}  // namespace

// Cross-validation moves in steps of several edges, so a few replicates may agree by chance.
constexpr double kLeastSdOfEdges = 2;
// Where methods choose the same edges, their KLs agree too.
constexpr double kLeastSdOfKl = 2e-4;

TableSchema MethodsSchema(const std::string& name) {
  return {.name = name,
          .columns = {"variables", "learner", "steps", "method", "samples", "replicate", "edges",
                      "kl_true", "kl_sample", "non_pairwise", "converged", "fits"},
          .keys = {"variables", "learner", "steps", "method", "samples", "replicate"},
          .estimates = {{.column = "edges", .least_sd = kLeastSdOfEdges},
                        {.column = "kl_true", .least_sd = kLeastSdOfKl},
                        {.column = "kl_true", .least_sd = kLeastSdOfKl, .baseline = "kl_best_vbm"},
                        {.column = "kl_sample", .least_sd = kLeastSdOfKl},
                        {"non_pairwise"},
                        {.column = "converged", .least_sd = 0.5}},
          .constants = {"fits"},
          .independent = {"variables"},
          .arms = {{"method"}, {"learner", "steps"}},
          .companion = name + "_targets",
          .rough = {AsShare("converged")}};
}

TableSchema CurvesSchema(const std::string& name) {
  return {.name = name + "_curves",
          .columns = {"variables", "learner", "steps", "order", "samples", "replicate", "ratio",
                      "edges", "kl_true", "kl_sample"},
          .keys = {"variables", "learner", "steps", "order", "samples", "replicate", "ratio"},
          .estimates = {{.column = "edges", .least_sd = 0.5},
                        {.column = "kl_true", .least_sd = kLeastSdOfKl},
                        {.column = "kl_true", .least_sd = kLeastSdOfKl, .baseline = "kl_best_vbm"},
                        {.column = "kl_sample", .least_sd = kLeastSdOfKl}},
          .independent = {"variables"},
          .arms = {{"order"}, {"learner", "steps"}},
          .companion = name + "_targets"};
}

TableSchema TargetsSchema(const std::string& name) {
  return {.name = name + "_targets",
          .columns = {"variables", "replicate", "kl_best_vbm", "kl_uniform"},
          .keys = {"variables", "replicate"},
          .estimates = {{.column = "kl_best_vbm", .least_sd = kLeastSdOfKl},
                        {"kl_uniform"},
                        {.column = "kl_best_vbm", .baseline = "kl_uniform"}},
          .independent = {"variables"}};
}

Replicate DrawReplicate(TaskContext context, const Design& design) {
  Rng rng = context.rng.Fork("target");
  Replicate data{design, design.sparse ? SparseDistribution(context.kernels, design.variables, rng)
                                       : JeffreysDistribution(size_t{1} << design.variables, rng)};
  for (const size_t size : design.samples) {
    rng = context.rng.Fork(size);
    data.samples.push_back(
        BitMatrix::FromStates(DrawIndices(data.target, size, rng), design.variables));
  }
  return data;
}

Table DescribeTarget(TaskContext context, const Design& design, const Replicate& data) {
  BoltzmannMachine machine(design.variables, 0, AllEdges(design.variables));
  const Divergence truth(data.target);
  const double uniform = truth.To(LogProbabilities(context.kernels, machine));
  FitExact(context.kernels, data.target, {}, machine);
  Table table(TargetsSchema("").columns);
  table.Add({design.variables, design.replicate,
             truth.To(LogProbabilities(context.kernels, machine)), uniform});
  return table;
}

std::vector<Orders> RankEdges(TaskContext context, const size_t& folds, const Replicate& data) {
  const auto rank = [&](const BitMatrix& rows) {
    return Ranking(ScoreEdges(context.kernels, rows));
  };
  std::vector<Orders> all;
  for (const BitMatrix& rows : data.samples) {
    Orders orders{.all_rows = rank(rows),
                  .random = RandomEdgeOrder(rows.columns(), context.rng.Fork(rows.rows()))};
    for (size_t fold = 0; fold < folds; ++fold) {
      orders.by_fold.push_back(rank(MakeFold(rows, fold, folds).training).edges());
    }
    all.push_back(std::move(orders));
  }
  return all;
}

Picked CrossValidate(TaskContext context, const TaskOptions<Validation>& options,
                     const Replicate& data, const std::vector<Orders>& orders) {
  const Validation& validation = options.detail;
  const Orders& order = orders[validation.sample];
  std::vector<Fold> folds;
  for (size_t fold = 0; fold < order.by_fold.size(); ++fold) {
    folds.push_back(MakeFold(data.samples[validation.sample], fold, order.by_fold.size()));
  }
  using Tickets = std::vector<std::vector<size_t>>;  // By fold, and then by size.
  Tickets cif(folds.size());
  Tickets random(folds.size());
  Fits fits(context, options.learner);
  for (size_t f = 0; f < folds.size(); ++f) {
    for (const size_t size : validation.sizes)
      cif[f].push_back(fits.Request(folds[f].training, order.by_fold[f], size));
    for (const size_t size : validation.sizes)
      random[f].push_back(fits.Request(folds[f].training, order.random, size));
  }
  fits.Run();

  const auto best = [&](const Tickets& tickets) {
    std::vector<std::vector<double>> scores(folds.size());
    for (size_t f = 0; f < folds.size(); ++f) {
      const std::vector<uint32_t> held_out = folds[f].held_out.States();
      for (const size_t ticket : tickets[f])
        scores[f].push_back(HeldOutScore(validation.score, fits.LogP(ticket), held_out));
    }
    return validation.sizes[BestCandidate(scores)];
  };
  return {best(cif), best(random), cif.size() * cif[0].size()};
}

Table EvaluateMethods(TaskContext context, const TaskOptions<double>& alpha, const Replicate& data,
                      const std::vector<Orders>& orders, const std::vector<Picked>& picked) {
  const Learner& learner = alpha.learner;
  Fits fits(context, learner);
  std::vector<Entry> entries;
  for (size_t s = 0; s < orders.size(); ++s) {
    const auto add = [&](const char* method, const std::vector<Edge>& order, size_t count,
                         size_t fits_before = 0) {
      entries.push_back(
          {s, method, count, fits.Request(data.samples[s], order, count), fits_before + 1});
    };
    const Ranking& cif = orders[s].all_rows;
    add("full", cif.edges(), cif.edges().size());
    add("none", cif.edges(), 0);
    add("rand-cv", orders[s].random, picked[s].random, picked[s].fits);
    add("cif-cv", cif.edges(), picked[s].cif, picked[s].fits);
    add("cif-htest", cif.edges(), cif.CountSignificant(alpha.detail));
  }
  fits.Run();

  const auto& [variables, replicate, samples, sparse] = data.design;
  const Divergence truth(data.target);
  const std::vector<Divergence> from_sample = FromSamples(data);
  Table table(MethodsSchema("").columns);
  for (const Entry& entry : entries) {
    const StateTable log_p = fits.LogP(entry.ticket);
    table.Add({variables, learner.name(), learner.cd.steps, entry.label, samples[entry.sample],
               replicate, entry.edges, truth.To(log_p), from_sample[entry.sample].To(log_p),
               learner.hidden > 0 ? NonPairwise(context.kernels, Exponentials(log_p)) : 0,
               fits.Converged(entry.ticket), entry.fits});
  }
  return table;
}

Table EvaluateCurves(TaskContext context, const TaskOptions<Curves>& options, const Replicate& data,
                     const std::vector<Orders>& orders) {
  const auto& [learner, curves] = options;
  Fits fits(context, learner);
  std::vector<Entry> entries;
  for (size_t s = 0; s < orders.size(); ++s) {
    if (std::ranges::count(curves.samples, data.design.samples[s]) == 0) continue;
    const Ranking& cif = orders[s].all_rows;
    for (const auto& [label, order] :
         {std::pair("cif", &cif.edges()), {"rand", &orders[s].random}}) {
      for (size_t step = 0; step <= curves.steps; ++step) {
        const double ratio = static_cast<double>(step) / static_cast<double>(curves.steps);
        const size_t count = cif.CountForShare(ratio);
        entries.push_back(
            {s, label, count, fits.Request(data.samples[s], *order, count), 1, ratio});
      }
    }
  }
  fits.Run();

  const Design& design = data.design;
  const Divergence truth(data.target);
  const std::vector<Divergence> from_sample = FromSamples(data);
  Table table(CurvesSchema("").columns);
  for (const Entry& entry : entries) {
    const StateTable log_p = fits.LogP(entry.ticket);
    table.Add({design.variables, learner.name(), learner.cd.steps, entry.label,
               design.samples[entry.sample], design.replicate, entry.ratio, entry.edges,
               truth.To(log_p), from_sample[entry.sample].To(log_p)});
  }
  return table;
}

}  // namespace boltzlab::sweep
