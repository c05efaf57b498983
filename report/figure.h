// A figure as data: panels of series.
#ifndef BOLTZLAB_REPORT_FIGURE_H_
#define BOLTZLAB_REPORT_FIGURE_H_

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/statistics.h"
#include "report/canvas.h"

namespace boltzlab {

// A colour of the Okabe-Ito palette, which stays distinct for colour-blind readers, and a symbol
// for print in grey.
struct Ink {
  std::string_view colour;
  Shape shape = Shape::kCircle;
  bool hollow = false;
};

inline constexpr Ink kBlack{"#000000"};
inline constexpr Ink kBlue{"#0072b2", Shape::kSquare};
inline constexpr Ink kOrange{"#e69f00", Shape::kTriangle};
inline constexpr Ink kGreen{"#009e73", Shape::kDiamond};
inline constexpr Ink kVermilion{"#d55e00", Shape::kDiamond, true};
inline constexpr Ink kPurple{"#cc79a7", Shape::kCircle, true};
inline constexpr Ink kSky{"#56b4e9", Shape::kSquare, true};
inline constexpr Ink kGrey{"#777777", Shape::kTriangle, true};

// For series that have no colour of their own.
inline Ink NthInk(size_t index) {
  constexpr std::array kInks = {kBlue, kOrange, kGreen, kVermilion, kPurple, kSky, kBlack, kGrey};
  return kInks[index % kInks.size()];
}
// The same, starting with the colours that no method of selecting edges has.
inline Ink NthNeutralInk(size_t index) { return NthInk(index + 3); }

enum class Mark : uint8_t {
  kBand,     // A line with symbols, in a band from low to high.
  kLine,     // The same without symbols.
  kDashed,   // For reference lines.
  kPoints,   // Symbols with error bars.
  kDots,     // Symbols alone.
  kSpans,    // Horizontal bars from low to high, at height x.
  kColumns,  // From 0 up to each value, at evenly spaced x.
};

struct Point {
  double x = 0;
  Interval y;
};

// A point without an error.
inline Point At(double x, double y) { return {x, {y, y, y}}; }

struct Series {
  std::string label;  // Empty to leave it out of the legend.
  Ink ink = kBlack;
  Mark mark = Mark::kBand;
  std::vector<Point> points;
};

struct Axis {
  std::string label;  // With its unit.
  bool log = false;
  std::vector<double> ticks;  // Empty for automatic ones.
  // It grows to hold the values, and their intervals are cut off at its ends.
  std::optional<std::pair<double, double>> range;
  std::vector<std::string> names;  // To stand at the ticks in place of their numbers.
  bool whole = false;              // Whether automatic ticks are whole numbers.

  bool CanPlace(double value) const { return std::isfinite(value) && (!log || value > 0); }
};

struct Panel {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series;
  bool zero_line = false;  // For differences.
};

struct Figure {
  std::string name;  // Of its files: letters, digits and underscores.
  std::string caption;
  std::vector<Panel> panels;
  size_t columns = 2;  // In the files. The web page wraps the panels to fit.
};

// Without the points that its axes cannot place, and without intervals that have no ends.
Panel Placeable(Panel panel);

// The usual width of a panel, in a canvas's units.
inline constexpr double kPanelWidth = kFigureWidth / 2;

// As SVG. The panels share one legend, unless a colour or a label has two meanings among them.
std::string DrawPanels(std::span<const Panel> given, size_t columns, double width = kFigureWidth);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_FIGURE_H_
