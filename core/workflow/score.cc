#include "core/workflow/score.h"

#include <fmt/format.h>

#include <utility>

namespace boltzlab {

DataTable ReadFor(const NamedModel& model, Input input, ReadOptions options, bool coded) {
  options.expected = coded ? AsBits(model.variables) : model.variables;
  DataTable data = ReadData(std::move(input), options);
  // The bits stand for the model's labels, whatever they were read from.
  if (coded) data.variables = model.variables;
  if ((options.threshold || !options.thresholds.empty()) && options.expected[0].coding) {
    data.diagnostics.push_back(
        Warning("unused-option", "is ignored for the variables whose coding the model holds"));
    data.diagnostics.back().option = "threshold";
  }
  return data;
}

std::vector<Variable> AsBits(std::vector<Variable> variables) {
  for (Variable& variable : variables) variable.coding = Coding();
  return variables;
}

ScoreResult ScoreRows(const Context& context, const BoltzmannMachine& machine,
                      const Observations& rows, InferenceOptions options) {
  CheckValues(Declare(options));
  ScoreResult result{
      LogLikelihood(context, machine, rows, {.precision = options.precision}, Rng(options.seed))};
  const Likelihood& score = result.likelihood;
  if (!score.converged) {
    result.diagnostics = {Warning(
        "not-converged", fmt::format("not converged: annealing reached its cap before its checks "
                                     "passed, with ln Z at {:.2f} forward and {:.2f} in reverse. "
                                     "The score may be too high, by more than its error",
                                     score.log_z_forward, score.log_z_reverse))};
  } else if (score.error > 1.5 * options.precision) {
    result.diagnostics = {
        Note("precision-not-reached",
             fmt::format("annealing reached its cap at an error of {:.2g} nats", score.error))};
  }
  return result;
}

}  // namespace boltzlab
