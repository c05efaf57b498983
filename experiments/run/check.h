// Holds a run against a reference run.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_CHECK_H_
#define BOLTZLAB_EXPERIMENTS_RUN_CHECK_H_

#include <filesystem>
#include <string>
#include <vector>

#include "experiments/harness/regression.h"

namespace boltzlab {

struct CheckOptions {
  bool statistical = false;
  bool strict = false;                    // Fail on what the reference lacks.
  double tolerance = kRoundingTolerance;  // As a share of a value.
  // The chance, over the whole run, that the statistical check fails two runs of one program.
  double false_alarm = 0.001;
  std::vector<std::string> only;  // Studies; empty for all of the reference's.
};

// One entry for each table of either run. Throws an InputError that says why, if the two runs
// cannot be compared.
std::vector<TableCheck> CheckRun(const std::filesystem::path& run,
                                 const std::filesystem::path& reference,
                                 const CheckOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_CHECK_H_
