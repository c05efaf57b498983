#include "cli/run_testing.h"

namespace boltzlab {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Profiling : public RunTest {
 protected:
  Ran Profile(const std::string& flags) const {
    return Shell(Program() + "profile --profile smoke --offline " + kSmallRun + flags);
  }
};

TEST_F(Profiling, RunsOneTaskAfterItsInputsAndWritesNothing) {
  const Ran ran =
      Profile("vbm/n6/r0/cd4000/curves --repeat 3 --set vbm.pilot=3 --set vbm.steps=4000");
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("Runs: 3. Inputs computed first, and not timed: 2."));
  EXPECT_THAT(ran.out, ContainsRegex("side-by-side CD[^\n]*%  +3  [^\n]*multiply-adds[^\n]*%\n"));
  EXPECT_TRUE(std::filesystem::is_empty(folder_.path()));
}

TEST_F(Profiling, TakesInputsFromARunsStore) {
  Reproduce("run");
  EXPECT_THAT(Profile("vbm/tables/vbm --from run").out, HasSubstr("not timed: 0."));
  EXPECT_THAT(Profile("vbm/n6/r0/cd100/curves --from nowhere").err, HasSubstr("no store"));
}

TEST_F(Profiling, SuggestsANameForOneThatIsWrong) {
  const Ran misspelt = Profile("vbm/n6/r0/cd100/curvs");
  EXPECT_EQ(misspelt.status, 2);
  EXPECT_THAT(misspelt.err, HasSubstr("the nearest is vbm/n6/r0/cd100/curves"));
  EXPECT_THAT(Profile("vbm/n6/r0").err, HasSubstr("such as vbm/n6/r0/"));
  ExpectRefusal(Profile("vbm/n6/r0/targets --repeat 0"),
                "--repeat is 0, and must be a whole number from 1 to");
}

TEST_F(Profiling, ARerunFromTheStoreKeepsTheTraceAndTheReportsKernels) {
  Reproduce("run");
  ASSERT_EQ(Reproduce("run").timing.computed, 0);
  EXPECT_THAT(ReadFile(folder_ / "run/trace.json"),
              testing::AllOf(HasSubstr("vbm/n6/r0/targets"), HasSubstr(R"("cat":"kernel")")));
  EXPECT_THAT(ReadFile(folder_ / "run/report-timing.md"),
              ContainsRegex("Slowest.*side-by-side CD[^\n]*multiply-adds"));
}

}  // namespace
}  // namespace boltzlab
