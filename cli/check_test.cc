#include <fmt/format.h>

#include <functional>

#include "cli/run_testing.h"
#include "experiments/claims/ledger.h"
#include "experiments/harness/regression.h"
#include "experiments/run/findings.h"
#include "experiments/run/job.h"

namespace boltzlab {
namespace {

using testing::HasSubstr;

class CheckCommandTest : public RunTest {
 protected:
  void SetUp() override { Reproduce("reference"); }

  Ran Check(const std::string& flags) const {
    return Shell(Program() + "check run --against reference " + flags);
  }

  // Makes "run" a copy of the reference with one table edited.
  void Plant(const std::string& name, const std::function<void(Table&)>& edit) const {
    Shell("rm -rf run; cp -r reference run");
    const std::filesystem::path file = folder_ / "run/tables" / name;
    Table table = ReadTable(file);
    edit(table);
    WriteFile(file, table.ToCsv());
  }

  void ExpectFailure(const std::string& flags, const std::string& text) const {
    const Ran ran = Check(flags);
    EXPECT_EQ(ran.status, 1) << ran.err;
    EXPECT_THAT(ran.out, testing::ContainsRegex(text));
  }
};

TEST_F(CheckCommandTest, PassesARerunAndNamesAChangedCell) {
  Reproduce("run");
  EXPECT_EQ(Check("--junit ok.xml").status, 0);
  EXPECT_THAT(ReadFile(folder_ / "ok.xml"), HasSubstr("failures=\"0\""));
  Plant("vbm.csv",
        [](Table& table) { table.At(0, "kl_true") = table.Number(0, "kl_true") + 1e-7; });
  ExpectFailure("--junit bad.xml",
                "vbm, row .variables=6.*method=full.*kl_true is .*reference .*tolerance");
  EXPECT_THAT(ReadFile(folder_ / "bad.xml"), HasSubstr("failures=\"1\""));
}

TEST_F(CheckCommandTest, AMissingTableARowOrANanFailsEitherWay) {
  for (const char* mode : {"", "--statistical"}) {
    Plant("fid.csv", [](Table& table) { table = table.Where({{"n", 3}}); });
    ExpectFailure(mode, "n=4.*is missing");
    Plant("fid.csv", [](Table& table) { table.At(1, "sd") = "nan"; });
    ExpectFailure(mode, "NaN");
    Shell("rm run/tables/fid.csv");
    ExpectFailure(mode, "fid, the table is missing");
  }
}

TEST_F(CheckCommandTest, ATableThatTheProgramOrTheRunDroppedFails) {
  Shell("cp -r reference run; sed -i '/\"fid_grid\",/d' run/run.json");
  ExpectFailure("", "run did not write the table fid_grid");
  Shell("sed -i 's/\"fid_grid\",/\"dropped\",/' reference/run.json");
  ExpectFailure("", "dropped, the table is missing");
  Shell("cp reference/run.json run");
  EXPECT_THAT(Check("").out, HasSubstr("weak dropped"));
}

TEST_F(CheckCommandTest, TheStatisticalCheckSeesAFaultOfTheHiddenUnitsStudyAlone) {
  Reproduce("reference", "--only vrbm");
  Reproduce("run", "--only vrbm --seed 2 --set vrbm.rate=1e-5");
  Shell("sed -i '/vrbm.rate/s/1e-05/0.5/' run/run.json");
  ExpectFailure("--statistical", "loss to the uniform distribution");
  EXPECT_EQ(Shell(Program() + "check reference --against reference --statistical").status, 0);
  Plant("vrbm.csv", [](Table& table) {
    for (size_t r = 0; r < table.size(); ++r)
      table.At(r, "kl_true") = table.Number(r, "kl_true") + 0.05;
  });
  ExpectFailure("--statistical", "loss to the uniform distribution");
}

TEST_F(CheckCommandTest, AnotherSeedNeedsAndPassesTheStatisticalCheck) {
  Reproduce("run", std::string(kSmallRun) + "--seed 2");
  ExpectRefusal(Check(""), "the seed is 2, not 1, which needs --statistical");
  const Ran ran = Check("--statistical");
  EXPECT_EQ(ran.status, 0) << ran.out;
}

TEST_F(CheckCommandTest, TheStatisticalCheckSeesAShiftedMeanAndAReversedVerdict) {
  Plant("fid.csv", [](Table& table) { table.At(4, "mean") = 0.9; });
  ExpectFailure("--statistical", "n=7.*the mean of mean is 0.9,");
  Plant("claims.csv", [](Table& table) { table.At(0, "verdict") = "not reproduced"; });
  ExpectFailure("--statistical", "id=T1.*'not reproduced', reference 'reproduced'");
}

TEST_F(CheckCommandTest, AFindingMayMoveOnlyAsTheRunsOwnTablesDo) {
  const auto plant = [&](const char* column, const Cell& value) {
    Plant("claims.csv", [&](Table& table) {
      for (size_t r = 0; r < table.size(); ++r) {
        if (table.Text(r, "id") == "V5") table.At(r, column) = value;
      }
    });
  };
  plant("grade", "holds with a correction");
  ExpectFailure("--statistical", "id=V5.*the run's own tables give");
  ExpectFailure("--statistical --only vbm", "id=V5.*the run's own tables give");
  EXPECT_EQ(Check("--statistical --only fid").status, 0);
  // The other way round it is the reference that is odd, as one of another seed may be.
  const Ran ran = Shell(Program() + "check reference --against run --statistical");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, HasSubstr("note: row (id=V5)"));
  plant("high", 100);
  ExpectFailure("--statistical", "id=V5.*high is '100'");
}

TEST_F(CheckCommandTest, TheStatisticalCheckSeesALearnerThatStandsStillAndARaisedKl) {
  Reproduce("run", std::string(kSmallRun) + "--seed 2 --set vbm.rate=1e-5");
  Shell("sed -i '/vbm.rate/s/1e-05/0.3/' run/run.json");
  ExpectFailure("--statistical", "the gap between CD and the exact fit");
  Plant("vbm.csv", [](Table& table) {
    for (size_t r = 0; r < table.size(); ++r)
      table.At(r, "kl_true") = table.Number(r, "kl_true") + 0.05;
  });
  ExpectFailure("--statistical", "kl_true less kl_best_vbm");
  EXPECT_EQ(Check("--statistical --tolerance 0.5").status, 0);
}

TEST_F(CheckCommandTest, ADoubledCellComesBeforeHundredsOfRoundingErrors) {
  Plant("vbm_curves.csv", [](Table& table) {
    for (size_t r = 0; r < table.size(); ++r) {
      table.At(r, "kl_true") = table.Number(r, "kl_true") * (r == 100 ? 2 : 1 + 1e-7);
    }
  });
  const Table rows = ReadTable(folder_ / "run/tables/vbm_curves.csv");
  ExpectFailure("", "FAIL vbm_curves[^\n]*\n[^\n]*kl_true is " + rows.Text(100, "kl_true"));
  ExpectFailure("", fmt::format("failures by column: kl_true {}\n", rows.size()));
  EXPECT_THAT(Check("--tolerance 1e-6").out, testing::Not(HasSubstr("failures by column")));
  ExpectRefusal(Check("--tolerance -1"), "--tolerance is a share of a value");
}

TEST_F(CheckCommandTest, WhatTheReferenceLacksIsNamedAndFailsIfStrict) {
  Reproduce("run", std::string(kSmallRun) + "--only theory");
  Shell("sed -i '1s/$/,extra/; 2,$s/$/,1/' run/tables/fid.csv");
  const Ran ran = Check("");
  EXPECT_EQ(ran.status, 0) << ran.out;
  for (const char* what :
       {"lacks the column extra", "weak theory:", "lacks the rows with id=P1,"}) {
    EXPECT_THAT(ran.out, HasSubstr(what));
  }
  ExpectFailure("--strict", "FAIL fid:.*FAIL claims:.*FAIL theory:");
}

TEST_F(CheckCommandTest, RewordingAClaimIsNoRegression) {
  Plant("claims.csv", [](Table& table) {
    for (const char* column : {"statement", "rule", "measure"}) table.At(0, column) = "Reworded";
  });
  EXPECT_EQ(Check("--strict").status, 0);
  Plant("claims.csv", [](Table& table) { table.At(0, "grade") = "undecided"; });
  ExpectFailure("", "id=T1.*grade is undecided");
}

TEST_F(CheckCommandTest, JunitNeverReplacesAFileOfEitherRun) {
  Shell("cp -r reference run; ln -s run/run.json link.xml");
  const std::string record = ReadFile(folder_ / "run/run.json");
  for (const std::string file : {"run/run.json", "link.xml", "run/../reference/tables/fid.csv"}) {
    ExpectRefusal(Check("--junit " + file), "is among the files of the run");
  }
  EXPECT_EQ(ReadFile(folder_ / "run/run.json"), record);
  EXPECT_EQ(Check("--junit run/check.xml").status, 0);
}

TEST_F(CheckCommandTest, RunsThatCannotBeComparedAreNamedAsSuch) {
  Reproduce("run", std::string(kSmallRun) + "--set vbm.rate=0.2");
  ExpectRefusal(Check("--statistical --junit out.xml"),
                "cannot be compared with reference: vbm.rate is 0.2, not 0.3");
  EXPECT_THAT(ReadFile(folder_ / "out.xml"), HasSubstr("cannot be compared"));
  EXPECT_EQ(Check("--only fid,newsgroups").status, 0);
  Shell("sed -i s/synthetic/20news/ reference/run.json");
  ExpectRefusal(Check("--only newsgroups"), "the data corpus is synthetic");
}

TEST(Schemas, SayOfEveryColumnHowItIsComparedOrWhyItIsNot) {
  std::vector<TableSchema> schemas = {ClaimsSchema(), RobustnessSchema()};
  for (const Study& study : AllStudies()) {
    schemas.insert(schemas.end(), study.tables.begin(), study.tables.end());
  }
  for (const TableSchema& schema : schemas) {
    EXPECT_THAT(UndeclaredColumns(schema), testing::IsEmpty()) << schema.name;
    for (const RoughColumn& rough : schema.rough)
      EXPECT_THAT(schema.columns, testing::Contains(rough.column)) << schema.name;
    for (const Exemption& exemption : schema.exempt) EXPECT_NE(exemption.reason, "") << schema.name;
  }
}

TEST(Schemas, SeeWrongFlagsAndErrorsInEachTableOfTheSmokeReference) {
  const FinishedRun run = ReadRun(BOLTZLAB_SOURCE "/results/reference/smoke");
  size_t edits = 0;
  for (const TableSchema& schema : SchemasOf(run.record)) {
    const Table& reference = run.results.tables.at(schema.name);
    for (const std::string& column : reference.columns()) {
      const bool is_error = column == "se" || column == "error" || column.ends_with("_se");
      if (!is_error && column != "converged" && column != "crowded_share") continue;
      Table edited = reference;
      for (size_t r = 0; r < edited.size(); ++r) {
        Cell& cell = edited.At(r, column);
        if (cell.is_number())
          cell = is_error ? 100 * cell.number() : column == "converged" ? 0.0 : 1.0;
      }
      if (edited == reference) continue;
      ++edits;
      EXPECT_TRUE(CheckStatistically(schema, edited, reference, 1e-5).failed())
          << schema.name << ", " << column;
    }
  }
  EXPECT_GE(edits, 18);
}

}  // namespace
}  // namespace boltzlab
