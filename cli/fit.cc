#include <algorithm>
#include <memory>

#include "cli/analysis_flags.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/figure_flags.h"
#include "cli/output_files.h"
#include "cli/own_data.h"
#include "core/analyze/assess.h"
#include "core/analyze/centrality.h"
#include "core/analyze/uncertainty.h"
#include "core/base/check.h"
#include "core/io/analysis_tables.h"
#include "core/io/export.h"
#include "core/workflow/fit_options.h"
#include "report/findings.h"

namespace boltzlab {
namespace {

constexpr uint64_t kUsualResamples = 200;

// Files that are made from the resamples.
struct BootstrapPaths {
  std::string pairs;
  std::string centrality;
  std::string differences;
  std::string draws;

  bool any() const { return !(pairs + centrality + differences + draws).empty(); }
};

struct FitFlags {
  SharedFitFlags shared;
  std::string output;
  std::string validation;
  FigureFlags figures;
  std::string edges;
  std::string graphml;
  std::string spins;
  std::string communities;
  BootstrapPaths tables;
  std::optional<uint64_t> bootstrap;  // Its default depends on what is to be written.
};

void AddBootstrapTables(const Context& context, const BootstrapPaths& paths, const FitInput& input,
                        const BootstrapResult& bootstrap, const Communities& communities,
                        OutputFiles& files) {
  const NamedModel& model = bootstrap.fit.model;
  if (!paths.pairs.empty() || !paths.centrality.empty()) {
    const Uncertainty uncertainty = UncertaintyOf(
        context, input.options, bootstrap,
        paths.pairs.empty() ? WhichPairs::kEverChosen : WhichPairs::kAll, communities);
    if (!paths.pairs.empty())
      files.Add(paths.pairs, ToCsv(PairIntervalTable(model.variables, uncertainty)));
    if (!paths.centrality.empty())
      files.Add(paths.centrality, ToCsv(CentralityIntervalTable(model.variables, uncertainty)));
  }
  if (!paths.differences.empty()) {
    files.Add(paths.differences,
              ToCsv(DifferenceTable(model, TestDifferences(context, bootstrap, communities))));
  }
  if (!paths.draws.empty())
    files.Add(paths.draws, ToCsv(DrawTable(model.variables, bootstrap.draws)));
}

bool DrawsDifferences(const FigureFlags& figures) {
  return figures.Draws("edge-differences") || figures.Draws("strength-differences");
}

bool ShowsIntervals(const FigureFlags& figures) {
  return !figures.report.empty() || figures.Draws("edges") || figures.Draws("centrality") ||
         DrawsDifferences(figures);
}

FitAppraisal AppraisalFor(const FigureFlags& figures, const Context& context, const FitInput& input,
                          const BootstrapResult& bootstrap, const Communities& communities) {
  const bool assessment = !figures.report.empty() || figures.Draws("agreement");
  if (!assessment && !ShowsIntervals(figures) && figures.methods.empty()) return {communities};
  return AppraiseFit(context, input.data.cells, input.options, bootstrap, communities,
                     {assessment, DrawsDifferences(figures)});
}

// What is wrong for any data is said before a long read.
void CheckBeforeFit(const FitFlags& flags) {
  const BootstrapPaths& tables = flags.tables;
  const std::vector<std::string> outputs = CheckFigures(
      flags.figures, {flags.output, flags.edges, flags.graphml, flags.spins, tables.pairs,
                      tables.centrality, tables.differences, tables.draws});
  CheckFitFlags(flags.shared, outputs);
  if (flags.output.empty()) throw InputError("-o needs the name of a file");
  if (!flags.validation.empty()) {
    if (flags.validation == "-" && (flags.shared.path == "-" || flags.shared.graph == "-"))
      throw InputError("--validation cannot be standard input too");
    CheckOutputs(outputs, flags.validation);
  }
  if (flags.figures.Draws("centrality") || !flags.communities.empty())
    RefuseTuning(flags.shared.fit);
  if (!flags.communities.empty()) CheckOutputs(outputs, flags.communities);
  if (tables.any() && flags.shared.fit.bootstrap == 0)
    throw InputError("--pairs, --centrality, --differences and --draws need a --bootstrap above 0");
  const bool draws_differences = DrawsDifferences(flags.figures);
  if (draws_differences && flags.shared.fit.bootstrap == 0)
    throw InputError("a figure of differences needs a --bootstrap above 0");
  if (!tables.centrality.empty() || !tables.differences.empty() || draws_differences ||
      flags.figures.Draws("centrality"))
    RequireNetwork(0, HiddenUnitsOf(flags.shared.fit), {});
}

// It is read as DATA was, with the same variables, codings and kind of weights.
Observations LoadValidation(const FitFlags& flags, const DataTable& data) {
  ReadOptions options = Parsed(flags.shared.data);
  options.threshold.reset();
  options.thresholds.clear();
  DataTable rows = LoadDataFor({data.variables}, flags.validation, options, false);
  ApplyWeights(rows, flags.shared.weights);
  return std::move(rows.cells);
}

ExitStatus NoticeOfAssessment(const FitAppraisal& appraisal) {
  const std::optional<Assessment>& found = appraisal.assessment;
  if (!found || (found->converged && (!found->held_out || found->held_out->model.converged)))
    return ExitStatus::kDone;
  Notice(
      "warning: not converged: annealing for the held-out likelihood, or for the model's side "
      "of the figures, did not pass its checks");
  return ExitStatus::kNotConverged;
}

ExitStatus RunFit(FitFlags& flags, const Context& context) {
  // Until it is read, an empty table stands for it in the check of the options.
  if (!flags.validation.empty()) flags.shared.fit.validation = std::make_shared<Observations>();
  const bool resampled =
      (ShowsIntervals(flags.figures) && !flags.shared.fit.tune) || flags.tables.any();
  if (flags.tables.any() || DrawsDifferences(flags.figures)) RefuseTuning(flags.shared.fit);
  flags.shared.fit.bootstrap = flags.bootstrap.value_or(resampled ? kUsualResamples : 0);
  flags.shared.fit.pairwise = flags.figures.Draws("centrality");
  CheckBeforeFit(flags);

  FitInput input = LoadFitInput(flags.shared);
  if (!flags.validation.empty())
    input.options.validation = std::make_shared<Observations>(LoadValidation(flags, input.data));
  const Communities communities = LoadCommunities(flags.communities, input.data.variables);
  const BootstrapResult bootstrap = Bootstrap(context, input.data, input.options);
  const FitResult& fit = bootstrap.fit;
  NoticeAll(fit.diagnostics);

  OutputFiles files;
  files.Add(flags.output, ToJson(fit.model));
  if (!flags.edges.empty()) files.Add(flags.edges, EdgesAsCsv(fit.model));
  if (!flags.graphml.empty()) files.Add(flags.graphml, ToGraphMl(fit.model));
  if (!flags.spins.empty()) files.Add(flags.spins, SpinsAsCsv(fit.model));
  AddBootstrapTables(context, flags.tables, input, bootstrap, communities, files);
  const FitFindings findings{input.data, fit.model, fit.diagnostics,
                             AppraisalFor(flags.figures, context, input, bootstrap, communities)};
  CommitWithReport(flags.figures, findings, files);
  return std::max(StatusOf(fit.diagnostics), NoticeOfAssessment(findings.appraisal));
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
       "boltzlab fit data.csv -o rbm.json --hidden 20",
       "boltzlab fit train.csv -o best.json --tune --validation valid.csv"},
      {{"-o,--output", &flags->output, "The model file to write", {}, true},
       {"--validation", &flags->validation,
        "Other rows of the same variables, on which to stop early or to tune"},
       {"--edges", &flags->edges, "Write the edge list as CSV"},
       {"--graphml", &flags->graphml, "Write the network as GraphML"},
       {"--spins", &flags->spins, "Write the parameters in -1/+1 coding, as CSV"},
       {"--pairs", &flags->tables.pairs, "Write an interval for every pair, edge or not, as CSV"},
       {"--centrality", &flags->tables.centrality, "Write the centralities' intervals as CSV"},
       {"--differences", &flags->tables.differences,
        "Write tests between edges, and between variables' centralities, as CSV"},
       {"--draws", &flags->tables.draws, "Write the edges of every resample as CSV"},
       CommunitiesFlag(flags->communities)}};
  AddFigureFlag(command, flags->figures, FitFindings::kFigures);
  AddReportFlags(command, flags->figures);
  AddFitFlags(command, flags->shared);
  *std::ranges::find(command.flags, "--bootstrap", &Flag::name) = {
      "--bootstrap", &flags->bootstrap,
      fmt::format("Resamples for the intervals (default: {} if an output needs them, and else 0)",
                  kUsualResamples)};
  RunInContext(command, [flags](const Context& context) { return RunFit(*flags, context); });
  return command;
}

}  // namespace boltzlab
