// A finished run as a replication article, and as a closing summary.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_ARTICLE_H_
#define BOLTZLAB_EXPERIMENTS_RUN_ARTICLE_H_

#include <string>

#include "experiments/run/findings.h"
#include "report/document.h"

namespace boltzlab {

Document ReportOf(const FinishedRun& run);

// Plain text for a terminal: each study's headline and time, the grades, and the conclusions.
std::string SummaryOf(const FinishedRun& run);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_ARTICLE_H_
