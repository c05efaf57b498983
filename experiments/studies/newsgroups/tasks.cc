#include "experiments/studies/newsgroups/tasks.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/base/statistics.h"
#include "core/infer/queries/hamming.h"
#include "core/infer/queries/likelihood.h"
#include "core/infer/queries/samples.h"
#include "core/learn/learner.h"
#include "core/learn/monte_carlo_likelihood.h"
#include "core/learn/trainer.h"
#include "core/select/confidence.h"
#include "core/select/cross_validation.h"

namespace boltzlab::newsgroups {
namespace {

// Of the rows, those with more than half of the terms: the mark of CD's false mode.
double CrowdedShare(const BitMatrix& rows) {
  size_t crowded = 0;
  for (size_t r = 0; r < rows.rows(); ++r) crowded += 2 * rows.RowSum(r) > rows.columns() ? 1 : 0;
  return static_cast<double>(crowded) / static_cast<double>(rows.rows());
}

Moments Density(const BitMatrix& rows) {
  std::vector<double> shares;
  for (size_t r = 0; r < rows.rows(); ++r) {
    shares.push_back(static_cast<double>(rows.RowSum(r)) / static_cast<double>(rows.columns()));
  }
  return MomentsOf(shares);
}

// The rows are held against equally many samples, as often as there are samples for that.
double MeanDistance(const Kernels& kernels, const BitMatrix& rows, const BitMatrix& samples) {
  std::vector<double> distances;
  for (size_t end = rows.rows(); end <= samples.rows(); end += rows.rows())
    distances.push_back(HammingScore(kernels, rows, samples.Rows(end - rows.rows(), end)));
  return MomentsOf(distances).mean;
}

BoltzmannMachine FitByPapersCd(TaskContext context, const Model& model, const BitMatrix& rows,
                               std::span<const Edge> edges) {
  BoltzmannMachine machine(rows.columns(), 0, edges);
  std::ranges::copy(LogOdds({rows}), machine.biases().begin());
  const TrainingOptions cd{
      .epochs = model.epochs,
      .batch = model.batch,
      .rate = model.rate,
      .sweeps = model.sweeps,
      .chains = model.learner == "pcd" ? ChainKind::kPersistent : ChainKind::kFromRows};
  const FitSummary summary = Train(context.kernels, {rows}, cd, context.rng, machine);
  Require(summary.reason != StopReason::kDiverged, "CD diverged at rate {}", model.rate);
  return machine;
}

// Returns whether the fit passes the check of its moments. On few rows centred persistent CD mostly
// does, and is quickest; where it does not, Monte Carlo likelihood goes on from there. More rows
// make the check too strict for it, and they get the default learner.
bool FitToConvergence(TaskContext context, const BitMatrix& rows, std::span<const Edge> edges,
                      BoltzmannMachine& machine) {
  constexpr size_t kFewRows = 4000;
  constexpr size_t kRowsVisited = 200'000;
  constexpr size_t kFurtherEpochs = 60;
  const Observations data{rows};
  FitOptions options;
  if (!edges.empty() && rows.rows() <= kFewRows) {
    options.learner = "cpcd";
    options.epochs = kFurtherEpochs + kRowsVisited / rows.rows();
  }
  const Learned fit = Learn(context.kernels, data, edges, options, context.rng.Fork("learn"));
  machine = fit.machine;
  const MomentCheck check = fit.summary.check ? *fit.summary.check
                                              : CheckMoments(context.kernels, data, machine, fit.l2,
                                                             context.rng.Fork("check"));
  return check.fitted() ||
         FitByMonteCarlo(context.kernels, data, fit.l2, {}, context.rng.Fork("finish"), machine)
             .check.fitted();
}

}  // namespace

TableSchema ModelsSchema() {
  return {.name = "newsgroups",
          .columns = {"corpus", "sampler", "order", "ratio", "replicate", "edges", "hamming_train",
                      "hamming_test", "loglik_test", "converged", "loglik_se", "crowded_share",
                      "confidence_share", "loglik_train", "learner", "samples"},
          .keys = {"corpus", "sampler", "order", "ratio", "replicate", "learner", "samples"},
          .estimates = {{.column = "edges", .least_sd = 1},
                        {"hamming_train"},
                        {"hamming_test"},
                        {"loglik_test"},
                        {"loglik_train"},
                        {.column = "converged", .least_sd = 0.5},
                        {.column = "crowded_share", .least_sd = 0.1},
                        {.column = "confidence_share", .least_sd = 0.01}},
          .independent = {"corpus"},
          .arms = {{"order", "ratio"}, {"sampler"}, {"learner"}},
          .rough = {AsShare("converged"), AsShare("crowded_share"), AsSize("loglik_se")}};
}

TableSchema BaselinesSchema() {
  return {.name = "newsgroups_yardsticks",
          .columns = {"corpus", "samples", "replicate", "hamming_test", "crowded_share"},
          .keys = {"corpus", "samples", "replicate"},
          .estimates = {{"hamming_test"}},
          .independent = {"corpus"},
          .arms = {{"samples"}},
          .rough = {AsShare("crowded_share")}};
}

Posts SplitPosts(TaskContext context, const SplitOptions& options, const BitMatrix& corpus) {
  std::vector<size_t> order = Permutation(corpus.rows(), context.rng);
  order.resize(options.rows);
  const BitMatrix rows = corpus.Rows(order);
  return {rows.Rows(options.test_rows, rows.rows()), rows.Rows(0, options.test_rows),
          RandomEdgeOrder(rows.columns(), context.rng.Fork("edges"))};
}

Table FitAndScore(TaskContext context, const Model& model, const Posts& posts) {
  const Kernels& kernels = context.kernels;
  const BitMatrix rows = posts.training.Rows(0, model.samples);
  const Ranking cif(ScoreEdges(kernels, rows));
  const bool by_test = model.order == "htest";
  const size_t count = by_test ? cif.CountSignificant(model.level) : cif.CountForShare(model.level);
  const auto edges =
      std::span(model.order == "rand" ? posts.random_order : cif.edges()).first(count);
  BoltzmannMachine machine;
  bool fitted = true;
  if (model.learner == "ml") {
    fitted = FitToConvergence(context, rows, edges, machine);
  } else {
    machine = FitByPapersCd(context, model, rows, edges);
  }

  constexpr double kPasses = 16;  // Beyond this share of the budget, annealing is quicker.
  const BitMatrix scored =
      model.all_training_rows ? rows : rows.Rows(0, std::min(rows.rows(), posts.test.rows()));
  const size_t least = std::max(scored.rows(), posts.test.rows());
  const Samples samples =
      Sample(kernels, machine, std::max(least, model.sample_sets * posts.test.rows()),
             {.known_rows = &rows, .most_sweeps = model.annealing_sweeps, .passes = kPasses},
             context.rng.Fork("anneal"));
  const BitMatrix chains =
      ShortChains(kernels, machine, BitMatrix::Random(least, rows.ColumnMeans(), context.rng),
                  model.short_sweeps, context.rng.Fork("short"));
  // Short chains have converged only if they have as many terms on as the stationary samples.
  const Moments reached = Density(chains);
  const Moments wanted = Density(samples.rows);
  const bool arrived = std::abs(reached.mean - wanted.mean) <=
                       3 * std::hypot(reached.se(), wanted.sd / std::sqrt(samples.effective));
  const double test = LogLikelihood(kernels, machine, {posts.test}, samples.log_z, {}, Rng(0)).mean;
  const double training = LogLikelihood(kernels, machine, {rows}, samples.log_z, {}, Rng(0)).mean;

  std::vector<std::string> orders = {model.order};
  if (!by_test && (model.level == 0 || model.level == 1)) orders = {"cif", "rand"};
  Table table(ModelsSchema().columns);
  for (const bool stationary : {true, false}) {
    const BitMatrix& drawn = stationary ? samples.rows : chains;
    const double from_training = MeanDistance(kernels, scored, drawn);
    const double from_test = MeanDistance(kernels, posts.test, drawn);
    for (const std::string& order : orders) {
      table.Add({model.split.corpus, stationary ? "stationary" : "short", order,
                 by_test ? Cell() : Cell(model.level), model.split.replicate, count, from_training,
                 from_test, test, fitted && samples.converged && (stationary || arrived),
                 samples.log_z.error, CrowdedShare(drawn),
                 order == "rand" ? Cell() : Cell(cif.ShareOf(count)), training, model.learner,
                 model.samples});
    }
  }
  return table;
}

Table Baselines(TaskContext context, const SplitOptions& options, const Posts& posts) {
  const size_t count = posts.test.rows();
  Table table(BaselinesSchema().columns);
  const auto add = [&](const char* name, const BitMatrix& samples) {
    table.Add({options.corpus, name, options.replicate,
               HammingScore(context.kernels, posts.test, samples), CrowdedShare(samples)});
  };
  add("training rows", posts.training.Rows(0, std::min(count, posts.training.rows())));
  add("independent terms", BitMatrix::Random(count, posts.training.ColumnMeans(), context.rng));
  return table;
}

}  // namespace boltzlab::newsgroups
