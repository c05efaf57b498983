// What each command finds in a person's data, and its figures, its page and its paragraph on
// methods.
#ifndef BOLTZLAB_REPORT_FINDINGS_H_
#define BOLTZLAB_REPORT_FINDINGS_H_

#include <array>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/model_file.h"
#include "core/io/result_table.h"
#include "core/model/assessment.h"
#include "core/model/centralities.h"
#include "core/model/comparison.h"
#include "core/model/stability.h"
#include "report/document.h"

namespace boltzlab {

// Of a model that comes without its data. In the others, each model must have its FitRecord.
struct CentralityFindings {
  static constexpr std::array<std::string_view, 3> kFigures = {"centrality", "network", "weights"};

  const NamedModel& model;
  Communities communities;
  Centralities centralities;  // The network needs none.
};

// The summary is of the temperatures if there are any, and else of the row sums.
struct DescriptionFindings {
  static constexpr std::array<std::string_view, 3> kFigures = {"summary", "row-sums", "weights"};

  const NamedModel& model;
  ResultTable row_sums;
  ResultTable temperatures;
};

struct FitFindings {
  static constexpr std::array<std::string_view, 10> kFigures = {
      "network",   "edges", "centrality", "edge-differences", "strength-differences",
      "agreement", "curve", "filters",    "samples",          "weights"};

  const DataTable& data;
  const NamedModel& model;
  const Diagnostics& diagnostics;
  FitAppraisal appraisal;
  std::map<std::string, Picture> drawn;  // Any of the last three kinds; see training_pictures.h.
};

struct StabilityFindings {
  static constexpr std::array<std::string_view, 2> kFigures = {"stability", "network"};

  const DataTable& data;
  const NamedModel& model;  // Of all rows.
  const Diagnostics& diagnostics;
  const Stability& stability;
  Communities communities;
};

struct ComparisonFindings {
  static constexpr std::array<std::string_view, 4> kFigures = {"network", "edges", "centrality",
                                                               "permutations"};

  const DataTable& data;
  std::vector<const NamedModel*> models;  // Of each group.
  const Diagnostics& diagnostics;
  const GroupComparison& comparison;
  Communities communities;
  std::string by = "group";  // What the groups' labels are values of.
};

// `kind`, or the first of `kinds` if it is empty. Throws InputError if it is none of them.
std::string_view FigureKind(std::string_view kind, std::span<const std::string_view> kinds);

// `kind` is as for FigureKind, among the kFigures.
Picture DrawFigure(const CentralityFindings& findings, std::string_view kind);
Picture DrawFigure(const DescriptionFindings& findings, std::string_view kind);
Picture DrawFigure(const FitFindings& findings, std::string_view kind);
Picture DrawFigure(const StabilityFindings& findings, std::string_view kind);
Picture DrawFigure(const ComparisonFindings& findings, std::string_view kind);

// As HTML.
std::string ReportPage(const FitFindings& findings);
std::string ReportPage(const StabilityFindings& findings);
std::string ReportPage(const ComparisonFindings& findings);

// The page's paragraph on methods, and then its references, with blank lines between them.
std::string MethodsText(const FitFindings& findings);
std::string MethodsText(const StabilityFindings& findings);
std::string MethodsText(const ComparisonFindings& findings);

// In words, such as "the groups are alike in every way".
std::string NullHypothesis(const GroupComparison& comparison);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_FINDINGS_H_
