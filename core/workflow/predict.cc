#include "core/workflow/predict.h"

#include <fmt/format.h>

#include <numeric>

#include "core/base/check.h"
#include "core/io/column_choice.h"
#include "core/io/value.h"
#include "core/kernels/memory.h"
#include "core/workflow/unconverged.h"

namespace boltzlab {

std::vector<uint32_t> FindTargets(std::span<const Variable> variables,
                                  const std::vector<std::string>& lists) {
  std::vector<uint32_t> targets;
  const ColumnChoice choice = ChooseColumns("the model", NamesOf(variables), {.columns = lists});
  for (const Column& column : choice.variables) targets.push_back(column.position);
  return targets;
}

PredictResult PredictRows(const Context& context, const BoltzmannMachine& machine,
                          const Observations& rows, std::span<const uint32_t> targets,
                          const InferenceOptions& options) {
  const InferOptions infer = CheckedInferOptions(options);
  RequireMemory(static_cast<double>(rows.rows() * targets.size() * sizeof(double)),
                fmt::format("a table of {} x {} probabilities", rows.rows(), targets.size()), {});
  PredictResult result{FindConditionals(context, machine, rows, targets, infer, Rng(options.seed))};
  const Conditionals& found = result.probabilities;
  if (!found.exact()) {
    result.diagnostics.push_back(
        Note("estimated",
             fmt::format("too much is unknown in {} for exact sums, so the probabilities there are "
                         "estimates, with standard errors of at most {:.2g}",
                         Count(found.estimated_rows, "row"), found.largest_error),
             {{"precision", "", "to trade error for time"}}));
  }
  if (!found.converged()) {
    result.diagnostics.push_back(UnconvergedRows(
        found.unconverged_rows, "the probabilities may be off by more than their errors"));
  }
  return result;
}

PredictResult TransformRows(const Context& context, const BoltzmannMachine& machine,
                            const Observations& rows, const InferenceOptions& options) {
  RequireHiddenUnits(machine);
  std::vector<uint32_t> hidden(machine.hidden());
  std::iota(hidden.begin(), hidden.end(), machine.visible());
  return PredictRows(context, machine, rows, hidden, options);
}

std::vector<std::string> HiddenNames(const BoltzmannMachine& machine) {
  std::vector<std::string> names;
  for (size_t j = 1; j <= machine.hidden(); ++j) names.push_back(fmt::format("hidden{}", j));
  return names;
}

void RequireHiddenUnits(const BoltzmannMachine& machine) {
  if (machine.hidden() > 0) return;
  throw InputError(
      Diagnostic{.code = "no-hidden-units",
                 .message = "the model has no hidden units, so there is nothing to transform to",
                 .remedies = {{"hidden", "", "when fitting"}}});
}

}  // namespace boltzlab
