// predict, impute, transform and describe, and the flags that ask score and sample about rows.
#include <fmt/format.h>

#include <cmath>

#include "cli/testing.h"

namespace boltzlab {
namespace {

class QueriesTest : public testing::Test {
 protected:
  // P(a, b) is in proportion to 1, 1, 1 and, for both, 3. The hidden unit of h.json follows a.
  QueriesTest() {
    const std::string start = R"({"format": "boltzlab-model", "version": 1,
      "variables": ["a", "b=c"], "visible_bias": [0, 0],
      "coding": {"a": {"labels": ["no", "yes"]}, "b=c": {"labels": ["x", "y, \"z\""]}},)";
    Write("m.json", start + R"("edges": [{"a": "a", "b": "b=c", "weight": 1.0986122886681098}]})");
    Write("h.json", start + R"("edges": [], "hidden_bias": [0],
      "hidden_weights": [[1.0986122886681098], [0]]})");
    Write("d.csv", "a,b=c\nyes,x\n,\nyes,\nno,x\n");
  }

  void Write(std::string_view name, std::string_view text) { WriteFile(folder_ / name, text); }

  Ran Run(const std::string& arguments) {
    return RunShell(
        fmt::format("cd {} && {} {}", ShellWord(folder_.path()), BoltzlabCommand({}), arguments));
  }

  std::string Out(const std::string& arguments) {
    const Ran ran = Run(arguments);
    EXPECT_EQ(ran.status, 0) << arguments << "\n" << ran.err;
    return ran.out;
  }

  // The cells of the output, which starts with `header`.
  std::vector<double> Cells(const std::string& arguments, const std::string& header) {
    const std::string csv = Out(arguments);
    EXPECT_THAT(csv, testing::StartsWith(header + "\n"));
    std::vector<double> cells;
    for (const std::string& cell :
         Split(ReplaceAll(csv.substr(header.size() + 1), "\n", ","), ',')) {
      if (!cell.empty()) cells.push_back(std::stod(cell));
    }
    return cells;
  }

  static double After(const std::string& text, const std::string& key) {
    return std::stod(text.substr(text.find(key) + key.size()));
  }

  ScratchFolder folder_;
};

TEST_F(QueriesTest, RowsLineUpWithTheInputBlankOnesIncluded) {
  EXPECT_THAT(Cells("predict m.json d.csv", "a,b=c"),
              AllNear(std::vector{0.5, 0.75, 2. / 3, 2. / 3, 2. / 3, 0.75, 0.5, 0.5}, 1e-12));
  EXPECT_THAT(Cells("transform h.json d.csv", "hidden1"),
              AllNear(std::vector{0.75, 2. / 3, 0.75, 0.5}, 1e-12));
  EXPECT_THAT(Cells("score m.json d.csv --rows", "log_likelihood,error"),
              AllNear(std::vector{-std::log(6), 0., 0., 0., std::log(2. / 3), 0., -std::log(6), 0.},
                      1e-12));
}

TEST_F(QueriesTest, ATargetMayBeAbsentFromTheFile) {
  Write("new.csv", "id,a\n1,yes\n2,no\n3,\n");
  EXPECT_THAT(Cells("predict m.json new.csv --target b=c", "b=c"),
              AllNear(std::vector{0.75, 0.5, 2. / 3}, 1e-12));
  EXPECT_THAT(Run("predict m.json new.csv").err, testing::HasSubstr("missing in every row: 'b=c'"));
}

TEST_F(QueriesTest, ImputedTablesHaveTheFormOfMice) {
  EXPECT_THAT(Out("impute m.json d.csv"),
              testing::MatchesRegex("a,b=c\n1,0\n[01],[01]\n1,[01]\n0,0\n"));
  const std::vector<std::string> lines =
      Split(Out("impute m.json d.csv --draws 50 --include --labels"), '\n');
  ASSERT_EQ(lines.size(), 2 + 51 * 4);
  EXPECT_EQ(lines[0], ".imp,.id,a,b=c");
  EXPECT_EQ(lines[3], "0,3,yes,NA");
  EXPECT_EQ(lines[204], "50,4,no,x");
  EXPECT_THAT(lines, testing::Contains(testing::EndsWith(R"(,3,yes,"y, ""z""")")));
}

TEST_F(QueriesTest, SamplesFollowTheEvidence) {
  EXPECT_NEAR(std::stod(Out(R"(sample m.json -n 4000 --given 'b=c=y, "z"' | grep -c 1,1)")), 3000,
              120);
  EXPECT_EQ(Out("sample m.json -n 2 --given a=yes --given b=c=0"), "a,b=c\n1,0\n1,0\n");
}

TEST_F(QueriesTest, SeveralFilesShareLogZAndALaterRunReusesIt) {
  Write("w.csv", "a,b=c,w\nyes,x,0.5\nyes,,1.5\n");
  const std::string both = Out("score m.json d.csv w.csv --json");
  EXPECT_THAT(both, testing::StartsWith(R"([{"file":"d.csv","log_likelihood")"));
  EXPECT_NEAR(After(both, R"("w.csv","log_likelihood":)"), std::log(1. / 9) / 2, 1e-12);
  const std::string first = Out("score m.json w.csv --weights w");
  EXPECT_NEAR(After(first, "log_likelihood:"), (3 * std::log(2. / 3) - std::log(6)) / 4, 1e-12);
  const std::string token(Trim(first.substr(first.find("z1_"))));
  EXPECT_EQ(Out("score m.json w.csv --weights w --log-z " + token), first);
  EXPECT_THAT(Run("score h.json w.csv --log-z " + token).err, testing::HasSubstr("another model"));
}

TEST_F(QueriesTest, DescribeTakesATableOfCountsAndRefusesTooFewRows) {
  const double entropy = std::log(12) / 2;
  EXPECT_NEAR(After(Out("describe m.json"), "entropy:"), entropy, 1e-5);
  Write("n.csv", "a,b=c,n\n0,0,1000\n0,1,1000\n1,0,1000\n1,1,3000\n");
  const std::string json =
      Out("describe m.json n.csv --coded --weights n --weight-kind counts --json");
  EXPECT_NEAR(After(json, R"("data_entropy":)"), entropy, 1e-3);
  EXPECT_NEAR(After(json, R"("share":)"), 1, 0.02);
  const Ran few = Run("describe m.json d.csv --json");
  EXPECT_THAT(few.out, testing::HasSubstr(R"("share":null)"));
  EXPECT_THAT(few.err, testing::HasSubstr("cannot be estimated"));
}

TEST_F(QueriesTest, BadInputGetsOneErrorAndLosesNothing) {
  EXPECT_EQ(Out("predict m.json d.csv -o old.csv"), "");
  for (const auto& [arguments, words] :
       {std::pair{"predict m.json d.csv --target c -o old.csv", "no column 'c'"},
        {"predict m.json d.csv --missing drop -o old.csv", "a row for each"},
        {"predict m.json d.csv -o d.csv", "overwritten"},
        {"impute m.json d.csv -o m.json", "overwritten"},
        {"impute m.json d.csv --draws 0 -o old.csv", "--draws is 0"},
        {"impute m.json d.csv --draws 9000000000000000000", "--draws is 9"},
        {"transform m.json d.csv -o old.csv", "no hidden units"},
        {"sample m.json -n 1 --given a=1 --given a=no -o old.csv", "probability zero"},
        {"score m.json - -", "standard input"},
        {"describe m.json --weights w", "no DATA"}}) {
    const Ran ran = Run(arguments);
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_EQ(ran.out, "");
    EXPECT_THAT(ran.err, testing::HasSubstr(words));
  }
  EXPECT_EQ(ReadFile(folder_ / "old.csv"), Out("predict m.json d.csv"));
}

}  // namespace
}  // namespace boltzlab
