// Plots of one quantity against another, in a grid of panels.
#ifndef BOLTZLAB_REPORT_CHART_H_
#define BOLTZLAB_REPORT_CHART_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "report/canvas.h"
#include "report/figure.h"
#include "report/ruler.h"

namespace boltzlab {

enum class TraceStyle : uint8_t {
  kCloud,      // Small dots.
  kErrorBars,  // Symbols, with bars from low to high.
  kBand,       // A line in a band from low to high.
  kGuide,      // A dashed line.
  kColumns,    // From 0 up to each value, at evenly spaced x.
};

struct Trace {
  std::string label;  // Empty to leave it out of the legend, which all panels share.
  TraceStyle style = TraceStyle::kBand;
  Symbol symbol;
  std::vector<Point> points;  // Those that the axes cannot place are left out.
};

struct Chart {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Trace> traces;
  Ruler::Kind x_kind = Ruler::Kind::kLinear;
  Ruler::Kind y_kind = Ruler::Kind::kLinear;
  Extent y;  // What the axis must reach, whatever the traces hold.
};

// As SVG.
std::string DrawCharts(std::span<const Chart> charts, size_t columns);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_CHART_H_
