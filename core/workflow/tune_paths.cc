#include "core/workflow/tune_paths.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/data/row_weights.h"
#include "core/infer/budget.h"
#include "core/infer/queries/likelihood.h"
#include "core/infer/weights.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/forest.h"
#include "core/workflow/tune.h"

namespace boltzlab {
namespace {

constexpr double kSweepsToFindModes = 40'000;

TwoLayers IndependentLayers(const Observations& data) {
  BoltzmannMachine machine(data.columns(), 0, {});
  std::ranges::transform(WeighColumns(data), machine.biases().begin(), &ColumnWeights::log_odds);
  return TwoLayers(machine);
}

}  // namespace

double SweepSeconds(const BoltzmannMachine& machine) {
  return 1e-9 * (static_cast<double>(machine.edges().size()) / 14 +
                 4 * static_cast<double>(machine.units()));
}

double CautiousLikelihood(const Context& context, const BoltzmannMachine& machine,
                          const Observations& training, const Observations& validation,
                          double seconds, Rng rng) {
  constexpr size_t kKnownRows = 1 << 12;
  constexpr double kSecondsOfExactBudget = 0.2;
  BitMatrix known = SpacedRows(training.values, kKnownRows);
  known.Append(SpacedRows(validation.values, kKnownRows).view());
  const double sweeps =
      std::max(seconds / SweepSeconds(machine) - kSweepsToFindModes, kSweepsToFindModes);
  const Likelihood found =
      LogLikelihood(context, machine, validation,
                    {.precision = 0.002 * std::sqrt(static_cast<double>(machine.visible()) / 4),
                     .known_rows = &known,
                     .most_sweeps = static_cast<size_t>(sweeps),
                     .passes = std::max(1.1, kSecondsOfExactBudget / seconds)},
                    rng);
  return found.mean - found.error -
         std::clamp(found.log_z_reverse - found.log_z, 0.0, 0.03 * std::abs(found.mean));
}

TuningPath::TuningPath(const TuningTask& task, Rng rng)
    : descent(task.training, IndependentLayers(task.training)), task_(&task), rng_(rng) {
  Measure();
}

TuningPath TuningPath::Branch(Rng rng) const {
  TuningPath branch = *this;
  branch.rng_ = rng;
  branch.tried.clear();
  branch.inherited += std::exchange(branch.spent, 0);
  return branch;
}

void TuningPath::Spend(double seconds) {
  spent += seconds;
  task_->stage.Advance(seconds);
}

void TuningPath::Measure() {
  const TwoLayers& model = descent.model();
  const Observations& rows = task_->validation;
  trial.edges = model.edges.size();
  trial.pseudo_likelihood = MeanPseudoLikelihood(task_->context, model, rows, Rng(0));
  trial.likelihood.reset();
  Spend(1e-9 * static_cast<double>(rows.rows() * rows.columns()) * (rows.complete() ? 1 : 20) *
        (25 + 0.25 * static_cast<double>(model.hidden())));
}

void TuningPath::Descend(size_t steps, double first_pace, double last_pace) {
  // The threshold is what holds the edges back. This only keeps them finite.
  const double edge_l2 = task_->given_l2.value_or(0.05 / EffectiveRows(task_->training));
  descent.model().AddHiddenUnits(trial.hidden, Rng(rng_()));
  descent.Run(task_->context,
              {steps, {trial.l2, edge_l2, trial.edge_threshold}, first_pace, last_pace},
              Rng(rng_()));
  Spend(static_cast<double>(steps) * descent.StepSeconds());
  trial.steps += steps;
  Measure();
  tried.push_back(trial);
}

void TuningPath::Rewire(size_t each) {
  if (trial.edge_threshold == 0) return;
  descent.Rewire(task_->context, trial.edge_threshold, each * task_->training.columns(),
                 Rng(rng_()));
  Spend(descent.RewireSeconds());
}

void TuningPath::Relax(size_t legs, size_t steps) {
  const bool hidden = trial.hidden > 0;
  // Edges are sought in what the chains get wrong, so these must first have run.
  if (trial.edge_threshold > 0) Descend(hidden ? steps / 2 + 1 : 200);
  std::optional<std::pair<CentredDescent, TuningTrial>> best;
  for (size_t leg = 0, failures = 0; leg < legs; ++leg) {
    Rewire(hidden ? 3 : 6);
    Descend(steps);
    if (!best || trial.pseudo_likelihood > best->second.pseudo_likelihood) {
      best = {descent, trial};
    } else if (++failures > (leg == 1 ? 1 : 0)) {
      break;  // The first two penalties may both be too strong to learn anything.
    }
    if (!hidden) trial.edge_threshold /= std::sqrt(2);
    if (!task_->given_l2) trial.l2 /= 3;
  }
  std::tie(descent, trial) = std::move(best).value();
}

void TuningPath::PlantForest() {
  descent.model() = TwoLayers(ChowLiuForest(task_->context, task_->training));
  trial.forest = true;
  Spend(descent.RewireSeconds() * 4);
  Measure();
  tried.push_back(trial);
}

double TuningPath::ExactStepSeconds(size_t hidden) const {
  const Observations& rows = task_->training;
  double ones = 2;
  for (const ColumnWeights& column : WeighColumns(rows)) ones += Sigmoid(column.log_odds());
  const double clamped = static_cast<double>(rows.rows() * hidden) * (20 + 6 * ones);
  return 1e-9 * (20 * static_cast<double>(rows.columns()) * StatesOf(hidden + 2) +
                 clamped * (rows.complete() ? 1 : StatesOf(hidden)));
}

bool TuningPath::FitExactly(size_t steps) {
  TwoLayers grown = descent.model();
  grown.AddHiddenUnits(trial.hidden, Rng(rng_()));
  BoltzmannMachine fitted = grown.ToMachine();
  const Observations& rows = task_->training;
  const auto exact = ExactLikelihood::ByElimination(fitted, rows, rows.complete() ? 4 : 64);
  if (!exact) return false;
  const FitSummary summary = exact->Maximise(task_->context, {trial.l2, steps}, fitted);
  Spend(static_cast<double>(summary.iterations) * ExactStepSeconds(trial.hidden));
  if (summary.reason == StopReason::kDiverged) return false;
  descent.model() = TwoLayers(fitted);
  trial.steps += summary.iterations;
  Measure();
  tried.push_back(trial);
  return true;
}

void TuningPath::Judge(double seconds) {
  const BoltzmannMachine judged = machine();
  trial.likelihood = CautiousLikelihood(task_->context, judged, task_->training, task_->validation,
                                        seconds, Rng(rng_()));
  if (!trial.forest && !judged.edges().empty())
    Spend(std::max(seconds, 2 * kSweepsToFindModes * SweepSeconds(judged)));
  Restate(trial, tried);
}

void Restate(const TuningTrial& trial, std::vector<TuningTrial>& trials) {
  const auto own = std::ranges::find_if(trials, [&](const TuningTrial& other) {
    return other.steps == trial.steps && other.pseudo_likelihood == trial.pseudo_likelihood;
  });
  (own != trials.end() ? *own : trials.emplace_back()) = trial;
}

}  // namespace boltzlab
