#include "experiments/studies/sweep/tasks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "core/geometry/fisher.h"
#include "core/infer/exact/enumeration.h"
#include "core/learn/exact_likelihood.h"
#include "core/select/confidence.h"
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

Rng StreamOf(const Block& block, size_t replicate, const char* use) {
  return Rng(block.seed).Fork(fmt::format("{}/r{}/{}", block.family, replicate, use));
}

// A block's tasks share the random numbers of CD, so equal edges give equal fits in each.
Rng StreamOfCd(const Block& block) {
  return StreamOf(block, block.first - block.first % kTargetsInABlock, "cd");
}

StateTable TargetOf(const Kernels& kernels, const Block& block, size_t replicate) {
  Rng rng = StreamOf(block, replicate, "data").Fork("target");
  return block.sparse ? SparseDistribution(kernels, block.variables, rng)
                      : JeffreysDistribution(size_t{1} << block.variables, rng);
}

// One sample of one target.
struct Case {
  size_t replicate = 0;
  TrainingSet data;
  Divergence from_target;
  Ranking cif;
  std::vector<Edge> random;
  Divergence from_sample{data.distribution};
};

std::vector<Case> DrawCases(const Kernels& kernels, const Work& work,
                            const std::vector<Wanted>& wanted, std::string (*source)(double)) {
  const Block& block = work.block;
  std::vector<size_t> sizes = work.samples;
  std::erase_if(sizes, [&](size_t size) {
    return !wanted.empty() && std::ranges::count(wanted[0], source(static_cast<double>(size))) == 0;
  });
  std::vector<Case> cases;
  for (size_t r = block.first; r < block.end && !sizes.empty(); ++r) {
    const StateTable target = TargetOf(kernels, block, r);
    for (const size_t size : sizes) {
      Rng rng = StreamOf(block, r, "data").Fork(size);
      const BitMatrix rows = BitMatrix::FromStates(DrawIndices(target, size, rng), block.variables);
      cases.push_back({r,
                       {rows, StreamOf(block, r, "start").Fork(size)},
                       Divergence(target),
                       Ranking(ScoreEdges(kernels, rows)),
                       RandomEdgeOrder(block.variables, StreamOf(block, r, "ranking").Fork(size))});
    }
  }
  return cases;
}

// A row of a table, waiting for its model: the first `edges` of `order`.
struct Entry {
  const Case* of;
  const char* label;
  const std::vector<Edge>* order;
  size_t edges;
  double ratio = 0;
  size_t fits = 1;
};

// Fits each entry's model, and gives its row of the methods' table or of the curves'.
Table Tabulate(const Kernels& kernels, const Work& work, const std::vector<Entry>& entries) {
  const Learner& learner = work.learner;
  Fits fits(kernels, learner);
  std::vector<size_t> tickets;
  for (const Entry& entry : entries)
    tickets.push_back(fits.Request(entry.of->data, *entry.order, entry.edges));
  fits.Run(StreamOfCd(work.block));
  const bool curves = work.curve_steps > 0;
  const std::vector<bool> converged = curves ? std::vector<bool>() : fits.Converged();
  Table table((curves ? CurvesSchema("") : MethodsSchema("")).columns);
  for (size_t e = 0; e < entries.size(); ++e) {
    const auto& [of, label, order, edges, ratio, fits_made] = entries[e];
    const StateTable log_p = fits.LogP(tickets[e]);
    Table::Row row = {work.block.variables, learner.name(), learner.cd.steps, label,
                      of->data.rows.rows(), of->replicate};
    if (curves) row.emplace_back(ratio);
    row.insert(row.end(), {edges, of->from_target.To(log_p), of->from_sample.To(log_p)});
    if (!curves) {
      row.insert(row.end(), {learner.hidden > 0 ? NonPairwise(kernels, Exponentials(log_p)) : 0,
                             converged[tickets[e]], fits_made});
    }
    table.Add(std::move(row));
  }
  return table;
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
          .rough = {AsShare("converged")},
          .sequential = true};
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
          .companion = name + "_targets",
          .sequential = true};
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

std::string MethodsAt(double samples) { return fmt::format("methods at {}", samples); }
std::string CurvesAt(double samples) { return fmt::format("curves at {}", samples); }

Table DescribeTargets(TaskContext context, const Block& block) {
  Table table(TargetsSchema("").columns);
  for (size_t r = block.first; r < block.end; ++r) {
    const StateTable target = TargetOf(context.kernels, block, r);
    const Divergence truth(target);
    BoltzmannMachine machine(block.variables, 0, AllEdges(block.variables));
    const double uniform = truth.To(LogProbabilities(context.kernels, machine));
    FitExact(context.kernels, target, {}, machine);
    table.Add({block.variables, r, truth.To(LogProbabilities(context.kernels, machine)), uniform});
  }
  return table;
}

Table FitDirectly(TaskContext context, const Work& work, const std::vector<Wanted>& wanted) {
  const std::vector<Case> cases = DrawCases(context.kernels, work, wanted, MethodsAt);
  std::vector<Entry> entries;
  for (const Case& one : cases) {
    const std::vector<Edge>& order = one.cif.edges();
    entries.push_back({&one, "full", &order, order.size()});
    entries.push_back({&one, "none", &order, 0});
    entries.push_back({&one, "cif-htest", &order, one.cif.CountSignificant(work.alpha)});
  }
  return Tabulate(context.kernels, work, entries);
}

Table CrossValidate(TaskContext context, const Work& work, const std::vector<Wanted>& wanted) {
  const std::vector<Case> cases = DrawCases(context.kernels, work, wanted, MethodsAt);
  const size_t variables = work.block.variables;
  const std::vector<size_t> sizes =
      CandidateSizes(variables * (variables - 1) / 2, work.candidates);
  struct Trial {
    TrainingSet training;
    std::vector<uint32_t> held_out;
    std::array<std::vector<size_t>, 2> tickets;  // For Rand and for CIF, by size.
  };
  std::deque<Trial> trials;  // By case, and then by fold.
  Fits fits(context.kernels, work.learner);
  for (const Case& one : cases) {
    for (size_t f = 0; f < work.folds; ++f) {
      const Fold fold = MakeFold(one.data.rows, f, work.folds);
      Trial& trial =
          trials.emplace_back(Trial{{fold.training, one.data.start}, fold.held_out.States()});
      const Ranking cif(ScoreEdges(context.kernels, fold.training));
      for (const size_t by_cif : {0, 1}) {
        for (const size_t size : sizes) {
          trial.tickets[by_cif].push_back(
              fits.Request(trial.training, by_cif == 1 ? cif.edges() : one.random, size));
        }
      }
    }
  }
  fits.Run(StreamOfCd(work.block).Fork("folds"));

  std::vector<Entry> entries;
  for (size_t c = 0; c < cases.size(); ++c) {
    for (const size_t by_cif : {0, 1}) {
      std::vector<std::vector<double>> scores(work.folds);
      for (size_t f = 0; f < work.folds; ++f) {
        const Trial& trial = trials[c * work.folds + f];
        for (const size_t ticket : trial.tickets[by_cif])
          scores[f].push_back(HeldOutScore(work.score, fits.LogP(ticket), trial.held_out));
      }
      entries.push_back({&cases[c], by_cif == 1 ? "cif-cv" : "rand-cv",
                         by_cif == 1 ? &cases[c].cif.edges() : &cases[c].random,
                         sizes[BestCandidate(scores)], 0, work.folds * sizes.size() + 1});
    }
  }
  return Tabulate(context.kernels, work, entries);
}

Table TraceCurves(TaskContext context, const Work& work, const std::vector<Wanted>& wanted) {
  const std::vector<Case> cases = DrawCases(context.kernels, work, wanted, CurvesAt);
  std::vector<Entry> entries;
  for (const Case& one : cases) {
    for (const auto& [label, order] : {std::pair("cif", &one.cif.edges()), {"rand", &one.random}}) {
      for (size_t step = 0; step <= work.curve_steps; ++step) {
        const double ratio = static_cast<double>(step) / static_cast<double>(work.curve_steps);
        entries.push_back({&one, label, order, one.cif.CountForShare(ratio), ratio});
      }
    }
  }
  return Tabulate(context.kernels, work, entries);
}

}  // namespace boltzlab::sweep
