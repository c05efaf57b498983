#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "cli/analysis_flags.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/figure_flags.h"
#include "cli/own_data.h"
#include "core/analyze/compare.h"
#include "core/base/check.h"
#include "core/io/analysis_json.h"
#include "core/io/analysis_tables.h"
#include "core/io/value.h"
#include "report/findings.h"

namespace boltzlab {
namespace {

struct CompareFlags {
  SharedFitFlags shared;
  CompareOptions options;
  std::string by;
  std::string paired;
  std::string communities;
  bool json = false;
  FigureFlags figures;
};

// Of a table with adjusted p-values, the significant rows, or else the nearest.
std::string LeadingTests(std::string_view what, const ResultTable& tests) {
  constexpr size_t kFewest = 5;
  std::vector<double> p = std::get<std::vector<double>>(
      std::ranges::find(tests, "p_adjusted", &ResultColumn::name)->cells);
  std::ranges::replace_if(p, [](double value) { return std::isnan(value); }, HUGE_VAL);
  if (p.empty()) return "";
  std::vector<size_t> rows(p.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, [&](size_t r) { return p[r]; });
  const size_t significant = std::ranges::count_if(p, [](double value) { return value <= 0.05; });
  rows.resize(std::min(p.size(), std::max(significant, kFewest)));
  return fmt::format("\n{} with an adjusted p-value of at most 0.05: {} of {}. The smallest:\n\n{}",
                     what, significant, p.size(), ToAlignedText(PickRows(tests, rows)));
}

std::string ComparisonAsText(std::span<const Variable> variables,
                             const GroupComparison& comparison) {
  return fmt::format(
      "{}\nNull hypothesis: {}.\nThe largest difference in an edge, and the difference in "
      "strength, in "
      "{}{}:\n\n{}{}{}",
      ToAlignedText(GroupTable(comparison)), NullHypothesis(comparison),
      Count(comparison.permutations, "permutation"), comparison.paired ? " of paired rows" : "",
      ToAlignedText(OverallTestTable(comparison)),
      LeadingTests("Edges", EdgeTestTable(variables, comparison)),
      LeadingTests("Centralities", CentralityTestTable(variables, comparison)));
}

ExitStatus RunCompare(CompareFlags& flags, const Context& context) {
  CheckValues(Declare(flags.options));
  const std::vector<std::string> outputs = CheckFigures(flags.figures);
  CheckFitFlags(flags.shared, outputs);
  if (!flags.communities.empty()) CheckOutputs(outputs, flags.communities);
  if (flags.by.empty()) throw InputError("--by needs the name of a column");
  if (flags.by == flags.paired) throw InputError("--by and --paired name the same column");
  ReadOptions reading = Parsed(flags.shared.data);
  reading.label_columns = {flags.by};
  if (!flags.paired.empty()) reading.label_columns.push_back(flags.paired);
  LabelledTable table = LoadLabelled(flags.shared.path, reading);
  GroupLabels grouping{std::move(table.labels[0].cells)};
  if (!flags.paired.empty()) grouping.paired = std::move(table.labels[1].cells);
  const FitInput input = PrepareFitInput(flags.shared, std::move(table.data));
  const std::vector<Variable>& variables = input.data.variables;
  const Communities communities = LoadCommunities(flags.communities, variables);

  const CompareResult result =
      CompareGroups(context, input.data, ForCopiedRows(grouping, input.source_rows), input.options,
                    flags.options, communities);
  NoticeAll(result.diagnostics);
  Print(flags.json ? ComparisonAsJson(variables, result.comparison)
                   : ComparisonAsText(variables, result.comparison));
  ComparisonFindings findings{input.data,        {},          result.diagnostics,
                              result.comparison, communities, table.labels[0].name};
  for (const FitResult& fit : result.fits) findings.models.push_back(&fit.model);
  OutputFiles files;
  CommitWithReport(flags.figures, findings, files);
  return StatusOf(result.diagnostics);
}

}  // namespace

Command CompareCommand() {
  const auto flags = std::make_shared<CompareFlags>();
  Command command{
      "compare",
      "Tests whether groups of rows have equal edge weights, by permutation",
      {"boltzlab compare data.csv --by group",
       "boltzlab compare data.csv --by group --select l1-ebic --null groups",
       "boltzlab compare waves.csv --by wave --paired id --json"},
      {{"--by", &flags->by, "The column that names each row's group", {}, true},
       {"--paired", &flags->paired, "The column that names a person with a row in every group"},
       {"--json", &flags->json, "Print one JSON object, with every test"},
       CommunitiesFlag(flags->communities)}};
  AddFigureFlag(command, flags->figures, ComparisonFindings::kFigures);
  AddReportFlags(command, flags->figures);
  AddFlags(command, Declare(flags->options));
  AddRefitFlags(command, flags->shared);
  RunInContext(command, [flags](const Context& context) { return RunCompare(*flags, context); });
  return command;
}

}  // namespace boltzlab
