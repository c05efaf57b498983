#include <fmt/format.h>

#include <memory>

#include "cli/console.h"
#include "cli/own_data.h"
#include "cli/query.h"
#include "core/workflow/predict.h"

namespace boltzlab {
namespace {

struct TransformFlags {
  QueryFlags query;
  std::string path;
};

ExitStatus PrintHiddenUnits(const TransformFlags& flags, const Context& context) {
  QueryOutput output(flags.query, {flags.path});
  const NamedModel model = LoadModel(flags.query.model);
  RequireHiddenUnits(model.machine);
  const DataTable data = LoadAligned(flags.query, model, flags.path, true);
  const PredictResult result =
      TransformRows(context, model.machine, data.cells, flags.query.inference);
  NoticeAll(result.diagnostics);
  std::vector<Variable> columns;
  for (const std::string& name : HiddenNames(model.machine)) columns.push_back({name});
  WriteProbabilities(context, columns, result.probabilities, output);
  return StatusOf(result.diagnostics);
}

}  // namespace

Command TransformCommand() {
  const auto flags = std::make_shared<TransformFlags>();
  Command command{"transform",
                  "The probability that each hidden unit is 1, given a row's known cells, as CSV",
                  {"boltzlab transform rbm.json data.csv -o features.csv"},
                  {{"DATA", &flags->path, "A table, whose columns are matched by name", {}, true}}};
  AddQueryFlags(command, flags->query);
  RunInContext(command,
               [flags](const Context& context) { return PrintHiddenUnits(*flags, context); });
  return command;
}

}  // namespace boltzlab
