// The commands that analyse a network, run as a person would run them.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/testing.h"
#include "core/analyze/testing.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

class AnalysisCommandTest : public testing::Test {
 protected:
  // 300 people in two waves. b and c go together before, and apart after.
  void SetUp() override {
    BoltzmannMachine after = Chain(4, 2);
    Strengthen(after, 1, -4);
    std::string csv = "id,a,b,wave,c,=d\n";
    for (const auto& [wave, rows] : {std::pair("before", ChainRows(300, 4, 2, Rng(0))),
                                     {"after \"x\"", ExactRows(after, 300, Rng(1))}}) {
      for (size_t r = 0; r < rows.rows(); ++r) {
        csv += fmt::format("p{},{:d},{:d},{},{:d},{:d}\n", r, rows.Get(r, 0), rows.Get(r, 1), wave,
                           rows.Get(r, 2), rows.Get(r, 3));
      }
    }
    WriteFile(folder_ / "d.csv", csv);
    WriteFile(folder_ / "c.csv", "a,left\nb,left\nc,right\n=d,right\n");
  }

  Ran Run(const std::string& line, int status = 0) {
    Ran ran = RunShell(fmt::format("boltzlab() {{ {} \"$@\"; }}; cd {} && {}", BoltzlabCommand({}),
                                   ShellWord(folder_.path()), line));
    EXPECT_EQ(ran.status, status) << line << "\n" << ran.err;
    return ran;
  }

  std::vector<std::string> LinesIn(std::string_view name) {
    return Split(Trim(ReadFile(folder_ / name)), '\n');
  }

  ScratchFolder folder_;
};

TEST_F(AnalysisCommandTest, CentralityOfAHandWrittenModel) {
  WriteFile(folder_ / "m.json", R"({"format": "boltzlab-model", "version": 1,
      "variables": ["a", "b", "c", "=d"], "visible_bias": [0, 0, 0, 0], "edges": [
      {"a": "a", "b": "b", "weight": 2}, {"a": "b", "b": "c", "weight": -1},
      {"a": "c", "b": "=d", "weight": 2}]})");
  EXPECT_EQ(Run("boltzlab centrality m.json --communities c.csv").out,
            "variable,strength,expected_influence,closeness,betweenness,expected_influence_2,"
            "bridge_strength,bridge_expected_influence\n"
            "a,2,2,0.25,0,4,0,0\nb,3,1,0.3333333333333333,2,4,1,-1\n"
            "c,3,1,0.3333333333333333,2,4,1,-1\n'=d,2,2,0.25,0,4,0,0\n");
}

TEST_F(AnalysisCommandTest, PredictabilityOfAModelsOwnRowsIsCrossValidated) {
  for (const std::string how : {"", "--select l1-ebic --gamma 0.5", "--graph g.csv --l2 0.1"}) {
    Run("echo a,b >g.csv && boltzlab fit d.csv --drop id,wave -o m.json " + how,
        how.starts_with("--graph") ? 3 : 0);
    const Ran ran = Run("boltzlab centrality m.json d.csv");
    EXPECT_THAT(ran.out, testing::HasSubstr(",predictability,predictability_gain\n"));
    EXPECT_THAT(ran.err, testing::HasSubstr("repeated in 10 folds")) << how;
  }
}

TEST_F(AnalysisCommandTest, FitWritesWhatItsResamplesSay) {
  Run("boltzlab fit d.csv --drop id,wave -o m.json --bootstrap 40 --edges e.csv --pairs p.csv "
      "--centrality i.csv --differences t.csv --draws r.csv --communities c.csv");
  const std::vector<std::string> edges = LinesIn("e.csv");
  EXPECT_EQ(edges.size(), 1 + 2);
  EXPECT_THAT(LinesIn("p.csv"),
              testing::AllOf(testing::SizeIs(1 + 6), testing::IsSupersetOf(edges)));
  EXPECT_EQ(LinesIn("i.csv").size(), 1 + 7 * 4);
  EXPECT_EQ(LinesIn("t.csv").size(), 1 + 1 + 7 * 6);
  EXPECT_THAT(LinesIn("t.csv")[1], testing::StartsWith("weight,a,b,c,'=d,"));
  EXPECT_THAT(LinesIn("r.csv"), testing::Contains(testing::StartsWith("a,b,")).Times(1 + 40));
}

TEST_F(AnalysisCommandTest, CompareFindsTheEdgeThatChanged) {
  const std::string compare = "boltzlab compare d.csv --by wave --paired id --permutations 39 ";
  const std::string out = Run(compare + "--json --threads 1").out;
  EXPECT_EQ(Run(compare + "--json --threads 2").out, out);
  const auto json = nlohmann::json::parse(out);
  EXPECT_EQ(json["groups"][0]["group"], "after \"x\"");
  EXPECT_EQ(json["structure"]["p_value"], 0.025);
  EXPECT_EQ(json["null"], "weights");
  EXPECT_THAT(Run(compare + "--null groups").out, testing::HasSubstr("alike in every way"));
  for (const auto& edge : json["edges"])
    EXPECT_EQ(edge["p_adjusted"] < 0.05, edge["b"] == "c" && edge["a"] == "b");
  EXPECT_THAT(Run(compare).out, testing::ContainsRegex("0.05: 1 of [^\n]*\n\n[^\n]*\nb +c +-"));
}

TEST_F(AnalysisCommandTest, StabilityIsTheSameOnAnyThreads) {
  const std::string stability =
      "boltzlab stability d.csv --drop id,wave --subsamples 30 --communities c.csv ";
  const std::string out = Run(stability + "--json --threads 1").out;
  EXPECT_EQ(Run(stability + "--json --threads 2").out, out);
  EXPECT_NE(Run(stability + "--json --seed 1").out, out);
  const auto json = nlohmann::json::parse(out);
  EXPECT_EQ(json["cs"].size(), 7);
  EXPECT_EQ(json["levels"]["strength"][9]["correlations"].size(), 3);
  EXPECT_THAT(Run(stability).out, testing::ContainsRegex("closeness +0.00 +too unstable"));
}

TEST_F(AnalysisCommandTest, ClosenessIsMissingOutsideTheLargestComponent) {
  const std::string graph = " --graph g.csv ";
  WriteFile(folder_ / "g.csv", "a,b\nb,c\n");
  // That graph leaves out half of the dependence, so its fits have status 3.
  Run("boltzlab fit d.csv --drop id,wave -o m.json --bootstrap 40 --centrality i.csv "
      "--differences t.csv --report f.html" +
          graph,
      3);
  const Ran ran = Run("boltzlab centrality m.json --figure c.svg");
  EXPECT_THAT(ran.out, testing::HasSubstr("'=d,0,0,NA,0,0\n"));
  EXPECT_THAT(LinesIn("i.csv"), testing::Contains("closeness,'=d,NA,NA,NA"));
  EXPECT_THAT(LinesIn("t.csv"), testing::Contains("closeness,a,,'=d,,NA,NA,NA,NA"));
  const std::string compare =
      "boltzlab compare d.csv --by wave --drop id --permutations 19" + graph;
  const auto json = nlohmann::json::parse(Run(compare + "--json --report g.html", 3).out);
  EXPECT_TRUE(json["centrality"]["closeness"][3]["p_adjusted"].is_null());
  EXPECT_TRUE(json["centrality"]["closeness"][0]["p_adjusted"].is_number());
  for (const char* name : {"f.html", "g.html", "c.svg"})
    EXPECT_THAT(ReadFile(folder_ / name), testing::Not(testing::ContainsRegex("[^a-z]nan[^a-z]")))
        << name;
}

TEST_F(AnalysisCommandTest, HelpListsNoFlagThatIsRefused) {
  EXPECT_THAT(Run("boltzlab stability --help && boltzlab compare --help").out,
              testing::Not(testing::ContainsRegex("--(hidden|layers|tune|budget|bootstrap)")));
}

TEST_F(AnalysisCommandTest, BadInputGetsAClearErrorAndNoOutput) {
  for (const auto& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {"boltzlab compare d.csv --by waves", "'waves'"},
           {"boltzlab compare d.csv --by id --drop wave", "at most 100 groups"},
           {"head -301 d.csv | boltzlab compare - --by wave --drop id", "only 'before'"},
           {"head -302 d.csv | boltzlab compare - --by wave --drop id", "only one row"},
           {"head -50 d.csv | boltzlab compare - --by id --drop wave", "names rows"},
           {"boltzlab compare d.csv --by wave --paired a --drop id", "twice in group"},
           {"boltzlab compare d.csv --by wave --permutations 0", "--permutations"},
           {"boltzlab stability d.csv --drop id,wave --hidden 2", "--hidden"},
           {"head -6 d.csv | boltzlab stability - --drop id,wave", "5 rows"},
           {"boltzlab fit d.csv -o m.json --pairs p.csv --bootstrap 0", "--bootstrap"},
           {"boltzlab fit d.csv -o m.json --communities c.csv --draws c.csv", "overwritten"}}) {
    const Ran ran = Run(line, 2);
    EXPECT_THAT(ran.err, testing::HasSubstr(words)) << line;
    EXPECT_EQ(ran.out, "");
  }
}

}  // namespace
}  // namespace boltzlab
