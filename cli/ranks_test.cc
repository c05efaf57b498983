#include "cli/ranks.h"

#include <cstdlib>

#include "cli/testing.h"

namespace boltzlab {
namespace {

bool RanksWith(const std::map<std::string, std::string>& variables) {
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  const bool ranks = LaunchedAsRanks();
  for (const auto& [name, value] : variables) unsetenv(name.c_str());
  return ranks;
}

TEST(Ranks, AreRecognisedUnderEachLauncher) {
  // The tests may themselves run in a batch job.
  RanksWith({{"PMI_SIZE", ""}, {"PMIX_RANK", ""}, {"SLURM_STEP_NUM_TASKS", ""}});
  EXPECT_FALSE(RanksWith({}));
  EXPECT_TRUE(RanksWith({{"OMPI_COMM_WORLD_SIZE", "2"}}));
  EXPECT_TRUE(RanksWith({{"PMI_SIZE", "2"}}));
  EXPECT_TRUE(RanksWith({{"PMIX_RANK", "0"}, {"SLURM_STEP_NUM_TASKS", "4"}}));
  EXPECT_TRUE(RanksWith({{"PMIX_RANK", "0"}}));
  EXPECT_FALSE(RanksWith({{"PMIX_RANK", "0"}, {"SLURM_STEP_NUM_TASKS", "1"}}));
  EXPECT_FALSE(RanksWith({{"PMIX_RANK", "0"}, {"OMPI_COMM_WORLD_SIZE", "1"}}));
  EXPECT_FALSE(RanksWith({{"SLURM_STEP_NUM_TASKS", "4"}})) << "srun --mpi=none";
}

TEST(JobArray, OneShardSentAgainKeepsItsShare) {
  const ScratchFolder folder;
  MakeFolder(folder / "build");
  WriteFile(folder / "build/boltzlab", "#!/bin/sh\necho \"$@\"\n");
  const Ran ran = RunShell("cd " + ShellWord(folder.path()) + " && chmod +x build/boltzlab && " +
                           "SLURM_ARRAY_TASK_ID=3 SLURM_ARRAY_TASK_COUNT=1 bash " +
                           ShellWord(BOLTZLAB_SOURCE "/scripts/shards.sbatch"));
  EXPECT_THAT(ran.out, testing::HasSubstr("--shard 3/8 --out results/shards/3")) << ran.err;
}

}  // namespace
}  // namespace boltzlab
