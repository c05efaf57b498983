#include "experiments/studies/likelihood/tasks.h"

#include <algorithm>
#include <cmath>

#include "core/base/statistics.h"
#include "core/infer/sampling/base_distribution.h"
#include "core/infer/sampling/population.h"
#include "core/infer/weights.h"
#include "core/learn/completion.h"
#include "core/workflow/score.h"
#include "experiments/studies/likelihood/likelihood.h"

namespace boltzlab::likelihood {
namespace {

// Shares of the search's budget.
constexpr double kChosenScoreShare = 0.15;
constexpr double kOtherScoreShare = 0.02;

// RAISE (Burda, Grosse and Salakhutdinov, 2015): the mean work of reverse runs from rows, which
// stands for ln Z. In expectation, the likelihood that it gives is at most that of the distribution
// in which forward annealing ends, however poorly the chains mix.
Moments WorkFromRows(const Context& context, const BoltzmannMachine& machine, const BitMatrix& rows,
                     double seconds, Rng rng) {
  constexpr size_t kRuns = 64;
  const CompiledModel target(machine);
  const BaseDistribution base(
      SmoothedMeans(WithHiddenStates(context, machine, SpacedRows(rows, 4096), rng.Fork("start"))));
  const auto steps = static_cast<size_t>(std::max(64.0, seconds / SweepSeconds(machine) / kRuns));
  std::vector<size_t> picks(kRuns);
  for (size_t& pick : picks) pick = rng.Below(rows.rows());
  Stage stage(context, "annealing from rows", static_cast<double>(steps * kRuns));
  return MomentsOf(
      AnnealBackward(context, target, {base.Mixtures(), steps},
                     WithHiddenStates(context, machine, rows.Rows(picks), rng.Fork("up")),
                     rng.Fork("runs"), stage));
}

}  // namespace

Finalists TuneOnRows(TaskContext context, const double& budget, const BitMatrix& rows) {
  const auto [fit, tuning] = Search(context.kernels.Serial(), {rows},
                                    {.tune = true, .budget = budget}, Rng(context.rng()));
  Finalists finalists{{}, std::string(tuning.trials[tuning.best].family()), budget};
  for (const char* family : kFamilies) {
    if (const TuningTrial* trial = tuning.BestOf(family)) {
      finalists.trials.push_back(*trial);
      if (family == finalists.chosen) finalists.trials.back().machine = fit.machine;
    }
  }
  return finalists;
}

TableSchema ScoreSchema() {
  return {
      .name = "likelihood",
      .columns = {"data", "family", "chosen", "hidden", "edges", "l2", "nominal_s",
                  "loglik_validation", "loglik", "loglik_forward", "loglik_reverse", "annealing_se",
                  "rows_se", "method", "converged", "loglik_raise", "raise_se", "published"},
      .keys = {"data", "family"},
      .constants = {"published"},
      .rough = {AsShare("chosen"), AsSize("nominal_s"), AsSize("loglik_validation", 1.1),
                AsSize("loglik", 1.1), AsSize("loglik_forward", 1.1), AsSize("loglik_reverse", 1.5),
                AsSize("annealing_se"), AsSize("rows_se"), AsShare("converged"),
                AsSize("loglik_raise", 1.5), AsSize("raise_se")},
      .exempt = {{{"hidden", "edges", "l2", "method"},
                  "the search finds very different models that score alike"}}};
}

Table ScoreFamily(TaskContext context, const FamilyOfSet& which, const Finalists& tuned,
                  const BitMatrix& test) {
  constexpr double kFewestSweeps = 60'000;
  Table table(ScoreSchema().columns);
  const auto finalist = std::ranges::find(tuned.trials, which.family, &TuningTrial::family);
  if (finalist == tuned.trials.end()) return table;
  const BoltzmannMachine& machine = finalist->machine;
  const Context serial = context.kernels.Serial();
  const bool chosen = which.family == tuned.chosen;
  const double seconds = (chosen ? kChosenScoreShare : kOtherScoreShare) * tuned.budget;
  const InferenceOptions options{
      .seed = context.rng(),
      .precision = 0.001 * std::sqrt(static_cast<double>(machine.visible()) / 4),
      .most_sweeps = static_cast<size_t>(std::max(kFewestSweeps, seconds / SweepSeconds(machine)))};
  const Likelihood score = ScoreRows(serial, machine, {test}, options).likelihood;
  const auto with = [&](double log_z) { return score.mean + (score.log_z - log_z); };
  Cell raise;
  Cell raise_se;
  if (chosen && !score.converged && !machine.HasHiddenEdges()) {
    const Moments work = WorkFromRows(serial, machine, test, seconds, context.rng.Fork("raise"));
    raise = with(work.mean);
    raise_se = work.se();
  }
  const std::optional<double> published = PublishedFor(which.data, test.rows(), test.columns());
  table.Add({which.data, which.family, chosen, machine.hidden(), finalist->edges(), finalist->l2,
             finalist->seconds, finalist->likelihood,
             with(std::max({score.log_z, score.log_z_forward, score.log_z_reverse})),
             with(score.log_z_forward), with(score.log_z_reverse), score.error, score.rows_se,
             NameOf(score.method), score.converged, raise, raise_se,
             published ? Cell(*published) : Cell()});
  return table;
}

}  // namespace boltzlab::likelihood
