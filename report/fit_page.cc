// What is shown of a fit: its network, its edges and centralities with their intervals, and how
// well it accounts for the data.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/text.h"
#include "core/io/export.h"
#include "core/io/value.h"
#include "report/lettering.h"
#include "report/network_picture.h"
#include "report/page.h"
#include "report/phrases.h"
#include "report/row_plots.h"

namespace boltzlab {
namespace {

bool HasIntervals(const FitFindings& fit) { return fit.appraisal.uncertainty.resamples > 0; }

// Those with an interval, or without a bootstrap the edges between variables; the strongest first.
std::vector<PairInterval> PairsOf(const FitFindings& fit) {
  std::vector<PairInterval> pairs = fit.appraisal.uncertainty.pairs;
  if (!HasIntervals(fit)) {
    for (const auto& [a, b, weight] : LinksOf(fit.model.machine)) {
      if (b < fit.model.variables.size()) pairs.push_back({{a, b}, {weight, weight, weight}});
    }
  }
  std::ranges::stable_sort(pairs, std::greater(),
                           [](const PairInterval& pair) { return std::abs(pair.weight.value); });
  return pairs;
}

// Null if they were not made.
const DifferenceTests* TestsOf(const FitFindings& fit, std::string_view of) {
  const auto found = std::ranges::find(fit.appraisal.differences, of, &DifferenceTests::of);
  return found == fit.appraisal.differences.end() || found->tests.empty() ? nullptr : &*found;
}

// Lines hide each other once they are many, and a unit has more than a dozen of them on average.
bool IsTooDenseToDraw(const BoltzmannMachine& machine) {
  constexpr size_t kFewEdges = 150;
  constexpr size_t kEdgesPerUnit = 6;
  return LinksOf(machine).size() > std::max(kFewEdges, kEdgesPerUnit * machine.units());
}

Picture EdgeFigure(const FitFindings& fit) {
  const Symbol absent{.outline = "#777777"};
  std::vector<PairDots> pairs;
  for (const PairInterval& pair : PairsOf(fit))
    pairs.push_back({pair.pair, {{pair.weight, pair.weight.value == 0 ? absent : NthSymbol(0)}}});
  if (!HasIntervals(fit)) return PlotPairs(fit.model.variables, pairs, {}, "The edges' weights.");
  const size_t n = fit.model.variables.size();
  const bool shrunken = fit.appraisal.uncertainty.shrunken;
  std::vector key = {KeyEntry{
      shrunken ? "edge, with 95% interval of the shrunken estimate" : "edge, with 95% interval",
      NthSymbol(0), Pen{kBlue.colour, 1.3}}};
  if (!pairs.empty() && pairs.back().dots[0].at.value == 0)
    key.push_back({"not selected", absent, Pen{absent.outline, 1.3}});
  return PlotPairs(
      fit.model.variables, pairs, key,
      fmt::format(
          "The weight of {}, with its 95% bootstrap interval{}.",
          pairs.size() == n * (n - 1) / 2 ? "every pair" : "each pair that some resample selected",
          shrunken ? " of the shrunken estimate" : ""));
}

Picture CentralityFigure(const FitFindings& fit) {
  const std::vector<CentralityIntervals>& intervals = fit.appraisal.uncertainty.centralities;
  if (intervals.empty())
    return DrawFigure(CentralityFindings{fit.model, {}, fit.appraisal.centralities}, "centrality");
  return PlotCentralities(
      fit.model.variables, std::array{intervals},
      {KeyEntry{"estimate, with its bootstrap interval", NthSymbol(0), Pen{kBlue.colour, 1.3}}},
      "The centrality of each variable, in order of strength, with a bootstrap interval that spans "
      "at least the middle 95% of the resamples.");
}

Picture DifferenceFigure(const FitFindings& fit, bool of_edges) {
  const DifferenceTests* tests = TestsOf(fit, of_edges ? "weight" : "strength");
  if (tests == nullptr) return NoticePicture("There are no differences to test.");
  const std::vector<Variable>& variables = fit.model.variables;
  const BoltzmannMachine& machine = fit.model.machine;
  if (of_edges) return PlotDifferences(variables, machine.edges(), machine.weights(), tests->tests);
  return PlotDifferences(variables, {}, fit.appraisal.centralities.at(0).values, tests->tests);
}

std::string NetworkFinding(const FitFindings& fit) {
  const std::vector<Variable>& variables = fit.model.variables;
  std::vector<PairInterval> edges = PairsOf(fit);
  std::erase_if(edges, [](const PairInterval& pair) { return pair.weight.value == 0; });
  const size_t hidden = fit.model.machine.hidden();
  std::string finding = fmt::format("Of the {} of variables, {} linked by an edge",
                                    Count(variables.size() * (variables.size() - 1) / 2, "pair"),
                                    edges.empty()       ? "none is"
                                    : edges.size() == 1 ? "1 is"
                                                        : fmt::format("{} are", edges.size()));
  if (edges.empty()) {
    return finding + (hidden > 0 ? "; the variables depend on each other through the hidden units."
                                 : ". That does not show them to be independent.");
  }
  const auto negative =
      std::ranges::count_if(edges, [](const PairInterval& edge) { return edge.weight.value < 0; });
  const auto positive = std::ssize(edges) - negative;
  if (positive > 0 && negative > 0) {
    finding += fmt::format(": {} positive and {} negative.", positive, negative);
  } else {
    finding += fmt::format(", {} {}.", edges.size() == 1 ? "which is" : "all",
                           positive > 0 ? "positive" : "negative");
  }
  std::vector<std::string> strongest;
  for (const PairInterval& edge : std::span(edges).first(std::min<size_t>(3, edges.size()))) {
    const bool first = strongest.empty();
    const std::string interval =
        HasIntervals(fit) ? (first ? ", 95% interval " : ", ") + EndsOf(edge.weight) : "";
    strongest.push_back(fmt::format("{} ({}{}{})", PairName(variables, edge.pair),
                                    first ? "weight " : "", Decimal(edge.weight.value), interval));
  }
  finding +=
      fmt::format(" The strongest {} {}.", edges.size() == 1 ? "is" : "are", InWords(strongest));
  if (HasIntervals(fit)) {
    const auto is_clear = [](const PairInterval& edge) {
      return edge.weight.low > 0 || edge.weight.high < 0;
    };
    finding += fmt::format(" The interval excludes 0 for {} of the {}.",
                           std::ranges::count_if(edges, is_clear), Count(edges.size(), "edge"));
  }
  std::vector<std::string> loose = ShownNames(variables);
  for (const PairInterval& edge : edges) loose[edge.pair.a] = loose[edge.pair.b] = "";
  std::erase(loose, "");
  if (!loose.empty() && hidden == 0) finding += " Without any edge: " + InWords(loose) + ".";
  return finding;
}

std::string CentralityFinding(const FitFindings& fit) {
  std::vector<std::string> sentences;
  for (const Centrality& centrality : fit.appraisal.centralities) {
    if (centrality.index != "strength" && centrality.index != "bridge_strength") continue;
    const std::vector<double>& values = centrality.values;
    std::vector<size_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](size_t i) { return std::isnan(values[i]) || values[i] == 0; });
    if (order.empty()) continue;
    std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return values[i]; });
    std::vector<std::string> leaders;
    for (const size_t i : std::span(order).first(std::min<size_t>(3, order.size())))
      leaders.push_back(
          fmt::format("{} ({})", InLine(ShownName(fit.model.variables[i])), Decimal(values[i])));
    sentences.push_back(
        fmt::format("{} is greatest for {}.", IndexTitle(centrality.index), InWords(leaders)));
    const DifferenceTests* tests = TestsOf(fit, centrality.index);
    if (tests == nullptr) continue;
    const auto is_lower = [&](const DifferenceTest& test) {
      return (test.first == order[0] && test.difference.low > 0) ||
             (test.second == order[0] && test.difference.high < 0);
    };
    const auto lower = std::ranges::count_if(tests->tests, is_lower);
    sentences.push_back(fmt::format("The bootstrap sets {} above {} of the other {}.",
                                    InLine(ShownName(fit.model.variables[order[0]])),
                                    lower == 0 ? "none" : std::to_string(lower),
                                    Count(values.size() - 1, "variable")));
  }
  return Join(sentences, " ");
}

Section EdgeSection(const FitFindings& fit) {
  constexpr size_t kMostRows = 2000;
  std::vector<PairInterval> pairs = PairsOf(fit);
  std::string lead =
      fmt::format("A weight is the log odds ratio of two variables with all others{} held fixed.",
                  fit.model.machine.hidden() > 0 ? " and the hidden units" : "");
  Grid grid{{"Variable", "Variable", "Weight"}};
  if (HasIntervals(fit)) {
    grid.header.insert(grid.header.end(), {"95% interval", "Kept"});
    lead += " Kept, in the table, is the share of resamples that selected the edge.";
  }
  const std::string title =
      pairs.size() > kMostRows
          ? fmt::format("Table of the strongest {} of {} pairs", kMostRows, pairs.size())
          : "Table of " + Count(pairs.size(), "pair");
  pairs.resize(std::min(pairs.size(), kMostRows));
  for (const auto& [pair, weight, kept] : pairs) {
    grid.rows.push_back({ShownName(fit.model.variables[pair.a]),
                         ShownName(fit.model.variables[pair.b]),
                         weight.value == 0 ? "not selected" : Decimal(weight.value)});
    if (HasIntervals(fit))
      grid.rows.back().insert(grid.rows.back().end(), {EndsOf(weight), Percent(kept)});
  }
  Section section{"edges", "Edges", {Paragraph{lead}, EdgeFigure(fit), Details{title, "", {grid}}}};
  if (TestsOf(fit, "weight") != nullptr) section.blocks.emplace_back(DifferenceFigure(fit, true));
  return section;
}

Section CentralitySection(const FitFindings& fit) {
  Grid grid{{"Variable"}};
  for (const Variable& variable : fit.model.variables) grid.rows.push_back({ShownName(variable)});
  for (const auto& [index, values] : fit.appraisal.centralities) {
    grid.header.push_back(IndexTitle(index));
    for (size_t i = 0; i < values.size(); ++i) {
      const int places = index == "closeness" ? 4 : index == "betweenness" ? 1 : 2;
      grid.rows[i].emplace_back(Decimal(values[i], places));
    }
  }
  Section section{
      "centrality",
      "Centrality",
      {Paragraph{
           "Strength sums the sizes of a variable's weights, and expected influence the weights "
           "with their signs. Closeness and betweenness are measured along shortest paths. "
           "Read an order only if a stability analysis supports its index."},
       CentralityFigure(fit), Details{"Table of centralities", "", {grid}}}};
  if (TestsOf(fit, "strength") != nullptr)
    section.blocks.emplace_back(DifferenceFigure(fit, false));
  return section;
}

}  // namespace

Picture DrawFigure(const FitFindings& findings, std::string_view kind) {
  kind = FigureKind(kind, FitFindings::kFigures);
  const FitAppraisal& appraisal = findings.appraisal;
  if (kind == "network" || kind == "weights")
    return DrawFigure(CentralityFindings{findings.model, appraisal.communities}, kind);
  if (kind == "edges") return EdgeFigure(findings);
  if (kind == "centrality") return CentralityFigure(findings);
  if (kind.ends_with("differences")) return DifferenceFigure(findings, kind == "edge-differences");
  if (findings.drawn.contains(std::string(kind))) return findings.drawn.at(std::string(kind));
  if (kind != "agreement") return NoticePicture("This figure was not asked for.");
  if (!appraisal.assessment) return NoticePicture("The model was not set against its data.");
  return PlotAgreement(*appraisal.assessment);
}

std::string ReportPage(const FitFindings& findings) {
  const NamedModel& model = findings.model;
  const size_t hidden = model.machine.hidden();
  Document page{fmt::format("A network of {}{}", Count(model.variables.size(), "variable"),
                            hidden > 0 ? " and " + Count(hidden, "hidden unit") : ""),
                {NetworkFinding(findings)}};
  page.sections.push_back(
      {"network",
       "Network",
       {DrawFigure(findings, IsTooDenseToDraw(model.machine) ? "weights" : "network")}});
  if (!PairsOf(findings).empty()) page.sections.push_back(EdgeSection(findings));
  if (const std::string central = CentralityFinding(findings); !central.empty()) {
    page.lead.push_back(central);
    page.sections.push_back(CentralitySection(findings));
  }
  for (const auto& [kind, picture] : findings.drawn)
    page.sections.push_back(
        {kind, kind == "curve" ? "Learning curve" : Capitalised(kind), {picture}});
  if (const std::optional<Assessment>& assessment = findings.appraisal.assessment) {
    page.lead.push_back(AgreementFinding(*assessment));
    page.sections.push_back(AgreementSection(model, *assessment));
  }
  return ComposePage(std::move(page), MethodsText(findings), findings.data, model,
                     findings.diagnostics);
}

std::string MethodsText(const FitFindings& findings) {
  const auto& uncertainty = findings.appraisal.uncertainty;
  std::vector<std::string> analysis;
  if (!CentralityFinding(findings).empty())
    analysis.push_back(CentralitySentence(findings.appraisal.communities));
  if (HasIntervals(findings)) {
    analysis.push_back(
        fmt::format("Intervals are 95% percentile intervals over {}, in each of which the whole "
                    "fit was repeated (Epskamp et al., 2018). They are intervals of the {}.",
                    Count(uncertainty.resamples, "bootstrap resample"),
                    uncertainty.shrunken ? "lasso's shrunken estimate, and not of the true weight"
                                         : "weight, a conditional log odds ratio"));
    analysis.emplace_back(uncertainty.shrunken || findings.model.machine.hidden() > 0
                              ? "An edge that a resample did not select counted as 0."
                              : "For every pair, selected or not, they rest on a debiased estimate "
                                "from node-wise logistic regressions (van de Geer et al., 2014), "
                                "and on its linear change in each resample. Those of centralities "
                                "also span the values in the resamples' own networks.");
  }
  if (TestsOf(findings, "weight") != nullptr || TestsOf(findings, "strength") != nullptr) {
    analysis.emplace_back(
        "Two weights or centralities were taken to differ if the interval of their difference "
        "excluded 0, with no adjustment for the number of tests.");
  }
  return ComposeMethods(findings.data, std::array{&findings.model}, analysis, findings.diagnostics);
}

}  // namespace boltzlab
