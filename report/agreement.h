// How well a model accounts for its data: on held-out rows, and in means, pairs and row sums.
#ifndef BOLTZLAB_REPORT_AGREEMENT_H_
#define BOLTZLAB_REPORT_AGREEMENT_H_

#include <string>

#include "core/io/model_file.h"
#include "core/model/assessment.h"
#include "report/document.h"

namespace boltzlab {

Picture PlotAgreement(const Assessment& assessment);
std::string AgreementFinding(const Assessment& assessment);
Section AgreementSection(const NamedModel& model, const Assessment& assessment);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_AGREEMENT_H_
