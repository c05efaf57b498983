// The parts from which the pages of findings.h are made.
#ifndef BOLTZLAB_REPORT_PAGE_H_
#define BOLTZLAB_REPORT_PAGE_H_

#include <span>
#include <string>
#include <vector>

#include "report/findings.h"

namespace boltzlab {

// Puts the cautions before the results in `page`, and after them the `methods`, as from
// MethodsText, and the notes on how the data was read. The HTML shows no path and no flag, so that
// it can be passed on. `model` is one of those fitted, and `diagnostics` are those of the analysis.
std::string ComposePage(Document page, const std::string& methods, const DataTable& data,
                        const NamedModel& model, const Diagnostics& diagnostics,
                        std::vector<std::string> cautions = {});

// The paragraph on methods: the data, the fit, the sentences of the `analysis` and the version.
// Then come the references that it cites. `models` are one, or one for each group, with the same
// options.
std::string ComposeMethods(const DataTable& data, std::span<const NamedModel* const> models,
                           std::span<const std::string> analysis, const Diagnostics& diagnostics);
std::string CentralitySentence(const Communities& communities);
// Whether its weights are the lasso's own estimates.
bool IsShrunken(const NamedModel& model);

// A heat map, with the units in the model's order.
Picture PlotWeights(const NamedModel& model);

// How well a model accounts for its data: on held-out rows, and in means, pairs and row sums.
Picture PlotAgreement(const Assessment& assessment);
std::string AgreementFinding(const Assessment& assessment);
Section AgreementSection(const NamedModel& model, const Assessment& assessment);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_PAGE_H_
