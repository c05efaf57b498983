#include "experiments/studies/newsgroups/newsgroups.h"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/datasets/catalog.h"
#include "experiments/studies/newsgroups/tasks.h"

namespace boltzlab::newsgroups {
namespace {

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

  const TrainingOptions cd{.epochs = count("epochs"),
                           .batch = count("batch"),
                           .rate = number("rate"),
                           .sweeps = count("cd_k"),
                           .chains = settings.Text("newsgroups.learner") == "pcd"
                                         ? ChainKind::kPersistent
                                         : ChainKind::kFromRows};
  const Sampling sampling{count("annealing_sweeps"), count("short_sweeps")};
  const double fit_cost =
      3e-7 * static_cast<double>(cd.epochs * cd.sweeps * std::min(data.rows, split.most_rows));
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
       {"5", "8", "50"},
       "random splits into training and test rows"},
      {"rows", kOurs, Whole(10, 18'846), {"18846", "2000"}, "the most posts to use"},
      {"test_share", Origin::kPaper, Real(0.01, 0.5), {"0.2"}, "the share of posts held out"},
      {"ratio_steps",
       kOurs,
       Whole(2, 100, CpuSecondsEach(8)),
       {"10", "2"},
       "steps from no confidence kept to all of it"},
      {"alpha", Origin::kPaper, Real(1e-9, 0.999), {"0.05"}, "alpha of Algorithm 1"},
      {"rate", Origin::kPaper, Real(1e-6, 1e6), {"0.01"}, "the rate of CD"},
      {"learner", kOurs, OneOf({"cd", "pcd"}), {"cd"}, "contrastive divergence, or persistent CD"},
      {"cd_k", kOurs, Whole(1, 1000, CpuSecondsEach(15)), {"1"}, "Gibbs sweeps in a step of CD"},
      {"epochs",
       kOurs,
       Whole(1, 10'000, CpuSecondsEach(1)),
       {"12", "4"},
       "shuffled passes of CD over the training rows"},
      {"batch", kOurs, Whole(1, 18'846), {"10"}, "rows in a step of CD"},
      {"annealing_sweeps",
       kOurs,
       Whole(32, 2e15),
       {"4096000", "20480"},
       "the most Gibbs sweeps to spend on annealing one model"},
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
      {"margin",
       kOurs,
       Real(0, 100),
       {"0.05"},
       "the Hamming distance within which two models count as similar"},
      {"tolerance",
       kOurs,
       Real(0, 100),
       {"0.1"},
       "nats a row by which, on average, a model may fit its training rows worse than one that it "
       "contains"},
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
