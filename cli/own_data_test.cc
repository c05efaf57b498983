// The commands on a person's own data, run as they would run them.
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "cli/testing.h"
#include "core/infer/testing.h"
#include "core/io/model_file.h"

namespace boltzlab {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string Csv(const std::string& header, const BitMatrix& rows, const char* zero = "0") {
  std::string csv = header + "\n";
  for (size_t r = 0; r < rows.rows(); ++r) {
    for (size_t c = 0; c < rows.columns(); ++c) {
      csv += fmt::format("{}{}", rows.Get(r, c) ? "1" : zero, c + 1 < rows.columns() ? ',' : '\n');
    }
  }
  return csv;
}

double NumberAfter(const std::string& text, const std::string& key) {
  return std::stod(text.substr(text.find(key) + key.size()));
}

class OwnDataTest : public testing::Test {
 protected:
  void Write(std::string_view name, std::string_view text) { WriteFile(folder_ / name, text); }
  std::string Read(std::string_view name) { return ReadFile(folder_ / name); }

  // A line of shell in the scratch folder, where `boltzlab` is the program.
  Ran Run(const std::string& line) {
    return RunShell(fmt::format("boltzlab() {{ {} \"$@\"; }}; cd {} && {}", BoltzlabCommand({}),
                                ShellWord(folder_.path()), line));
  }

  Ran Succeed(const std::string& line) {
    Ran ran = Run(line);
    EXPECT_EQ(ran.status, 0) << line << "\n" << ran.err;
    return ran;
  }

  // The loader refuses a parameter that is not finite.
  NamedModel Load(std::string_view name) {
    Diagnostics diagnostics;
    return ReadModel(Input::FromFile(folder_ / name), diagnostics);
  }

  ScratchFolder folder_;
};

TEST_F(OwnDataTest, ZeroOneAndMinusOnePlusOneGiveTheSameModelAndIntervals) {
  const BitMatrix rows = ChainRows(200, 3, 2, Rng(0));
  Write("bits.csv", Csv("a,b,c", rows));
  Write("spins.csv", Csv("a,b,c", rows, "-1"));
  Succeed("for t in bits spins; do boltzlab fit $t.csv -o $t.json --bootstrap 30; done");
  EXPECT_EQ(Load("bits.json").machine, Load("spins.json").machine);
  EXPECT_EQ(Load("bits.json").intervals, Load("spins.json").intervals);
  EXPECT_FALSE(Load("bits.json").intervals.empty());
  EXPECT_EQ(Succeed("boltzlab score bits.json spins.csv").out,
            Succeed("boltzlab score spins.json spins.csv").out);
}

TEST_F(OwnDataTest, ConstantRareAndEqualColumnsGiveAFiniteModelAndANotice) {
  BitMatrix rows = ChainRows(40, 5, 2, Rng(1));
  for (size_t r = 0; r < rows.rows(); ++r) {
    rows.Set(r, 2, false);
    rows.Set(r, 3, r == 7);
    rows.Set(r, 4, rows.Get(r, 0));
  }
  Write("d.csv", Csv("a,b,never,once,twin", rows));
  for (const std::string how : {"", "--select full --l2 0", "--select full --l2 0 --learner pl",
                                "--select cif-cv", "--select cif-conditional", "--select l1-ebic",
                                "--hidden 2 --select full --learner cd --epochs 500"}) {
    const Ran ran = Succeed("boltzlab fit d.csv -o m.json --bootstrap 10 " + how);
    EXPECT_THAT(ran.err,
                AllOf(HasSubstr("without edges: 'never'"), HasSubstr("resamples: 'once'"),
                      HasSubstr("no finite maximum: 'a = twin'"), HasSubstr("0: 'never', 'once'")));
    EXPECT_GT(Load("m.json").machine.Weight(0, 4), 1) << how;
  }
}

TEST_F(OwnDataTest, HugeWeightsAndStepsGiveFiniteOutputOrAMessage) {
  NamedModel model{{}, {40, 0, AllEdges(40)}};
  for (size_t i = 0; i < 40; ++i) model.variables.push_back({fmt::format("x{}", i)});
  for (double& weight : model.machine.weights()) weight = 30;
  Write("m.json", ToJson(model));
  // All the mass is on the state with every variable on.
  const Ran ran = Succeed("boltzlab sample m.json -n 20 >s.csv && boltzlab score m.json s.csv");
  EXPECT_THAT(Read("s.csv"), Not(HasSubstr(",0")));
  EXPECT_NEAR(NumberAfter(ran.out, "log_likelihood:"), 0, 4 * NumberAfter(ran.out, "error:"));

  Write("d.csv", Csv("a,b,c", ChainRows(100, 3, 2, Rng(2))));
  const Ran steep =
      Run("boltzlab fit d.csv -o m.json --learner cd --select full --l2 0 --rate 1e9 --epochs 5");
  EXPECT_EQ(steep.status, 1);
  EXPECT_THAT(steep.err, HasSubstr("the fit diverged"));
  EXPECT_EQ(Load("m.json"), model);
}

TEST_F(OwnDataTest, MissingCellsAreCountedAndNeverZero) {
  Write("d.csv", "a,b\n1,1\n1,0\n0,1\n0,0\n1,1\nNA,1\n,1\n?,0\n");
  EXPECT_THAT(Succeed("boltzlab fit d.csv -o m.json --select none").err,
              HasSubstr("3 missing cells in 3 rows"));
  EXPECT_NEAR(Load("m.json").machine.biases()[0], std::log(3.0 / 2), 1e-4);
  EXPECT_NEAR(Load("m.json").machine.biases()[1], std::log(5.0 / 3), 1e-4);
  Succeed("boltzlab fit d.csv -o m.json --select none --missing drop");
  EXPECT_NEAR(Load("m.json").machine.biases()[1], std::log(3.0 / 2), 1e-4);
  const std::string edges = Succeed("gzip -c d.csv | boltzlab edges -").out;
  EXPECT_THAT(edges, testing::StartsWith("a,b,theta,confidence,p_value,selected\n"));
  EXPECT_NEAR(NumberAfter(edges, "\na,b,"), std::log(2), 1e-12);
}

TEST_F(OwnDataTest, EveryRowIsUsedWhateverTheBatch) {
  for (const size_t count : {3, 13}) {
    BitMatrix rows(count, 1);
    rows.Set(count - 1, 0, true);
    Write("d.csv", Csv("a", rows));
    Succeed("boltzlab fit d.csv -o m.json --learner cd --batch 10 --rate 0.02");
    EXPECT_NEAR(Load("m.json").machine.biases()[0], -std::log(count - 1), 0.15);
  }
}

TEST_F(OwnDataTest, AFlagThatTheFitNeverReadsGetsANotice) {
  Write("d.csv", Csv("a,b,c", ChainRows(100, 3, 2, Rng(2))));
  const std::string fit = "boltzlab fit d.csv -o m.json ";
  for (const auto& [flag, value, user, other] : std::vector<std::array<std::string, 4>>{
           {"--alpha", "0.01", "--select cif-conditional", ""},
           {"--alpha", "0.01", "--select cif-htest", "--select full"},
           {"--gamma", "1", "", "--hidden 1"},
           {"--rule", "or", "--select l1-ebic", "--select cif-htest"},
           {"--batch", "10", "--epochs 200", ""}}) {
    const std::string line = fmt::format("{}{} {} ", fit, flag, value);
    EXPECT_THAT(Succeed(line + user).err, Not(HasSubstr("no effect")));
    EXPECT_THAT(Succeed(line + other).err, HasSubstr(flag + " has no effect"));
  }
}

TEST_F(OwnDataTest, AHandWrittenModelIsSampledAndScored) {
  Write("m.json", R"({"format": "boltzlab-model", "version": 1, "variables": ["a", "b"],
    "visible_bias": [0, 0], "edges": [{"a": "a", "b": "b", "weight": 1.0986122886681098}]})");
  EXPECT_NEAR(std::stod(Succeed("boltzlab sample m.json -n 6000 | grep -c 1,1").out), 3000, 150);
  const Ran ran = Succeed(R"(printf 'x,b,a\n7,1,1\n7,0,1\n' | boltzlab score m.json - --json)");
  EXPECT_NEAR(NumberAfter(ran.out, "{\"log_likelihood\":"), std::log(3.0 / 36) / 2, 1e-12);
}

TEST_F(OwnDataTest, ASeedGivesTheSameOutputOnAnyThreads) {
  const BitMatrix rows = ChainRows(300, 30, 2, Rng(3));
  Write("d.csv", Csv("", rows) + "?" + ReplaceAll(std::string(29, 'x'), "x", ",1") + "\n");
  const auto output = [&](int threads, int seed) {
    return Succeed(fmt::format(
                       "boltzlab fit d.csv -o - --select full --bootstrap 3 {0} | tee m.json && "
                       "boltzlab sample m.json -n 50 {0}",
                       fmt::format("--threads {} --seed {}", threads, seed)))
        .out;
  };
  const std::string first = output(1, 0);
  EXPECT_EQ(output(2, 0), first);
  EXPECT_NE(output(2, 1), first);
}

TEST_F(OwnDataTest, SamplesMeetTheDataInItsCoding) {
  Write("d.csv", "a,b\n1,cat\n2,dog\n2,?\n1,dog\n");
  Write("s.csv", "b,a\n1,0\n");
  Write("more.csv", "a,b\n1,dog\n");
  EXPECT_EQ(Succeed("boltzlab hamming d.csv s.csv").out, "0.75\n");
  EXPECT_EQ(Succeed("boltzlab hamming d.csv more.csv").out, "0.75\n");
  Succeed("boltzlab fit d.csv -o m.json");
  EXPECT_THAT(Run("boltzlab score m.json s.csv").err, HasSubstr("--coded"));
  EXPECT_EQ(Succeed("boltzlab sample m.json -n 9 | boltzlab score m.json - --coded").out,
            Succeed("boltzlab sample m.json -n 9 --labels | boltzlab score m.json -").out);
}

TEST_F(OwnDataTest, NamesStayTextInEveryOutput) {
  Write("d.csv", Csv(R"(<script>,=1+1,`touch x`,"it's ""q""")", ChainRows(300, 4, 3, Rng(4))));
  const std::vector<std::string> names = {"<script>", "=1+1", "`touch x`", "it's \"q\""};
  Succeed(
      "boltzlab fit d.csv -o m.json --bootstrap 5 --report r.html --edges e.csv --spins p.csv "
      "--graphml g.xml && boltzlab edges d.csv >t.csv && boltzlab sample m.json -n 50 >s.csv && "
      "boltzlab fit s.csv -o again.json");
  EXPECT_EQ(NamesOf(Load("m.json").variables), names);
  EXPECT_EQ(NamesOf(Load("again.json").variables), names);
  for (const char* file : {"r.html", "g.xml"}) {
    EXPECT_THAT(Read(file), AllOf(Not(HasSubstr("<script")), HasSubstr("&lt;script&gt;"),
                                  HasSubstr("`touch x`")));
  }
  for (const char* file : {"e.csv", "p.csv", "t.csv", "s.csv"}) {
    EXPECT_THAT(Read(file), AllOf(HasSubstr("'=1+1"), Not(HasSubstr(",=")), Not(HasSubstr("\n="))));
  }
  EXPECT_THAT(Read("r.html"), AllOf(HasSubstr("95% interval"), HasSubstr("Independent variables"),
                                    HasSubstr("<svg")));
}

TEST_F(OwnDataTest, BoundsAreThoseOfTheModelsNorms) {
  Write("m.json",
        R"({"format": "boltzlab-model", "version": 1, "variables": ["a", "b"], "edges": [],
    "visible_bias": [1, -2], "hidden_bias": [0, -1], "hidden_weights": [[1, 0.5], [-3, 0]]})");
  const std::string csv = Succeed("boltzlab bound m.json --n 100").out;
  EXPECT_EQ(csv, Succeed("boltzlab bound --k 2 --m 2 --B 3 --W 4 --C 1 --n 100").out);
  EXPECT_NEAR(NumberAfter(csv, "ll,2,2,100,3,4,1,"), 2 * 7 * std::sqrt(2 * std::log(2) / 100),
              1e-12);
}

TEST_F(OwnDataTest, ADeepMachineHasOneBoundWhichGrowsWithItsHiddenEdges) {
  const auto bound = [&](const std::string& weight) {
    Write("m.json", R"({"format": "boltzlab-model", "version": 2, "variables": ["a", "b"],
      "visible_bias": [1, -2], "hidden_bias": [0, -1], "layers": [1, 1],
      "layer_weights": [[[1], [-3]], [[)" +
                        weight + "]]]}");
    const std::string csv = Succeed("boltzlab bound m.json --n 100").out;
    EXPECT_EQ(std::ranges::count(csv, '\n'), 2);
    return NumberAfter(csv, "ll,2,1,100,3,4,1,,");
  };
  // T2 and T3 of bound (iv), at H = 2 and P = 1.
  EXPECT_NEAR(bound("-2") - bound("1"), (2 * std::sqrt(6) + std::sqrt(3 * M_PI * M_LN2)) / 10,
              1e-12);
}

TEST_F(OwnDataTest, BadInputIsOneLineAndLosesNothing) {
  Write("d.csv", "a,b\n0,1\n1,0\n1,1\n");
  Write("bad.csv", "a,b\n0,1\n1,0\n1,x\n");
  Succeed("boltzlab fit d.csv -o m.json");
  const std::string model = Read("m.json");
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"fit bad.csv -o m.json", "bad.csv, line 4, column 2"},
           {"fit absent.csv -o m.json", "cannot read absent.csv"},
           {"fit d.csv -o ./d.csv", "would be overwritten"},
           {"fit d.csv -o m.json --report absent/r.html", "cannot write"},
           {"fit d.csv -o m.json --l2 -1", "--l2 is -1"},
           {"fit d.csv -o m.json --hidden 2 --learner pl", "cannot fit hidden units"},
           {"fit d.csv -o m.json --threshold high", "--threshold takes"},
           {"edges d.csv --alpha 2", "--alpha is 2"},
           {"score d.csv m.json", "d.csv is not a model"},
           {"sample m.json -n 99999999999", "the limit"},
           {"bound m.json --n 10", "is no RBM"},
           {"bound --k 3 --n 10", "give either"}}) {
    const Ran ran = Run("boltzlab " + line);
    EXPECT_EQ(ran.status, 2) << line;
    EXPECT_THAT(ran.err, HasSubstr(message));
    EXPECT_EQ(std::ranges::count(ran.err, '\n'), 1) << ran.err;
  }
  EXPECT_EQ(Read("m.json"), model);
  EXPECT_EQ(Succeed("ls").out, "bad.csv\nd.csv\nm.json\n");
}

TEST_F(OwnDataTest, MemoryFollowsTheEdgesAndAJobThatCannotFitIsRefused) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer needs an unlimited address space";
#endif
  constexpr size_t kWidest = 20'000;
  NamedModel chain{{}, Chain(kWidest, 2)};
  for (size_t i = 0; i < kWidest; ++i) chain.variables.push_back({fmt::format("x{}", i)});
  Write("chain.json", ToJson(chain));
  const std::string limit = "ulimit -v 800000 && boltzlab ";
  Succeed(limit + "sample chain.json -n 100 --threads 1 >wide.csv");
  EXPECT_THAT(Succeed(limit + "score chain.json wide.csv --threads 1").out,
              HasSubstr("method: elimination"));
  // The columns depend on each other, so the check fails this model.
  EXPECT_EQ(Run(limit + "fit wide.csv -o m.json --select none --threads 1").status, 3);
  for (const char* flags : {"--select full", "--hidden 5000"}) {
    const Ran ran = Run(limit + "fit wide.csv -o m.json --threads 1 " + flags);
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, testing::ContainsRegex("would need about [0-9.]+ GiB of memory"));
  }
}

TEST_F(OwnDataTest, ThePublicFilesWorkAsTheyAre) {
  if (PublicData("user-files").empty() || PublicData("benchmarks").empty()) {
    GTEST_SKIP() << "BOLTZLAB_DATA lacks the public data";
  }
  const std::string fit = "boltzlab fit -o m.json " + ShellWord(PublicData("user-files")) + "/";
  EXPECT_THAT(Succeed(fit + "ADHD.csv").err, HasSubstr("355 rows of 19 variables"));
  EXPECT_THAT(Succeed(fit + "SCOTUS_n9_N895_Data.dat").err, HasSubstr("895 rows of 9 variables"));
  EXPECT_THAT(Succeed(fit + "house-votes-84.data").err, HasSubstr("435 rows of 17 variables"));
  EXPECT_THAT(Succeed(fit + "Wenchuan.csv --threshold 3").err,
              AllOf(HasSubstr("362 rows of 17 variables"), HasSubstr("22 missing cells")));
  const Ran nltcs =
      Succeed(fmt::format("boltzlab fit {0}/nltcs.train.data -o m.json --select full --l2 0 && "
                          "boltzlab score m.json {0}/nltcs.test.data",
                          ShellWord(PublicData("benchmarks"))));
  EXPECT_NEAR(NumberAfter(nltcs.out, "log_likelihood:"), -6.0284, 5e-5);
}

// Pseudo-likelihood alone puts its mass on a false mode here, and does worse than no edges at all.
TEST_F(OwnDataTest, TheDefaultFitOfTextBeatsIndependence) {
  const std::filesystem::path words = PublicData("20news/20news_w100.csv");
  if (words.empty()) GTEST_SKIP() << "BOLTZLAB_DATA lacks the public data";
  const auto score = [&](const char* flags, int status) {
    return NumberAfter(
        Succeed(fmt::format(
                    "boltzlab fit {0} -o m.json {1}; test $? = {2} && boltzlab score m.json {0}",
                    ShellWord(words), flags, status))
            .out,
        "log_likelihood:");
  };
  EXPECT_GT(score("", 0), score("--select none", 3) + 1);
}

}  // namespace
}  // namespace boltzlab
