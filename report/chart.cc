// Draws the panels of figure.h on a canvas.
#include <algorithm>
#include <cmath>

#include "report/figure.h"
#include "report/lettering.h"
#include "report/ruler.h"

namespace boltzlab {
namespace {

// Room around the plotting area, for the title above and the axis below.
constexpr double kTopMargin = 26;
constexpr double kBottomMargin = 42;
// The height of a row that has a name at its tick.
constexpr double kNamedRowHeight = 13;

double HalfColumn(const Series& series) {
  if (series.mark != Mark::kColumns || series.points.size() < 2) return 0;
  return (series.points[1].x - series.points[0].x) / 2;
}

// What the x axis and the y axis must reach.
std::pair<Extent, Extent> ExtentsOf(const Panel& panel) {
  const auto given = [](const Axis& axis) {
    return axis.range ? Extent{axis.range->first, axis.range->second} : Extent();
  };
  Extent across = given(panel.x);
  Extent up = given(panel.y);
  if (panel.zero_line) up.Include(0);
  for (const Series& series : panel.series) {
    Extent& places = series.mark == Mark::kSpans ? up : across;
    Extent& values = series.mark == Mark::kSpans ? across : up;
    for (const auto& [x, y] : series.points) {
      places.Include(x - HalfColumn(series));
      places.Include(x + HalfColumn(series));
      values.Include(y.value);
      for (const double end : {y.low, y.high}) {
        if (!panel.y.range && panel.y.CanPlace(end)) values.Include(end);
      }
    }
  }
  return {across, up};
}

KeyEntry EntryOf(const Series& series) {
  const Mark mark = series.mark;
  KeyEntry entry{series.label};
  if (mark == Mark::kBand || mark == Mark::kLine) entry.line = Pen{series.ink.colour, 1.6};
  if (mark == Mark::kDashed) entry.line = Pen{series.ink.colour, 1.1, true};
  if (mark != Mark::kLine && mark != Mark::kDashed) {
    const bool is_bar = mark == Mark::kSpans || mark == Mark::kColumns;
    entry.symbol =
        Symbol{is_bar ? Shape::kSquare : series.ink.shape,
               series.ink.hollow && !is_bar ? "#ffffff" : series.ink.colour, series.ink.colour};
  }
  return entry;
}

void DrawSeries(Canvas& canvas, const Series& series, const Ruler& across, const Ruler& up) {
  const auto& [label, ink, mark, points] = series;
  std::vector<Position> line;
  std::vector<Position> band;
  for (const auto& [x, y] : points) {
    if (mark == Mark::kSpans) {
      canvas.Fill({across(y.low), up(x + 0.4), across(y.high), up(x - 0.4)}, ink.colour);
    } else if (mark == Mark::kColumns) {
      const double half = 0.92 * HalfColumn(series);
      canvas.Fill({across(x - half), up(y.value), across(x + half), up(0)}, ink.colour);
    } else {
      line.push_back({across(x), up(y.value)});
      band.insert(band.begin(), {across(x), up(y.low)});
      band.push_back({across(x), up(y.high)});
      if (mark == Mark::kPoints) canvas.Stroke({band.front(), band.back()}, {ink.colour, 1.1});
    }
  }
  const KeyEntry style = EntryOf(series);
  if (style.line) {
    canvas.Fill(band, ink.colour, 0.2);
    canvas.Stroke(line, *style.line);
  }
  if (!style.symbol) return;
  const double radius = line.size() > 300 ? 0.6 : line.size() > 40 ? 1.6 : 2.2;
  for (const Position at : line) canvas.Stamp(at, *style.symbol, radius);
}

// In smaller letters, if it would not fit in `room`.
void WriteWithin(Canvas& canvas, Position at, const std::string& text, double room,
                 TextStyle style = {}) {
  style.size *= std::min(1.0, room / TextWidth(text, style.bold ? kBoldSize : kTextSize));
  canvas.Write(at, text, style);
}

void DrawPanel(Canvas& canvas, const Panel& panel, const Box& cell) {
  const auto [x_extent, y_extent] = ExtentsOf(panel);
  Box area{0, cell.top + kTopMargin, cell.right - 14, cell.bottom - kBottomMargin};
  const Ruler up(y_extent, area.bottom, area.top, panel.y);
  area.left = cell.left + std::max(50.0, up.LabelWidth() + (panel.y.label.empty() ? 8 : 26));
  const Ruler across(x_extent, area.left, area.right, panel.x);
  across.DrawBelow(canvas, area);
  up.DrawLeftOf(canvas, area);
  if (panel.zero_line) canvas.Stroke({{area.left, up(0)}, {area.right, up(0)}}, {});
  for (const Series& series : panel.series) DrawSeries(canvas, series, across, up);

  const double half_title = std::min(TextWidth(panel.title, kBoldSize), cell.width()) / 2;
  WriteWithin(canvas, {std::min(area.centre().x, cell.right - half_title), cell.top + 13},
              panel.title, cell.width(), {.bold = true});
  WriteWithin(canvas, {area.centre().x, area.bottom + 27}, panel.x.label, area.width() + 28);
  WriteWithin(canvas, {cell.left + 10, area.centre().y}, panel.y.label,
              area.height() + 2 * kTopMargin, {.upwards = true});
}

// The legend of these panels, and whether each of its colours and marks has only one meaning.
std::pair<std::vector<KeyEntry>, bool> LegendOf(std::span<const Panel> panels) {
  std::vector<const Series*> named;
  bool clear = true;
  for (const Panel& panel : panels) {
    for (const Series& series : panel.series) {
      if (series.label.empty()) continue;
      for (const Series* other : named) {
        const bool alike = other->ink.colour == series.ink.colour && other->mark == series.mark;
        clear = clear && alike == (other->label == series.label);
      }
      if (std::ranges::count(named, series.label, &Series::label) == 0) named.push_back(&series);
    }
  }
  std::vector<KeyEntry> entries;
  for (const Series* series : named) entries.push_back(EntryOf(*series));
  return {entries, clear};
}

}  // namespace

Panel Placeable(Panel panel) {
  for (Series& series : panel.series) {
    std::erase_if(series.points, [&](const Point& point) {
      return !panel.x.CanPlace(point.x) || !panel.y.CanPlace(point.y.value);
    });
    for (auto& [x, y] : series.points) {
      if (!std::isfinite(y.low) || !std::isfinite(y.high)) y.low = y.high = y.value;
    }
  }
  std::erase_if(panel.series, [](const Series& series) { return series.points.empty(); });
  return panel;
}

std::string DrawPanels(std::span<const Panel> given, size_t columns, double width) {
  std::vector<Panel> panels;
  const double panel_width = width / static_cast<double>(columns);
  double height = std::clamp(0.75 * panel_width, 225.0, 340.0);
  for (const Panel& panel : given) {
    panels.push_back(Placeable(panel));
    const auto rows = static_cast<double>(panel.y.names.size() + 2);
    height = std::max(height, kTopMargin + kNamedRowHeight * rows + kBottomMargin);
  }
  const auto [legend, shared] = LegendOf(panels);
  Canvas canvas(width);
  double top = 0;
  double bottom = 0;
  for (size_t p = 0; p < panels.size(); ++p) {
    if (p % columns == 0) top = bottom;
    const Box cell =
        Box{0, 0, panel_width, height}.Moved({panel_width * static_cast<double>(p % columns), top});
    DrawPanel(canvas, panels[p], cell);
    const std::vector<KeyEntry> own = LegendOf({&panels[p], shared ? 0U : 1U}).first;
    bottom = std::max(bottom, canvas.KeyBelow(own, cell));
  }
  return canvas.Svg((shared ? canvas.Key(legend, bottom) : bottom) + 4);
}

}  // namespace boltzlab
