#include "experiments/studies/newsgroups/newsgroups.h"

#include "experiments/claims/analysis.h"
#include "experiments/studies/testing.h"

namespace boltzlab::newsgroups {
namespace {

// The expected values are single runs of an independent implementation.
TEST(Newsgroups, TheRealCorpusGivesTheReferenceValues) {
  const std::filesystem::path folder = PublicData("20news");
  if (folder.empty()) GTEST_SKIP() << "BOLTZLAB_DATA does not have the corpus";
  // The references are of short chains, so the annealing is cut to nothing.
  const Results results = RunStudy(MakeStudy(), Profile::kPaper,
                                   {"replicates=1", "annealing_sweeps=4096", "ratio_steps=10",
                                    "samples=18846", "sample_sets=1", "converged_replicates=0"},
                                   folder);
  const auto value = [&](const char* order, const Cell& ratio, const char* column) {
    return results.tables.at("newsgroups")
        .Where({{"sampler", "short"}, {"order", order}, {"ratio", ratio}})
        .Number(0, column);
  };
  EXPECT_NEAR(value("cif", 0.3, "hamming_test"), 8.88, 0.3);
  EXPECT_NEAR(value("rand", 0.3, "hamming_test"), 9.38, 0.3);
  EXPECT_NEAR(value("cif", 1, "hamming_test"), 8.54, 0.3);
  EXPECT_NEAR(value("htest", Cell(), "edges"), 4700, 100);
  EXPECT_EQ(value("cif", 1, "converged"), 0);
  EXPECT_THAT(results.tables.at("newsgroups_yardsticks").Numbers("hamming_test"),
              AllNear(std::vector{7.98, 9.92}, 0.3));
}

TEST(Newsgroups, ConvergedFitsStandBesideCdOnFewerRows) {
  const Results results =
      RunStudy(MakeStudy(), Profile::kSmoke,
               {"rows=250", "samples=100", "replicates=1", "converged_replicates=1"});
  const std::vector<Table> arms =
      Arms(results.tables.at("newsgroups").Where({{"sampler", "stationary"}}));
  std::vector<std::string> names;
  for (const Table& arm : arms) names.push_back(arm.Text(0, "learner") + arm.Text(0, "samples"));
  EXPECT_THAT(names, testing::ElementsAre("ml100", "cd100"));
  EXPECT_EQ(ObjectionTo(arms[0], results), "");
  EXPECT_EQ(arms[0].Numbers("edges"), arms[1].Numbers("edges"));
}

Results SmallRun() {
  return RunStudy(MakeStudy(), Profile::kSmoke, {"rows=200", "epochs=1", "annealing_sweeps=1024"});
}

TEST(Newsgroups, TheStandInIsLabelledAndTestsNoClaim) {
  const Results results = SmallRun();
  for (const auto& [name, table] : results.tables)
    EXPECT_EQ(table.Distinct("corpus"), std::vector<Cell>{"synthetic"});
  for (const Claim& claim : Claims(results)) EXPECT_EQ(Judge(claim).verdict(), Verdict::kNotTested);
  const std::vector<Figure> figures = FiguresIn(ReportSection(results));
  for (const Panel& panel : figures.at(0).panels) {
    EXPECT_THAT(panel.title, testing::HasSubstr("synthetic"));
  }
}

TEST(NewsgroupsClaims, FollowTheHammingDistanceUnderAdmissibleSettingsOnly) {
  Results real = Edited(SmallRun(), "newsgroups", "corpus", [](RowView) { return "20news"; });
  real = Edited(real, "newsgroups_yardsticks", "corpus", [](RowView) { return "20news"; });
  real = Edited(real, "newsgroups", "converged",
                [](RowView row) { return row.Is("sampler", "stationary"); });
  real = Edited(real, "newsgroups", "hamming_train",
                [](RowView row) { return row.Is("ratio", 0) ? 10 : 8; });
  // How much better than all the other models CIF is at ratio 0.5.
  const auto claims = [&](double hamming, double test, double training = 0) {
    Results results = real;
    for (const auto& [column, gain] :
         {std::pair("hamming_test", -hamming), {"loglik_test", test}, {"loglik_train", training}}) {
      results = Edited(results, "newsgroups", column, [gain = gain](RowView row) {
        return row.Is("order", "cif") && row.Is("ratio", 0.5) ? gain : 0;
      });
    }
    return Claims(results);
  };
  for (const char* id : {"N1", "N2"}) {
    EXPECT_EQ(GradeOf(claims(1, -1), id), "holds");
    EXPECT_EQ(GradeOf(claims(-1, 1), id), "does not hold");
    EXPECT_EQ(Judged(claims(1, 1), id).counts.tried, 1);
    EXPECT_EQ(GradeOf(claims(1, 1, 0.5), id), "undecided");
  }
  real = Edited(real, "newsgroups", "hamming_train", [](RowView) { return 10; });
  EXPECT_THAT(Judged(claims(1, 1), "N2").trials[0].objection,
              testing::HasSubstr("next to nothing"));
  real = Edited(real, "newsgroups", "crowded_share", [](RowView row) { return row.index == 0; });
  EXPECT_THAT(Judged(claims(1, 1), "N2").trials[0].objection, testing::HasSubstr("false mode"));
}

}  // namespace
}  // namespace boltzlab::newsgroups
