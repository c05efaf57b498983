// What is shown of the stability of a network's centralities.
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/value.h"
#include "report/page.h"
#include "report/phrases.h"
#include "report/row_plots.h"
#include "report/ruler.h"

namespace boltzlab {
namespace {

Picture StabilityFigure(const Stability& stability) {
  Extent shared{0, 1};
  std::vector<Panel> charts;
  for (const IndexStability& index : stability.indices) {
    if (!IsPlotted(index.index)) continue;
    Series band{"mean, with the middle 95% of the subsamples", kBlue, Mark::kLine};
    Series bar{fmt::format("correlation of {}", kStableCorrelation), kBlack, Mark::kDashed};
    for (const StabilityLevel& level : index.levels) {
      band.points.push_back({100 * level.dropped, level.correlation});
      bar.points.push_back(At(100 * level.dropped, kStableCorrelation));
      shared.Include(level.correlation.low);
    }
    charts.push_back({fmt::format("{}: CS {}", IndexTitle(index.index), Decimal(index.cs)),
                      {"rows dropped (%)"},
                      {"correlation with all rows"},
                      {band, bar}});
  }
  for (Panel& chart : charts) chart.y.range = {shared.low, shared.high};
  return {
      DrawPanels(charts, charts.size() > 4 ? 3 : 2),
      fmt::format("How each index in a subsample correlates with that of all rows. The CS "
                  "coefficient is the largest share of rows that can be dropped while more than "
                  "{} of the correlations stay above {}.",
                  Percent(kStableShare), kStableCorrelation)};
}

// 0 for an index that is stable, 1 for one to read with care, and 2 for one not to read.
size_t GradeOfCs(double cs) { return cs > kGoodCs ? 0 : cs >= kLeastCs ? 1 : 2; }

std::vector<std::string> StabilitySentences(const Stability& stability) {
  std::array<std::vector<std::string>, 3> graded;
  for (const IndexStability& index : stability.indices) {
    graded.at(GradeOfCs(index.cs))
        .push_back(fmt::format("{} (CS {})", IndexName(index.index), Decimal(index.cs)));
  }
  const std::array<std::string, 3> verdicts = {
      fmt::format("is stable: the CS coefficient is above {}", kGoodCs),
      fmt::format("may be read with care: the CS coefficient is from {} to {}", kLeastCs, kGoodCs),
      fmt::format("should not be read: the CS coefficient is below {}", kLeastCs)};
  std::vector<std::string> sentences;
  for (size_t grade = 0; grade < graded.size(); ++grade) {
    if (graded.at(grade).empty()) continue;
    sentences.push_back(fmt::format("The order of the variables by {} {}.",
                                    InWords(graded.at(grade), stability.indices.size()),
                                    verdicts.at(grade)));
  }
  return sentences;
}

Section StabilitySection(const Stability& stability) {
  const std::array<Text, 3> badges = {Text("stable", "", "yes"), Text("with care", "", "mixed"),
                                      Text("not to be read", "", "no")};
  Grid coefficients{{"Index", "CS coefficient", "Order"}};
  Grid levels{{"Index", "Dropped", "Rows left", "Mean correlation", "Middle 95%",
               fmt::format("Above {}", kStableCorrelation)}};
  for (const IndexStability& index : stability.indices) {
    const std::string name = IndexTitle(index.index);
    coefficients.rows.push_back({name, Decimal(index.cs), badges.at(GradeOfCs(index.cs))});
    for (const StabilityLevel& level : index.levels) {
      levels.rows.push_back({name, Percent(level.dropped), std::to_string(level.rows),
                             Decimal(level.correlation.value), EndsOf(level.correlation),
                             Percent(level.agreeing)});
    }
  }
  return {
      "stability",
      "Stability",
      {StabilityFigure(stability), coefficients, Details{"Table of correlations", "", {levels}}}};
}

}  // namespace

Picture DrawFigure(const StabilityFindings& findings, std::string_view kind) {
  if (FigureKind(kind, StabilityFindings::kFigures) == "network")
    return DrawFigure(CentralityFindings{findings.model, findings.communities}, kind);
  return StabilityFigure(findings.stability);
}

std::string ReportPage(const StabilityFindings& findings) {
  Document page{"Stability of centrality in a network of " +
                    Count(findings.model.variables.size(), "variable"),
                StabilitySentences(findings.stability)};
  page.sections = {StabilitySection(findings.stability),
                   {"network", "Network of all rows", {DrawFigure(findings, "network")}}};
  return ComposePage(std::move(page), MethodsText(findings), findings.data, findings.model,
                     findings.diagnostics);
}

std::string MethodsText(const StabilityFindings& findings) {
  const std::vector<StabilityLevel>& levels = findings.stability.indices.at(0).levels;
  const std::string bootstrap = fmt::format(
      "Its stability was assessed by a case-dropping bootstrap (Epskamp et al., 2018): the whole "
      "fit was repeated on {} drawn without replacement, at {} of dropped observations from {} to "
      "{}. The correlation stability (CS) coefficient is the largest of those shares up to which "
      "more than {} of the subsamples had a Pearson correlation above {} with the index of the "
      "full sample.",
      Count(findings.stability.subsamples, "subsample"), Count(levels.size(), "share"),
      Percent(levels.front().dropped), Percent(levels.back().dropped), Percent(kStableShare),
      kStableCorrelation);
  return ComposeMethods(findings.data, std::array{&findings.model},
                        std::array{CentralitySentence(findings.communities), bootstrap},
                        findings.diagnostics);
}

}  // namespace boltzlab
