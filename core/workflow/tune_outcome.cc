#include <fmt/format.h>

#include <string>

#include "core/base/text.h"
#include "core/io/value.h"
#include "core/workflow/tune.h"

namespace boltzlab {
namespace {

std::string TrialAsText(const TuningTrial& trial) {
  std::string text =
      fmt::format("hidden={} edges={} l2={:.3g}", trial.hidden, trial.edges, trial.l2);
  if (trial.forest) text += " forest";
  if (trial.edge_threshold > 0) text += fmt::format(" threshold={:.3g}", trial.edge_threshold);
  text += fmt::format(" steps={} pseudo_loglik={:.4f}", trial.steps, trial.pseudo_likelihood);
  if (trial.likelihood) text += fmt::format(" loglik={:.4f}", *trial.likelihood);
  return text;
}

}  // namespace

void RecordTuning(const Tuning& tuning, FitRecord& record) {
  RecordedValues& outcome = record.outcome;
  outcome["selector"] = std::string("tuned");
  outcome["tune_budget"] = tuning.budget;
  outcome["tune_spent"] = tuning.spent;
  outcome["validation_rows"] = uint64_t{tuning.validation_rows};
  outcome["validation_held_out"] = tuning.held_out;
  if (tuning.finalists.empty()) return;
  outcome["tune_chosen"] = TrialAsText(tuning.finalists[tuning.best].trial);
  for (size_t k = 0; k < tuning.trials.size(); ++k)
    outcome[fmt::format("tune_trial_{:02}", k + 1)] = TrialAsText(tuning.trials[k]);
}

Diagnostic DescribeTuning(const Tuning& tuning) {
  if (tuning.finalists.empty()) return Note("selection", "no column varies, so nothing was tuned");
  const TuningTrial& best = tuning.finalists[tuning.best].trial;
  std::vector<std::string> scores;
  for (const TuningFinalist& finalist : tuning.finalists) {
    scores.push_back(
        fmt::format("{} {:.3f}", finalist.trial.family(), finalist.trial.likelihood.value()));
  }
  return Note(
      "selection",
      fmt::format(
          "tuned: {} and {} between variables, after {} in {:.3g} of {:.3g} nominal CPU "
          "seconds. Log-likelihood of {} in the columns that vary, less any error of "
          "annealing, and flattered by the choice: {}",
          Count(best.hidden, "hidden unit"), Count(best.edges, "edge"),
          Count(tuning.trials.size(), "trial"), tuning.spent, tuning.budget,
          Count(tuning.validation_rows, tuning.held_out ? "held-out row" : "validation row"),
          Join(scores, ", ")));
}

Diagnostics OverBudget(const Tuning& tuning) {
  if (tuning.spent <= 1.25 * tuning.budget) return {};
  return {Warning("over-budget",
                  fmt::format("even a hasty search of this table takes {:.2g} nominal CPU seconds",
                              tuning.spent),
                  {{"budget", "", "well above that for a better model"}})};
}

}  // namespace boltzlab
