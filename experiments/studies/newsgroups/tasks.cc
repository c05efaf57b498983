#include "experiments/studies/newsgroups/tasks.h"

#include <cmath>

#include "core/base/check.h"
#include "core/base/statistics.h"
#include "core/infer/queries/hamming.h"
#include "core/infer/queries/likelihood.h"
#include "core/infer/queries/samples.h"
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

// Each set of rows is held against equally many samples.
SampleScore ScoreSamples(const Kernels& kernels, const Posts& posts, const BitMatrix& samples,
                         bool converged) {
  const size_t scored = posts.scored();
  return {HammingScore(kernels, posts.training.Rows(0, scored), samples.Rows(0, scored)),
          HammingScore(kernels, posts.test, samples.Rows(0, posts.test.rows())),
          CrowdedShare(samples), converged};
}

}  // namespace

TableSchema ModelsSchema() {
  return {.name = "newsgroups",
          .columns = {"corpus", "sampler", "order", "ratio", "replicate", "edges", "hamming_train",
                      "hamming_test", "loglik_test", "converged", "loglik_se", "crowded_share",
                      "confidence_share", "loglik_train"},
          .keys = {"corpus", "sampler", "order", "ratio", "replicate"},
          .estimates = {{.column = "edges", .least_sd = 1},
                        {"hamming_train"},
                        {"hamming_test"},
                        {"loglik_test"},
                        {"loglik_train"},
                        {.column = "converged", .least_sd = 0.5},
                        {.column = "crowded_share", .least_sd = 0.1},
                        {.column = "confidence_share", .least_sd = 0.01}},
          .independent = {"corpus"},
          .arms = {{"order", "ratio"}, {"sampler"}},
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
  order.resize(std::min(order.size(), options.most_rows));
  const BitMatrix rows = corpus.Rows(order);
  const auto test =
      static_cast<size_t>(std::ceil(options.test_share * static_cast<double>(rows.rows())));
  return {options, rows.Rows(test, rows.rows()), rows.Rows(0, test)};
}

Orders RankEdges(TaskContext context, const size_t& terms, const Posts& posts) {
  return {Ranking(ScoreEdges(context.kernels, posts.training)),
          RandomEdgeOrder(terms, context.rng)};
}

BoltzmannMachine Fit(TaskContext context, const Training& training, const Posts& posts,
                     const Orders& orders) {
  const std::span order(training.selection.order == "rand" ? orders.random : orders.cif.edges());
  BoltzmannMachine machine(posts.training.columns(), 0,
                           order.first(training.selection.Count(orders.cif)));
  std::ranges::copy(LogOdds({posts.training}), machine.biases().begin());
  const FitSummary summary =
      Train(context.kernels, {posts.training}, training.cd, context.rng, machine);
  Require(summary.reason != StopReason::kDiverged, "CD diverged at rate {}", training.cd.rate);
  return machine;
}

Evaluation Evaluate(TaskContext context, const Sampling& sampling, const Posts& posts,
                    const BoltzmannMachine& machine) {
  constexpr double kPasses = 16;  // Beyond this share of the budget, annealing is quicker.
  const size_t count = std::max(posts.scored(), posts.test.rows());
  const Samples samples = Sample(
      context.kernels, machine, count,
      {.known_rows = &posts.training, .most_sweeps = sampling.most_sweeps, .passes = kPasses},
      context.rng.Fork("anneal"));

  const BitMatrix start = BitMatrix::Random(count, posts.training.ColumnMeans(), context.rng);
  const BitMatrix chains = ShortChains(context.kernels, machine, start, sampling.short_sweeps,
                                       context.rng.Fork("short"));
  // Short chains have converged only if they have as many terms on as the stationary samples.
  const Moments reached = Density(chains);
  const Moments wanted = Density(samples.rows);
  const bool arrived = samples.converged &&
                       std::abs(reached.mean - wanted.mean) <=
                           3 * std::hypot(reached.se(), wanted.sd / std::sqrt(samples.effective));
  return {
      ScoreSamples(context.kernels, posts, samples.rows, samples.converged),
      ScoreSamples(context.kernels, posts, chains, arrived),
      LogLikelihood(context.kernels, machine, {posts.test}, samples.log_z, {}, Rng(0)).mean,
      samples.log_z.error,
      LogLikelihood(context.kernels, machine, {posts.training}, samples.log_z, {}, Rng(0)).mean};
}

Table Tabulate(TaskContext /*context*/, const std::vector<Selection>& selections,
               const Posts& posts, const Orders& orders,
               const std::vector<Evaluation>& evaluations) {
  Table table(ModelsSchema().columns);
  for (size_t i = 0; i < selections.size(); ++i) {
    const auto& [order, level] = selections[i];
    const Evaluation& model = evaluations[i];
    const size_t edges = selections[i].Count(orders.cif);
    for (const auto& [sampler, score] :
         {std::pair("stationary", model.stationary), {"short", model.short_chains}}) {
      table.Add({posts.options.corpus, sampler, order, order == "htest" ? Cell() : Cell(level),
                 posts.options.replicate, edges, score.hamming_train, score.hamming_test,
                 model.loglik_test, score.converged, model.loglik_se, score.crowded_share,
                 order == "rand" ? Cell() : Cell(orders.cif.ShareOf(edges)), model.loglik_train});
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
