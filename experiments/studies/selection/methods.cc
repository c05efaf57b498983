#include "experiments/studies/selection/methods.h"

#include <utility>

#include "core/select/selector.h"
#include "core/workflow/fit.h"
#include "core/workflow/score.h"

namespace boltzlab::selection {

std::vector<Method> Methods(const Settings& settings) {
  std::vector<Method> methods;
  for (const Selector& selector : Selectors()) {
    if (selector.name == "chow-liu") continue;  // The study is of graphs that may have cycles.
    methods.push_back({std::string(selector.name),
                       selector.name == kAuto.key
                           ? FitOptions()
                           : FitOptions{.select = std::string(selector.name),
                                        .alpha = settings.Number("selection.alpha"),
                                        .gamma = settings.Number("selection.gamma"),
                                        .folds = settings.Count("selection.folds"),
                                        .candidates = settings.Count("selection.candidates")}});
  }
  methods.push_back({std::string(kRefitted.key), {.refit = true}});
  return methods;
}

FittedModel FitRows(TaskContext context, const FitOptions& options, const BitMatrix& rows) {
  DataTable table{.cells = {rows}};
  for (size_t c = 1; c <= rows.columns(); ++c) table.variables.push_back({std::to_string(c)});
  FitOptions seeded = options;
  seeded.seed = context.rng();
  FitResult result = Fit(context.kernels.Serial(), table, seeded);
  return {std::move(result.model.machine), result.converged};
}

Likelihood LikelihoodOf(const Kernels& kernels, const BoltzmannMachine& machine,
                        const BitMatrix& rows, Rng rng) {
  return ScoreRows(kernels, machine, {rows}, {.seed = rng()}).likelihood;
}

double FitCost(const FitOptions& options, size_t rows, size_t variables) {
  const auto n = static_cast<double>(variables);
  if (options.hidden > 0) {
    return 1.5e-10 * n *
           static_cast<double>(options.hidden.value_or(0) * options.epochs.value_or(1) * rows);
  }
  const double full_fit = 7e-10 * n * n * static_cast<double>(rows + 2000);
  const size_t trials = options.select.ends_with("-cv") ? options.folds * options.candidates : 0;
  return full_fit * (2 + static_cast<double>(trials) / 2) + 5e-6 * n * n;
}

double LikelihoodCost(size_t variables) {
  return 3e-5 * static_cast<double>(variables * variables);
}

}  // namespace boltzlab::selection
