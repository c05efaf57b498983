// What is shown of a fit: its network, its edges and centralities with their intervals, and how
// well it accounts for the data.
#ifndef BOLTZLAB_REPORT_FIT_PAGE_H_
#define BOLTZLAB_REPORT_FIT_PAGE_H_

#include <array>
#include <string>
#include <string_view>

#include "core/base/diagnostic.h"
#include "core/data/data_table.h"
#include "core/io/model_file.h"
#include "core/model/assessment.h"
#include "report/document.h"

namespace boltzlab {

struct FitFindings {
  static constexpr std::array<std::string_view, 6> kFigures = {
      "network", "edges", "centrality", "edge-differences", "strength-differences", "agreement"};

  const DataTable& data;
  const NamedModel& model;  // With its FitRecord.
  const Diagnostics& diagnostics;
  FitAppraisal appraisal;
};

// An empty `kind` is the first of kFigures. Throws InputError for one that is not among them.
Picture DrawFigure(const FitFindings& findings, std::string_view kind);
// As HTML.
std::string ReportPage(const FitFindings& findings);
// The page's paragraph on methods, and its references.
std::string MethodsText(const FitFindings& findings);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_FIT_PAGE_H_
