// What a finished run says: its claims, its report, and its closing summary.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_FINDINGS_H_
#define BOLTZLAB_EXPERIMENTS_RUN_FINDINGS_H_

#include <filesystem>
#include <string>
#include <vector>

#include "experiments/harness/run_record.h"
#include "experiments/studies/study.h"

namespace boltzlab {

struct FinishedRun {
  RunRecord record;
  Results results;
};

// Throws InputError if the folder is not a whole run.
FinishedRun ReadRun(const std::filesystem::path& folder);

// Of the studies that have all of their tables.
std::vector<Claim> ClaimsOf(const FinishedRun& run);

Document ReportOf(const FinishedRun& run);

// Plain text for a terminal: each study's headline and time, and then the verdicts.
std::string SummaryOf(const FinishedRun& run);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_FINDINGS_H_
