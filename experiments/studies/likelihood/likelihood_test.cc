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
  ASSERT_EQ(chosen.size(), 2);
  EXPECT_EQ(StandingOf(chosen).sets, 0) << "This is not the published dna.";
  EXPECT_NEAR(chosen.Number(0, "loglik"), -std::log(2), 0.1);
  const std::string headline = std::get<Paragraph>(Headline(results)[0]).text;
  EXPECT_THAT(headline, testing::ContainsRegex("Not found: .*baudio"));
  EXPECT_THAT(headline, testing::HasSubstr("half (no test file)"));
}

TEST(LikelihoodStudy, APublishedFigureIsOfATableOfOneSize) {
  EXPECT_TRUE(PublishedFor("nltcs", 3236, 16));
  EXPECT_FALSE(PublishedFor("nltcs", 400, 16));
  EXPECT_FALSE(PublishedFor("nltcs", 3236, 15));
}

TEST(LikelihoodStudy, OnlyChosenModelsWithAComparableFigureAreCounted) {
  Table rows({"data", "chosen", "loglik", "rows_se", "converged", "loglik_raise", "published"});
  rows.Add({"plants", true, -12.5, 0.1, true, "", -12.81});
  rows.Add({"jester", true, -51.2, 0.1, true, "", -51.29});
  rows.Add({"nltcs", true, -5.988, 0.1, true, "", -5.99});
  rows.Add({"bbc", true, -240, 0.1, false, "", -248.34});
  rows.Add({"ad", true, -15.9, 0.1, true, "", -15.5});
  rows.Add({"ad", false, -15, 0.1, true, "", -15.5});
  rows.Add({"cr52", true, -84, 0.1, false, -85, -84.59});
  rows.Add({"mnist", true, -80, 0.1, true, "", -86.35});
  const Standing standing = StandingOf(rows);
  EXPECT_EQ(std::tuple(standing.sets, standing.ahead, standing.clearly_ahead, standing.far_behind),
            std::tuple(6, 3, 1, 1));
}

}  // namespace
}  // namespace boltzlab::likelihood
