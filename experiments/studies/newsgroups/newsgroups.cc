#include "experiments/studies/newsgroups/newsgroups.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "experiments/datasets/catalog.h"
#include "experiments/studies/newsgroups/tasks.h"

namespace boltzlab::newsgroups {
namespace {

// One task for each selection of edges. `model` has all but that.
void PlanModels(const Settings& settings, Model model, const std::string& unit, Task<Posts> posts,
                Plan& plan, std::vector<Task<Table>>& parts) {
  // Most models reach their precision long before the cap on annealing.
  const double cost =
      std::min(0.2, 2e-7 * static_cast<double>(model.annealing_sweeps)) +
      (model.learner == "ml"
           ? 0.3 + 1e-4 * static_cast<double>(model.samples)
           : 6e-7 * static_cast<double>(model.epochs * model.sweeps * model.samples));
  const auto add = [&](const char* order, double level) {
    model.order = order;
    model.level = level;
    const std::string name =
        fmt::format("{}/N{}/{}/{}{}", unit, model.samples, model.learner, order, level);
    parts.push_back(plan.Add({name, unit, cost}, FitAndScore, model, posts));
  };
  add("htest", settings.Number("newsgroups.alpha"));
  const size_t steps = settings.Count("newsgroups.ratio_steps");
  for (size_t step = 0; step <= steps; ++step) {
    const double ratio = static_cast<double>(step) / static_cast<double>(steps);
    add("cif", ratio);
    if (step > 0 && step < steps) add("rand", ratio);
  }
}

void PlanSplit(const Settings& settings, const Dataset& data, size_t replicate, Plan& plan,
               std::vector<Task<Table>>& models, std::vector<Task<Table>>& baselines) {
  const auto count = [&](const std::string& key) { return settings.Count("newsgroups." + key); };
  const std::string unit = fmt::format("newsgroups/{}/r{}", data.label, replicate);
  const size_t rows = std::min(data.rows, count("rows"));
  const SplitOptions split{data.label, replicate, rows, TestRows(settings, rows)};
  const auto posts = plan.Add({unit + "/data", unit}, SplitPosts, split, data.matrix);
  baselines.push_back(plan.Add({unit + "/yardsticks", unit}, Baselines, split, posts));

  const bool every_model = replicate < count("replicates");
  const size_t training = rows - split.test_rows;
  std::set<size_t, std::greater<>> sizes;
  for (const size_t size : settings.Counts("newsgroups.samples"))
    sizes.insert(std::min(size, training));
  Model model{.split = split,
              .learner = "ml",
              .annealing_sweeps = count("annealing_sweeps"),
              .short_sweeps = count("short_sweeps"),
              .sample_sets = count("sample_sets"),
              .all_training_rows = settings.Text("newsgroups.scored_training_rows") == "all"};
  for (const size_t size : sizes) {
    model.samples = size;
    if (replicate < count("converged_replicates") && (size < training || every_model))
      PlanModels(settings, model, unit, posts, plan, models);
  }
  if (!every_model) return;
  model.learner = settings.Text("newsgroups.learner");
  model.batch = count("batch");
  model.rate = settings.Number("newsgroups.rate");
  model.sweeps = count("cd_k");
  for (const size_t size : sizes) {
    model.samples = size;
    model.epochs = count("epochs") * training / size;  // As many steps, however few the rows.
    PlanModels(settings, model, unit, posts, plan, models);
  }
}

void PlanTasks(const Settings& settings, DataCatalog& catalog, Plan& plan) {
  std::vector<Dataset> corpora = {catalog.Corpus()};
  if (settings.Text("newsgroups.w100") == "yes") {
    if (const auto w100 = catalog.Find("20news_w100", "20news", "20news_w100.csv")) {
      corpora.push_back(*w100);
    }
  }
  const size_t splits = std::max(settings.Count("newsgroups.replicates"),
                                 settings.Count("newsgroups.converged_replicates"));
  std::vector<Task<Table>> models;
  std::vector<Task<Table>> baselines;
  for (const Dataset& data : corpora) {
    for (size_t r = 0; r < splits; ++r) {
      PlanSplit(settings, data, r, plan, models, baselines);
    }
  }
  plan.Output("newsgroups", "newsgroups", models);
  plan.Output("newsgroups", "newsgroups_yardsticks", baselines);
}

}  // namespace

size_t TestRows(const Settings& settings, size_t rows) {
  return static_cast<size_t>(
      std::ceil(settings.Number("newsgroups.test_share") * static_cast<double>(rows)));
}

Study MakeStudy() {
  constexpr Origin kOurs = Origin::kOurs;
  std::vector<Setting> settings = {
      {"replicates",
       kOurs,
       Whole(1, 1000, CpuSecondsEach(15)),
       {"3", "8", "50"},
       "random splits into training and test rows"},
      {"converged_replicates",
       kOurs,
       Whole(0, 1000, CpuSecondsEach(25)),
       {"5", "0", "20"},
       "splits that are fitted to convergence; with all training rows, no more than replicates"},
      {"samples",
       kOurs,
       ListOf(Whole(5, 18'846)),
       {"500,2000,18846", "18846"},
       "numbers of training rows; one that exceeds those of a split stands for all of them"},
      {"rows", kOurs, Whole(10, 18'846), {"18846", "2000"}, "the most posts to use"},
      {"test_share", Origin::kPaper, Real(0.01, 0.5), {"0.2"}, "the share of posts held out"},
      {"ratio_steps",
       kOurs,
       Whole(2, 100, CpuSecondsEach(8)),
       {"4", "2", "10"},
       "steps from no confidence kept to all of it"},
      {"alpha", Origin::kPaper, Real(1e-9, 0.999), {"0.05"}, "alpha of Algorithm 1"},
      {"rate", Origin::kPaper, Real(1e-6, 1e6), {"0.01"}, "the rate of CD"},
      {"learner", kOurs, OneOf({"cd", "pcd"}), {"cd"}, "contrastive divergence, or persistent CD"},
      {"cd_k", kOurs, Whole(1, 1000, CpuSecondsEach(15)), {"1"}, "Gibbs sweeps in a step of CD"},
      {"epochs",
       kOurs,
       Whole(1, 10'000, CpuSecondsEach(1)),
       {"12", "4"},
       "shuffled passes of CD over the training rows; fewer rows get as many steps"},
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
      {"sample_sets",
       kOurs,
       Whole(1, 100, CpuSecondsEach(5)),
       {"3", "1"},
       "sets of stationary samples over which a Hamming distance is averaged"},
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
