// Plots with a named row for each variable or pair.
#ifndef BOLTZLAB_REPORT_ROW_PLOTS_H_
#define BOLTZLAB_REPORT_ROW_PLOTS_H_

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/base/statistics.h"
#include "report/canvas.h"

namespace boltzlab {

inline constexpr double kRowTextSize = 10;
inline constexpr size_t kMostPlotRows = 64;  // What a page holds.

// A symbol at the value, on a bar from low to high.
struct Dot {
  Interval at;
  Symbol symbol;
};

struct DotRow {
  std::string label;
  std::vector<std::vector<Dot>> panels;
};

// The panels stand side by side, each with its own axis. As SVG.
std::string DrawDotPanels(std::span<const DotRow> rows, std::span<const std::string> titles,
                          std::span<const KeyEntry> key);

// How many of the rows DrawDotColumns can show on a page.
size_t DotColumnsCapacity(std::span<const DotRow> rows);
// One panel, which goes on in further columns if it is long. As SVG.
std::string DrawDotColumns(std::span<const DotRow> rows, const std::string& axis,
                           std::span<const KeyEntry> key);

// A square for each two of the labelled things, which is dark if they differ. As SVG.
std::string DrawDifferences(std::span<const std::string> labels,
                            const std::function<bool(size_t, size_t)>& differ,
                            std::span<const KeyEntry> more_key);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_ROW_PLOTS_H_
