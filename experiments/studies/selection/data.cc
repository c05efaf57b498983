// The selectors on real data, judged by test log-likelihood: newsgroups with the settings as they
// are, and the benchmark sets with settings chosen on their validation rows.
#include <fmt/format.h>

#include <algorithm>

#include "core/base/math.h"
#include "core/select/selector.h"
#include "experiments/datasets/catalog.h"
#include "experiments/studies/selection/methods.h"
#include "experiments/studies/selection/selection.h"

namespace boltzlab::selection {
namespace {

struct Benchmark {
  const char* name;
  size_t variables;
};

constexpr Benchmark kBenchmarks[] = {
    {"nltcs", 16}, {"plants", 69}, {"jester", 100}, {"dna", 180}, {"bbc", 1058}};

struct Candidate {
  std::string setting;  // What sets it apart from the method's other candidates.
  FitOptions options;
};

// Cross-validation makes its own choice, and the default is left as it is.
std::vector<Candidate> CandidatesOf(const Method& method, size_t rows, size_t cd_steps) {
  std::vector<Candidate> candidates;
  const auto add = [&](std::string setting) -> FitOptions& {
    return candidates.emplace_back(Candidate{std::move(setting), method.options}).options;
  };
  if (method.key == kFull.key) {
    for (const double sd : {0.03, 0.1, 0.3, 1.0, 3.0}) {
      add(fmt::format("prior_sd={}", sd)).l2 = 1 / (Square(sd) * static_cast<double>(rows));
    }
  } else if (method.key == kCifHtest.key) {
    for (const double alpha : {1e-9, 1e-4, 0.05}) add(fmt::format("alpha={}", alpha)).alpha = alpha;
  } else if (method.key == kCifConditional.key) {
    for (const double alpha : {0.005, 0.05, 0.5}) add(fmt::format("alpha={}", alpha)).alpha = alpha;
  } else if (method.key == kL1Ebic.key) {
    for (const double gamma : {0.0, 0.25, 1.0}) add(fmt::format("gamma={}", gamma)).gamma = gamma;
  } else if (method.key == kRbm.key || method.key == kVrbm.key) {
    for (const size_t hidden : {16, 64}) {
      for (const double rate : {0.01, 0.05}) {
        FitOptions& options = add(fmt::format("hidden={} rate={}", hidden, rate));
        options.hidden = hidden;
        options.rate = rate;
        options.epochs = DivideUp(cd_steps * options.batch, rows);
      }
    }
  } else {
    add("");
  }
  return candidates;
}

struct RowLabels {
  std::string data;
  std::string method;
  size_t replicate = 0;
  std::string setting;
  FitOptions options;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(data, method, replicate, setting, options);
  }
};

// `held_out` is the test rows, and then the validation rows if there are any. They get one seed,
// and so one ln Z.
Table ScoreHeldOut(TaskContext context, const RowLabels& labels, const FittedModel& fitted,
                   const std::vector<BitMatrix>& held_out) {
  const BoltzmannMachine& machine = fitted.machine;
  const Likelihood test = LikelihoodOf(context.kernels, machine, held_out[0], context.rng);
  Cell validation;
  if (held_out.size() > 1) {
    validation = LikelihoodOf(context.kernels, machine, held_out[1], context.rng).mean;
  }
  const auto edges =
      std::ranges::count_if(machine.edges(), [&](Edge edge) { return edge.b < machine.visible(); });
  // The column `polished`: whether a learner fitted the edges after they were chosen.
  const bool learned = !KeepsSelectorEstimates(labels.options);
  Table table(RealDataSchema().columns);
  table.Add({labels.data, labels.method, learned, labels.replicate, labels.setting, edges,
             test.mean, validation, test.error, test.exact ? "exact" : "annealed",
             fitted.converged && test.converged});
  return table;
}

Table BestOnValidation(TaskContext /*context*/, const std::string& column,
                       const std::vector<Table>& rows) {
  return std::ranges::max(rows, {}, [&](const Table& row) { return row.Number(0, column); });
}

struct Subsample {
  size_t posts = 0;
  size_t terms = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(posts, terms);
  }
};

BitMatrix ShufflePosts(TaskContext context, const Subsample& subsample, const BitMatrix& corpus) {
  std::vector<size_t> order = Permutation(corpus.rows(), context.rng);
  order.resize(subsample.posts);
  return corpus.Rows(order).FirstColumns(subsample.terms);
}

BitMatrix SplitOff(TaskContext /*context*/, const bool& test, const BitMatrix& rows) {
  const size_t fifth = rows.rows() / 5;
  return test ? rows.Rows(0, fifth) : rows.Rows(fifth, rows.rows());
}

void PlanCorpus(const Settings& settings, const Dataset& corpus, size_t split, Plan& plan,
                std::vector<Task<Table>>& rows) {
  const std::string unit = fmt::format("selection/{}/r{}", corpus.label, split);
  const Subsample subsample{std::min(corpus.rows, settings.Count("selection.posts")),
                            std::min(corpus.columns, settings.Count("selection.terms"))};
  const auto posts = plan.Add({unit + "/data", unit}, ShufflePosts, subsample, corpus.matrix);
  const auto training = plan.Add({unit + "/training", unit}, SplitOff, false, posts);
  const std::vector test = {plan.Add({unit + "/test", unit}, SplitOff, true, posts)};
  for (const auto& [method, options] : Methods(settings)) {
    const std::string name = fmt::format("{}/{}", unit, method);
    const auto fitted = plan.Add({name, unit, FitCost(options, subsample.posts, subsample.terms)},
                                 FitRows, options, training);
    rows.push_back(plan.Add({name + "/score", unit, LikelihoodCost(subsample.terms)}, ScoreHeldOut,
                            {corpus.label, method, split, "", options}, fitted, test));
  }
}

void PlanBenchmark(const Settings& settings, DataCatalog& catalog, const std::string& set,
                   Plan& plan, std::vector<Task<Table>>& rows) {
  const auto find = [&](const char* part) {
    return catalog.Find(set, "benchmarks", fmt::format("{}.{}.data", set, part));
  };
  const auto training = find("train");
  const auto validation = find("valid");
  const auto test = find("test");
  if (!training || !validation || !test) return;
  const std::vector held_out = {test->matrix, validation->matrix};

  std::vector<Method> methods = Methods(settings);
  methods.push_back({std::string(kRbm.key), {}});
  methods.push_back(
      {std::string(kVrbm.key),
       {.select = std::string(kCifConditional.key), .alpha = settings.Number("selection.alpha")}});
  for (const Method& method : methods) {
    const std::string unit = fmt::format("selection/{}/{}", set, method.key);
    std::vector<Task<Table>> scores;
    for (const auto& [setting, options] :
         CandidatesOf(method, training->rows, settings.Count("selection.cd_steps"))) {
      const std::string name = fmt::format("{}/c{}", unit, scores.size());
      const auto fitted =
          plan.Add({name, unit, FitCost(options, training->rows, training->columns)}, FitRows,
                   options, training->matrix);
      scores.push_back(plan.Add({name + "/score", unit, 2 * LikelihoodCost(training->columns)},
                                ScoreHeldOut, {set, method.key, 0, setting, options}, fitted,
                                held_out));
    }
    rows.push_back(plan.Add({unit + "/best", unit}, BestOnValidation, "loglik_validation", scores));
  }
}

std::optional<double> LossToNoEdges(const TableRow& row) {
  const std::optional<TableRow> none = row.With({{"method", "none"}});
  if (!none || row.Is("method", "none")) return std::nullopt;
  return (*none)["loglik_test"] - row["loglik_test"];
}

}  // namespace

TableSchema RealDataSchema() {
  return {.name = "selection_data",
          .columns = {"data", "method", "polished", "replicate", "setting", "edges", "loglik_test",
                      "loglik_validation", "loglik_se", "loglik_basis", "converged"},
          .keys = {"data", "method", "polished", "replicate"},
          .estimates = {{.column = "loglik_test", .least_sd = 0.1}},
          .independent = {"data"},
          .arms = {{"method"}},
          .invariants = {{"loglik_test", "the loss to a model without edges", 0.2, LossToNoEdges}},
          .rough = {AsSize("edges", 2), AsSize("loglik_validation", 1.1), AsSize("loglik_se"),
                    AsShare("converged")},
          .exempt = {{{"setting", "loglik_basis"}, "they follow the model that was chosen"}}};
}

void PlanRealData(const Settings& settings, DataCatalog& catalog, Plan& plan) {
  std::vector<Task<Table>> rows;
  const Dataset corpus = catalog.Corpus();
  for (size_t split = 0; split < settings.Count("selection.splits"); ++split) {
    PlanCorpus(settings, corpus, split, plan, rows);
  }
  for (const Benchmark& set : kBenchmarks) {
    if (set.variables > settings.Count("selection.benchmark_variables")) continue;
    PlanBenchmark(settings, catalog, set.name, plan, rows);
  }
  plan.Output("selection", "selection_data", rows);
}

}  // namespace boltzlab::selection
