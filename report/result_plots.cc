#include "report/result_plots.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/io/export.h"
#include "report/lettering.h"
#include "report/phrases.h"

namespace boltzlab {
namespace {

// The places of the `most` values that are largest in size, from the greatest value down.
std::vector<size_t> Foremost(std::span<const double> values, std::span<const double> sizes,
                             size_t most) {
  std::vector<size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return std::abs(sizes[i]); });
  order.resize(std::min(most, order.size()));
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return values[i]; });
  return order;
}

// The picture says it too, since it may travel without its caption.
void NoteCut(size_t shown, size_t all, std::string_view things, std::vector<KeyEntry>& key,
             std::string& caption) {
  if (shown == all) return;
  key.push_back({fmt::format("Shown are the strongest {} of {} {}.", shown, all, things)});
  caption += " " + key.back().label;
}

}  // namespace

Picture NoticePicture(const std::string& sentence) {
  Canvas canvas;
  canvas.Write({canvas.width() / 2, 25}, sentence);
  return {canvas.Svg(50), sentence};
}

bool IsPlotted(const std::string& index) {
  return index != "expected_influence_2" && index != "bridge_expected_influence" &&
         index != "predictability_gain";
}

std::vector<std::string> VariableLabels(std::span<const Variable> variables) {
  return ShortNames(ShownNames(variables), kRowTextSize, 170);
}

std::vector<std::string> PairLabels(std::span<const Variable> variables,
                                    std::span<const Edge> pairs) {
  const std::vector<std::string> names = ShortNames(ShownNames(variables), kRowTextSize, 110);
  std::vector<std::string> labels;
  for (const auto [a, b] : pairs) labels.push_back(InLine(names[a]) + " – " + names[b]);
  return labels;
}

Picture PlotPairs(std::span<const Variable> variables, std::vector<PairDots> pairs,
                  std::span<const KeyEntry> key, std::string caption) {
  if (pairs.empty()) return NoticePicture("There are no edges between variables.");
  std::vector<Edge> edges;
  std::vector<double> middles;
  std::vector<double> sizes;
  for (const PairDots& pair : pairs) {
    edges.push_back(pair.pair);
    double& middle = middles.emplace_back();
    double& size = sizes.emplace_back();
    for (const Dot& dot : pair.dots) {
      // Among absent edges, the interval settles the order.
      const double value = dot.at.value + 1e-9 * (dot.at.low + dot.at.high);
      middle += value;
      size = std::max(size, std::abs(value));
    }
  }
  const std::vector<std::string> labels = PairLabels(variables, edges);
  std::vector<DotRow> all;
  for (size_t p = 0; p < pairs.size(); ++p)
    all.push_back({(pairs[p].starred ? "* " : "") + labels[p], {std::move(pairs[p].dots)}});
  std::vector<DotRow> rows;
  for (const size_t p : Foremost(middles, sizes, DotColumnsCapacity(all))) rows.push_back(all[p]);
  std::vector<KeyEntry> entries(key.begin(), key.end());
  NoteCut(rows.size(), all.size(), "pairs", entries, caption);
  return {DrawDotColumns(rows, "weight", entries), caption};
}

Picture PlotCentralities(std::span<const Variable> variables,
                         std::span<const std::vector<CentralityIntervals>> groups,
                         std::span<const KeyEntry> key, std::string caption) {
  std::vector<double> totals(variables.size());
  for (const std::vector<CentralityIntervals>& indices : groups) {
    for (size_t i = 0; i < totals.size(); ++i) totals[i] += indices.at(0).values[i].value;
  }
  const std::vector<size_t> order = Foremost(totals, totals, kMostPlotRows);
  const std::vector<std::string> labels = VariableLabels(variables);
  std::vector<DotRow> rows;
  for (const size_t i : order) rows.push_back({labels[i]});
  std::vector<std::string> titles;
  for (size_t k = 0; k < groups[0].size(); ++k) {
    if (!IsPlotted(groups[0][k].index)) continue;
    const auto is_flat = [&](const std::vector<CentralityIntervals>& indices) {
      return std::ranges::all_of(indices[k].values,
                                 [](Interval at) { return at.value == 0 && at.low == at.high; });
    };
    if (k > 0 && std::ranges::all_of(groups, is_flat)) {
      caption +=
          fmt::format(" {} is 0 for every variable.", Capitalised(IndexName(groups[0][k].index)));
      continue;
    }
    titles.push_back(Capitalised(IndexName(groups[0][k].index)));
    for (size_t r = 0; r < rows.size(); ++r) {
      std::vector<Dot>& dots = rows[r].panels.emplace_back();
      for (size_t g = 0; g < groups.size(); ++g)
        dots.push_back({groups[g][k].values[order[r]], NthSymbol(g)});
    }
  }
  std::vector<KeyEntry> entries(key.begin(), key.end());
  NoteCut(rows.size(), variables.size(), "variables", entries, caption);
  return {DrawDotPanels(rows, titles, entries), caption};
}

std::vector<CentralityIntervals> WithoutErrors(const Centralities& centralities) {
  std::vector<CentralityIntervals> indices;
  for (const auto& [index, values] : centralities) {
    indices.push_back({index});
    for (const double value : values) indices.back().values.push_back({value, value, value});
  }
  return indices;
}

Picture PlotDifferences(std::span<const std::string> labels, std::span<const double> values,
                        std::span<const DifferenceTest> tests, std::string_view things,
                        std::string caption) {
  std::set<std::pair<size_t, size_t>> differing;
  for (const DifferenceTest& test : tests) {
    if (test.significant()) differing.emplace(test.first, test.second);
  }
  const std::vector<size_t> order = Foremost(values, values, kMostPlotRows);
  std::vector<std::string> shown;
  for (const size_t i : order) shown.push_back(labels[i]);
  const auto differ = [&](size_t a, size_t b) {
    return differing.contains({std::min(order[a], order[b]), std::max(order[a], order[b])});
  };
  std::vector<KeyEntry> note;
  NoteCut(order.size(), labels.size(), things, note, caption);
  return {DrawDifferences(shown, differ, note), caption};
}

}  // namespace boltzlab
