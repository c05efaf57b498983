// Row weights and given graphs, through the program.
#include <fmt/format.h>

#include "cli/testing.h"
#include "core/base/random.h"

namespace boltzlab {
namespace {

class SharedFitFlagsTest : public testing::Test {
 protected:
  // counted.csv has a column `n`, and repeated.csv has each of its rows that many times.
  SharedFitFlagsTest() {
    std::string counted = "sad,tired,tense,n\n";
    std::string repeated = "sad,tired,tense\n";
    Rng rng(1);
    for (size_t r = 0; r < 60; ++r) {
      const size_t sad = rng.Below(2);
      const size_t tired = rng.Below(2);
      const std::string row =
          fmt::format("{},{},{}", sad, tired, r % 9 == 0 ? "NA" : std::to_string(rng.Below(2)));
      const size_t count = 1 + rng.Below(sad == tired ? 12 : 2);
      counted += fmt::format("{},{}\n", row, count);
      for (size_t i = 0; i < count; ++i) repeated += row + "\n";
    }
    WriteFile(folder_ / "counted.csv", counted);
    WriteFile(folder_ / "repeated.csv", repeated);
  }

  Ran Run(const std::string& words) const {
    return RunShell(fmt::format("cd {} && {} {} --threads 1", ShellWord(folder_.path()),
                                BoltzlabCommand({}), words));
  }

  ScratchFolder folder_;
};

TEST_F(SharedFitFlagsTest, ADefaultFitThatTakesHiddenUnitsSaysHowToGetANetwork) {
  // Rare words, in documents of which a few are long.
  constexpr size_t kWords = 102;
  std::string documents;
  Rng rng(2);
  for (size_t r = 0; r < 160; ++r) {
    for (size_t c = 0; c < kWords; ++c) {
      const bool used = rng.Uniform() < (r % 8 == 0 ? 0.5 : 0.05);
      documents += fmt::format("{:d}{}", used, c + 1 < kWords ? ',' : '\n');
    }
  }
  WriteFile(folder_ / "documents.csv", documents);
  EXPECT_THAT(Run("fit documents.csv -o model.json").err,
              testing::ContainsRegex("warning: .* hidden units.*use --hidden 0"));
  EXPECT_THAT(Run("centrality model.json").err, testing::HasSubstr("use --hidden 0"));
}

TEST_F(SharedFitFlagsTest, AnOutputThatShowsANetworkAsksForNoHiddenUnits) {
  WriteFile(folder_ / "scales.csv", "sad,mood\ntired,body\ntense,body\n");
  const auto model_with = [&](const std::string& flags) {
    EXPECT_EQ(Run("fit repeated.csv -o model.json " + flags).status, 0) << flags;
    return ReadFile(folder_ / "model.json");
  };
  for (const char* flags :
       {"--edges out.csv", "--spins out.csv", "--graphml out.xml", "--figure network.svg",
        "--communities scales.csv", "--report out.html --bootstrap 0"})
    EXPECT_THAT(model_with(flags), testing::HasSubstr(R"("hidden": 0)")) << flags;
  EXPECT_THAT(model_with("--methods out.txt"), testing::HasSubstr(R"("hidden": null)"));
  EXPECT_THAT(model_with("--hidden 2 --edges out.csv"), testing::HasSubstr(R"("hidden": 2)"));
}

TEST_F(SharedFitFlagsTest, AFitThatFailsItsCheckIsWrittenAndHasStatusThree) {
  for (const std::string flags : {"--select none", "--learner pcd --epochs 1 --rate 1e-6"}) {
    std::filesystem::remove(folder_ / "model.json");
    const Ran failed = Run("fit repeated.csv -o model.json " + flags);
    EXPECT_EQ(failed.status, 3) << failed.err;
    EXPECT_THAT(failed.err, testing::HasSubstr("warning: not converged"));
    EXPECT_THAT(ReadFile(folder_ / "model.json"), testing::HasSubstr(R"("converged": false)"));
  }
  EXPECT_EQ(Run("stability repeated.csv --select none --subsamples 10").status, 3);
  // Pseudo-likelihood does not aim at the moments.
  EXPECT_EQ(Run("fit repeated.csv -o model.json --select none --learner pl").status, 0);
  EXPECT_EQ(Run("fit repeated.csv -o model.json").status, 0);
}

TEST_F(SharedFitFlagsTest, CountsGiveTheFileWithItsRowsRepeated) {
  const Ran counted = Run("fit counted.csv --weights n --weight-kind counts --bootstrap 5 -o -");
  EXPECT_EQ(counted.status, 0);
  EXPECT_EQ(Run("fit counted.csv --weights n -o -").status, 2);
  EXPECT_EQ(counted.out, Run("fit repeated.csv --bootstrap 5 -o -").out);
  EXPECT_THAT(Run("fit counted.csv --weights n --weight-kind survey -o -").out,
              testing::HasSubstr("effective_rows"));
}

TEST_F(SharedFitFlagsTest, TheEdgesOfAFitGiveThatFitAgain) {
  ASSERT_EQ(Run("fit repeated.csv -o model.json --edges edges.csv").status, 0);
  const Ran again = Run("fit repeated.csv --graph edges.csv -o again.json --edges -");
  EXPECT_THAT(again.out, testing::HasSubstr("sad,tired"));
  EXPECT_EQ(again.out, ReadFile(folder_ / "edges.csv"));
}

TEST_F(SharedFitFlagsTest, AGraphIsNeitherOverwrittenNorOverruled) {
  WriteFile(folder_ / "graph.csv", "sad,tense\n");
  EXPECT_EQ(Run("fit repeated.csv --graph graph.csv -o model.json --edges graph.csv").status, 2);
  EXPECT_EQ(ReadFile(folder_ / "graph.csv"), "sad,tense\n");
  EXPECT_THAT(Run("fit absent.csv --graph graph.csv --select full -o -").err,
              testing::HasSubstr("--graph fixes the edges"));
}

TEST_F(SharedFitFlagsTest, ATunedModelRecordsItsSearchAndItsMethods) {
  const Ran ran =
      Run("fit counted.csv --weights n --weight-kind counts --tune --budget 0.05 --validation "
          "counted.csv -o - --methods "
          "methods.txt");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, testing::HasSubstr("\"tune_trial_01\": \"hidden="));
  EXPECT_THAT(ReadFile(folder_ / "methods.txt"), testing::HasSubstr("chosen by a search"));
  WriteFile(folder_ / "other.csv", "sad,happy\n1,0\n");
  EXPECT_EQ(Run("fit repeated.csv --validation other.csv -o -").status, 2);
  EXPECT_EQ(Run("fit repeated.csv --validation counted.csv -o counted.csv").status, 2);
  EXPECT_EQ(Run("stability repeated.csv --tune").status, 2);
}

}  // namespace
}  // namespace boltzlab
