#include "cli/run_testing.h"

namespace boltzlab {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Diffing : public RunTest {
 protected:
  void SetUp() override { Reproduce("a"); }

  std::string Diff(const std::string& arguments) const {
    const Ran ran = Shell(Program() + "diff " + arguments);
    EXPECT_EQ(ran.status, 0) << ran.err;
    return ran.out;
  }
};

TEST_F(Diffing, ARunHasNoDifferenceFromItself) {
  const std::string out = Diff("a a");
  for (const char* line : {"Settings: no difference", "Claims: 0 of", "Tables: 0 of"}) {
    EXPECT_THAT(out, HasSubstr(line));
  }
  EXPECT_THAT(out, ContainsRegex("CPU time of all tasks.* 1.00\n"));
  EXPECT_THAT(out, testing::Not(HasSubstr("different work")));
}

TEST_F(Diffing, SaysWhenTheTimesAreOfDifferentWork) {
  Reproduce("b", "--only fid");
  EXPECT_THAT(Diff("a b"), HasSubstr("The times are of different work"));
}

TEST_F(Diffing, NamesTheSettingTheTableAndTheGradeThatMoved) {
  Reproduce("b", std::string(kSmallRun) + "--set vbm.rate=0.01");
  Table claims = ReadTable(folder_ / "b/tables/claims.csv");
  claims.At(0, "grade") = "holds in part";
  WriteFile(folder_ / "b/tables/claims.csv", claims.ToCsv());
  const std::string out = Diff("a b");
  EXPECT_THAT(out, HasSubstr("vbm.rate  0.3 -> 0.01"));
  EXPECT_THAT(out, HasSubstr("verdict: reproduced; grade: holds -> holds in part"));
  EXPECT_THAT(out, ContainsRegex("Tables: 3 of.*kl_sample[^\n]*learner=cd"));
  EXPECT_THAT(ReplaceAll(ReplaceAll(Diff("a b --json"), " ", ""), "\n", ""),
              HasSubstr(R"("settings":[{"after":"0.01","before":"0.3","name":"vbm.rate"}])"));
}

TEST_F(Diffing, PutsTheLargestChangeFirstAndRoundingErrorsLast) {
  Shell(
      "cp -r a b; printf 'n,se,mean,sd\\n3,1e-16,1,nan\\n4,0,2,\\n5,0,3,\\n' >a/tables/fid.csv;"
      "printf 'n,se,mean,sd\\n4,0,4,\\n3,9e-16,1.1,nan\\n' >b/tables/fid.csv");
  EXPECT_THAT(Diff("a b"),
              ContainsRegex("fid: 2 rows in both; 1 removed\n +mean +2 changed +2 -> 4 "
                            "+at n=4\n +se +1 changed[^\n]*\n\n"));
}

TEST_F(Diffing, ComparesMeansAndFollowsAKeyThatASettingChanged) {
  Shell(
      "cp -r a b; sed -i 's/\"seed\": 1/\"seed\": 2/' b/run.json;"
      "printf 'steps,replicate,kl\\n400,0,1\\n400,1,3\\n' >a/tables/vbm.csv;"
      "printf 'steps,replicate,kl\\n800,0,5\\n' >b/tables/vbm.csv");
  EXPECT_THAT(Diff("a b"), ContainsRegex("vbm: 1 means in both; steps=400 is set beside steps=800\n"
                                         " +kl +1 changed +2 -> 5 +at steps=800"));
}

TEST_F(Diffing, MatchesAnUnknownTableByPlace) {
  Shell(
      "sed -i 's/\"fid_grid\",/\"later\",/' a/run.json; cp -r a b;"
      "printf 'x,y\\n1,1\\n2,1\\n' >a/tables/later.csv;"
      "printf 'x,z\\n1,1\\n3,1\\n4,1\\n' >b/tables/later.csv");
  EXPECT_THAT(Diff("a b"),
              ContainsRegex("later: 2 rows in both; 1 added; without y; with z\n[^\n]*at row=2"));
}

TEST_F(Diffing, OpensAnEarlierReleaseAndALaterOnesExperiment) {
  const std::string old = ShellWord(BOLTZLAB_SOURCE "/cli/testdata/run-v1");
  EXPECT_THAT(
      Diff(old + " a"),
      ContainsRegex(
          "fid.variables.*Only in a: [^\n]*V1.*experiment fid.*kernel subset transforms +0 ms"));
  Shell(
      "cp -r a b; sed -i 's/\"fid\"/\"later\"/' b/run.json; mv b/tables/fid.csv "
      "b/tables/later.csv");
  EXPECT_THAT(Diff("b b"), HasSubstr("Tables: 0 of"));
  EXPECT_THAT(Diff("a b"), HasSubstr("Only in b: later"));
}

TEST_F(Diffing, RefusesAFolderThatIsNoWholeRun) {
  ExpectRefusal(Shell(Program() + "diff a nowhere"), "nowhere is not a finished run");
  Shell("cp -r a b; echo 1,2 >>b/tables/fid.csv");
  ExpectRefusal(Shell(Program() + "diff a b"), "b/tables/fid.csv, row 6");
}

}  // namespace
}  // namespace boltzlab
