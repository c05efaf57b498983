#include "experiments/run/migration.h"

#include "core/base/testing.h"
#include "experiments/run/job.h"

namespace boltzlab {
namespace {

TEST(Migrated, MultipliesTheFactorsOfTheCapInARunAndInItsVariants) {
  const RunRecord record = Migrated({.profile = "paper",
                                     .settings = {{"newsgroups.islands", "3"},
                                                  {"newsgroups.chains", "100"},
                                                  {"newsgroups.temperatures", "7"},
                                                  {"newsgroups.sweeps", "2"},
                                                  {"selection.temperatures", "400"}},
                                     .variants = {{.settings = {{"newsgroups.chains", "50"}}}}});
  using testing::ElementsAre;
  using testing::Pair;
  EXPECT_THAT(record.settings, ElementsAre(Pair("newsgroups.annealing_sweeps", "4200")));
  EXPECT_THAT(record.variants[0].settings,
              ElementsAre(Pair("newsgroups.annealing_sweeps", "2100")));
}

TEST(Migrated, LeavesTheDefaultsAsTheyAre) {
  for (const char* profile : {"smoke", "paper", "deep"}) {
    EXPECT_EQ(
        Migrated({.profile = profile, .settings = WithRetiredKeys(profile).values()}).settings,
        DefaultSettings(profile).values());
  }
}

TEST(MigrateTables, LeavesALaterTableEmptyUnlessItsStudyFailed) {
  FinishedRun run{{.profile = "smoke",
                   .experiments = {"rademacher", "theory"},
                   .failures = {{"theory/submanifolds0", "out of memory"}}},
                  {DefaultSettings("smoke")}};
  MigrateTables(run);
  EXPECT_THAT(run.results.tables, testing::ElementsAre(testing::Key("rademacher_extremes"),
                                                       testing::Key("rademacher_fitted")));
  EXPECT_TRUE(run.results.tables.at("rademacher_extremes").empty());
}

}  // namespace
}  // namespace boltzlab
