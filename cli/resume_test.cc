// What a run does with its store, after it was finished, changed, killed or damaged.
#include <fmt/format.h>

#include <chrono>

#include "cli/run_testing.h"
#include "core/base/random.h"

namespace boltzlab {
namespace {

using testing::HasSubstr;
using Resuming = RunTest;

// Shell text that waits for a run in "out" to store its first result.
constexpr const char* kAwaitResult =
    "for i in $(seq 6000); do ls out/store 2>/dev/null | grep -qE '^[0-9a-f]{64}$' && break; sleep "
    "0.01; done; ";
// It has more threads than long tasks, so some short ones finish at once.
constexpr const char* kLongRun = "--out out --only vrbm --set vrbm.steps=1000000 --threads 12 ";

TEST_F(Resuming, ASecondRunComputesNothingInAnyOrderUnlessFresh) {
  const size_t tasks = Reproduce("out", "--only fid,theory").timing.computed;
  const RunRecord again = Reproduce("out", "--only theory,fid");
  EXPECT_EQ(again.timing.computed, 0);
  EXPECT_EQ(again.timing.cached, tasks);
  EXPECT_EQ(Reproduce("out", "--only theory,fid --fresh").timing.computed, tasks);
  EXPECT_EQ(Reproduce("out", "--only theory,fid --kernels reference").timing.cached, 0);
}

TEST_F(Resuming, MoreReplicatesComputeOnlyTheNewOnes) {
  Reproduce("out");
  const std::string more = std::string(kSmallRun) + "--set newsgroups.replicates=4";
  const Ran dry = Shell(Smoke() + "--dry-run --out out " + more);
  const RunRecord record = Reproduce("out", more);
  EXPECT_THAT(dry.out, HasSubstr(fmt::format("Would compute {} tasks", record.timing.computed)));
  const Table computed = ReadTable(folder_ / "out/timing.csv").Where({{"cached", 0}});
  for (const Cell& task : computed.Distinct("task")) {
    EXPECT_THAT(task.text(), testing::ContainsRegex("^newsgroups/(synthetic/r3|tables)/"));
  }
  Reproduce("clean", more);
  ExpectSameTables("out", "clean");
}

TEST_F(Resuming, BatchesOfTargetsAreTheSameOnAnyThreadsShardsAndResumes) {
  const std::string batches =
      std::string(kSmallRun) + "--set vbm.replicates=6 --set vbm.pilot=4 --set vbm.doublings=";
  Reproduce("clean", batches + "2 --threads 1");
  const Table methods = ReadRunTable(folder_ / "clean", "vbm").Where({{"learner", "ml"}});
  EXPECT_GT(methods.Distinct("replicate").size(), 12);
  Reproduce("out", batches + "1");
  Reproduce("out", batches + "2 --threads 3");
  ExpectSameTables("out", "clean");
  for (const char* shard : {"0", "1"})
    Reproduce(std::string("s") + shard, batches + "2 --shard " + shard + "/2");
  ASSERT_EQ(Shell(Program() + "merge s0 s1 --out merged").status, 0);
  ExpectSameTables("merged", "clean");
}

TEST_F(Resuming, ADryRunWritesNothing) {
  EXPECT_THAT(Shell(Smoke() + "--dry-run").out, HasSubstr("take 0 from the store"));
  EXPECT_TRUE(std::filesystem::is_empty(folder_.path()));
}

TEST_F(Resuming, KillsAtTwentyRandomMomentsChangeNoTable) {
  const auto start = std::chrono::steady_clock::now();
  Reproduce("clean");
  const std::chrono::duration<double> whole = std::chrono::steady_clock::now() - start;
  Rng rng(4);
  size_t killed = 0;
  for (int attempt = 0; attempt < 100 && killed < 20; ++attempt) {
    // Every other one starts anew, so that the moments cover the whole of a run.
    if (attempt % 2 == 0) Shell("rm -rf out");
    const std::string timeout =
        fmt::format("timeout -s KILL {:.4f} ", whole.count() * rng.Uniform() + 1e-3);
    killed += Shell(timeout + Smoke() + "--out out" + kSmallRun).status != 0 ? 1 : 0;
    Reproduce("out");
    ExpectSameTables("out", "clean");
  }
  EXPECT_EQ(killed, 20);
}

TEST_F(Resuming, DamagedResultsAreComputedAgain) {
  Reproduce("clean");
  Reproduce("out");
  size_t seen = 0;
  size_t damaged = 0;
  for (const auto& file : std::vector<std::filesystem::path>(
           std::filesystem::directory_iterator(folder_ / "out/store"), {})) {
    if (file.filename().native().size() != 64 || ++seen % 3 != 0) continue;
    std::string bytes = ReadFile(file);
    if (++damaged % 2 == 0) {
      bytes.resize(bytes.size() * (damaged % 5) / 5);
    } else {
      bytes[damaged * 37 % bytes.size()] ^= 1;
    }
    WriteFile(file, bytes);
  }
  EXPECT_EQ(Reproduce("out").timing.computed, damaged);
  ExpectSameTables("out", "clean");
}

TEST_F(Resuming, CtrlCStopsInTheMiddleOfATaskAndASecondRunIsToldToWait) {
  const Ran ran = Shell(Smoke() + kLongRun + "& first=$!; " + kAwaitResult + Smoke() + kLongRun +
                        "; echo second $?; kill -INT $first; wait $first; echo first $?");
  EXPECT_EQ(ran.out, "second 2\nfirst 130\n");
  EXPECT_THAT(ran.err, HasSubstr("another run is using out"));
  EXPECT_THAT(ran.err, HasSubstr("interrupted"));
  EXPECT_GT(Reproduce("out", "--only vrbm --set vrbm.steps=1").timing.cached, 0);
}

TEST_F(Resuming, AFailingTaskIsNamedAndTheRestGoOn) {
  const Ran ran = Shell(Smoke() + "--out out" + kSmallRun + "--set newsgroups.rate=1e6");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, HasSubstr("newsgroups/synthetic/r0/N240/cd/cif1 failed: CD diverged"));
  EXPECT_TRUE(TablesOf("out").contains("vbm.csv"));
  EXPECT_FALSE(TablesOf("out").contains("newsgroups.csv"));
  EXPECT_THAT(ReadFile(folder_ / "out/report.md"), HasSubstr("Tasks that failed"));
}

TEST_F(Resuming, AFullDiskIsReportedAndLeavesEarlierResultsAndTheUsersFilesWhole) {
  Reproduce("clean");
  Reproduce("out");
  Shell(
      "echo mine > out/tables/notes.txt; cp out/tables/notes.txt clean/tables; echo mine > "
      "out/store/notes");
  const Ran ran = Shell("ulimit -f 8; " + Smoke() + "--seed 2 --out out" + kSmallRun);
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("cannot write out/"));
  ExpectSameTables("out", "clean");
  EXPECT_EQ(Reproduce("out", std::string(kSmallRun)).timing.computed, 0);
  Reproduce("out", "--only fid");
  EXPECT_FALSE(TablesOf("out").contains("vbm.csv"));
  EXPECT_EQ(Shell("cat out/tables/notes.txt out/store/notes").out, "mine\nmine\n");
}

}  // namespace
}  // namespace boltzlab
