#include "experiments/studies/layers/layers.h"

#include <fmt/format.h>

#include <cmath>

#include "core/base/check.h"
#include "experiments/datasets/catalog.h"
#include "experiments/studies/layers/tasks.h"

namespace boltzlab::layers {
namespace {

// Throws unless a narrow machine can have exactly as many edges as a sparse one.
std::vector<Arm> CheckedArms(const Settings& settings, const std::string& key, size_t units) {
  const std::vector<double> shares = settings.Numbers(key);
  for (const double share : shares) {
    const double narrow = share * static_cast<double>(units);
    if (std::abs(narrow - std::round(narrow)) > 1e-9) {
      throw InputError("{} has {}, and that share of {} units is no whole number", key, share,
                       units);
    }
  }
  return ArmsFor(shares, settings.Number("layers.alpha"));
}

void PlanTargets(const Settings& settings, Plan& plan, std::vector<Task<Table>>& parts) {
  Comparison comparison{.layers = {settings.Count("layers.lower"), settings.Count("layers.upper")},
                        .steps = settings.Count("layers.steps")};
  comparison.arms = CheckedArms(settings, "layers.shares", comparison.layers[0]);
  const double cost = (0.1 + 5e-5 * static_cast<double>(comparison.steps)) *
                      static_cast<double>(comparison.arms.size());
  for (const char* target : {"jeffreys", "deep"}) {
    comparison.data = target;
    for (const size_t rows : settings.Counts("layers.sample_sizes")) {
      comparison.rows = rows;
      for (size_t r = 0; r < settings.Count("layers.replicates"); ++r) {
        comparison.replicate = r;
        const std::string name = fmt::format("layers/{}/n{}/r{}", target, rows, r);
        parts.push_back(plan.Add({name, name, cost}, CompareOnTarget, comparison));
      }
    }
  }
}

// `size` is "small" or "wide".
void PlanMnist(const Settings& settings, const std::string& size, DataCatalog& catalog, Plan& plan,
               std::vector<Task<Table>>& parts) {
  const size_t replicates = settings.Count("layers.mnist_" + size + "_replicates");
  if (replicates == 0) return;
  const std::string label(kMnist);
  const auto training = catalog.Find(label, label, "mnist.train.data.gz");
  const auto test = catalog.Find(label, label, "mnist.test.data.gz");
  if (!training || !test) return;
  if (training->columns != test->columns) {
    throw InputError("mnist.train.data.gz has {} columns, and mnist.test.data.gz has {}",
                     training->columns, test->columns);
  }
  const size_t lower = settings.Count("layers.mnist_" + size);
  MnistComparison comparison{
      {label, {lower, lower / 2}, training->rows, settings.Count("layers.mnist_steps")},
      settings.Count("layers.mnist_scored_rows"),
      settings.Number("layers.mnist_effort")};
  const double cost = (size == "wide" ? 100 * comparison.effort : 2) +
                      1e-5 * static_cast<double>(lower * comparison.steps);
  for (size_t r = 0; r < replicates; ++r) {
    comparison.replicate = r;
    for (const Arm& arm : CheckedArms(settings, "layers.mnist_shares", lower)) {
      comparison.arms = {arm};
      const std::string name =
          fmt::format("layers/mnist/{}/r{}/{}{}", size, r, arm.name, arm.level);
      parts.push_back(
          plan.Add({name, name, cost}, CompareOnMnist, comparison, training->matrix, test->matrix));
    }
  }
}

void PlanTasks(const Settings& settings, DataCatalog& catalog, Plan& plan) {
  std::vector<Task<Table>> parts;
  PlanTargets(settings, plan, parts);
  for (const char* size : {"small", "wide"}) PlanMnist(settings, size, catalog, plan, parts);
  plan.Output("layers", "layers", parts);
}

}  // namespace

Study MakeStudy() {
  constexpr Origin kOurs = Origin::kOurs;
  const Domain shares = ListOf(Real(0.01, 0.99));
  std::vector<Setting> settings = {
      {"replicates",
       kOurs,
       Whole(1, 1000, CpuSecondsEach(12)),
       {"24", "2"},
       "small targets of each kind, at each sample size"},
      {"sample_sizes",
       kOurs,
       ListOf(Whole(10, 1e6)),
       {"300,3000", "300"},
       "rows drawn from a small target"},
      {"lower", kOurs, Whole(2, 12), {"8", "4"}, "units in a small machine's first hidden layer"},
      {"upper", kOurs, Whole(1, 8), {"4", "1"}, "units in its second"},
      {"shares", kOurs, shares, {"0.25,0.5", "0.5"}, "shares of its edges that are kept"},
      {"steps",
       kOurs,
       Whole(1, 1e6, CpuSecondsEach(0.04)),
       {"4000", "200"},
       "its joint training, in batches of 64 rows; pre-training takes half as many"},
      {"alpha", Origin::kPaper, Real(1e-9, 0.999), {"0.05"}, "alpha of Algorithm 1"},
      {"margin",
       kOurs,
       Real(0, 100),
       {"0.002"},
       "nats within which two small machines count as similar"},
      {"tolerance",
       kOurs,
       Real(0, 100),
       {"0.005"},
       "nats by which, on average, the full small machine may fit its rows worse than one that it "
       "contains"},
      {"mnist_small",
       kOurs,
       Whole(2, 24),
       {"20"},
       "units in the first hidden layer on MNIST, few enough for an exact ln Z; the second has "
       "half as many"},
      {"mnist_small_replicates",
       kOurs,
       Whole(0, 1000, CpuSecondsEach(40)),
       {"6", "0"},
       "runs of training at that size, if a data folder has MNIST"},
      {"mnist_wide", kOurs, Whole(25, 2000), {"64"}, "as mnist_small, with ln Z annealed"},
      {"mnist_wide_replicates",
       kOurs,
       Whole(0, 1000, CpuSecondsEach(200)),
       {"3", "0"},
       "runs of training at that size"},
      {"mnist_shares", kOurs, shares, {"0.25"}, "shares of the edges that are kept on MNIST"},
      {"mnist_steps",
       kOurs,
       Whole(1, 1e7, CpuSecondsEach(0.03)),
       {"15000"},
       "joint training on MNIST, in batches of 64 rows"},
      {"mnist_scored_rows",
       kOurs,
       Whole(1, 60'000),
       {"2000"},
       "evenly spaced rows of each file that are scored"},
      {"mnist_effort",
       kOurs,
       Real(1e-3, 100),
       {"0.2"},
       "the cap on annealing, as a share of that of `score`"},
      {"mnist_margin",
       kOurs,
       Real(0, 100),
       {"0.1"},
       "nats within which two machines count as similar on MNIST"},
      {"mnist_tolerance", kOurs, Real(0, 100), {"0.5"}, "as tolerance, on MNIST"}};
  for (Setting& setting : settings) setting.key = "layers." + setting.key;
  return {.name = "layers",
          .settings = settings,
          .tables = {Schema()},
          .plan = PlanTasks,
          .claims = Claims,
          .headline = Headline,
          .section = ReportSection,
          .least_profile = Profile::kDeep};
}

}  // namespace boltzlab::layers
