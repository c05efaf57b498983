#include "report/canvas.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "report/figure.h"
#include "report/lettering.h"

namespace boltzlab {
namespace {

std::string PathThrough(const std::vector<Position>& points) {
  std::string path;
  for (const auto [x, y] : points)
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x, y);
  return path;
}

std::string OpacityAttribute(double opacity) {
  return opacity == 1 ? "" : fmt::format(" opacity='{:.2f}'", opacity);
}

// For a radius of 1, with about the area of the circle.
std::vector<Position> CornersOf(Shape shape) {
  if (shape == Shape::kDiamond) return {{0, -1.2}, {1.2, 0}, {0, 1.2}, {-1.2, 0}};
  if (shape == Shape::kTriangle) return {{0, -1.2}, {1.2, 0.9}, {-1.2, 0.9}};
  return {{-0.9, -0.9}, {0.9, -0.9}, {0.9, 0.9}, {-0.9, 0.9}};
}

}  // namespace

Box Box::Around(Position centre, double width, double height) {
  return Box{-width / 2, -height / 2, width / 2, height / 2}.Moved(centre);
}

Box Box::With(const Box& other) const {
  return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
          std::max(bottom, other.bottom)};
}

bool Box::Overlaps(const Box& other, double gap) const {
  return left < other.right + gap && other.left < right + gap && top < other.bottom + gap &&
         other.top < bottom + gap;
}

Symbol NthSymbol(size_t index) {
  const std::string_view colour = NthInk(index).colour;
  return {static_cast<Shape>(index % 3), colour, colour};
}

void Canvas::Stroke(const std::vector<Position>& path, const Pen& pen) {
  const std::string dashes = pen.dashed ? fmt::format(" stroke-dasharray='{:.1f} {:.1f}'",
                                                      4 + pen.width, 2.5 + pen.width / 3)
                                        : "";
  elements_ +=
      fmt::format("<path d='{}' fill='none' stroke='{}' stroke-width='{:.2f}'{}{}/>\n",
                  PathThrough(path), pen.colour, pen.width, dashes, OpacityAttribute(pen.opacity));
}

void Canvas::Fill(const std::vector<Position>& outline, std::string_view colour, double opacity) {
  elements_ += fmt::format("<path d='{}Z' fill='{}'{}/>\n", PathThrough(outline), colour,
                           OpacityAttribute(opacity));
}

void Canvas::Fill(const Box& box, std::string_view colour) {
  const auto [left, top, right, bottom] = box;
  Fill({{left, top}, {right, top}, {right, bottom}, {left, bottom}}, colour);
}

void Canvas::Pixels(const Box& box, size_t columns, std::span<const double> shades) {
  constexpr size_t kWhite = 32;
  std::array<std::string, kWhite + 1> paths;  // Of each shade, so that the elements stay few.
  for (size_t k = 0; k < shades.size(); ++k)
    paths.at(std::lround(shades[k] * kWhite)) +=
        fmt::format("M{} {}.5h1", k % columns, k / columns);
  elements_ += fmt::format(
      "<g transform='translate({:.2f} {:.2f}) scale({:.5f})' shape-rendering='crispEdges'>\n",
      box.left, box.top, box.width() / static_cast<double>(columns));
  for (size_t shade = 0; shade <= kWhite; ++shade) {
    if (paths[shade].empty()) continue;
    elements_ += fmt::format("<path d='{0}' stroke='#{1:02x}{1:02x}{1:02x}'/>\n", paths[shade],
                             shade * 255 / kWhite);
  }
  elements_ += "</g>\n";
}

void Canvas::Stamp(Position at, const Symbol& symbol, double radius) {
  if (symbol.shape == Shape::kCircle) {
    elements_ += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{:.1f}'", at.x, at.y, radius);
  } else {
    std::vector<Position> corners = CornersOf(symbol.shape);
    for (Position& corner : corners) corner = {at.x + radius * corner.x, at.y + radius * corner.y};
    elements_ += fmt::format("<path d='{}Z'", PathThrough(corners));
  }
  elements_ += fmt::format(" fill='{}' stroke='{}'/>\n", symbol.fill, symbol.outline);
}

void Canvas::Write(Position at, std::string_view text, const TextStyle& style) {
  if (text.empty()) return;
  constexpr std::array kAnchors = {"start", "middle", "end"};
  std::string start = fmt::format("<text x='{:.1f}' y='{:.1f}' font-size='{:.3g}' text-anchor='{}'",
                                  at.x, at.y + 0.35 * style.size, style.size,
                                  kAnchors.at(static_cast<size_t>(style.anchor)));
  if (style.bold) start += " font-weight='bold'";
  if (style.upwards) start += fmt::format(" transform='rotate(-90 {:.1f} {:.1f})'", at.x, at.y);
  const std::string end = ">" + EscapeMarkup(Printable(text)) + "</text>\n";
  // An element of its own, since word processors do not know paint-order.
  if (style.halo) elements_ += start + " fill='#ffffff' stroke='#ffffff' stroke-width='3'" + end;
  elements_ += start + end;
}

double Canvas::KeyBelow(std::span<const KeyEntry> entries, const Box& box, double size) {
  double top = box.bottom;
  const auto sample = [&](const KeyEntry& entry) {
    return size * (entry.line ? 2.8 : entry.symbol ? 1.4 : 0);
  };
  const auto room = [&](const KeyEntry& entry) {
    return sample(entry) + TextWidth(entry.label, size) + 1.2 * size;
  };
  for (; !entries.empty(); top += 1.7 * size) {
    size_t count = 0;
    double used = 0;
    while (count < entries.size() && (count == 0 || used + room(entries[count]) <= box.width()))
      used += room(entries[count++]);
    Position at{box.centre().x - used / 2 + 0.6 * size, top + 0.85 * size};
    for (const KeyEntry& entry : entries.first(count)) {
      const double end = at.x + sample(entry) - 0.4 * size;
      if (entry.line) Stroke({at, {end, at.y}}, *entry.line);
      if (entry.symbol)
        Stamp({(at.x + end) / 2, at.y}, *entry.symbol, (entry.line ? 0.27 : 0.38) * size);
      Write({at.x + sample(entry), at.y}, entry.label, {Anchor::kStart, size});
      at.x += room(entry);
    }
    entries = entries.subspan(count);
  }
  return top;
}

std::string Canvas::Svg(double height) const {
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}mm' height='{1:.2f}mm' "
      "viewBox='0 0 {2:.1f} {3:.1f}' font-family='Helvetica,Arial,sans-serif' fill='#1a1a1a' "
      "stroke-linejoin='round'>\n<rect width='100%' height='100%' fill='#ffffff'/>\n{4}</svg>\n",
      kFigureMillimetres, kFigureMillimetres * height / width_, width_, height, elements_);
}

}  // namespace boltzlab
