// What is shown of the stability of a network's centralities.
#ifndef BOLTZLAB_REPORT_STABILITY_PAGE_H_
#define BOLTZLAB_REPORT_STABILITY_PAGE_H_

#include <array>
#include <string>
#include <string_view>

#include "core/base/diagnostic.h"
#include "core/data/data_table.h"
#include "core/io/model_file.h"
#include "core/model/centralities.h"
#include "core/model/stability.h"
#include "report/document.h"

namespace boltzlab {

struct StabilityFindings {
  static constexpr std::array<std::string_view, 2> kFigures = {"stability", "network"};

  const DataTable& data;
  const NamedModel& model;  // Of all rows, with its FitRecord.
  const Diagnostics& diagnostics;
  const Stability& stability;
  Communities communities;
};

// As those of fit_page.h.
Picture DrawFigure(const StabilityFindings& findings, std::string_view kind);
std::string ReportPage(const StabilityFindings& findings);
std::string MethodsText(const StabilityFindings& findings);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_STABILITY_PAGE_H_
