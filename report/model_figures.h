// The figures of a model that comes without its data.
#ifndef BOLTZLAB_REPORT_MODEL_FIGURES_H_
#define BOLTZLAB_REPORT_MODEL_FIGURES_H_

#include <array>
#include <string_view>

#include "core/io/model_file.h"
#include "core/model/centralities.h"
#include "report/document.h"

namespace boltzlab {

struct CentralityFindings {
  static constexpr std::array<std::string_view, 2> kFigures = {"centrality", "network"};

  const NamedModel& model;
  Communities communities;
  Centralities centralities;  // The network needs none.
};

// An empty `kind` is the first of kFigures. Throws InputError for one that is not among them.
Picture DrawFigure(const CentralityFindings& findings, std::string_view kind);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_MODEL_FIGURES_H_
