#include "experiments/studies/layers/layers.h"

#include "experiments/studies/testing.h"

namespace boltzlab::layers {
namespace {

// With a few rows of six cells in place of MNIST.
const Results& TinyRun() {
  static const Results results = [] {
    const ScratchFolder folder;
    for (const char* file : {"mnist.train.data.gz", "mnist.test.data.gz"})
      WriteFile(folder / file, "1,1,1,0,0,0\n0,0,0,1,1,1\n1,1,0,0,0,0\n0,0,0,0,1,1\n");
    return RunStudy(MakeStudy(), Profile::kSmoke,
                    {"steps=8", "lower=2", "upper=2", "mnist_small_replicates=2", "mnist_small=4",
                     "mnist_steps=8"},
                    folder.path());
  }();
  return results;
}

TEST(Layers, RivalsHaveAsManyEdgesAsCif) {
  const std::vector<SettingRows> settings = SettingsIn(TinyRun());
  ASSERT_EQ(settings.size(), 5);
  for (const SettingRows& setting : settings) {
    const double edges = setting.mnist ? (6 * 4 + 4 * 2) / 4.0 : (10 * 2 + 2 * 2) / 2.0;
    for (const char* arm : {"cif", "rand", "weight", "narrow"})
      EXPECT_THAT(setting.rows.Where({{"arm", arm}}).Numbers("edges"),
                  testing::ElementsAre(edges, edges));
  }
}

TEST(Layers, WithoutMnistItIsNamedAndItsQuestionsAreNotTested) {
  Results results = TinyRun();
  results.tables["layers"] = results.tables["layers"].Where({{"data", "deep"}});
  EXPECT_THAT(ToPlainText(Headline(results)), testing::HasSubstr("mnist.train.data.gz"));
  EXPECT_EQ(GradeOf(Claims(results), "L5"), "not tested");
  EXPECT_THAT(ErrorOf([] { RunStudy(MakeStudy(), Profile::kSmoke, {"shares=0.3"}); }),
              testing::HasSubstr("no whole number"));
}

TEST(LayersClaims, EachFollowsItsOwnRivalUnderAdmissibleSettingsOnly) {
  Results sound = Edited(TinyRun(), "layers", "converged", [](RowView) { return 1; });
  sound = Edited(sound, "layers", "loglik_train", [](RowView) { return 0; });
  const char* rivals[] = {"rand", "narrow", "weight", "full"};
  for (size_t q = 0; q < 8; ++q) {
    const std::string id = "L" + std::to_string(q + 1);
    const auto with_rival_at = [&](double own) {
      return Edited(sound, "layers", "loglik_test", [&](RowView row) {
        if (row.Is("arm", "cif") || row.Is("arm", "htest")) return 0.0;
        return row.Is("arm", rivals[q % 4]) && row.Is("data", kMnist) == (q >= 4) ? own : -own;
      });
    };
    EXPECT_EQ(GradeOf(Claims(with_rival_at(-1)), id), "holds");
    EXPECT_EQ(GradeOf(Claims(with_rival_at(1)), id), "does not hold");
    const Results unconverged =
        Edited(with_rival_at(-1), "layers", "converged", [](RowView) { return 0; });
    EXPECT_EQ(GradeOf(Claims(unconverged), id), "undecided");
    const Results undertrained = Edited(with_rival_at(-1), "layers", "loglik_train",
                                        [](RowView row) { return row.Is("arm", "full") ? -1 : 0; });
    EXPECT_EQ(GradeOf(Claims(undertrained), id), "undecided");
  }
}

}  // namespace
}  // namespace boltzlab::layers
