#include "core/workflow/sample.h"

#include <memory>
#include <utility>

#include "cli/console.h"
#include "cli/own_data.h"
#include "cli/query.h"
#include "core/io/export.h"
#include "core/workflow/given.h"

namespace boltzlab {
namespace {

struct SampleFlags {
  QueryFlags query;
  uint64_t count = 0;
  bool labels = false;
  std::vector<std::string> given;
};

ExitStatus PrintSamples(const SampleFlags& flags, const Context& context) {
  QueryOutput output(flags.query, {});
  const NamedModel model = LoadModel(flags.query.model);
  std::vector<Given> given;
  for (const std::string& text : flags.given) given.push_back(ParseGiven(model.variables, text));
  const Observations evidence = EvidenceOf(model.variables, given, flags.labels);
  std::string header = CsvHeader(model.variables);  // Waits until nothing can be refused.
  const auto print = [&](const BitMatrix& rows) {
    constexpr size_t kCellsAtOnce = size_t{1} << 20;
    const size_t step = DivideUp(kCellsAtOnce, rows.columns());
    output.Write(std::exchange(header, {}));
    for (size_t first = 0; first < rows.rows(); first += step) {
      output.Write(CsvRows(model.variables, {rows.Rows(first, std::min(first + step, rows.rows()))},
                           flags.labels));
    }
  };
  const SampleResult result =
      SampleRowsGiven(context, model.machine, evidence, flags.count, flags.query.inference, print);
  NoticeAll(result.diagnostics);
  output.Write(header);
  output.Commit();
  return StatusOf(result.diagnostics);
}

}  // namespace

Command SampleCommand() {
  const auto flags = std::make_shared<SampleFlags>();
  Command command{
      "sample",
      "Draws rows from a model, as CSV",
      {"boltzlab sample model.json -n 1000 --seed 7 > samples.csv",
       "boltzlab sample model.json -n 1000 --given smoker=yes --given cough=1"},
      {{"-n", &flags->count, "How many rows", {}, true},
       {"--given", &flags->given, "NAME=VALUE: hold a variable at 0, 1 or one of its labels"},
       {"--labels", &flags->labels, "Print the data's own labels rather than 0 and 1"}}};
  AddModelFlags(command, flags->query);
  RunInContext(command, [flags](const Context& context) { return PrintSamples(*flags, context); });
  return command;
}

}  // namespace boltzlab
