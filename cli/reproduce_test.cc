#include "cli/run_testing.h"
#include "core/base/text.h"
#include "core/kernels/kernels.h"

namespace boltzlab {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using Reproducing = RunTest;

TEST_F(Reproducing, TablesDoNotDependOnThreadsSchedulerOrVectorWidth) {
  Reproduce("one", "--threads 1");
  Reproduce("two", "--threads 2");
  ExpectSameTables("one", "two");
  Reproduce("other", std::string("--threads 3 --scheduler openmp") +
                         (Kernels::Avx2() ? " --kernels avx2" : ""));
  ExpectSameTables("one", "other");
}

TEST_F(Reproducing, AnExperimentAloneGivesTheSameTableAndAnotherSeedDoesNot) {
  Reproduce("all");
  const std::string alone = "--only fid --set fid.replicates=50 --set fid.grid_replicates=5";
  Reproduce("alone", alone);
  Reproduce("seeded", alone + " --seed 0");
  EXPECT_EQ(TablesOf("alone")["fid.csv"], TablesOf("all")["fid.csv"]);
  EXPECT_NE(TablesOf("seeded")["fid.csv"], TablesOf("all")["fid.csv"]);
}

TEST_F(Reproducing, WritesTheDocumentedFilesAndLabelsTheStandIn) {
  const Ran ran = Shell(Smoke() + kSmallRun);
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, HasSubstr("0.9715 (0.0111)"));
  EXPECT_THAT(ran.out, testing::ContainsRegex("N1 +not tested"));
  EXPECT_THAT(ran.out, HasSubstr("--data"));
  EXPECT_THAT(ran.err, HasSubstr("rsvg-convert is not installed"));
  const auto file = [&](const char* name) { return ReadFile(folder_ / "results/latest" / name); };
  EXPECT_THAT(file("timing.csv"), StartsWith("experiment,task,thread,start_s,wall_s,cpu_s,cached"));
  EXPECT_THAT(file("tables/claims.csv"),
              StartsWith("id,statement,verdict,basis,paper_value,our_value,low,high"));
  EXPECT_THAT(
      file("tables/vbm.csv"),
      StartsWith("variables,learner,steps,method,samples,replicate,edges,kl_true,kl_sample"));
  EXPECT_THAT(file("tables/newsgroups.csv"), HasSubstr("\nsynthetic,stationary,cif,0,0,"));
  EXPECT_THAT(file("trace.json"), HasSubstr("\"name\":\"vbm/n6/r0/targets\""));
  EXPECT_THAT(file("figures/fig_4.gp"), HasSubstr("fig_4.dat"));
  EXPECT_THAT(file("report-evidence.md"), HasSubstr("our choice"));
}

TEST_F(Reproducing, RefusesBadInputInOneLineAndComputesNothing) {
  Shell(
      "echo x > file; mkdir mine empty bad; echo x > mine/report.md; echo a,b > "
      "bad/20news_bydate_top100.csv;"
      "printf '[vbm]\\nfolds = 1\\n' > bad.toml");
  for (const auto& [flags, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--nonsense", "--nonsense"},
           {"--only fid,vmb", "unknown experiment 'vmb'"},
           {"--set vbm.replicats=3", "the nearest is 'vbm.replicates'"},
           {"--set vbm.variables=40", "would need about"},
           {"--set fid.replicates=1e12", "the limit is 1000000"},
           {"--set fid.epsilon=nan", "fid.epsilon takes a number"},
           {"--config bad.toml", "bad.toml, line 2: vbm.folds"},
           {"--config absent.toml", "cannot read absent.toml"},
           {"--seed -1", "--seed"},
           {"--threads 0", "--threads"},
           {"--kernels gpu", "auto, avx2, reference"},
           {"--shard 3/3", "--shard takes I/N"},
           {"--shard 0.5/3", "--shard takes I/N"},
           {"--out file/below", "cannot create the folder"},
           {"--out mine", "mine/report.md is not from a run"},
           {"--vary vbm.rate", "--vary takes KEY=V1,V2"},
           {"--vary vbm.rate=0.1,,0.2", "vbm.rate takes a number"},
           {"--vary vbm.rate=0.1,0.10", "has 0.1 twice"},
           {"--vary vbm.rate=0.1 --vary vbm.rate=0.2", "names vbm.rate twice"},
           {"--only fid --vary vbm.rate=0.1", "does not have the experiment vbm"},
           {"--only vbm --vary vbm.folds=2,20 --set vbm.samples=10", "too few for vbm.folds = 20"},
           {"--corpus absent.csv", "absent.csv"},
           {"--data absent", "not a folder"},
           {"--data empty --require-data", "--require-data: there is no"},
           {"--data bad", "20news_bydate_top100.csv"}}) {
    ExpectRefusal(Shell(Smoke() + flags), cause);
  }
  EXPECT_EQ(Shell("find . -path '*/store/*' ! -name lock").out, "");
}

TEST_F(Reproducing, ListedSettingsAreAConfigFileThatSetOverrides) {
  ASSERT_EQ(Shell(Program() + "settings --profile deep > deep.toml").status, 0);
  const RunRecord record = Reproduce(
      "out", "--config deep.toml --only theory --set theory.replicates=1 --set theory.variables=3");
  EXPECT_EQ(record.settings.at("vbm.replicates"), "200");
  EXPECT_EQ(record.settings.at("newsgroups.w100"), "yes");
  EXPECT_EQ(record.settings.at("theory.replicates"), "1");
}

TEST_F(Reproducing, FinishesAtTheSmallestSizes) {
  Reproduce(
      "out",
      "--only fid,vbm,vrbm,newsgroups,rademacher --set fid.variables=3 --set fid.samples=1 --set "
      "fid.replicates=2"
      " --set vbm.variables=2 --set vbm.samples=2 --set vbm.replicates=1 --set vbm.control_factor=1"
      " --set vbm.other_variables=2 --set vrbm.variables=2 --set vrbm.samples=2 --set "
      "vrbm.replicates=1"
      " --set newsgroups.rows=10 --set newsgroups.replicates=1 --set rademacher.pairs=2 --set "
      "rademacher.k=2"
      " --set rademacher.m=1 --set rademacher.n=2 --set rademacher.rows=3 --set "
      "rademacher.weights=2");
  EXPECT_THAT(TablesOf("out")["claims.csv"], HasSubstr("not tested"));
}

TEST_F(Reproducing, ReportRedrawsTheSamePagesWithoutTheStore) {
  Reproduce("out");
  const std::string before = ReadFile(folder_ / "out/report.html");
  ASSERT_EQ(Shell("rm -r out/store out/report.* && " + Program() + "report out").status, 0);
  EXPECT_TRUE(ReadFile(folder_ / "out/report.html") == before);
  ExpectRefusal(Shell(Program() + "report nowhere"), "has no run.json");
}

TEST_F(Reproducing, EveryValueInASettingsFileOfVersionOneTakesEffect) {
  const std::string file = BOLTZLAB_SOURCE "/cli/testdata/settings-v1.toml";
  const Ran ran = Shell(Program() + "reproduce --only fid --out out --config " + ShellWord(file));
  ASSERT_EQ(ran.status, 0) << ran.err;
  const RunRecord record = ReadRunRecord(folder_ / "out");
  EXPECT_EQ(record.settings.at("newsgroups.annealing_sweeps"), std::to_string(4 * 128 * 40));
  size_t values = 0;
  for (const std::string& line : Split(ReadFile(file), '\n')) {
    const std::vector<std::string> words = Split(line, ' ');
    if (words.size() != 3 || words[1] != "=" || !record.settings.contains(words[0])) continue;
    EXPECT_EQ(record.settings.at(words[0]), ReplaceAll(words[2], "\"", "")) << words[0];
    ++values;
  }
  EXPECT_EQ(values, 84 - 5) << "Four make up the cap on annealing, and one had no effect.";
}

TEST_F(Reproducing, ARunFolderOfVersionOneStillOpensAndJudgesANewRun) {
  Shell("cp -r " + ShellWord(BOLTZLAB_SOURCE "/cli/testdata/run-v1") + " old");
  ASSERT_EQ(Shell(Program() + "report old").status, 0);
  EXPECT_THAT(ReadFile(folder_ / "old/report.md"), HasSubstr("| 3 | 0.857 | 0.857 |"));

  std::string flags = "--only fid";
  for (const auto& [key, value] : ReadRunRecord(folder_ / "old").settings) {
    if (key.starts_with("fid.")) flags += " --set " + ShellWord(fmt::format("{}={}", key, value));
  }
  Reproduce("new", flags);
  const std::string check = Program() + "check new --against old --statistical";
  const Ran ran = Shell(check);
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  Table changed = ReadTable(folder_ / "new/tables/fid.csv");
  changed.At(0, "mean") = 0.5;
  WriteFile(folder_ / "new/tables/fid.csv", changed.ToCsv());
  EXPECT_EQ(Shell(check).status, 1);
}

}  // namespace
}  // namespace boltzlab
