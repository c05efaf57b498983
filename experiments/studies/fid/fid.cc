#include "experiments/studies/fid/fid.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "core/geometry/fisher.h"
#include "experiments/harness/plan.h"

namespace boltzlab::fid {
namespace {

constexpr size_t kOrder = 2;
constexpr size_t kReplicatesPerTask = 500;

struct Simulation {
  size_t n = 0;
  double epsilon = 0;
  size_t samples = 0;
  std::string smoothing;
  std::string metric_at;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(n, epsilon, samples, smoothing, metric_at);
  }
};

struct Batch {
  Simulation simulation;
  size_t replicates = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(simulation, replicates);
  }
};

TableSchema Schema(std::string name) {
  return {.name = std::move(name),
          .columns = {"n", "epsilon", "samples", "smoothing", "metric_at", "parameter_ratio",
                      "mean", "sd", "replicates", "se"},
          .keys = {"n", "epsilon", "samples", "smoothing", "metric_at"},
          .estimates = {{"mean", "se", "replicates"}},
          .constants = {"parameter_ratio", "replicates"},
          .independent = {"n", "epsilon", "samples", "smoothing", "metric_at"},
          .rough = {AsSize("sd"), AsSize("se")}};
}

void Normalize(StateTable& p) {
  const double total = std::accumulate(p.begin(), p.end(), 0.0);
  for (double& value : p) value /= total;
}

std::vector<double> KeptShares(TaskContext context, const Batch& batch) {
  const auto& [n, epsilon, samples, smoothing, metric_at] = batch.simulation;
  const bool add_half = smoothing == "half";
  std::vector<double> shares;
  for (size_t replicate = 0; replicate < batch.replicates; ++replicate) {
    const StateTable target = DrawSparseTarget(n, epsilon, context.rng).p;
    StateTable sample = DrawCounts(target, samples, context.rng);
    for (double& count : sample) {
      count = add_half ? count + 0.5 : count > 0 ? count / static_cast<double>(samples) : epsilon;
    }
    Normalize(sample);
    const StateTable& at = metric_at == "true" ? target : sample;
    shares.push_back(MixedDistance(context.kernels, target, sample, at, kOrder).KeptShare());
  }
  return shares;
}

Table Summarize(TaskContext /*context*/, const Simulation& simulation,
                const std::vector<std::vector<double>>& batches) {
  std::vector<double> shares;
  for (const auto& batch : batches) shares.insert(shares.end(), batch.begin(), batch.end());
  const Moments moments = MomentsOf(shares);
  const auto& [n, epsilon, samples, smoothing, metric_at] = simulation;
  const double kept = static_cast<double>(Subsets(n, 1, kOrder).size()) / (std::exp2(n) - 1);
  Table table(Schema("").columns);
  table.Add({n, epsilon, samples, smoothing, metric_at, kept, moments.mean, moments.sd,
             moments.count, moments.se()});
  return table;
}

Task<Table> Simulate(const std::string& prefix, const Simulation& simulation, size_t replicates,
                     Plan& plan) {
  const auto& [n, epsilon, samples, smoothing, metric_at] = simulation;
  const std::string name =
      fmt::format("{}/n{}/e{}/N{}/{}/{}", prefix, n, epsilon, samples, smoothing, metric_at);
  std::vector<Task<std::vector<double>>> batches;
  for (size_t first = 0; first < replicates; first += kReplicatesPerTask) {
    const size_t count = std::min(kReplicatesPerTask, replicates - first);
    const std::string unit = fmt::format("{}/r{}", name, first);
    const double cost = 1.5e-7 * std::exp2(n) * static_cast<double>(count);
    batches.push_back(plan.Add({unit, unit, cost}, KeptShares, {simulation, count}));
  }
  return plan.Add({.name = name, .cost = 1e-5}, Summarize, simulation, batches);
}

void PlanTasks(const Settings& settings, DataCatalog& /*data*/, Plan& plan) {
  std::vector<Task<Table>> chosen;
  std::vector<Task<Table>> grid;
  for (const size_t n : settings.Counts("fid.variables")) {
    chosen.push_back(Simulate("fid",
                              {n, settings.Number("fid.epsilon"), settings.Count("fid.samples"),
                               settings.Text("fid.smoothing"), settings.Text("fid.metric_at")},
                              settings.Count("fid.replicates"), plan));
    for (const double epsilon : settings.Numbers("fid.grid_epsilon")) {
      for (const size_t samples : settings.Counts("fid.grid_samples")) {
        for (const char* smoothing : {"floor", "half"}) {
          for (const char* metric_at : {"true", "sample"}) {
            grid.push_back(Simulate("fid/grid", {n, epsilon, samples, smoothing, metric_at},
                                    settings.Count("fid.grid_replicates"), plan));
          }
        }
      }
    }
  }
  plan.Output("fid", "fid", chosen);
  plan.Output("fid", "fid_grid", grid);
}

}  // namespace

SparseTarget DrawSparseTarget(size_t variables, double epsilon, Rng& rng) {
  SparseTarget target{StateTable(size_t{1} << variables, epsilon)};
  target.significant = Permutation(target.p.size(), rng);
  target.significant.resize(static_cast<size_t>(std::sqrt(target.p.size())));
  const std::vector<double> weights = JeffreysDistribution(target.significant.size(), rng);
  for (size_t i = 0; i < weights.size(); ++i) target.p[target.significant[i]] = weights[i];
  Normalize(target.p);
  return target;
}

Study MakeStudy() {
  const Domain epsilon = Real(1e-10, 1e-2);
  const Domain samples = Whole(1, 1e9);
  const Domain replicates = Whole(2, 1e6, CpuSecondsEach(5e-5));
  return {
      .name = "fid",
      .settings = {{"fid.variables",
                    Origin::kPaper,
                    ListOf(Whole(3, 14, BytesPerState(48))),
                    {"3,4,5,6,7"},
                    "numbers of variables"},
                   {"fid.epsilon",
                    Origin::kOurs,
                    epsilon,
                    {"1e-5"},
                    "the weight of each state that is not significant"},
                   {"fid.samples", Origin::kOurs, samples, {"100"}, "rows drawn from the target"},
                   {"fid.smoothing",
                    Origin::kOurs,
                    OneOf({"floor", "half"}),
                    {"floor"},
                    "unseen states get epsilon (floor), or every count gets 1/2 (half)"},
                   {"fid.metric_at",
                    Origin::kOurs,
                    OneOf({"true", "sample"}),
                    {"true"},
                    "the distribution at which the Fisher matrix is taken"},
                   {"fid.replicates",
                    Origin::kOurs,
                    replicates,
                    {"5000", "500", "50000"},
                    "targets for each number of variables"},
                   {"fid.grid_epsilon",
                    Origin::kOurs,
                    ListOf(epsilon),
                    {"1e-8,1e-7,1e-6,1e-5,1e-4", "1e-8,1e-4"},
                    "epsilons of the grid of settings"},
                   {"fid.grid_samples",
                    Origin::kOurs,
                    ListOf(samples),
                    {"100,1000,10000", "100,10000"},
                    "sample sizes of the grid"},
                   {"fid.grid_replicates",
                    Origin::kOurs,
                    replicates,
                    {"500", "50", "5000"},
                    "targets at each point of the grid"}},
      .tables = {Schema("fid"), Schema("fid_grid")},
      .plan = PlanTasks,
      .claims = Claims,
      .headline = Headline,
      .section = ReportSection};
}

}  // namespace boltzlab::fid
