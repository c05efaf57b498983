// What is shown of a comparison of groups.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/io/export.h"
#include "core/io/value.h"
#include "report/figure.h"
#include "report/lettering.h"
#include "report/network_picture.h"
#include "report/page.h"
#include "report/phrases.h"
#include "report/row_plots.h"

namespace boltzlab {
namespace {

bool Differs(const FamilyTest& test) { return test.p_adjusted <= kTestLevel; }

// Labels as short as 1, f or yes mean little alone, and become "sex = f".
std::vector<std::string> GroupNames(const ComparisonFindings& findings) {
  const std::vector<ComparedGroup>& groups = findings.comparison.groups;
  const bool terse = std::ranges::all_of(
      groups, [](const ComparedGroup& group) { return group.label.size() <= 5; });
  std::vector<std::string> names;
  for (const ComparedGroup& group : groups)
    names.push_back((terse ? InLine(findings.by) + " = " : "") + InLine(group.label));
  return names;
}

std::vector<KeyEntry> GroupKey(const ComparisonFindings& findings) {
  std::vector<KeyEntry> key;
  for (const std::string& name : ShortNames(GroupNames(findings), kTextSize, 260))
    key.push_back({name, NthSymbol(key.size())});
  return key;
}

Picture GroupNetworks(const ComparisonFindings& findings) {
  const std::vector<std::string> names = ShortNames(GroupNames(findings), kTextSize, 190);
  std::vector<NetworkPanel> networks;
  for (size_t g = 0; g < names.size(); ++g) {
    networks.push_back({fmt::format("{} (n = {})", names[g], findings.comparison.groups[g].rows),
                        LinksOf(findings.models[g]->machine)});
  }
  return DrawNetworks({ShownNames(findings.data.variables), findings.communities}, networks);
}

Picture GroupEdges(const ComparisonFindings& findings) {
  std::vector<PairDots> pairs;
  for (const auto& [pair, test] : findings.comparison.edges) {
    std::vector<Dot> dots;
    for (const double weight : test.values)
      dots.push_back({{weight, weight, weight}, NthSymbol(dots.size())});
    pairs.push_back({pair, dots, Differs(test)});
  }
  std::vector<KeyEntry> key = GroupKey(findings);
  if (std::ranges::any_of(pairs, &PairDots::starred))
    key.push_back({fmt::format("* adjusted p ≤ {}", kTestLevel)});
  return PlotPairs(findings.data.variables, pairs, key,
                   "The weight in each group of every pair that is an edge in some group. An edge "
                   "that was not selected is at 0.");
}

Picture GroupCentralities(const ComparisonFindings& findings) {
  std::vector<std::vector<CentralityIntervals>> groups;
  for (size_t g = 0; g < findings.models.size(); ++g) {
    Centralities indices;
    for (const auto& [index, tests] : findings.comparison.centralities) {
      indices.push_back({index});
      for (const FamilyTest& test : tests) indices.back().values.push_back(test.values[g]);
    }
    groups.push_back(WithoutErrors(indices));
  }
  return PlotCentralities(
      findings.data.variables, groups, GroupKey(findings),
      "The centrality of each variable in each group, in order of mean strength.");
}

Panel PermutationChart(const char* name, const char* statistic, const OverallTest& test) {
  constexpr size_t kBins = 30;
  // A few fits with huge weights would squeeze all others into one column.
  std::vector<double> sorted = test.permuted;
  std::ranges::sort(sorted);
  const double bulk =
      sorted.empty() ? 0 : std::min(sorted.back(), 2 * sorted[sorted.size() * 9 / 10]);
  const double top = 1.02 * std::max(test.statistic, bulk);
  const double step = (top > 0 ? top : 1) / kBins;
  std::array<double, kBins + 1> counts = {};
  for (const double value : sorted) ++counts.at(std::min(kBins, static_cast<size_t>(value / step)));
  const double beyond = counts.back();
  const Series rest{beyond > 0 ? "all larger values" : "",
                    kGrey,
                    Mark::kColumns,
                    {At((kBins - 0.5) * step, 0), At((kBins + 0.5) * step, beyond)}};
  Series columns{"permutations", kSky, Mark::kColumns};
  for (size_t bin = 0; bin < kBins; ++bin)
    columns.points.push_back(At((static_cast<double>(bin) + 0.5) * step, counts.at(bin)));
  const Series observed{
      "observed",
      kBlack,
      Mark::kDashed,
      {At(test.statistic, 0), At(test.statistic, 1.05 * std::ranges::max(counts))}};
  return {fmt::format("{}: p = {}", name, PValueText(test.p_value)),
          {statistic},
          {.label = "permutations", .whole = true},
          {columns, rest, observed}};
}

Picture PermutationFigure(const GroupComparison& comparison) {
  const std::array charts = {
      PermutationChart("Structure", "largest difference in a weight", comparison.structure),
      PermutationChart("Global strength", "difference in the sum of |weights|",
                       comparison.strength)};
  return {DrawPanels(charts, 2),
          fmt::format("Each statistic in {} of the groups' labels, and its observed value.",
                      Count(comparison.permutations, "permutation"))};
}

std::string OverallFinding(const ComparisonFindings& findings) {
  const GroupComparison& comparison = findings.comparison;
  const auto verdict = [](const OverallTest& test) {
    return test.p_value <= kTestLevel ? "The networks differ"
                                      : "The networks are not shown to differ";
  };
  std::string largest = "no group has an edge";
  if (!comparison.edges.empty()) {
    const auto edge = std::ranges::max_element(
        comparison.edges, {}, [](const EdgeTest& pair) { return pair.test.statistic; });
    largest = fmt::format("the largest difference in a weight is {}, for {}",
                          Decimal(comparison.structure.statistic),
                          PairName(findings.data.variables, edge->pair));
  }
  std::vector<std::string> strengths = GroupNames(findings);
  for (size_t g = 0; g < strengths.size(); ++g)
    strengths[g] = Decimal(comparison.groups[g].strength) + " for " + strengths[g];
  return fmt::format("{} in structure (p = {}): {}. {} in global strength (p = {}), which is {}.",
                     verdict(comparison.structure), PValueText(comparison.structure.p_value),
                     largest, verdict(comparison.strength), PValueText(comparison.strength.p_value),
                     InWords(strengths));
}

std::string DetailFinding(const ComparisonFindings& findings) {
  const std::vector<Variable>& variables = findings.data.variables;
  const auto with_p = [](const std::string& name, const FamilyTest& test) {
    return fmt::format("{} (p = {})", name, PValueText(test.p_adjusted));
  };
  std::vector<std::string> edges;
  for (const auto& [pair, test] : findings.comparison.edges) {
    if (Differs(test)) edges.push_back(with_p(PairName(variables, pair), test));
  }
  std::string finding = "After adjusting for the number of tests, ";
  finding += edges.empty() ? "no single edge is shown to differ."
                           : fmt::format("the groups differ in {}: {}.",
                                         Count(edges.size(), "edge"), InWords(edges));
  bool any = false;
  for (const auto& [index, tests] : findings.comparison.centralities) {
    std::vector<std::string> names;
    for (size_t i = 0; i < tests.size(); ++i) {
      if (Differs(tests[i])) names.push_back(with_p(InLine(ShownName(variables[i])), tests[i]));
    }
    if (names.empty()) continue;
    any = true;
    finding += fmt::format(" {} differs for {}.", IndexTitle(index), InWords(names));
  }
  return any ? finding : finding + " No variable's centrality is shown to differ.";
}

std::vector<std::string> ComparisonCautions(const GroupComparison& comparison) {
  std::vector<std::string> cautions;
  if (std::max(comparison.structure.p_value, comparison.strength.p_value) > kTestLevel) {
    cautions.emplace_back(
        "A test that finds no difference does not show that the networks are equal: small groups "
        "give it little power.");
  }
  const auto [least, most] = std::ranges::minmax(comparison.groups, {}, &ComparedGroup::rows);
  if (4 * most.rows > 5 * least.rows) {
    cautions.push_back(fmt::format(
        "The groups have from {} to {} rows. Fewer rows tend to give fewer selected edges, so the "
        "pictures may differ for that reason alone. The tests allow for it.",
        least.rows, most.rows));
  }
  return cautions;
}

// Of the tests with the least p-values, if there are very many.
Details TestTable(const ComparisonFindings& findings, const std::string& subject,
                  std::vector<std::pair<std::string, const FamilyTest*>> tests) {
  constexpr size_t kMostRows = 500;
  std::erase_if(tests, [](const auto& named) { return std::isnan(named.second->statistic); });
  std::ranges::stable_sort(tests, {}, [](const auto& named) {
    return std::pair(named.second->p_adjusted, named.second->p_value);
  });
  std::string title = "Table of tests: " + subject;
  if (tests.size() > kMostRows) {
    title += fmt::format(" (the {} of {} with the least p)", kMostRows, tests.size());
    tests.resize(kMostRows);
  }
  Grid grid{GroupNames(findings)};
  grid.header.insert(grid.header.begin(), "");
  grid.header.insert(grid.header.end(), {"Difference", "p", "Adjusted p"});
  const int places = subject == "closeness" ? 4 : 2;
  for (const auto& [name, test] : tests) {
    std::vector<Text> row = {name};
    for (const double value : test->values) row.emplace_back(Decimal(value, places));
    row.insert(row.end(), {Decimal(test->statistic, places), PValueText(test->p_value),
                           PValueText(test->p_adjusted)});
    grid.rows.push_back(row);
  }
  return {title, "", {grid}};
}

std::vector<Section> ComparisonSections(const ComparisonFindings& findings) {
  const GroupComparison& comparison = findings.comparison;
  const std::vector<Variable>& variables = findings.data.variables;
  Grid groups{{Capitalised(findings.by), "Rows", "Edges", "Global strength"}};
  for (size_t g = 0; g < comparison.groups.size(); ++g) {
    const ComparedGroup& group = comparison.groups[g];
    groups.rows.push_back({group.label, std::to_string(group.rows),
                           std::to_string(LinksOf(findings.models[g]->machine).size()),
                           Decimal(group.strength)});
  }
  std::vector<Section> sections = {{"networks", "Networks", {GroupNetworks(findings), groups}},
                                   {"tests", "Overall tests", {PermutationFigure(comparison)}}};
  if (comparison.edges.empty()) return sections;

  std::vector<std::pair<std::string, const FamilyTest*>> named;
  for (const auto& [pair, test] : comparison.edges)
    named.emplace_back(PairName(variables, pair), &test);
  sections.push_back(
      {"edges", "Edges", {GroupEdges(findings), TestTable(findings, "edges", named)}});
  sections.push_back({"centrality", "Centrality", {GroupCentralities(findings)}});
  for (const auto& [index, tests] : comparison.centralities) {
    named.clear();
    for (size_t i = 0; i < tests.size(); ++i)
      named.emplace_back(ShownName(variables[i]), &tests[i]);
    sections.back().blocks.emplace_back(TestTable(findings, IndexName(index), named));
  }
  return sections;
}

}  // namespace

std::string NullHypothesis(const GroupComparison& comparison) {
  return comparison.null == "weights"
             ? "the groups have equal edge weights, and may differ in their biases"
             : "the groups are alike in every way, so unequal rates of ones count as a difference "
               "too";
}

Picture DrawFigure(const ComparisonFindings& findings, std::string_view kind) {
  kind = FigureKind(kind, ComparisonFindings::kFigures);
  if (kind == "network") return GroupNetworks(findings);
  if (kind == "edges") return GroupEdges(findings);
  if (kind == "centrality") return GroupCentralities(findings);
  return PermutationFigure(findings.comparison);
}

std::string ReportPage(const ComparisonFindings& findings) {
  const Document page{
      fmt::format("Networks of {}, compared by {}",
                  Count(findings.data.variables.size(), "variable"), findings.by),
      {OverallFinding(findings), DetailFinding(findings),
       fmt::format("The null hypothesis is that {}.", NullHypothesis(findings.comparison))},
      ComparisonSections(findings)};
  return ComposePage(page, MethodsText(findings), findings.data, *findings.models.at(0),
                     findings.diagnostics, ComparisonCautions(findings.comparison));
}

std::string MethodsText(const ComparisonFindings& findings) {
  const GroupComparison& comparison = findings.comparison;
  std::vector<std::string> labels;
  for (const ComparedGroup& group : comparison.groups) labels.push_back(InLine(group.label));
  std::vector<std::string> analysis = {CentralitySentence(findings.communities)};
  analysis.push_back(fmt::format(
      "The groups, defined by the variable “{}” ({}), were compared with the network comparison "
      "test (van Borkulo et al., 2023), in {} of their labels{}, in each of which the whole fit "
      "was repeated. The null hypothesis was that {}.",
      findings.by, InWords(labels, labels.size()), Count(comparison.permutations, "permutation"),
      comparison.paired ? " within each set of paired observations" : "",
      NullHypothesis(comparison)));
  if (comparison.null == "weights") {
    analysis.emplace_back(
        "Labels were therefore swapped with the odds of a logistic regression of the group on the "
        "variables, as a conditional permutation test (Berrett et al., 2020).");
  }
  if (findings.data.cells.clustered())
    analysis.emplace_back("The observations that a cluster had in one group were moved together.");
  if (comparison.gaps_fixed) {
    analysis.emplace_back(
        "As the groups lacked cells at different rates, the patterns of missing cells stayed with "
        "their groups.");
  }
  analysis.push_back(fmt::format(
      "The statistics were the largest difference in any weight (structure), and the difference in "
      "the sum of the absolute weights (global strength){}. The p-values of single edges, and of "
      "the variables under each index, were adjusted by the step-down maximum statistic (Westfall "
      "& Young, 1993). The level was {}.",
      comparison.groups.size() > 2 ? ", a difference being the range over the groups" : "",
      kTestLevel));
  return ComposeMethods(findings.data, findings.models, analysis, findings.diagnostics);
}

}  // namespace boltzlab
