#include "experiments/studies/likelihood/likelihood.h"

#include <variant>

#include "experiments/studies/likelihood/tasks.h"
#include "experiments/studies/testing.h"

namespace boltzlab::likelihood {
namespace {

TEST(LikelihoodStudy, TheSmokeRunChoosesByValidationRowsAndBeatsIndependence) {
  const Table rows = RunStudy(MakeStudy(), Profile::kSmoke).tables.at("likelihood");
  const Table chosen = rows.Where({{"chosen", true}});
  ASSERT_EQ(chosen.size(), 1);
  EXPECT_EQ(chosen.Number(0, "loglik_validation"),
            std::ranges::max(rows.Numbers("loglik_validation")));
  EXPECT_GT(chosen.Number(0, "loglik"),
            rows.Where({{"family", "independent"}}).Number(0, "loglik") + 1);
}

TEST(LikelihoodStudy, ItTakesAnySetInTheFolderAndNamesThoseItLacks) {
  const ScratchFolder folder;
  std::string text;
  for (size_t r = 0; r < 40; ++r) text += r % 2 == 0 ? "0,0,1\n" : "1,1,1\n";
  for (const char* file :
       {"own.train.data", "own.test.data", "half.train.data", "dna.train.data", "dna.test.data"})
    WriteFile(folder / file, text);
  const Results results = RunStudy(MakeStudy(), Profile::kDeep, {"effort=0.1"}, folder.path());
  const Table chosen = results.tables.at("likelihood").Where({{"chosen", true}});
  ASSERT_EQ(chosen.size(), 1);
  EXPECT_NEAR(chosen.Number(0, "loglik"), -std::log(2), 0.1);
  const std::string headline = std::get<Paragraph>(Headline(results)[0]).text;
  EXPECT_THAT(headline, testing::HasSubstr("baudio (not found)"));
  EXPECT_THAT(headline, testing::HasSubstr("half (no test file)"));
  EXPECT_THAT(headline, testing::HasSubstr("dna (not the 180 variables"));
}

TEST(LikelihoodStudy, OnlyChosenModelsWithAComparableFigureAreCounted) {
  Table rows({"data", "chosen", "loglik", "rows_se", "converged", "loglik_raise"});
  rows.Add({"plants", true, -12.5, 0.1, true, ""});
  rows.Add({"jester", true, -51.2, 0.1, true, ""});
  rows.Add({"bbc", true, -240, 0.1, false, ""});
  rows.Add({"ad", true, -15.9, 0.1, true, ""});
  rows.Add({"ad", false, -15, 0.1, true, ""});
  rows.Add({"cr52", true, -84, 0.1, false, -85});
  rows.Add({"mnist", true, -80, 0.1, true, ""});
  const Standing standing = StandingOf(rows);
  EXPECT_EQ(std::tuple(standing.sets, standing.ahead, standing.clearly_ahead, standing.far_behind),
            std::tuple(5, 3, 1, 1));
}

}  // namespace
}  // namespace boltzlab::likelihood
