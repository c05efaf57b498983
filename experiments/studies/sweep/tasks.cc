#include "experiments/studies/sweep/tasks.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/check.h"
#include "core/geometry/fisher.h"
#include "core/infer/exact.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/small_models.h"
#include "core/select/cross_validation.h"

namespace boltzlab::sweep {
namespace {

constexpr double kHiddenWeightSd = 0.1;

StateTable DistributionOf(const BitMatrix& rows) {
  return EmpiricalDistribution(rows.States(), rows.columns());
}

// The root mean square, over all states, of the part of ln p that no VBM can express.
double NonPairwise(const Kernels& kernels, const StateTable& p) {
  const StateTable uniform(p.size(), 1 / static_cast<double>(p.size()));
  return std::sqrt(MixedDistance(kernels, p, uniform, uniform, 2).theta);
}

// Collects the models that a task needs, and fits them together and each only once.
class Fits {
 public:
  Fits(const TaskContext& context, const Learner& learner) : context_(context), learner_(learner) {}

  // With the first `count` edges of `order`. Returns a ticket. `rows` must outlive this object.
  size_t Request(const BitMatrix& rows, std::span<const Edge> order, size_t count) {
    auto machine = BoltzmannMachine::Layered(rows.columns(), learner_.hidden, order.first(count));
    const auto [entry, added] = tickets_.try_emplace({&rows, machine.edges()}, models_.size());
    if (added) {
      machine.RandomizeHiddenWeights(kHiddenWeightSd, context_.rng.Fork("start"));
      models_.push_back({&rows, std::move(machine)});
    }
    return entry->second;
  }

  void Run() {
    converged_.assign(models_.size(), true);
    if (learner_.steps == 0) return RunExact();
    FitSmallModels(context_.kernels, {learner_.steps, learner_.batch, learner_.rate}, context_.rng,
                   models_);
  }

  StateTable LogP(size_t ticket) const {
    return LogProbabilities(context_.kernels, models_[ticket].machine);
  }
  // False if the likelihood has no finite maximum. CD has no such test, and always finishes.
  bool Converged(size_t ticket) const { return converged_[ticket]; }

 private:
  void RunExact() {
    StateTable eta;
    for (size_t m = 0; m < models_.size(); ++m) {
      auto& [rows, machine] = models_[m];
      if (m == 0 || rows != models_[m - 1].data) {
        eta = EtaFromP(context_.kernels, DistributionOf(*rows));
      } else if (converged_[m - 1]) {
        StartFrom(models_[m - 1].machine, machine);
      }
      const StopReason reason = FitMoments(context_.kernels, eta, {}, machine).reason;
      converged_[m] = reason == StopReason::kConverged;
      Require(converged_[m] || reason == StopReason::kNoFiniteMaximum, "the fit of {} edges {}",
              machine.edges().size(), Describe(reason));
    }
  }

  // A model that only adds edges to the last one is a few Newton steps from it.
  static void StartFrom(const BoltzmannMachine& last, BoltzmannMachine& machine) {
    if (!std::ranges::includes(machine.edges(), last.edges())) return;
    std::ranges::copy(last.biases(), machine.biases().begin());
    for (size_t e = 0; e < machine.edges().size(); ++e) {
      machine.weights()[e] = last.Weight(machine.edges()[e].a, machine.edges()[e].b);
    }
  }

  TaskContext context_;
  Learner learner_;
  std::map<std::pair<const BitMatrix*, std::vector<Edge>>, size_t> tickets_;
  std::vector<SmallModel> models_;
  std::vector<bool> converged_;
};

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

TableSchema MethodsSchema(const std::string& name) {
  return {.name = name,
          .columns = {"variables", "learner", "steps", "method", "samples", "replicate", "edges",
                      "kl_true", "kl_sample", "non_pairwise", "converged"},
          .keys = {"variables", "learner", "steps", "method", "samples", "replicate"},
          .estimates = {{.column = "edges", .least_sd = kLeastSdOfEdges},
                        {"kl_true"},
                        {"kl_sample"},
                        {"non_pairwise"}}};
}

TableSchema CurvesSchema(const std::string& name) {
  return {.name = name + "_curves",
          .columns = {"variables", "learner", "steps", "order", "samples", "replicate", "ratio",
                      "edges", "kl_true", "kl_sample"},
          .keys = {"variables", "learner", "steps", "order", "samples", "replicate", "ratio"},
          .estimates = {{.column = "edges", .least_sd = 0.5}, {"kl_true"}, {"kl_sample"}}};
}

TableSchema TargetsSchema(const std::string& name) {
  return {.name = name + "_targets",
          .columns = {"variables", "replicate", "kl_best_vbm", "kl_uniform"},
          .keys = {"variables", "replicate"},
          .estimates = {{"kl_best_vbm"}, {"kl_uniform"}}};
}

Replicate DrawReplicate(TaskContext context, const Design& design) {
  Rng rng = context.rng.Fork("target");
  Replicate data{design, JeffreysDistribution(size_t{1} << design.variables, rng)};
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

FoldScores ScoreFold(TaskContext context, const TaskOptions<FoldOptions>& options,
                     const Replicate& data, const std::vector<Orders>& orders) {
  const auto& [fold, sizes] = options.detail;
  std::vector<Fold> splits;
  for (const BitMatrix& rows : data.samples) {
    splits.push_back(MakeFold(rows, fold, orders[0].by_fold.size()));
  }
  Fits fits(context, options.learner);
  std::vector<size_t> tickets;
  for (size_t s = 0; s < splits.size(); ++s) {
    for (const auto* order : {&orders[s].by_fold[fold], &orders[s].random}) {
      for (const size_t size : sizes)
        tickets.push_back(fits.Request(splits[s].training, *order, size));
    }
  }
  fits.Run();

  FoldScores scores(2 * splits.size());
  for (size_t list = 0; list < scores.size(); ++list) {
    const std::vector<uint32_t> held_out = splits[list / 2].held_out.States();
    for (size_t i = 0; i < sizes.size(); ++i) {
      const StateTable log_p = fits.LogP(tickets[list * sizes.size() + i]);
      double total = 0;
      for (const uint32_t state : held_out) total += log_p[state];
      scores[list].push_back(total);
    }
  }
  return scores;
}

ChosenSizes ChooseSizes(TaskContext /*context*/, const std::vector<size_t>& sizes,
                        const std::vector<FoldScores>& folds) {
  ChosenSizes chosen;
  for (size_t list = 0; list < folds[0].size(); ++list) {
    std::vector<std::vector<double>> by_fold;
    for (const FoldScores& scores : folds) by_fold.push_back(scores[list]);
    chosen.push_back(sizes[BestCandidate(by_fold)]);
  }
  return chosen;
}

Table EvaluateMethods(TaskContext context, const TaskOptions<double>& alpha, const Replicate& data,
                      const std::vector<Orders>& orders, const ChosenSizes& chosen) {
  const Learner& learner = alpha.learner;
  Fits fits(context, learner);
  std::vector<Entry> entries;
  for (size_t s = 0; s < orders.size(); ++s) {
    const auto add = [&](const char* method, const std::vector<Edge>& order, size_t count) {
      entries.push_back({s, method, count, fits.Request(data.samples[s], order, count)});
    };
    const Ranking& cif = orders[s].all_rows;
    add("full", cif.edges(), cif.edges().size());
    add("none", cif.edges(), 0);
    add("rand-cv", orders[s].random, chosen[2 * s + 1]);
    add("cif-cv", cif.edges(), chosen[2 * s]);
    add("cif-htest", cif.edges(), cif.CountSignificant(alpha.detail));
  }
  fits.Run();

  const auto& [variables, replicate, samples] = data.design;
  const Divergence truth(data.target);
  const std::vector<Divergence> from_sample = FromSamples(data);
  Table table(MethodsSchema("").columns);
  for (const Entry& entry : entries) {
    const StateTable log_p = fits.LogP(entry.ticket);
    table.Add({variables, learner.name(), learner.steps, entry.label, samples[entry.sample],
               replicate, entry.edges, truth.To(log_p), from_sample[entry.sample].To(log_p),
               learner.hidden > 0 ? NonPairwise(context.kernels, Exponentials(log_p)) : 0,
               fits.Converged(entry.ticket)});
  }
  return table;
}

Table EvaluateCurves(TaskContext context, const TaskOptions<std::vector<size_t>>& samples,
                     const Replicate& data, const std::vector<Orders>& orders) {
  const Learner& learner = samples.learner;
  Fits fits(context, learner);
  std::vector<Entry> entries;
  for (size_t s = 0; s < orders.size(); ++s) {
    if (std::ranges::count(samples.detail, data.design.samples[s]) == 0) continue;
    const Ranking& cif = orders[s].all_rows;
    for (const auto& [label, order] :
         {std::pair("cif", &cif.edges()), {"rand", &orders[s].random}}) {
      for (size_t step = 0; step <= kCurveSteps; ++step) {
        const double ratio = static_cast<double>(step) / kCurveSteps;
        const size_t count = cif.CountForShare(ratio);
        entries.push_back({s, label, count, fits.Request(data.samples[s], *order, count), ratio});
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
    table.Add({design.variables, learner.name(), learner.steps, entry.label,
               design.samples[entry.sample], design.replicate, entry.ratio, entry.edges,
               truth.To(log_p), from_sample[entry.sample].To(log_p)});
  }
  return table;
}

}  // namespace boltzlab::sweep
