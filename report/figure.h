// A figure as data: panels of series. gnuplot.h draws it.
#ifndef BOLTZLAB_REPORT_FIGURE_H_
#define BOLTZLAB_REPORT_FIGURE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/statistics.h"

namespace boltzlab {

// A colour of the Okabe-Ito palette, which stays distinct for colour-blind readers, and a symbol
// for print in grey.
struct Ink {
  std::string_view colour;
  int symbol = 7;  // gnuplot's point type.
};

inline constexpr Ink kBlack{"#000000", 7};
inline constexpr Ink kBlue{"#0072b2", 5};
inline constexpr Ink kOrange{"#e69f00", 9};
inline constexpr Ink kGreen{"#009e73", 13};
inline constexpr Ink kVermilion{"#d55e00", 11};
inline constexpr Ink kPurple{"#cc79a7", 6};
inline constexpr Ink kSky{"#56b4e9", 4};
inline constexpr Ink kGrey{"#777777", 8};

// For series that have no colour of their own.
Ink NthInk(size_t index);
// The same, starting with the colours that no method of selecting edges has.
Ink NthNeutralInk(size_t index);

enum class Mark : uint8_t {
  kBand,    // A line with symbols, in a band from low to high.
  kLine,    // A line alone.
  kDashed,  // For reference lines.
  kPoints,  // Symbols with error bars.
  kDots,    // Symbols alone.
  kSpans,   // Horizontal bars from low to high, at height x.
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
  std::optional<std::pair<double, double>> range;
  std::vector<std::string> names;  // To stand at the ticks in place of their numbers.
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

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_FIGURE_H_
