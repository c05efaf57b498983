#include "core/workflow/predict.h"

#include <memory>

#include "cli/console.h"
#include "cli/own_data.h"
#include "cli/query.h"

namespace boltzlab {
namespace {

struct PredictFlags {
  QueryFlags query;
  std::string path;
  std::vector<std::string> targets;
};

ExitStatus PrintPredictions(const PredictFlags& flags, const Context& context) {
  QueryOutput output(flags.query, {flags.path});
  const NamedModel model = LoadModel(flags.query.model);
  const std::vector<uint32_t> targets = FindTargets(model.variables, flags.targets);
  std::vector<Variable> columns;
  for (const uint32_t target : targets) columns.push_back(model.variables[target]);
  const DataTable data = LoadAligned(flags.query, model, flags.path, true,
                                     flags.targets.empty() ? flags.targets : NamesOf(columns));
  const PredictResult result =
      PredictRows(context, model.machine, data.cells, targets, flags.query.inference);
  NoticeAll(result.diagnostics);
  WriteProbabilities(context, columns, result.probabilities, output);
  return StatusOf(result.diagnostics);
}

}  // namespace

Command PredictCommand() {
  const auto flags = std::make_shared<PredictFlags>();
  Command command{
      "predict",
      "The probability that each cell is 1, given the rest of its row, as CSV",
      {"boltzlab predict model.json data.csv -o probabilities.csv",
       "boltzlab predict model.json new.csv --target relapse"},
      {{"DATA", &flags->path, "A table, whose columns are matched by name", {}, true},
       {"--target", &flags->targets,
        "Only these of the model's variables, as in age,3-8. DATA need not have them"}}};
  AddQueryFlags(command, flags->query);
  RunInContext(command,
               [flags](const Context& context) { return PrintPredictions(*flags, context); });
  return command;
}

}  // namespace boltzlab
