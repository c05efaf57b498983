#include "core/workflow/score.h"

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
  ScoreResult result{LogLikelihood(context, machine, rows, {}, Rng(options.seed))};
  if (!result.likelihood.converged) {
    result.diagnostics = {
        Warning("not-converged", "the annealed runs disagree, so the true error may be larger")};
  }
  return result;
}

}  // namespace boltzlab
