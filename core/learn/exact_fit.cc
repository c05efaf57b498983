#include "core/learn/exact_fit.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/infer/budget.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/missing_cells.h"

namespace boltzlab {
namespace {

// Each round of EM visits every completion of every row, and there are many more rounds than
// passes.
double CompletionsCost(const Observations& data) {
  double cost = 0;
  for (size_t r = 0; r < data.missing.rows(); ++r) cost += StatesOf(data.MissingIn(r)) - 1;
  return 4 * cost;
}

}  // namespace

double EnumerationCost(const BoltzmannMachine& machine) {
  if (machine.HasHiddenEdges()) return 4 * StatesOf(machine.units());
  return StatesOf(machine.visible()) * std::max(1.0, 4 * static_cast<double>(machine.hidden()));
}

ExactFit::ExactFit(const BoltzmannMachine& machine, const Observations& data, double passes) {
  const double enumeration = EnumerationCost(machine) + CompletionsCost(data);
  // Newton's method over all states takes a tenth of the steps, and ends at the last digit. So
  // elimination must be that much cheaper, and is not tried where enumeration takes no time.
  constexpr double kTrifle = 1 << 12;
  const double to_win = data.complete() && machine.hidden() == 0 ? 10 * kExactBudget / enumeration
                                                                 : kExactBudget / enumeration;
  if (enumeration > kTrifle)
    elimination_ = EliminationLikelihood::Plan(machine, data, std::max(passes, to_win));
  if (elimination_) return;
  affordable_ = Affordable(enumeration, passes);
  possible_ =
      (machine.HasHiddenEdges() ? machine.units() : machine.visible()) <= kMaxEnumeratedVariables;
}

FitSummary ExactFit::Run(const Context& context, const LearningTask& task,
                         BoltzmannMachine& machine) const {
  if (machine.layers().empty()) machine.RandomizeHiddenWeights(0.1, task.rng.Fork("start"));
  if (elimination_) return elimination_->Maximise(context, task.l2, machine);
  return FitByEm(context, task, machine, [&](const StateTable& table, Effort effort) {
    ExactOptions options{.l2 = task.l2};
    if (effort == Effort::kBrief) options.max_iterations = machine.hidden() > 0 ? 20 : 1;
    return FitExact(context, table, options, machine);
  });
}

}  // namespace boltzlab
