// What a finished run says: its claims, judged over every setting that it tried.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_FINDINGS_H_
#define BOLTZLAB_EXPERIMENTS_RUN_FINDINGS_H_

#include <filesystem>
#include <string>
#include <vector>

#include "experiments/claims/judge.h"
#include "experiments/harness/run_record.h"
#include "experiments/studies/study.h"

namespace boltzlab {

struct FinishedRun {
  RunRecord record;
  Results results;
  std::vector<std::string> caveats;  // That loading it brought to light.
};

// Throws InputError if the folder is not a whole run.
FinishedRun ReadRun(const std::filesystem::path& folder);

bool IsComplete(const Study& study, const Results& results);

// Under the run's own settings and its listed variants. None if the study is not complete.
std::vector<Judgement> ClaimsOf(const FinishedRun& run, const Study& study);
std::vector<Judgement> ClaimsOf(const FinishedRun& run);

// The claims of a variant's studies, under that variant alone.
struct VariantClaims {
  std::string setting;
  std::vector<Judgement> claims;
};

// For each variant that the user asked for.
std::vector<VariantClaims> VariedClaimsOf(const FinishedRun& run);

// A row for each claim under each setting.
TableSchema RobustnessSchema();

// `claims`, and `robustness` if the run has that study.
Tables DerivedTables(const FinishedRun& run);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_FINDINGS_H_
