// Brings the settings files and run folders of earlier releases to today's form, as they are
// loaded. No other code knows what those releases did otherwise.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_MIGRATION_H_
#define BOLTZLAB_EXPERIMENTS_RUN_MIGRATION_H_

#include <filesystem>
#include <string>

#include "experiments/harness/run_record.h"
#include "experiments/harness/settings.h"
#include "experiments/run/findings.h"

namespace boltzlab {

// The defaults of a profile, with the keys that only earlier releases had, so that they can be set.
Settings WithRetiredKeys(const std::string& profile);

// Without those keys, and with their effect on the others.
RunRecord Migrated(RunRecord record);
RunRecord ReadMigratedRecord(const std::filesystem::path& folder);

// The run's table of claims. If it is from before claims had grades, they are graded now.
Table ReadMigratedClaims(const std::filesystem::path& folder);

// Gives the tables and the timing what they lack. A table that the run is too old for is left
// empty, so the claims that need it are not graded.
void MigrateTables(FinishedRun& run);
Table MigratedTiming(const Table& timing);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_MIGRATION_H_
