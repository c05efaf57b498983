// Plots with a named row for each variable or pair, for one network or for several groups. Of more
// rows than a page holds they show those that are largest in size, and say so.
#ifndef BOLTZLAB_REPORT_ROW_PLOTS_H_
#define BOLTZLAB_REPORT_ROW_PLOTS_H_

#include <span>
#include <string>
#include <vector>

#include "core/data/data_table.h"
#include "core/model/centralities.h"
#include "core/model/uncertainty.h"
#include "report/canvas.h"
#include "report/document.h"

namespace boltzlab {

// In place of a figure that has nothing to show.
Picture NoticePicture(const std::string& sentence);

// The indices that add little to the others are left to the tables.
bool IsPlotted(const std::string& index);

// A symbol at the value, on a bar from low to high.
struct Dot {
  Interval at;
  Symbol symbol;
};

struct PairDots {
  Edge pair;
  std::vector<Dot> dots;
  bool starred = false;
};

// From the greatest mean weight down.
Picture PlotPairs(std::span<const Variable> variables, std::span<const PairDots> pairs,
                  std::vector<KeyEntry> key, std::string caption);

// One list of indices for each group, or a single one; `key` then has an entry for each group. The
// variables are sorted by the first index.
Picture PlotCentralities(std::span<const Variable> variables,
                         std::span<const std::vector<CentralityIntervals>> groups,
                         std::vector<KeyEntry> key, std::string caption);

// Intervals of no width.
std::vector<CentralityIntervals> WithoutErrors(const Centralities& centralities);

// A square for each two of the `values`, which is dark if they differ. The values belong to the
// `pairs`, or to the variables if there are none.
Picture PlotDifferences(std::span<const Variable> variables, std::span<const Edge> pairs,
                        std::span<const double> values, std::span<const DifferenceTest> tests);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_ROW_PLOTS_H_
