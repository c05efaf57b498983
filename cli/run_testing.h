// Small runs of the real program, for tests only.
#ifndef BOLTZLAB_CLI_RUN_TESTING_H_
#define BOLTZLAB_CLI_RUN_TESTING_H_

#include <map>
#include <string>

#include "cli/testing.h"
#include "experiments/harness/run_record.h"
#include "experiments/run/read_table.h"

namespace boltzlab {

// A few hundred tasks of three experiments, in a fraction of a second.
inline constexpr const char* kSmallRun =
    " --only fid,vbm,newsgroups --set fid.replicates=50 --set fid.grid_replicates=5"
    " --set vbm.variables=6 --set vbm.other_variables=4 --set vbm.steps=100"
    " --set newsgroups.replicates=3 --set newsgroups.rows=300"
    " --set newsgroups.annealing_sweeps=2048"
    " --set robustness.vbm=0 --set robustness.sparse=0 --set robustness.newsgroups=0 ";

class RunTest : public testing::Test {
 protected:
  // Shell text that runs the program in the scratch folder, where it finds neither a corpus nor,
  // to save time, rsvg-convert.
  static std::string Program() {
    return "env BOLTZLAB_DATA= XDG_CACHE_HOME=cache PATH=/nonexistent " + BoltzlabCommand({}) + " ";
  }
  static std::string Smoke() { return Program() + "reproduce --profile smoke --offline "; }

  Ran Shell(const std::string& text) const {
    return RunShell("cd " + ShellWord(folder_.path()) + " || exit; " + text);
  }

  // Runs the smoke profile into `out`, and expects it to succeed.
  RunRecord Reproduce(const std::string& out, const std::string& flags = kSmallRun) const {
    const Ran ran = Shell(Smoke() + "--out " + out + " " + flags);
    EXPECT_EQ(ran.status, 0) << ran.err;
    return ReadRunRecord(folder_ / out);
  }

  std::map<std::string, std::string> TablesOf(const std::string& out) const {
    std::map<std::string, std::string> tables;
    for (const auto& file : std::filesystem::directory_iterator(folder_ / out / "tables")) {
      tables[file.path().filename()] = ReadFile(file);
    }
    return tables;
  }

  void ExpectSameTables(const std::string& a, const std::string& b) const {
    EXPECT_GT(TablesOf(a).size(), 1);
    EXPECT_TRUE(TablesOf(a) == TablesOf(b))
        << Shell("diff -rq " + a + "/tables " + b + "/tables").out;
  }

  static void ExpectRefusal(const Ran& ran, const std::string& cause) {
    EXPECT_EQ(ran.status, 2) << cause;
    EXPECT_THAT(ran.err, testing::HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(ran.err, '\n'), 1) << ran.err;
  }

  ScratchFolder folder_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_RUN_TESTING_H_
