#include <algorithm>
#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/output_files.h"
#include "cli/own_data.h"
#include "core/analyze/assess.h"
#include "core/analyze/bootstrap.h"
#include "core/base/check.h"
#include "core/io/export.h"
#include "core/workflow/fit_options.h"
#include "report/fit_page.h"

namespace boltzlab {
namespace {

constexpr uint64_t kResamplesForReport = 200;

struct FitFlags {
  std::string path;
  std::string output;
  std::string report;
  std::string edges;
  std::string graphml;
  std::string spins;
  FitOptions fit;
  std::optional<uint64_t> bootstrap;  // Its default depends on --report.
  TableOptions data;
};

std::string ReportPage(const Context& context, const DataTable& data, const FitOptions& options,
                       const FitResult& fit) {
  std::vector<std::string> notes;
  for (const Diagnostics* part : {&data.diagnostics, &fit.diagnostics})
    std::ranges::transform(*part, std::back_inserter(notes), Worded);
  const Assessment assessment = Assess(context, data.cells, options, fit.model.machine);
  Diagnostics problems;
  std::string page = FitPage(context, {fit.model, assessment, options.bootstrap, notes}, problems);
  NoticeAll(problems);
  return page;
}

void RunFit(const FitFlags& flags, const Context& context) {
  FitOptions options = flags.fit;
  options.bootstrap = flags.bootstrap.value_or(flags.report.empty() ? 0 : kResamplesForReport);
  Validate(options);  // What is wrong for any data is said before a long read.
  if (flags.output.empty()) throw InputError("-o needs the name of a file");
  CheckOutputs({flags.output, flags.report, flags.edges, flags.graphml, flags.spins}, flags.path);

  const DataTable data = LoadData(flags.path, Parsed(flags.data));
  const FitResult fit = FitWithIntervals(context, data, options);
  NoticeAll(fit.diagnostics);

  OutputFiles files;
  if (!flags.report.empty()) files.Add(flags.report, ReportPage(context, data, options, fit));
  files.Add(flags.output, ToJson(fit.model));
  if (!flags.edges.empty()) files.Add(flags.edges, EdgesAsCsv(fit.model));
  if (!flags.graphml.empty()) files.Add(flags.graphml, ToGraphMl(fit.model));
  if (!flags.spins.empty()) files.Add(flags.spins, SpinsAsCsv(fit.model));
  files.Commit();
}

}  // namespace

Command FitCommand() {
  const auto flags = std::make_shared<FitFlags>();
  Command command{
      "fit",
      "Fits a Boltzmann machine to a binary table",
      {"boltzlab fit data.csv -o model.json",
       "boltzlab fit ratings.csv --threshold 3 -o model.json --report report.html",
       "boltzlab fit data.csv -o model.json --select l1-ebic --bootstrap 500 --edges edges.csv",
       "boltzlab fit data.csv -o rbm.json --hidden 20"},
      {{"DATA", &flags->path, "A table, or - for standard input", {}, true},
       {"-o,--output", &flags->output, "The model file to write", {}, true},
       {"--report", &flags->report,
        fmt::format("Write a report, as one HTML page; it makes {} the default of --bootstrap",
                    kResamplesForReport)},
       {"--edges", &flags->edges, "Write the edge list as CSV"},
       {"--graphml", &flags->graphml, "Write the network as GraphML"},
       {"--spins", &flags->spins, "Write the parameters in -1/+1 coding, as CSV"}}};
  AddFlags(command, Declare(flags->fit));
  std::ranges::find(command.flags, "--bootstrap", &Flag::name)->target = &flags->bootstrap;
  AddFlags(command, Declare(flags->data));
  RunInContext(command, [flags](const Context& context) { RunFit(*flags, context); });
  return command;
}

}  // namespace boltzlab
