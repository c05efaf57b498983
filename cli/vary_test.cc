#include "cli/run_testing.h"
#include "core/base/text.h"
#include "experiments/run/findings.h"

namespace boltzlab {
namespace {

using testing::HasSubstr;
using Varying = RunTest;

constexpr const char* kSweep =
    " --only vbm --set vbm.variables=6 --set vbm.other_variables=6"
    " --set robustness.vbm=0 --set robustness.sparse=0 ";

TEST_F(Varying, ACombinationGivesWhatARunWithThoseSettingsGivesAndSharesItsStore) {
  const size_t alone = Reproduce("out", kSweep).timing.computed;
  const std::string before = TablesOf("out")["claims.csv"];
  const RunRecord varied =
      Reproduce("out", std::string(kSweep) + "--vary vbm.cd_k=1,2 --vary vbm.margin=0.002,1");
  EXPECT_EQ(varied.timing.cached, alone);
  // Of the three further combinations, only one needs fits of its own.
  EXPECT_LT(varied.timing.computed, 2 * alone);
  EXPECT_EQ(TablesOf("out")["claims.csv"], before);
  EXPECT_THAT(ReadFile(folder_ / "out/report.md"), HasSubstr("These grades move"));
  const Table rows =
      ReadRunTable(folder_ / "out", "robustness").Where({{"setting", "vbm.cd_k=2 vbm.margin=1"}});

  // Only the tables have to be put together again.
  EXPECT_LE(
      Reproduce("out", std::string(kSweep) + "--set vbm.cd_k=2 --set vbm.margin=1").timing.computed,
      3);
  const Table claims = ReadRunTable(folder_ / "out", "claims");
  ASSERT_EQ(rows.size(), claims.size());
  for (size_t r = 0; r < rows.size(); ++r) {
    for (const char* column : {"id", "verdict", "grade", "our_value"}) {
      EXPECT_EQ(rows.At(r, column), claims.At(r, column)) << column;
    }
  }
}

TEST_F(Varying, AValueMayBeAList) {
  Reproduce("out", "--only fid --vary 'fid.variables=[3,4],5'");
  EXPECT_THAT(
      ReadRunTable(folder_ / "out", "robustness").Where({{"source", "vary"}}).Distinct("setting"),
      testing::ElementsAre("fid.variables=[3,4]", "fid.variables=[5]"));
}

TEST_F(Varying, ListedSettingsJoinTheEvidenceAndSparseTargetsOnlyAnswerOurQuestions) {
  Reproduce("out", "--only vbm --set vbm.variables=6 --set robustness.vbm=3");
  const std::vector<Judgement> claims = ClaimsOf(ReadRun(folder_ / "out"));
  const auto claim = [&](const char* id) { return *std::ranges::find(claims, id, &Claim::id); };
  EXPECT_EQ(claim("V1").trials.size(), 2 + 3);
  EXPECT_EQ(claim("S1").trials.size(), 1);
  EXPECT_EQ(claim("S1").role, Role::kQuestion);
}

TEST_F(Varying, ATableOfOnesOwnStandsInForTheCorpus) {
  std::string text = "a;b;c;d\r\n;yes;no;no\r\n";
  for (size_t row = 0; row < 120; ++row) {
    for (const size_t period : {2, 3, 5, 7}) text += row % period == 0 ? "yes;" : "no;";
    text.replace(text.size() - 1, 1, "\r\n");
  }
  WriteFile(folder_ / "mine.csv", text);
  const RunRecord record =
      Reproduce("out", "--only newsgroups,rademacher,selection --corpus mine.csv");
  EXPECT_EQ(record.data.at("corpus").rows, 120);
  EXPECT_THAT(TablesOf("out")["claims.csv"], HasSubstr("N1,\"On your table"));
  WriteFile(folder_ / "short.csv", "0,1\n1,1\n1,0\n");
  EXPECT_THAT(Shell(Smoke() + "--corpus short.csv").err, HasSubstr("a corpus needs at least 20"));
}

}  // namespace
}  // namespace boltzlab
