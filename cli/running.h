// What the commands about runs share: their lists of names, and running a job in front of a person.
#ifndef BOLTZLAB_CLI_RUNNING_H_
#define BOLTZLAB_CLI_RUNNING_H_

#include "cli/command.h"
#include "experiments/harness/executor.h"
#include "experiments/harness/run_folder.h"
#include "experiments/run/findings.h"
#include "experiments/run/job.h"

namespace boltzlab {

// The names that a repeatable flag was given, each value being a list with commas.
std::vector<std::string> SplitNames(const std::vector<std::string>& lists);

// From now on Ctrl-C or SIGTERM ends the process at once, with status 130. Nothing needs saving,
// because each result is stored when its task ends.
void StopAtOnceWhenInterrupted();

// `options`, showing progress on standard error.
ExecuteOptions WithProgress(ExecuteOptions options);

// Runs what the folder's store lacks, writes the results and the report, and prints the summary.
ExitStatus Complete(const Job& job, const ExecuteOptions& options, const RunFolder& folder);

void WriteReport(const FinishedRun& run, const Kernels& kernels, const RunFolder& folder);

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_RUNNING_H_
