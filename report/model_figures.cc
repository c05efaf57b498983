#include "report/model_figures.h"

#include "core/io/export.h"
#include "report/network_picture.h"
#include "report/page.h"
#include "report/result_plots.h"

namespace boltzlab {

Picture DrawFigure(const CentralityFindings& findings, std::string_view kind) {
  const NamedModel& model = findings.model;
  if (FigureKind(kind, CentralityFindings::kFigures) == "network") {
    return DrawNetworks({ShownNames(model.variables), findings.communities, model.machine.hidden()},
                        std::array{NetworkPanel{"", LinksOf(model.machine)}});
  }
  if (findings.centralities.empty())
    return NoticePicture("Centrality is not measured in a model with hidden units.");
  return PlotCentralities(model.variables, std::array{WithoutErrors(findings.centralities)}, {},
                          "The centrality of each variable, in order of strength.");
}

}  // namespace boltzlab
