// The selectors on real data, judged by test log-likelihood: newsgroups with the settings as they
// are, and the benchmark sets with settings chosen on their validation rows.
#include <fmt/format.h>

#include <algorithm>

#include "core/base/math.h"
#include "core/infer/score.h"
#include "core/learn/polish.h"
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
  Recipe recipe;
};

std::vector<Candidate> CandidatesLike(Recipe recipe, size_t cd_steps) {
  std::vector<Candidate> candidates;
  const auto vary = [&](const char* name, double& value, std::initializer_list<double> choices) {
    for (const double choice : choices) {
      value = choice;
      const std::string units = recipe.hidden > 0 ? fmt::format("hidden={} ", recipe.hidden) : "";
      candidates.push_back({fmt::format("{}{}={}", units, name, choice), recipe});
    }
  };
  const std::string method = recipe.method;
  if (method == kFull.key) {
    vary("prior_sd", recipe.prior_sd, {0.03, 0.1, 0.3, 1, 3});
  } else if (method == kRandCv.key || method == kCifCv.key) {
    recipe.folds = 0;
    vary("share", recipe.share, {0.003, 0.03, 0.3, 0.7});
  } else if (method == kCifHtest.key) {
    vary("alpha", recipe.alpha, {1e-9, 1e-4, 0.05});
  } else if (method == kCifConditional.key) {
    vary("alpha", recipe.alpha, {0.005, 0.05, 0.5});
  } else if (method == kL1Ebic.key || method == kL1Refitted.key) {
    vary("gamma", recipe.gamma, {0, 0.25, 1});
  } else if (method == kRbm.key || method == kVrbm.key) {
    recipe.steps = cd_steps;
    for (const size_t hidden : {16, 64}) {
      recipe.hidden = hidden;
      vary("rate", recipe.rate, {0.01, 0.05});
    }
  } else {
    candidates.push_back({"", recipe});
  }
  return candidates;
}

struct Entry {
  std::string data;
  std::string method;
  bool polished = false;
  size_t replicate = 0;
  std::string setting;
  size_t temperatures = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(data, method, polished, replicate, setting, temperatures);
  }
};

// No pairwise model is right for real data, so a fit by pseudo-likelihood may have a false mode.
Selected PolishFit(TaskContext context, const double& prior_sd, const Selected& selected,
                   const BitMatrix& rows) {
  Selected polished = selected;
  if (rows.columns() <= kMostRefittedExactly || selected.machine.edges().empty()) return polished;
  const double l2 = 1 / (Square(prior_sd) * static_cast<double>(rows.rows()));
  const FitSummary summary = Polish(context.kernels, rows, l2, context.rng, polished.machine);
  polished.converged = selected.converged && summary.reason != StopReason::kDiverged;
  return polished;
}

// `held_out` is the test rows, and then the validation rows if there are any.
Table Score(TaskContext context, const Entry& entry, const Selected& selected,
            const std::vector<BitMatrix>& held_out) {
  const BoltzmannMachine& machine = selected.machine;
  const LogZ log_z =
      FindLogZ(context.kernels, machine, entry.temperatures, context.rng, held_out.data());
  std::vector<Cell> logliks(2);
  std::ranges::transform(held_out, logliks.begin(), [&](const BitMatrix& rows) {
    return MeanLogLikelihood(context.kernels, machine, rows, log_z.value);
  });
  const auto edges =
      std::ranges::count_if(machine.edges(), [&](Edge edge) { return edge.b < machine.visible(); });
  Table table(RealDataSchema().columns);
  table.Add({entry.data, entry.method, entry.polished, entry.replicate, entry.setting, edges,
             logliks[0], logliks[1], log_z.se, log_z.exact ? "exact" : "annealed",
             selected.converged});
  return table;
}

Table BestOnValidation(TaskContext /*context*/, const std::string& column,
                       const std::vector<Table>& rows) {
  return std::ranges::max(rows, {}, [&](const Table& row) { return row.Number(0, column); });
}

double AnnealingCost(size_t temperatures, size_t variables) {
  return 1e-7 * static_cast<double>(temperatures * variables * variables);
}

struct Portion {
  size_t posts = 0;
  size_t terms = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(posts, terms);
  }
};

BitMatrix ShufflePosts(TaskContext context, const Portion& portion, const BitMatrix& corpus) {
  std::vector<size_t> order = Permutation(corpus.rows(), context.rng);
  order.resize(portion.posts);
  return corpus.Rows(order).FirstColumns(portion.terms);
}

BitMatrix SplitOff(TaskContext /*context*/, const bool& test, const BitMatrix& rows) {
  const size_t fifth = rows.rows() / 5;
  return test ? rows.Rows(0, fifth) : rows.Rows(fifth, rows.rows());
}

void PlanCorpus(const Settings& settings, const Dataset& corpus, size_t split, Plan& plan,
                std::vector<Task<Table>>& rows) {
  const std::string unit = fmt::format("selection/{}/r{}", corpus.label, split);
  const Portion portion{std::min(corpus.rows, settings.Count("selection.posts")),
                        std::min(corpus.columns, settings.Count("selection.terms"))};
  const auto posts = plan.Add({unit + "/data", unit}, ShufflePosts, portion, corpus.matrix);
  const auto training = plan.Add({unit + "/training", unit}, SplitOff, false, posts);
  const std::vector test = {plan.Add({unit + "/test", unit}, SplitOff, true, posts)};
  const size_t temperatures = settings.Count("selection.temperatures");
  for (const Recipe& recipe : SelectorRecipes(settings)) {
    const std::string name = unit + "/" + recipe.method;
    const auto selected = plan.Add({name, unit, CostOf(recipe, portion.posts, portion.terms)},
                                   FollowRecipe, recipe, training);
    const double cost = AnnealingCost(temperatures, portion.terms);
    const auto polished =
        plan.Add({name + "/polish", unit, cost}, PolishFit, recipe.prior_sd, selected, training);
    rows.push_back(plan.Add({name + "/score", unit, cost}, Score,
                            {corpus.label, recipe.method, false, split, "", temperatures}, selected,
                            test));
    rows.push_back(plan.Add({name + "/polish/score", unit, cost}, Score,
                            {corpus.label, recipe.method, true, split, "", temperatures}, polished,
                            test));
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
  const size_t temperatures = settings.Count("selection.temperatures");

  std::vector<Recipe> methods = SelectorRecipes(settings);
  for (const MethodStyle& layered : {kRbm, kVrbm}) {
    methods.push_back({std::string(layered.key), settings.Number("selection.alpha")});
  }
  for (const Recipe& method : methods) {
    const std::string unit = fmt::format("selection/{}/{}", set, method.method);
    std::vector<Task<Table>> scores;
    for (const auto& [setting, recipe] :
         CandidatesLike(method, settings.Count("selection.cd_steps"))) {
      const std::string name = fmt::format("{}/c{}", unit, scores.size());
      auto selected = plan.Add({name, unit, CostOf(recipe, training->rows, training->columns)},
                               FollowRecipe, recipe, training->matrix);
      const double cost = AnnealingCost(temperatures, training->columns);
      const bool polish = recipe.hidden == 0 && recipe.method != kL1Ebic.key;
      if (polish) {
        selected = plan.Add({name + "/polish", unit, cost}, PolishFit, recipe.prior_sd, selected,
                            training->matrix);
      }
      scores.push_back(plan.Add({name + "/score", unit, cost}, Score,
                                {set, recipe.method, polish, 0, setting, temperatures}, selected,
                                held_out));
    }
    rows.push_back(plan.Add({unit + "/best", unit}, BestOnValidation, "loglik_validation", scores));
  }
}

}  // namespace

TableSchema RealDataSchema() {
  return {.name = "selection_data",
          .columns = {"data", "method", "polished", "replicate", "setting", "edges", "loglik_test",
                      "loglik_validation", "loglik_se", "loglik_basis", "converged"},
          .keys = {"data", "method", "polished", "replicate"},
          .estimates = {{.column = "loglik_test", .least_sd = 0.1}}};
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
