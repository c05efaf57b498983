// The plots of edges and of centralities, for one network or for several groups.
#ifndef BOLTZLAB_REPORT_RESULT_PLOTS_H_
#define BOLTZLAB_REPORT_RESULT_PLOTS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/statistics.h"
#include "core/data/data_table.h"
#include "core/model/centralities.h"
#include "core/model/uncertainty.h"
#include "report/document.h"
#include "report/row_plots.h"

namespace boltzlab {

// In place of a figure that has nothing to show.
Picture NoticePicture(const std::string& sentence);

// The indices that add little to the others are left to the tables.
bool IsPlotted(const std::string& index);

struct PairDots {
  Edge pair;
  std::vector<Dot> dots;
  bool starred = false;
};

// From the greatest mean weight down. Of more than a page holds, those that are largest in size;
// the caption then says so.
Picture PlotPairs(std::span<const Variable> variables, std::vector<PairDots> pairs,
                  std::span<const KeyEntry> key, std::string caption);

// One list of indices for each group, or a single one; `key` then has an entry for each group. The
// variables are sorted by the first index.
Picture PlotCentralities(std::span<const Variable> variables,
                         std::span<const std::vector<CentralityIntervals>> groups,
                         std::span<const KeyEntry> key, std::string caption);

// Intervals of no width.
std::vector<CentralityIntervals> WithoutErrors(const Centralities& centralities);

// `values` are those that the tests compare, and `labels` name them. `things` is "edges", say.
Picture PlotDifferences(std::span<const std::string> labels, std::span<const double> values,
                        std::span<const DifferenceTest> tests, std::string_view things,
                        std::string caption);

// Labels for the rows of a plot.
std::vector<std::string> VariableLabels(std::span<const Variable> variables);
std::vector<std::string> PairLabels(std::span<const Variable> variables,
                                    std::span<const Edge> pairs);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_RESULT_PLOTS_H_
