#include <fmt/format.h>

#include "cli/run_testing.h"

namespace boltzlab {
namespace {

using testing::HasSubstr;

class Merging : public RunTest {
 protected:
  void Shard(const std::string& out, const std::string& flags) const {
    Reproduce(out, kSmallRun + flags);
  }
  Ran Merge(const std::string& folders) const {
    return Shell(Program() + "merge " + folders + " --out merged");
  }
};

TEST_F(Merging, ThreeShardsOfEveryExperimentGiveTheTablesOfOneRun) {
  Reproduce("whole", "");
  for (int i = 0; i < 3; ++i) Reproduce(fmt::format("s{}", i), fmt::format("--shard {}/3", i));
  const Ran ran = Merge("s2 s0 s1");
  ASSERT_EQ(ran.status, 0) << ran.err;
  ExpectSameTables("merged", "whole");
}

TEST_F(Merging, NamesShardsThatAreMissingForeignOrDamaged) {
  Shard("s0", "--shard 0/2");
  Shard("s1", "--shard 1/2");
  Shard("other", "--shard 1/2 --set vbm.rate=0.2");
  Shard("seeded", "--shard 1/2 --seed 5");
  Shard("whole", "");
  ExpectRefusal(Merge("s0"), "missing shards: 1/2");
  ExpectRefusal(Merge("s0 other"), "other is from another run than s0 (vbm.rate is 0.2, not 0.3)");
  ExpectRefusal(Merge("s0 seeded"), "the seed is 5, not 1");
  ExpectRefusal(Merge("s0 s1 s1"), "both shard 1");
  ExpectRefusal(Merge("s0 whole"), "whole is not a shard");
  ExpectRefusal(Merge("s0 absent"), "absent is not a finished run");
  ExpectRefusal(Shell(Program() + "merge s0 s1 --out s0"), "is one of the shards");
  ExpectRefusal(Shell(Program() + "report s0"), "merge the shards first");
  Shell("truncate -s 10 s1/store/0* s1/store/1*");
  ExpectRefusal(Merge("s0 s1"), "s1 has no whole result for");
}

TEST_F(Merging, ThreeMpiRanksInSeparateFoldersGiveTheTablesOfOneRun) {
  if (std::string(BOLTZLAB_MPIEXEC).empty()) GTEST_SKIP() << "built without MPI";
  Reproduce("whole");
  // Each rank works in a folder of its own, as if on its own machine.
  std::string launch =
      "mkdir -p m0 m1 m2; OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 " +
      ShellWord(BOLTZLAB_MPIEXEC) + " --oversubscribe --mca btl self,vader";
  for (int rank = 0; rank < 3; ++rank) {
    // Rank 1 is told no more than srun --mpi=pmix tells.
    launch += fmt::format("{} -n 1 -wdir m{} {} {} --out out {}", rank > 0 ? " :" : "", rank,
                          rank == 1 ? "env -u OMPI_COMM_WORLD_SIZE -u SLURM_STEP_NUM_TASKS" : "",
                          Smoke(), kSmallRun);
  }
  const Ran ran = Shell(launch);
  ASSERT_EQ(ran.status, 0) << ran.err;
  ExpectSameTables("m0/out", "whole");
  const Table computed =
      ReadTable(folder_ / "m0/out/timing.csv").Where({{"cached", 0}, {"experiment", "vbm"}});
  EXPECT_EQ(computed.size(), 3) << "only the reductions are left after the gather";
  EXPECT_THAT(Shell(launch).err, HasSubstr("computed 0 tasks, and received 0"));
  const Ran mismatched = Shell(launch + " --seed 9");
  EXPECT_EQ(mismatched.status, 2);
  EXPECT_THAT(mismatched.err, HasSubstr("rank 2 has other settings"));
}

}  // namespace
}  // namespace boltzlab
