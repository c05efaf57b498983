// `mpirun boltzlab reproduce`. Rank r of R runs shard r/R and sends the results to rank 0, which
// does the reductions. The ranks need no shared file system: each of the others keeps a store of
// its own under the output folder on its own machine, so that an interrupted run resumes.
#ifndef BOLTZLAB_CLI_RANKS_H_
#define BOLTZLAB_CLI_RANKS_H_

#include <filesystem>

#include "cli/command.h"
#include "experiments/datasets/catalog.h"
#include "experiments/harness/executor.h"
#include "experiments/harness/run_record.h"

namespace boltzlab {

// Whether an MPI launcher started this process as one of several. Starting MPI takes a while, so
// this asks the environment.
bool LaunchedAsRanks();

// Throws InputError if the program was built without MPI.
ExitStatus ReproduceAsRank(const RunRecord& record, const DataOptions& data, ExecuteOptions options,
                           const std::filesystem::path& out);

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_RANKS_H_
