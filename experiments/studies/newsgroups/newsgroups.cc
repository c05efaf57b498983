#include "experiments/studies/newsgroups/newsgroups.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/infer/sampling.h"
#include "core/infer/score.h"
#include "core/learn/contrastive_divergence.h"
#include "core/select/confidence.h"
#include "core/select/cross_validation.h"
#include "experiments/datasets/catalog.h"

namespace boltzlab::newsgroups {
namespace {

TableSchema ModelsSchema() {
  return {.name = "newsgroups",
          .columns = {"corpus", "sampler", "order", "ratio", "replicate", "edges", "hamming_train",
                      "hamming_test", "loglik_test", "converged", "loglik_se", "crowded_share",
                      "confidence_share"},
          .keys = {"corpus", "sampler", "order", "ratio", "replicate"},
          .estimates = {{.column = "edges", .least_sd = 1},
                        {"hamming_train"},
                        {"hamming_test"},
                        {"loglik_test"}}};
}

TableSchema BaselinesSchema() {
  return {.name = "newsgroups_yardsticks",
          .columns = {"corpus", "samples", "replicate", "hamming_test", "crowded_share"},
          .keys = {"corpus", "samples", "replicate"},
          .estimates = {{"hamming_test"}}};
}

struct SplitOptions {
  std::string corpus;
  size_t replicate = 0;
  size_t most_rows = 0;
  double test_share = 0;
  bool all_training_rows = false;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(corpus, replicate, most_rows, test_share, all_training_rows);
  }
};

struct Posts {
  SplitOptions options;
  BitMatrix training;
  BitMatrix test;

  // The training rows whose Hamming score is reported.
  size_t scored() const {
    return options.all_training_rows ? training.rows() : std::min(training.rows(), test.rows());
  }

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(options, training, test);
  }
};

struct Orders {
  Ranking cif;
  std::vector<Edge> random;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(cif, random);
  }
};

struct Selection {
  std::string order;  // "cif", "rand" or "htest".
  double level = 0;   // The ratio, or for "htest" alpha.

  size_t Count(const Ranking& cif) const {
    return order == "htest" ? cif.CountSignificant(level) : cif.CountForShare(level);
  }

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(order, level);
  }
};

struct Training {
  Selection selection;
  CdOptions cd;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(selection, cd.epochs, cd.batch, cd.rate);
  }
};

struct Sampling {
  size_t most_sweeps = 0;
  size_t short_sweeps = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(most_sweeps, short_sweeps);
  }
};

struct SampleScore {
  double hamming_train = 0;
  double hamming_test = 0;
  double crowded_share = 0;
  bool converged = false;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(hamming_train, hamming_test, crowded_share, converged);
  }
};

struct Evaluation {
  SampleScore stationary;
  SampleScore short_chains;
  double loglik_test = 0;
  double loglik_se = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(stationary, short_chains, loglik_test, loglik_se);
  }
};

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
  std::ranges::copy(LogOdds(posts.training), machine.biases().begin());
  const FitSummary summary =
      FitByCd(context.kernels, posts.training, training.cd, context.rng, machine);
  Require(summary.reason != StopReason::kDiverged, "CD-1 diverged at rate {}", training.cd.rate);
  return machine;
}

// Each set of rows is held against equally many samples.
SampleScore ScoreSamples(const Kernels& kernels, const Posts& posts, const BitMatrix& samples,
                         bool converged) {
  const size_t scored = posts.scored();
  return {HammingScore(kernels, posts.training.Rows(0, scored), samples.Rows(0, scored)),
          HammingScore(kernels, posts.test, samples.Rows(0, posts.test.rows())),
          CrowdedShare(samples), converged};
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
  return {ScoreSamples(context.kernels, posts, samples.rows, samples.converged),
          ScoreSamples(context.kernels, posts, chains, arrived),
          MeanLogLikelihood(context.kernels, machine, posts.test, samples.log_z.value),
          samples.log_z.error};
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
                 order == "rand" ? Cell() : Cell(orders.cif.ShareOf(edges))});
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

struct Outputs {
  std::vector<Task<Table>> models;
  std::vector<Task<Table>> baselines;
};

void PlanReplicate(const Settings& settings, const Dataset& data, size_t replicate, Plan& plan,
                   Outputs& outputs) {
  const auto count = [&](const std::string& key) { return settings.Count("newsgroups." + key); };
  const auto number = [&](const std::string& key) { return settings.Number("newsgroups." + key); };
  const std::string unit = fmt::format("newsgroups/{}/r{}", data.label, replicate);
  const SplitOptions split{data.label, replicate, count("rows"), number("test_share"),
                           settings.Text("newsgroups.scored_training_rows") == "all"};
  const auto posts = plan.Add({unit + "/data", unit}, SplitPosts, split, data.matrix);
  const auto orders = plan.Add({unit + "/ranking", unit}, RankEdges, data.columns, posts);

  const CdOptions cd{.epochs = count("epochs"), .batch = count("batch"), .rate = number("rate")};
  const Sampling sampling{
      count("islands") * count("chains") * count("temperatures") * count("sweeps"),
      count("short_sweeps")};
  const double fit_cost =
      3e-7 * static_cast<double>(cd.epochs * std::min(data.rows, split.most_rows));
  // Most models reach their precision long before the cap.
  const double sample_cost = std::min(0.2, 2e-7 * static_cast<double>(sampling.most_sweeps));
  const auto evaluate = [&](const Selection& selection) {
    const std::string name = fmt::format("{}/{}{}", unit, selection.order, selection.level);
    const auto model =
        plan.Add({name + "/fit", unit, fit_cost}, Fit, {selection, cd}, posts, orders);
    return plan.Add({name + "/evaluate", unit, sample_cost}, Evaluate, sampling, posts, model);
  };

  std::vector<Selection> selections = {{"htest", number("alpha")}};
  std::vector<Task<Evaluation>> evaluations = {evaluate(selections[0])};
  const size_t steps = count("ratio_steps");
  for (size_t step = 0; step <= steps; ++step) {
    const double ratio = static_cast<double>(step) / static_cast<double>(steps);
    evaluations.push_back(evaluate(selections.emplace_back(Selection{"cif", ratio})));
    selections.push_back({"rand", ratio});
    // With no edges and with all of them, the two orders give one model.
    const bool same = step == 0 || step == steps;
    evaluations.push_back(same ? evaluations.back() : evaluate(selections.back()));
  }
  outputs.models.push_back(
      plan.Add({unit + "/rows", unit}, Tabulate, selections, posts, orders, evaluations));
  outputs.baselines.push_back(plan.Add({unit + "/yardsticks", unit}, Baselines, split, posts));
}

void PlanTasks(const Settings& settings, DataCatalog& catalog, Plan& plan) {
  std::vector<Dataset> corpora = {catalog.Corpus()};
  if (settings.Text("newsgroups.w100") == "yes") {
    if (const auto w100 = catalog.Find("20news_w100", "20news", "20news_w100.csv")) {
      corpora.push_back(*w100);
    }
  }
  Outputs outputs;
  for (const Dataset& data : corpora) {
    for (size_t r = 0; r < settings.Count("newsgroups.replicates"); ++r) {
      PlanReplicate(settings, data, r, plan, outputs);
    }
  }
  plan.Output("newsgroups", "newsgroups", outputs.models);
  plan.Output("newsgroups", "newsgroups_yardsticks", outputs.baselines);
}

}  // namespace

Study MakeStudy() {
  constexpr Origin kOurs = Origin::kOurs;
  std::vector<Setting> settings = {
      {"replicates",
       kOurs,
       Whole(1, 1000, CpuSecondsEach(15)),
       {"5", "3", "50"},
       "random splits into training and test rows"},
      {"rows", kOurs, Whole(10, 18'846), {"18846", "2000"}, "the most posts to use"},
      {"test_share", Origin::kPaper, Real(0.01, 0.5), {"0.2"}, "the share of posts held out"},
      {"ratio_steps",
       kOurs,
       Whole(2, 100, CpuSecondsEach(8)),
       {"10", "2"},
       "steps from no confidence kept to all of it"},
      {"alpha", Origin::kPaper, Real(1e-9, 0.999), {"0.05"}, "alpha of Algorithm 1"},
      {"rate", Origin::kPaper, Real(1e-6, 1e6), {"0.01"}, "the rate of CD-1"},
      {"epochs",
       kOurs,
       Whole(1, 10'000, CpuSecondsEach(1)),
       {"12", "4"},
       "shuffled passes of CD-1 over the training rows"},
      {"batch", kOurs, Whole(1, 18'846), {"10"}, "rows in a step of CD-1"},
      {"islands",
       kOurs,
       Whole(2, 256, CpuSecondsEach(8)),
       {"8", "4"},
       "islands x chains x temperatures x sweeps is the cap on a model's annealing, in sweeps"},
      {"chains",
       kOurs,
       Whole(16, 65'536, CpuSecondsEach(0.1)),
       {"512", "128"},
       "a factor of the cap on annealing"},
      {"temperatures",
       kOurs,
       Whole(1, 100'000, CpuSecondsEach(0.25)),
       {"250", "40"},
       "a factor of the cap on annealing"},
      {"sweeps",
       kOurs,
       Whole(1, 1000, CpuSecondsEach(15)),
       {"4", "1"},
       "a factor of the cap on annealing"},
      {"short_sweeps",
       kOurs,
       Whole(1, 100'000, CpuSecondsEach(0.05)),
       {"40"},
       "sweeps of the short chains, which start from independent terms"},
      {"scored_training_rows",
       kOurs,
       OneOf({"as-test", "all"}),
       {"as-test", "", "all"},
       "score as many training rows as there are test rows, or all"},
      {"w100",
       kOurs,
       OneOf({"no", "yes"}),
       {"no", "", "yes"},
       "also run on 20news_w100.csv, if a data folder has it"}};
  for (Setting& setting : settings) setting.key = "newsgroups." + setting.key;
  return {.name = "newsgroups",
          .settings = settings,
          .tables = {ModelsSchema(), BaselinesSchema()},
          .plan = PlanTasks,
          .claims = Claims,
          .headline = Headline,
          .section = ReportSection};
}

}  // namespace boltzlab::newsgroups
