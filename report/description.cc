// The figures of a model by itself: its weights as a heat map, and what `describe` finds.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/math.h"
#include "core/io/export.h"
#include "report/lettering.h"
#include "report/page.h"
#include "report/row_plots.h"

namespace boltzlab {
namespace {

// The column `y` against `x`, from the least x up, with two of its standard errors on either side.
Series ColumnSeries(Series series, ResultTable table, const std::string& x, const std::string& y) {
  table = LowestRows(table, NumbersIn(table, x), RowsOf(table));
  const bool has_errors = std::ranges::count(table, y + "_error", &ResultColumn::name) > 0;
  for (size_t r = 0; const double value : NumbersIn(table, y)) {
    const double reach = has_errors ? 2 * NumbersIn(table, y + "_error")[r] : 0;
    series.points.push_back({NumbersIn(table, x)[r++], {value, value - reach, value + reach}});
  }
  return series;
}

Picture PlotTemperatures(const ResultTable& table) {
  std::vector<Panel> panels;
  for (const auto& [column, title] : {std::pair{"heat_capacity", "Heat capacity"},
                                      {"energy", "Energy"},
                                      {"entropy", "Entropy"},
                                      {"log_z", "ln Z"}}) {
    panels.push_back({title,
                      {"temperature"},
                      {},
                      {ColumnSeries({"", {kBlue.colour}}, table, "temperature", column)}});
  }
  return {DrawPanels(panels, 2), "Of the whole model, in bands of two standard errors."};
}

Picture PlotRowSums(const ResultTable& table) {
  if (RowsOf(table) == 0) return NoticePicture("The row sums were not estimated.");
  constexpr double kLeastShare = 1e-8;  // Far tails would leave no room for the rest.
  Panel panel{
      "Row sums",
      {.label = "ones in a row", .whole = true},
      {"share of rows", true},
      {ColumnSeries({"independent variables", kGrey, Mark::kDashed}, table, "sum", "independent"),
       ColumnSeries({"model", kBlue, Mark::kPoints}, table, "sum", "model"),
       ColumnSeries({"data", kBlack, Mark::kPoints}, table, "sum", "data")}};
  for (Series& series : panel.series)
    std::erase_if(series.points, [](const Point& point) { return point.y.value < kLeastShare; });
  return {DrawPanels({&panel, 1}, 1), "The share of rows with each number of ones."};
}

// The units from `first` on, along one side of a heat map. Neighbours share a cell if they must.
struct MapSide {
  static constexpr size_t kMostCells = 100;

  size_t first = 0;
  size_t units = 0;

  size_t step() const { return DivideUp(units, kMostCells); }
  size_t cells() const { return DivideUp(units, step()); }
  bool Has(size_t unit) const { return unit - first < units; }
  size_t CellOf(size_t unit) const { return (unit - first) / step(); }
};

}  // namespace

Picture PlotWeights(const NamedModel& model) {
  constexpr double kNameSize = 9;
  const BoltzmannMachine& machine = model.machine;
  const bool restricted =
      machine.hidden() > 0 && !machine.HasVisibleEdges() && !machine.HasHiddenEdges();
  const MapSide down{0, restricted ? machine.visible() : machine.units()};
  const MapSide across = restricted ? MapSide{machine.visible(), machine.hidden()} : down;
  std::vector<double> cells(down.cells() * across.cells());
  double strongest = 0;
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    const double weight = machine.weights()[e++];
    strongest = std::max(strongest, std::abs(weight));
    for (const auto& [row, column] : {std::pair(a, b), {b, a}}) {
      if (!down.Has(row) || !across.Has(column)) continue;
      double& cell = cells[down.CellOf(row) * across.cells() + across.CellOf(column)];
      if (std::abs(weight) > std::abs(cell)) cell = weight;
    }
  }
  if (strongest == 0) return NoticePicture("There are no edges.");

  std::vector<std::string> names = ShortNames(ShownNames(model.variables), kNameSize, 130);
  for (size_t j = 1; j <= machine.hidden(); ++j) names.push_back(fmt::format("h{}", j));
  double room = 0;
  for (const std::string& name : names) room = std::max(room, TextWidth(name, kNameSize) + 10);
  const auto longer = static_cast<double>(std::max(down.cells(), across.cells()));
  const double pitch = std::min((kFigureWidth - room - 8) / longer, 26.0);
  const auto along = [&](size_t cell) { return pitch * static_cast<double>(cell); };
  const Box map = Box{0, 0, along(across.cells()), along(down.cells())}.Moved(
      {(kFigureWidth + room - along(across.cells())) / 2, 8});
  Canvas canvas;
  const auto paint = [&](Position corner, double width, double height, double weight) {
    const auto [x, y] = corner;
    canvas.Fill({{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}},
                (weight > 0 ? kBlue : kVermilion).colour, std::abs(weight) / strongest);
  };
  for (size_t k = 0; k < cells.size(); ++k) {
    const Position corner{map.left + along(k % across.cells()),
                          map.top + along(k / across.cells())};
    if (cells[k] != 0) paint(corner, pitch, pitch, cells[k]);
  }
  canvas.Stroke({{map.left, map.top},
                 {map.right, map.top},
                 {map.right, map.bottom},
                 {map.left, map.bottom},
                 {map.left, map.top}},
                {});
  const auto named = static_cast<size_t>(std::ceil(1.1 * kNameSize / pitch));  // One in so many.
  for (size_t k = 0; k < down.cells(); k += named)
    canvas.Write({map.left - 4, map.top + along(k) + pitch / 2}, names[k * down.step()],
                 {Anchor::kEnd, kNameSize});
  for (size_t k = 0; k < across.cells(); k += named) {
    canvas.Write({map.left + along(k) + pitch / 2, map.bottom + 4},
                 names[across.first + k * across.step()],
                 {.anchor = Anchor::kEnd, .size = kNameSize, .upwards = true});
  }
  const Position scale{map.centre().x, map.bottom + room + 8};
  for (int k = -10; k <= 10; ++k)
    paint({scale.x + 10 * k - 5, scale.y}, 10, 10, strongest * k / 10);
  for (const int end : {-1, 0, 1})
    canvas.Write({scale.x + 100 * end, scale.y + 20}, fmt::format("{:.3g}", end * strongest));
  canvas.Write({scale.x - 115, scale.y + 5}, "Weight", {Anchor::kEnd});
  std::vector<KeyEntry> key;
  std::string caption = "The weights: blue is positive, orange is negative, and white is no edge.";
  if (down.step() * across.step() > 1) {
    key.push_back({fmt::format("A cell has the strongest weight among {} rows and {} columns.",
                               down.step(), across.step())});
    caption += " " + key[0].label;
  }
  return {canvas.Svg(canvas.Key(key, scale.y + 30) + 4), caption};
}

Picture DrawFigure(const DescriptionFindings& findings, std::string_view kind) {
  kind = FigureKind(kind, DescriptionFindings::kFigures);
  if (kind == "weights") return PlotWeights(findings.model);
  if (kind == "row-sums" || RowsOf(findings.temperatures) == 0)
    return PlotRowSums(findings.row_sums);
  return PlotTemperatures(findings.temperatures);
}

}  // namespace boltzlab
