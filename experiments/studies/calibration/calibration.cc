#include "experiments/studies/calibration/calibration.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/infer/queries/samples.h"
#include "experiments/datasets/catalog.h"
#include "experiments/studies/calibration/families.h"

namespace boltzlab::calibration {
namespace {

constexpr std::string_view kFittedRbm = "fitted-rbm";
constexpr std::string_view kFittedNetwork = "fitted-network";
constexpr size_t kSampledRows = 1000;

TableSchema Schema() {
  return {
      .name = "calibration",
      .columns = {"family", "replicate", "data", "variables", "log_z", "off", "error",
                  "forward_off", "reverse_off", "converged", "effective_rows", "mean_off",
                  "mean_errors"},
      .keys = {"family", "replicate"},
      .estimates = {{.column = "off", .least_sd = 0.01}},
      .constants = {"data"},
      .rough = {AsSize("variables"), AsSize("error"), AsSize("forward_off"), AsSize("reverse_off"),
                AsShare("converged"), AsSize("effective_rows"), AsSize("mean_off"),
                AsSize("mean_errors")},
      .exempt = {{{"log_z"}, "each seed draws other models, and off holds the estimate to it"}}};
}

struct Trial {
  std::string family;
  size_t replicate = 0;
  size_t least_variables = 0;
  size_t most_variables = 0;
  double precision = 0;
  std::string data;

  size_t DrawVariables(Rng rng) const {
    return least_variables + rng.Below(most_variables - least_variables + 1);
  }

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(family, replicate, least_variables, most_variables, precision, data);
  }
};

// Every other fitted model is annealed without its rows, as one from a file would be.
Table Judge(const TaskContext& context, const Trial& trial, const KnownModel& model) {
  const bool with_rows = model.rows.rows() > 0 && trial.replicate % 2 == 0;
  const InferOptions options{.precision = trial.precision,
                             .known_rows = with_rows ? &model.rows : nullptr,
                             .method = MethodChoice::kAnnealing};
  const Samples samples =
      Sample(context.kernels, model.machine, kSampledRows, options, context.rng.Fork("anneal"));
  const LogZEstimate& found = samples.log_z;
  // The largest error of a column's mean, and the largest in the standard errors of so many
  // independent rows as the samples claim to be worth. One row more or less is no error.
  double mean_off = 0;
  double mean_errors = 0;
  for (size_t i = 0; const double mean : samples.rows.ColumnMeans()) {
    const double truth = model.means[i++];
    const double error =
        std::sqrt((truth * (1 - truth) + 1 / samples.effective) / samples.effective);
    mean_off = std::max(mean_off, std::abs(mean - truth));
    mean_errors = std::max(mean_errors, std::abs(mean - truth) / error);
  }
  Table table(Schema().columns);
  table.Add({trial.family, trial.replicate, trial.data, model.machine.visible(), model.log_z,
             found.value - model.log_z, found.error, found.forward - model.log_z,
             found.reverse - model.log_z, found.converged, samples.effective, mean_off,
             mean_errors});
  return table;
}

Table TryGenerated(TaskContext context, const Trial& trial) {
  const Family& family = *std::ranges::find(Families(), trial.family, &Family::name);
  return Judge(context, trial,
               family.make(context.kernels, trial.DrawVariables(context.rng.Fork("size")),
                           context.rng.Fork("model")));
}

Table TryFitted(TaskContext context, const Trial& trial, const BitMatrix& rows) {
  const auto fit = trial.family == kFittedRbm ? FittedRbm : FittedNetwork;
  return Judge(context, trial,
               fit(context.kernels, rows, trial.DrawVariables(context.rng.Fork("size")),
                   context.rng.Fork("model")));
}

void PlanTasks(const Settings& settings, DataCatalog& catalog, Plan& plan) {
  Trial trial{.least_variables = settings.Count("calibration.least_variables"),
              .most_variables = settings.Count("calibration.most_variables"),
              .precision = settings.Number("calibration.precision")};
  if (trial.least_variables > trial.most_variables) {
    throw InputError("calibration.least_variables is {}, above calibration.most_variables, {}",
                     trial.least_variables, trial.most_variables);
  }
  std::vector<Dataset> sets = {catalog.Corpus()};
  for (const std::string name : {"plants", "jester", "dna"}) {
    if (const auto set = catalog.Find(name, "benchmarks", name + ".train.data")) {
      sets.push_back(*set);
    }
  }
  const double cost = 3e-3 * static_cast<double>(trial.most_variables);
  const size_t replicates = settings.Count("calibration.replicates");
  std::vector<Task<Table>> rows;
  const auto name = [&] {
    return fmt::format("calibration/{}/r{}", trial.family, trial.replicate);
  };
  for (const Family& family : Families()) {
    trial.family = family.name;
    for (trial.replicate = 0; trial.replicate < replicates; ++trial.replicate) {
      rows.push_back(plan.Add({name(), name(), cost}, TryGenerated, trial));
    }
  }
  for (const std::string_view family : {kFittedRbm, kFittedNetwork}) {
    trial.family = family;
    for (trial.replicate = 0; trial.replicate < replicates; ++trial.replicate) {
      const Dataset& set = sets[trial.replicate / 2 % sets.size()];
      trial.data = set.label;
      rows.push_back(plan.Add({name(), name(), cost}, TryFitted, trial, set.matrix));
    }
  }
  plan.Output("calibration", "calibration", rows);
}

}  // namespace

Study MakeStudy() {
  constexpr Origin kOurs = Origin::kOurs;
  return {.name = "calibration",
          .settings = {{"calibration.replicates",
                        kOurs,
                        Whole(1, 10'000, CpuSecondsEach(6)),
                        {"32", "2"},
                        "models of each family"},
                       {"calibration.least_variables",
                        kOurs,
                        Whole(30, 1000),
                        {"30"},
                        "the fewest visible units of a model"},
                       {"calibration.most_variables",
                        kOurs,
                        Whole(30, 1000),
                        {"200", "60"},
                        "the most visible units of a model"},
                       {"calibration.precision",
                        kOurs,
                        Real(1e-3, 10),
                        {"0.02"},
                        "the standard error to aim for, in nats"}},
          .tables = {Schema()},
          .plan = PlanTasks,
          .headline = Headline,
          .section = ReportSection,
          .least_profile = Profile::kDeep};
}

}  // namespace boltzlab::calibration
