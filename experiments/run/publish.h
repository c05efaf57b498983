// Turns an execution into the files of a run folder.
#ifndef BOLTZLAB_EXPERIMENTS_RUN_PUBLISH_H_
#define BOLTZLAB_EXPERIMENTS_RUN_PUBLISH_H_

#include <string>

#include "experiments/harness/executor.h"
#include "experiments/harness/run_folder.h"
#include "experiments/run/findings.h"
#include "experiments/run/job.h"

namespace boltzlab {

// Writes run.json, timing.csv, trace.json and the tables. A shard has no tables.
FinishedRun PublishResults(const Job& job, const ExecuteOptions& options, Execution execution,
                           const RunFolder& folder);

// Writes the figures and the report's pages. Returns why PDF files are missing, if any are.
std::string PublishReport(const FinishedRun& run, const Kernels& kernels, const RunFolder& folder);

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_RUN_PUBLISH_H_
