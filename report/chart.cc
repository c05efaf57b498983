#include "report/chart.h"

#include <algorithm>
#include <cmath>

#include "core/base/math.h"
#include "report/lettering.h"

namespace boltzlab {
namespace {

struct Rulers {
  Ruler x;
  Ruler y;
};

bool CanPlace(double y, const Chart& chart) {
  return std::isfinite(y) && (chart.y_kind != Ruler::Kind::kLogarithmic || y > 0);
}

double HalfColumn(const Trace& trace) {
  if (trace.style != TraceStyle::kColumns || trace.points.size() < 2) return 0;
  return (trace.points[1].x - trace.points[0].x) / 2;
}

Rulers RulersFor(const Chart& chart, const Box& area) {
  Extent across;
  Extent up = chart.y;
  for (const Trace& trace : chart.traces) {
    for (const auto& [x, y] : trace.points) {
      across.Include(x - HalfColumn(trace));
      across.Include(x + HalfColumn(trace));
      for (const double value : {y.value, y.low, y.high}) {
        if (CanPlace(y.value, chart) && CanPlace(value, chart)) up.Include(value);
      }
    }
  }
  return {{across, area.left, area.right, chart.x_kind}, {up, area.bottom, area.top, chart.y_kind}};
}

Pen PenOf(const Trace& trace) {
  return {trace.symbol.outline, trace.style == TraceStyle::kBand ? 1.6 : 1.1,
          trace.style == TraceStyle::kGuide};
}

void DrawTrace(Canvas& canvas, const Trace& trace, const Chart& chart, const Rulers& on) {
  std::vector<Position> line;
  std::vector<Position> lows;
  std::vector<Position> highs;
  for (const auto& [x, y] : trace.points) {
    if (!std::isfinite(x) || !CanPlace(y.value, chart)) continue;
    line.push_back({on.x(x), on.y(y.value)});
    lows.push_back({on.x(x), on.y(y.low)});
    highs.push_back({on.x(x), on.y(y.high)});
    if (trace.style != TraceStyle::kColumns || y.value == 0) continue;
    const double half = 0.92 * HalfColumn(trace);
    canvas.Fill({on.x(x - half), on.y(y.value), on.x(x + half), on.y(0)}, trace.symbol.fill);
  }
  if (line.empty()) return;
  switch (trace.style) {
    case TraceStyle::kCloud:
      for (const Position at : line) canvas.Stamp(at, trace.symbol, line.size() > 300 ? 0.6 : 1.6);
      break;
    case TraceStyle::kErrorBars:
      for (size_t p = 0; p < line.size(); ++p) {
        canvas.Stroke({lows[p], highs[p]}, PenOf(trace));
        canvas.Stamp(line[p], trace.symbol, line.size() > 40 ? 1 : 2);
      }
      break;
    case TraceStyle::kBand:
      lows.insert(lows.end(), highs.rbegin(), highs.rend());
      canvas.Fill(lows, trace.symbol.fill, 0.22);
      [[fallthrough]];
    case TraceStyle::kGuide:
      canvas.Stroke(line, PenOf(trace));
      break;
    case TraceStyle::kColumns:
      break;
  }
}

void DrawChart(Canvas& canvas, const Chart& chart, const Box& cell) {
  const bool is_log = chart.y_kind == Ruler::Kind::kLogarithmic;
  const Box area{cell.left + (is_log ? 62 : 50), cell.top + 26, cell.right - 14, cell.bottom - 42};
  const Rulers rulers = RulersFor(chart, area);
  rulers.x.DrawBelow(canvas, area);
  rulers.y.DrawLeftOf(canvas, area);
  for (const Trace& trace : chart.traces) DrawTrace(canvas, trace, chart, rulers);
  const double half_title = TextWidth(chart.title, kBoldSize) / 2;
  canvas.Write({std::min(area.centre().x, cell.right - half_title), cell.top + 13}, chart.title,
               {.bold = true});
  canvas.Write({area.centre().x, area.bottom + 27}, chart.x_label);
  canvas.Write({cell.left + 10, area.centre().y}, chart.y_label, {.upwards = true});
}

std::vector<KeyEntry> KeyOf(std::span<const Chart> charts) {
  std::vector<KeyEntry> key;
  for (const Chart& chart : charts) {
    for (const Trace& trace : chart.traces) {
      if (trace.label.empty() || std::ranges::count(key, trace.label, &KeyEntry::label) > 0)
        continue;
      const bool is_line = trace.style == TraceStyle::kBand || trace.style == TraceStyle::kGuide;
      key.push_back(is_line ? KeyEntry{trace.label, {}, PenOf(trace)}
                            : KeyEntry{trace.label, trace.symbol});
    }
  }
  return key;
}

}  // namespace

std::string DrawCharts(std::span<const Chart> charts, size_t columns) {
  Canvas canvas;
  const double width = canvas.width() / static_cast<double>(columns);
  const double height = std::clamp(0.75 * width, 225.0, 340.0);
  for (size_t c = 0; c < charts.size(); ++c) {
    const size_t row = c / columns;
    const Position corner{width * static_cast<double>(c % columns),
                          height * static_cast<double>(row)};
    DrawChart(canvas, charts[c], Box{0, 0, width, height}.Moved(corner));
  }
  const double bottom = height * static_cast<double>(DivideUp(charts.size(), columns));
  return canvas.Svg(canvas.Key(KeyOf(charts), bottom) + 4);
}

}  // namespace boltzlab
