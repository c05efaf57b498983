// What is shown of a comparison of groups.
#ifndef BOLTZLAB_REPORT_COMPARISON_PAGE_H_
#define BOLTZLAB_REPORT_COMPARISON_PAGE_H_

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/diagnostic.h"
#include "core/data/data_table.h"
#include "core/io/model_file.h"
#include "core/model/centralities.h"
#include "core/model/comparison.h"
#include "report/document.h"

namespace boltzlab {

struct ComparisonFindings {
  static constexpr std::array<std::string_view, 4> kFigures = {"network", "edges", "centrality",
                                                               "permutations"};

  const DataTable& data;
  std::vector<const NamedModel*> models;  // Of each group, with its FitRecord.
  const Diagnostics& diagnostics;
  const GroupComparison& comparison;
  Communities communities;
  std::string by = "group";  // What the groups' labels are values of.
};

// As those of fit_page.h.
Picture DrawFigure(const ComparisonFindings& findings, std::string_view kind);
// In words, such as "the groups are alike in every way".
std::string NullHypothesis(const GroupComparison& comparison);

std::string ReportPage(const ComparisonFindings& findings);
std::string MethodsText(const ComparisonFindings& findings);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_COMPARISON_PAGE_H_
