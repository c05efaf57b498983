// What the program does with the files that it is given, and to those that it replaces.
#include "cli/run_testing.h"

namespace boltzlab {
namespace {

class FilesTest : public RunTest {
 protected:
  std::string Output(const std::string& arguments) const {
    const Ran ran = Shell(Program() + arguments);
    EXPECT_EQ(ran.status, 0) << arguments << "\n" << ran.err;
    return ran.out;
  }
};

TEST_F(FilesTest, AnInputIsNotOverwrittenThoughItCameByStandardInput) {
  const std::string table = "a,b\n0,1\n1,0\n1,1\n";
  WriteFile(folder_ / "a.csv", table);
  ExpectRefusal(Shell(Program() + "fit - -o a.csv < a.csv"), "would be overwritten");
  EXPECT_EQ(ReadFile(folder_ / "a.csv"), table);
}

TEST_F(FilesTest, AModelKnowsThatAnEmptyCellWasZero) {
  WriteFile(folder_ / "ticks.csv", "a,n\nx,\n,\nx,4\n,3\nx,1\n");
  WriteFile(folder_ / "bits.csv", "a,n\n1,0\n0,0\n1,1\n0,1\n1,0\n");
  Output("fit ticks.csv --blank 0 --threshold n=2 --threads 1 -o model.json");
  EXPECT_EQ(Output("score model.json ticks.csv"), Output("score model.json bits.csv --coded"));
}

TEST_F(FilesTest, AWarningStandsOutFromTheNotices) {
  WriteFile(folder_ / "a.csv", "a,b\n1,0\n2,1\n1,1\n2,0\n");
  EXPECT_THAT(Shell(Program() + "edges a.csv").err,
              testing::AllOf(testing::HasSubstr("boltzlab: warning: column 'a': it is a guess"),
                             testing::HasSubstr("boltzlab: coding: ")));
}

TEST_F(FilesTest, ACountOfRowsIsTheRowsRepeated) {
  WriteFile(folder_ / "counts.csv", "a,b,n\n0,0,3\n1,0,1\n0,1,0\n1,1,2\n");
  WriteFile(folder_ / "rows.csv", "a,b\n0,0\n0,0\n0,0\n1,0\n1,1\n1,1\n");
  EXPECT_EQ(Output("edges counts.csv --weights n --weight-kind counts"), Output("edges rows.csv"));
}

TEST_F(FilesTest, EveryTableGoesToTheReadersOfOfficeFormats) {
  WriteFile(folder_ / "a.csv", "a,b\n0,1\n1,0\n1,1\n");
  WriteFile(folder_ / "cut", "$FL2@(#) SPSS DATA FILE");
  Output("fit a.csv --threads 1 -o model.json");
  for (const char* command : {"edges cut", "fit cut -o other.json", "score model.json cut"}) {
    ExpectRefusal(Shell(Program() + command), "an SPSS file that is damaged or cut short");
  }
}

TEST_F(FilesTest, ARunWhoseTableIsCutOffGetsNoReport) {
  Reproduce("run", "--only fid --set fid.replicates=50 --set fid.grid_replicates=5");
  const std::string whole = ReadFile(folder_ / "run/tables/fid.csv");
  for (const size_t size : {whole.size() - 2, whole.rfind('\n', whole.size() - 2) + 1}) {
    WriteFile(folder_ / "run/tables/fid.csv", whole.substr(0, size));
    ExpectRefusal(Shell(Program() + "report run"), "fid.csv is cut short");
  }
}

}  // namespace
}  // namespace boltzlab
