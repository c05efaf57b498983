#include "report/row_plots.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/base/math.h"
#include "core/io/export.h"
#include "core/io/value.h"
#include "report/lettering.h"
#include "report/phrases.h"
#include "report/ruler.h"

namespace boltzlab {
namespace {

constexpr double kRowTextSize = 10;
constexpr size_t kMostPlotRows = 64;  // What a page holds.
constexpr double kPanelGap = 14;
constexpr double kLeastPanelWidth = 100 + kPanelGap;
constexpr double kLaneStep = 3;  // From one dot of a row down to the next, so that none is hidden.

// Of the variables, or of the pairs if there are any.
std::vector<std::string> RowLabels(std::span<const Variable> variables,
                                   std::span<const Edge> pairs) {
  std::vector<std::string> names =
      ShortNames(ShownNames(variables), kRowTextSize, pairs.empty() ? 170 : 110);
  if (pairs.empty()) return names;
  std::vector<std::string> labels;
  for (const auto [a, b] : pairs) labels.push_back(InLine(names[a]) + " – " + names[b]);
  return labels;
}

double LabelRoom(std::span<const std::string> labels) {
  double room = 0;
  for (const std::string& label : labels)
    room = std::max(room, TextWidth(label, kRowTextSize) + 10);
  return room;
}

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

struct DotPanel {
  std::string title;
  std::vector<std::string> labels;  // Empty if it shares those of the panel to its left.
  std::vector<std::vector<Dot>> rows;
};

Extent ExtentOf(std::span<const DotPanel> panels) {
  Extent extent{0, 0};
  for (const DotPanel& panel : panels) {
    for (const std::vector<Dot>& dots : panel.rows) {
      for (const Dot& dot : dots) {
        for (const double value : {dot.at.value, dot.at.low, dot.at.high}) extent.Include(value);
      }
    }
  }
  return extent;
}

void DrawDots(Canvas& canvas, const DotPanel& panel, const Box& area, double pitch, Extent extent) {
  const Ruler ruler(extent, area.left, area.right);
  const auto top_of = [&](size_t row) { return area.top + pitch * static_cast<double>(row); };
  for (size_t r = 0; r < panel.rows.size(); r += 2)
    canvas.Fill({area.left, top_of(r), area.right, top_of(r + 1)}, "#f5f5f5");
  ruler.DrawBelow(canvas, area);
  canvas.Stroke({{ruler(0), area.top}, {ruler(0), area.bottom}}, {"#777777"});
  canvas.Write({area.centre().x, 13}, panel.title, {.bold = true});
  for (size_t r = 0; r < panel.rows.size(); ++r) {
    const double middle = top_of(r) + pitch / 2;
    if (!panel.labels.empty())
      canvas.Write({area.left - 5, middle}, panel.labels[r], {Anchor::kEnd, kRowTextSize});
    double y = middle - kLaneStep * (static_cast<double>(panel.rows[r].size()) - 1) / 2;
    for (const auto& [at, symbol] : panel.rows[r]) {
      if (at.low < at.high)
        canvas.Stroke({{ruler(at.low), y}, {ruler(at.high), y}}, {symbol.outline, 1.3});
      if (std::isfinite(at.value)) canvas.Stamp({ruler(at.value), y}, symbol, 2.5);
      y += kLaneStep;
    }
  }
}

// Side by side, as SVG. If an `axis` is named, the panels share its range.
std::string DrawPanels(std::span<const DotPanel> panels, const std::string& axis,
                       std::span<const KeyEntry> key) {
  const auto count = static_cast<double>(panels.size());
  double labels = 0;
  double width = kLeastPanelWidth;
  for (const DotPanel& panel : panels) {
    labels += LabelRoom(panel.labels);
    width = std::max(width, TextWidth(panel.title, kBoldSize) + 6);
  }
  width = std::max(width, (kFigureWidth - labels) / count);
  Canvas canvas(labels + count * width);
  const std::vector<std::vector<Dot>>& rows = panels[0].rows;
  const double pitch =
      (rows.size() > 30 ? 9.5 : 13.5) + kLaneStep * static_cast<double>(rows[0].size());
  const double top = panels[0].title.empty() ? 8 : 24;
  const double bottom = top + pitch * static_cast<double>(rows.size());
  for (double left = 0; const DotPanel& panel : panels) {
    left += LabelRoom(panel.labels);
    const Box area{left, top, left + width - kPanelGap, bottom};
    DrawDots(canvas, panel, area, pitch, ExtentOf(axis.empty() ? std::span(&panel, 1) : panels));
    canvas.Write({area.centre().x, bottom + 27}, axis);
    left += width;
  }
  return canvas.Svg(canvas.Key(key, bottom + (axis.empty() ? 24 : 38)) + 4);
}

}  // namespace

Picture NoticePicture(const std::string& sentence) {
  Canvas canvas;
  canvas.Write({canvas.width() / 2, 25}, sentence);
  return {canvas.Svg(50), sentence};
}

bool IsPlotted(const std::string& index) {
  return !IsListed(index, "expected_influence_2,bridge_expected_influence,predictability_gain");
}

Picture PlotPairs(std::span<const Variable> variables, std::span<const PairDots> pairs,
                  std::vector<KeyEntry> key, std::string caption) {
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
  const std::vector<std::string> labels = RowLabels(variables, edges);
  // A long list goes on in further columns.
  const size_t most_columns = std::max<size_t>(
      1, static_cast<size_t>(1.1 * kFigureWidth / (LabelRoom(labels) + kLeastPanelWidth)));
  const std::vector<size_t> order = Foremost(middles, sizes, most_columns * kMostPlotRows);
  const size_t length = DivideUp(order.size(), std::min(DivideUp(order.size(), 45), most_columns));
  std::vector<DotPanel> columns(DivideUp(order.size(), length));
  for (size_t r = 0; const size_t p : order) {
    DotPanel& column = columns[r++ / length];
    column.labels.push_back((pairs[p].starred ? "* " : "") + labels[p]);
    column.rows.push_back(pairs[p].dots);
  }
  NoteCut(order.size(), pairs.size(), "pairs", key, caption);
  return {DrawPanels(columns, "weight", key), caption};
}

Picture PlotCentralities(std::span<const Variable> variables,
                         std::span<const std::vector<CentralityIntervals>> groups,
                         std::vector<KeyEntry> key, std::string caption) {
  std::vector<double> totals(variables.size());
  for (const std::vector<CentralityIntervals>& indices : groups) {
    for (size_t i = 0; i < totals.size(); ++i) totals[i] += indices.at(0).values[i].value;
  }
  const std::vector<size_t> order = Foremost(totals, totals, kMostPlotRows);
  std::vector<DotPanel> panels;
  for (size_t k = 0; k < groups[0].size(); ++k) {
    if (!IsPlotted(groups[0][k].index)) continue;
    const auto is_flat = [&](const std::vector<CentralityIntervals>& indices) {
      return std::ranges::all_of(indices[k].values,
                                 [](Interval at) { return at.value == 0 && at.low == at.high; });
    };
    const std::string title = IndexTitle(groups[0][k].index);
    if (k > 0 && std::ranges::all_of(groups, is_flat)) {
      caption += fmt::format(" {} is 0 for every variable.", title);
      continue;
    }
    panels.push_back({title});
    for (const size_t i : order) {
      std::vector<Dot>& dots = panels.back().rows.emplace_back();
      for (size_t g = 0; g < groups.size(); ++g)
        dots.push_back({groups[g][k].values[i], NthSymbol(g)});
    }
  }
  const std::vector<std::string> labels = RowLabels(variables, {});
  for (const size_t i : order) panels.at(0).labels.push_back(labels[i]);
  NoteCut(order.size(), variables.size(), "variables", key, caption);
  return {DrawPanels(panels, "", key), caption};
}

std::vector<CentralityIntervals> WithoutErrors(const Centralities& centralities) {
  std::vector<CentralityIntervals> indices;
  for (const auto& [index, values] : centralities) {
    indices.push_back({index});
    for (const double value : values) indices.back().values.push_back({value, value, value});
  }
  return indices;
}

Picture PlotDifferences(std::span<const Variable> variables, std::span<const Edge> pairs,
                        std::span<const double> values, std::span<const DifferenceTest> tests) {
  constexpr std::string_view kDiffer = "#1a1a1a";
  constexpr std::string_view kAlike = "#dcdcdc";
  std::set<std::pair<size_t, size_t>> differing;
  for (const DifferenceTest& test : tests) {
    if (test.significant()) differing.emplace(test.first, test.second);
  }
  const std::vector<size_t> order = Foremost(values, values, kMostPlotRows);
  const std::vector<std::string> all = RowLabels(variables, pairs);
  std::vector<std::string> labels;
  for (const size_t i : order) labels.push_back(all[i]);
  const double room = LabelRoom(labels);
  const auto count = static_cast<double>(labels.size());
  const double pitch = std::clamp((kFigureWidth - room - 8) / count, 11.0, 22.0);
  const double side = pitch * count;
  Canvas canvas(std::max(kFigureWidth, room + side + 8));
  const double left = (canvas.width() - side + room) / 2;
  const auto along = [&](size_t i) { return pitch * (static_cast<double>(i) + 0.5); };
  for (size_t i = 0; i < labels.size(); ++i) {
    canvas.Write({left - 4, 8 + along(i)}, labels[i], {Anchor::kEnd, kRowTextSize});
    canvas.Write({left + along(i), side + 12}, labels[i],
                 {.anchor = Anchor::kEnd, .size = kRowTextSize, .upwards = true});
    for (size_t j = 0; j < labels.size(); ++j) {
      if (j == i) continue;
      canvas.Fill(Box::Around({left + along(j), 8 + along(i)}, pitch - 1, pitch - 1),
                  differing.contains(std::minmax(order[i], order[j])) ? kDiffer : kAlike);
    }
  }
  std::vector key = {KeyEntry{"differ", Symbol{Shape::kSquare, kDiffer, kDiffer}},
                     KeyEntry{"not shown to differ", Symbol{Shape::kSquare, kAlike, kAlike}}};
  std::string caption = fmt::format(
      "Which {} differ, from the greatest down: a square is dark if the 95% bootstrap interval of "
      "the difference excludes 0. The tests are not adjusted for their number.",
      pairs.empty() ? "variables' strengths" : "edges' weights");
  NoteCut(order.size(), all.size(), pairs.empty() ? "variables" : "edges", key, caption);
  return {canvas.Svg(canvas.Key(key, side + room + 14) + 4), caption};
}

}  // namespace boltzlab
