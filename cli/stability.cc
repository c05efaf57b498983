#include <fmt/format.h>

#include <memory>

#include "cli/analysis_flags.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/figure_flags.h"
#include "cli/own_data.h"
#include "core/analyze/stability.h"
#include "core/io/analysis_json.h"
#include "core/io/result_table.h"
#include "report/findings.h"

namespace boltzlab {
namespace {

struct StabilityFlags {
  SharedFitFlags shared;
  StabilityOptions options;
  std::string communities;
  bool json = false;
  FigureFlags figures;
};

const char* ReadingOf(double cs) {
  if (cs < kLeastCs) return "too unstable to read";
  return cs > kGoodCs ? "stable" : "to be read with care";
}

std::string StabilityAsText(const Stability& stability) {
  ResultTable cs = EmptyTable({"index", "cs", "reading"}, {});
  ResultTable means = EmptyTable({}, {"dropped", "rows"});
  for (const StabilityLevel& level : stability.indices[0].levels)
    AddRow(means, {}, {level.dropped, static_cast<double>(level.rows)});
  for (const IndexStability& index : stability.indices) {
    AddRow(cs, {index.index, fmt::format("{:.2f}", index.cs), ReadingOf(index.cs)}, {});
    std::vector<double> column;
    for (const StabilityLevel& level : index.levels) column.push_back(level.correlation.value);
    means.push_back({index.index, column});
  }
  return fmt::format(
      "The largest share of the {} rows that can be dropped while the index keeps a correlation\n"
      "above {} with that of all rows, in more than {}% of subsamples:\n\n{}\n"
      "Mean correlations, over {} subsamples in all:\n\n{}",
      stability.rows, kStableCorrelation, 100 * kStableShare, ToAlignedText(cs),
      stability.subsamples, ToAlignedText(means));
}

ExitStatus RunStability(StabilityFlags& flags, const Context& context) {
  CheckValues(Declare(flags.options));
  const std::vector<std::string> outputs = CheckFigures(flags.figures);
  CheckFitFlags(flags.shared, outputs);
  if (!flags.communities.empty()) CheckOutputs(outputs, flags.communities);
  const FitInput input = LoadFitInput(flags.shared);
  const Communities communities = LoadCommunities(flags.communities, input.data.variables);
  const StabilityResult result =
      MeasureStability(context, input.data, input.options, flags.options, communities);
  NoticeAll(result.diagnostics);
  Print(flags.json ? StabilityAsJson(result.stability) : StabilityAsText(result.stability));
  OutputFiles files;
  CommitWithReport(flags.figures,
                   StabilityFindings{input.data, result.fit.model, result.diagnostics,
                                     result.stability, communities},
                   files);
  return StatusOf(result.diagnostics);
}

}  // namespace

Command StabilityCommand() {
  const auto flags = std::make_shared<StabilityFlags>();
  Command command{"stability",
                  "Whether the centralities would hold with fewer rows: the CS coefficient",
                  {"boltzlab stability data.csv --select l1-ebic",
                   "boltzlab stability data.csv --subsamples 500 --json"},
                  {{"--json", &flags->json, "Print one JSON object, with every correlation"},
                   CommunitiesFlag(flags->communities)}};
  AddFigureFlag(command, flags->figures, StabilityFindings::kFigures);
  AddReportFlags(command, flags->figures);
  AddFlags(command, Declare(flags->options));
  AddRefitFlags(command, flags->shared);
  RunInContext(command, [flags](const Context& context) { return RunStability(*flags, context); });
  return command;
}

}  // namespace boltzlab
