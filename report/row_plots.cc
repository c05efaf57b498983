#include "report/row_plots.h"

#include <algorithm>
#include <cmath>

#include "core/base/math.h"
#include "report/lettering.h"
#include "report/ruler.h"

namespace boltzlab {
namespace {

constexpr double kLeastPanelWidth = 100;
constexpr double kPanelGap = 14;
constexpr double kLaneStep = 3;  // From one dot of a row down to the next, so that none is hidden.

double LabelRoom(std::span<const DotRow> rows) {
  double widest = 0;
  for (const DotRow& row : rows) widest = std::max(widest, TextWidth(row.label, kRowTextSize));
  return widest + 10;
}

double RowPitch(std::span<const DotRow> rows) {
  size_t lanes = 1;
  for (const DotRow& row : rows) {
    for (const std::vector<Dot>& dots : row.panels) lanes = std::max(lanes, dots.size());
  }
  return (rows.size() > 30 ? 9.5 : 13.5) + kLaneStep * static_cast<double>(lanes);
}

Extent ExtentOf(std::span<const DotRow> rows, size_t panel) {
  Extent extent{0, 0};
  for (const DotRow& row : rows) {
    for (const Dot& dot : row.panels[panel]) {
      for (const double value : {dot.at.value, dot.at.low, dot.at.high}) extent.Include(value);
    }
  }
  return extent;
}

void WriteLabels(Canvas& canvas, std::span<const DotRow> rows, Position corner, double pitch) {
  for (double y = corner.y + pitch / 2; const DotRow& row : rows) {
    canvas.Write({corner.x - 5, y}, row.label, {Anchor::kEnd, kRowTextSize});
    y += pitch;
  }
}

void DrawDots(Canvas& canvas, std::span<const DotRow> rows, size_t panel, const Box& area,
              double pitch, Extent extent) {
  const Ruler ruler(extent, area.left, area.right);
  for (size_t r = 0; r < rows.size(); r += 2) {
    const double top = area.top + pitch * static_cast<double>(r);
    canvas.Fill({area.left, top, area.right, top + pitch}, "#f5f5f5");
  }
  ruler.DrawBelow(canvas, area);
  canvas.Stroke({{ruler(0), area.top}, {ruler(0), area.bottom}}, {"#777777"});
  for (double middle = area.top + pitch / 2; const DotRow& row : rows) {
    const std::vector<Dot>& dots = row.panels[panel];

    double y = middle - kLaneStep * (static_cast<double>(dots.size()) - 1) / 2;
    for (const auto& [at, symbol] : dots) {
      if (at.low < at.high)
        canvas.Stroke({{ruler(at.low), y}, {ruler(at.high), y}}, {symbol.outline, 1.3});
      if (std::isfinite(at.value)) canvas.Stamp({ruler(at.value), y}, symbol, 2.5);
      y += kLaneStep;
    }
    middle += pitch;
  }
}

size_t MostColumns(std::span<const DotRow> rows) {
  const double least = LabelRoom(rows) + kLeastPanelWidth + kPanelGap;
  return std::max<size_t>(1, static_cast<size_t>(1.1 * kFigureWidth / least));
}

}  // namespace

std::string DrawDotPanels(std::span<const DotRow> rows, std::span<const std::string> titles,
                          std::span<const KeyEntry> key) {
  const double left = LabelRoom(rows);
  const auto panels = static_cast<double>(titles.size());
  double width = std::max(kLeastPanelWidth + kPanelGap, (kFigureWidth - left) / panels);
  for (const std::string& title : titles) width = std::max(width, TextWidth(title, kBoldSize) + 6);
  Canvas canvas(left + panels * width);
  const double pitch = RowPitch(rows);
  Box area{left, 24, left + width - kPanelGap, 24 + pitch * static_cast<double>(rows.size())};
  WriteLabels(canvas, rows, {left, area.top}, pitch);
  for (size_t p = 0; p < titles.size(); ++p, area = area.Moved({width, 0})) {
    canvas.Write({area.centre().x, 13}, titles[p], {.bold = true});
    DrawDots(canvas, rows, p, area, pitch, ExtentOf(rows, p));
  }
  return canvas.Svg(canvas.Key(key, area.bottom + 24) + 4);
}

size_t DotColumnsCapacity(std::span<const DotRow> rows) {
  return MostColumns(rows) * kMostPlotRows;
}

std::string DrawDotColumns(std::span<const DotRow> rows, const std::string& axis,
                           std::span<const KeyEntry> key) {
  const size_t columns = std::clamp<size_t>(DivideUp(rows.size(), 45), 1, MostColumns(rows));
  const size_t length = DivideUp(rows.size(), columns);
  const double labels = LabelRoom(rows);
  const double width =
      std::max(labels + kLeastPanelWidth + kPanelGap, kFigureWidth / static_cast<double>(columns));
  Canvas canvas(width * static_cast<double>(columns));
  const double pitch = RowPitch(rows);
  Box area{labels, 8, width - kPanelGap, 8 + pitch * static_cast<double>(length)};
  for (size_t first = 0; first < rows.size(); first += length, area = area.Moved({width, 0})) {
    const std::span<const DotRow> part = rows.subspan(first, std::min(length, rows.size() - first));
    WriteLabels(canvas, part, {area.left, area.top}, pitch);
    DrawDots(canvas, part, 0, area, pitch, ExtentOf(rows, 0));
    canvas.Write({area.centre().x, area.bottom + 27}, axis);
  }
  return canvas.Svg(canvas.Key(key, area.bottom + 38) + 4);
}

std::string DrawDifferences(std::span<const std::string> labels,
                            const std::function<bool(size_t, size_t)>& differ,
                            std::span<const KeyEntry> more_key) {
  constexpr std::string_view kDiffer = "#1a1a1a";
  constexpr std::string_view kAlike = "#dcdcdc";
  double room = 0;
  for (const std::string& label : labels) room = std::max(room, TextWidth(label, kRowTextSize) + 8);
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
                  differ(i, j) ? kDiffer : kAlike);
    }
  }
  std::vector key = {KeyEntry{"differ", Symbol{Shape::kSquare, kDiffer, kDiffer}},
                     KeyEntry{"not shown to differ", Symbol{Shape::kSquare, kAlike, kAlike}}};
  key.insert(key.end(), more_key.begin(), more_key.end());
  return canvas.Svg(canvas.Key(key, side + room + 14) + 4);
}

}  // namespace boltzlab
