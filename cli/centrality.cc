#include <memory>
#include <optional>

#include "cli/analysis_flags.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/figure_flags.h"
#include "cli/own_data.h"
#include "core/analyze/centrality.h"
#include "core/base/check.h"
#include "core/io/analysis_tables.h"
#include "report/findings.h"

namespace boltzlab {
namespace {

struct CentralityFlags {
  std::string model;
  std::string path;
  std::string communities;
  bool coded = false;
  FigureFlags figures;
  TableOptions data;
  WeightOptions weights;
};

ExitStatus RunCentrality(const CentralityFlags& flags, const Context& context) {
  if (flags.path.empty() && !flags.data.weights.empty())
    throw InputError("--weights names a column of DATA, and there is no DATA");
  const std::vector<std::string> outputs = CheckFigures(flags.figures);
  for (const std::string& input : {flags.model, flags.path, flags.communities})
    CheckOutputs(outputs, input);
  const NamedModel model = LoadModel(flags.model);
  const Communities communities = LoadCommunities(flags.communities, model.variables);
  RequireNetwork(model.variables.size(), model.machine.hidden(), communities);
  std::optional<DataTable> data;
  if (!flags.path.empty())
    data = Weighed(LoadDataFor(model, flags.path, Parsed(flags.data), flags.coded), flags.weights);
  const CentralityResult result =
      MeasureCentrality(context, model, communities, data ? &data->cells : nullptr);
  NoticeAll(result.diagnostics);
  Print(ToCsv(CentralityTable(model.variables, result.indices)));
  const CentralityFindings findings{model, communities, result.indices};
  OutputFiles files;
  CommitWithFigures(
      flags.figures, [&](std::string_view kind) { return DrawFigure(findings, kind).svg; }, files);
  return StatusOf(result.diagnostics);
}

}  // namespace

Command CentralityCommand() {
  const auto flags = std::make_shared<CentralityFlags>();
  Command command{
      "centrality",
      "How central each variable is in a model's network, as CSV",
      {"boltzlab centrality model.json",
       "boltzlab centrality model.json data.csv --communities scales.csv > centrality.csv"},
      {{"MODEL.json", &flags->model, "From fit, or written by hand", {}, true},
       {"DATA", &flags->path, "A table, for how well each variable is predicted in held-out rows"},
       CommunitiesFlag(flags->communities),
       {"--coded", &flags->coded, "The table holds 0 and 1 rather than the model's labels"}}};
  AddFigureFlag(command, flags->figures, CentralityFindings::kFigures);
  AddFlags(command, Declare(flags->data));
  AddFlags(command, DeclareWeights(flags->data));
  AddFlags(command, Declare(flags->weights));
  RunInContext(command, [flags](const Context& context) { return RunCentrality(*flags, context); });
  return command;
}

}  // namespace boltzlab
