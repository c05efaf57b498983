#include "core/workflow/predict.h"

#include <fmt/format.h>

#include <numeric>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/infer/queries/rows.h"
#include "core/io/column_choice.h"
#include "core/io/value.h"
#include "core/kernels/memory.h"
#include "core/workflow/unconverged.h"

namespace boltzlab {
namespace {

PredictResult Explained(Conditionals probabilities) {
  PredictResult result{std::move(probabilities)};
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

Conditionals GivenProbabilities(const Context& context, const CompiledModel& model,
                                const Observations& rows, const Probabilities& probabilities,
                                const Units& hidden, InferOptions options, Rng rng) {
  const size_t width = hidden.size();
  Conditionals found{{}, rows.rows(), width, std::vector<double>(rows.rows() * width)};
  std::vector<RowConditionals> summed(rows.rows());  // Of the rows that have no closed form.
  options.passes = kRowPasses;
  options.rows = static_cast<double>(rows.rows());
  context.ForEach(rows.rows(), [&](size_t r) {
    std::vector<double> fields = model.biases();
    for (size_t i = 0; i < rows.columns(); ++i) {
      const double on = probabilities[i].empty() ? rows.values.Get(r, i) : probabilities[i][r];
      if (on > 0) model.Spread(i, on, fields);
    }
    if (rows.MissingIn(r) > 0 || model.HasHiddenEdges()) {
      summed[r] =
          ConditionedModel(model.WithBiases(fields), UnknownIn(model, rows, r), options, hidden)
              .Conditionals(context, rng.Fork(r));
    }
    for (size_t j = 0; j < width; ++j) {
      found.values[r * width + j] =
          summed[r].chances.empty() ? Sigmoid(fields[hidden[j]]) : summed[r].chances[j].value;
    }
  });
  for (size_t r = 0; r < rows.rows(); ++r) {
    if (summed[r].exact) continue;
    ++found.estimated_rows;
    if (!summed[r].converged) found.unconverged_rows.push_back(r);
    found.errors.resize(found.values.size());
    std::ranges::transform(summed[r].chances, &found.errors[r * width], &Quantity::error);
  }
  if (!found.exact()) found.largest_error = std::ranges::max(found.errors);
  return found;
}

}  // namespace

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
  return Explained(FindConditionals(context, machine, rows, targets, infer, Rng(options.seed)));
}

PredictResult TransformRows(const Context& context, const BoltzmannMachine& machine,
                            const Observations& rows, const InferenceOptions& options,
                            const Probabilities& probabilities) {
  RequireHiddenUnits(machine);
  std::vector<uint32_t> hidden(machine.hidden());
  std::iota(hidden.begin(), hidden.end(), machine.visible());
  if (probabilities.empty()) return PredictRows(context, machine, rows, hidden, options);
  return Explained(GivenProbabilities(context, CompiledModel(machine), rows, probabilities, hidden,
                                      CheckedInferOptions(options), Rng(options.seed)));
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
