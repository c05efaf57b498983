#include "experiments/studies/theory/theory.h"

#include <cmath>

#include "experiments/claims/analysis.h"
#include "experiments/studies/testing.h"

namespace boltzlab::theory {
namespace {

const Results& SmallRun() {
  static const Results run = RunStudy(MakeStudy(), Profile::kSmoke);
  return run;
}

TEST(Theory, EveryChoiceKeepsTheSameShareInTheFisherMetric) {
  const Table rows = SmallRun()
                         .tables.at("theory_optimality")
                         .Where({{"neighbours", "fisher"}, {"distance", "projected"}});
  EXPECT_THAT(rows.Numbers("tailored"), AllNear(std::vector(8, 6.0 / 7), 1e-9));
  EXPECT_THAT(rows.Numbers("best_other"), AllNear(std::vector(8, 6.0 / 7), 1e-9));
  EXPECT_EQ(rows.Number(0, "choices"), 7);
}

TEST(Theory, AlgorithmOneHasHalfItsNominalLevel) {
  EXPECT_NEAR(MeanOf(SmallRun().tables.at("theory_level"), "kept").value, 0.025, 0.005);
}

TEST(TheoryClaims, EachIdentityHoldsAndOneBadCaseRefutesIt) {
  const Results& run = SmallRun();
  for (const Identity& identity : Identities()) {
    EXPECT_EQ(VerdictOf(Claims(run), identity.id), "reproduced");
    const Results bad = Edited(run, "theory", "error", [&](RowView row) {
      return row.Is("claim", identity.id) && row.Is("replicate", 2) ? 2 * identity.tolerance
                                                                    : row["error"];
    });
    EXPECT_EQ(VerdictOf(Claims(bad), identity.id), "not reproduced");
  }
}

// The expected values are from NumPy, with the covariance of all 1,023 monomials written out.
TEST(Theory, AnotherSubmanifoldBeatsTheTailoredOneAtTenVariables) {
  const Table row =
      SmallRun().tables.at("theory_submanifolds").Where({{"variables", 10}, {"target", "uniform"}});
  EXPECT_NEAR(row.Number(0, "least_of_a"), 0.70099339, 1e-8);
  EXPECT_NEAR(row.Number(0, "largest_of_b"), 0.74395029, 1e-8);
  EXPECT_NEAR(row.Number(0, "tailored"), 0.05467597936, 1e-10);
  EXPECT_NEAR(row.Number(0, "best") - row.Number(0, "tailored"), 3.81339e-8, 1e-12);
}

TEST(TheoryClaims, P10AndP15FollowTheBestSubmanifoldAtEachSize) {
  for (const char* id : {"P10", "P15"}) {
    const auto grade = [&](double at_three, double at_ten) {
      const auto best = [&](RowView row) {
        return row["tailored"] + (row.Is("variables", 3) ? at_three : at_ten);
      };
      return GradeOf(Claims(Edited(SmallRun(), "theory_submanifolds", "best", best)), id);
    };
    EXPECT_EQ(GradeOf(Claims(SmallRun()), id), "holds in part");
    EXPECT_EQ(grade(0, 1e-12), "holds");  // A tie is still the most.
    EXPECT_EQ(grade(1e-8, 0), "holds in part");
    EXPECT_EQ(grade(1e-8, 1e-8), "does not hold");
    Results without = SmallRun();
    Table& rows = without.tables.at("theory_submanifolds");
    rows = Table(rows.columns());
    EXPECT_EQ(GradeOf(Claims(without), id), "not tested");
  }
  const Results untailored = Edited(SmallRun(), "theory", "error", [](RowView) { return 1; });
  EXPECT_EQ(GradeOf(Claims(untailored), "P15"), "does not hold");
}

TEST(TheoryClaims, P11FollowsTheMargins) {
  const auto verdict = [](double surface, double fisher) {
    const auto rival = [&](RowView row) {
      return row["tailored"] - (row.Is("neighbours", "surface") ? surface : fisher);
    };
    return VerdictOf(Claims(Edited(SmallRun(), "theory_optimality", "best_other", rival)), "P11");
  };
  EXPECT_EQ(verdict(0.1, -1e-12), "reproduced");
  EXPECT_EQ(verdict(0.1, -0.1), "depends on settings");
  EXPECT_EQ(verdict(-0.1, -0.1), "not reproduced");
}

TEST(TheoryClaims, P12NeedsAShareThatFallsAndEndsSmall) {
  const auto verdict = [run = SmallRun()](double slope, double offset) {
    const auto share = [&](RowView row) { return slope * std::log10(row["epsilon"]) + offset; };
    return VerdictOf(Claims(Edited(run, "theory_vanishing", "log10_theta_share", share)), "P12");
  };
  EXPECT_EQ(verdict(1, 0), "reproduced");
  EXPECT_EQ(verdict(0, -5), "not reproduced");
  EXPECT_EQ(verdict(0.1, 0), "not reproduced");
}

TEST(TheoryClaims, P13AndP14FollowTheShares) {
  Results nominal = SmallRun();
  const std::vector<std::pair<const char*, double>> shares = {
      {"kept", 0.05}, {"tail_50", 0.5}, {"tail_05", 0.05}, {"tail_01", 0.01}};
  for (const auto& share : shares) {
    nominal = Edited(nominal, "theory_level", share.first, [&](RowView) { return share.second; });
  }
  for (const auto& share : shares) {
    const char* id = share == shares[0] ? "P14" : "P13";
    EXPECT_EQ(VerdictOf(Claims(nominal), id), "reproduced");
    const Results halved =
        Edited(nominal, "theory_level", share.first, [&](RowView) { return share.second / 2; });
    EXPECT_EQ(VerdictOf(Claims(halved), id), "not reproduced");
  }
  const auto grade = [&](double kept) {
    return GradeOf(Claims(Edited(nominal, "theory_level", "kept", [&](RowView) { return kept; })),
                   "P14");
  };
  EXPECT_EQ(grade(0.025), "holds with a correction");
  EXPECT_EQ(grade(0.1), "does not hold");
}

}  // namespace
}  // namespace boltzlab::theory
