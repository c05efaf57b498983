#include "experiments/studies/theory/theory.h"

#include <cmath>

#include "experiments/claims/analysis.h"
#include "experiments/studies/testing.h"

namespace boltzlab::theory {
namespace {

Results SmallRun() { return RunStudy(MakeStudy(), Profile::kSmoke); }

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
  const Results run = SmallRun();
  for (const Identity& identity : Identities()) {
    EXPECT_EQ(VerdictOf(Claims(run), identity.id), "reproduced");
    const Results bad = Edited(run, "theory", "error", [&](RowView row) {
      return row.Is("claim", identity.id) && row.Is("replicate", 2) ? 2 * identity.tolerance
                                                                    : row["error"];
    });
    EXPECT_EQ(VerdictOf(Claims(bad), identity.id), "not reproduced");
  }
}

TEST(TheoryClaims, OptimalityFollowsTheMargins) {
  const Results run = SmallRun();
  for (const auto& [id, distance] :
       {std::pair("P10", "projected"), {"P11", "truncated"}, {"P15", "projected"}}) {
    const auto verdict = [&, id = id, distance = distance](double surface, double fisher) {
      const auto rival = [&](RowView row) {
        return row["tailored"] - (!row.Is("distance", distance)     ? 0
                                  : row.Is("neighbours", "surface") ? surface
                                                                    : fisher);
      };
      return VerdictOf(Claims(Edited(run, "theory_optimality", "best_other", rival)), id);
    };
    EXPECT_EQ(verdict(0.1, 0.1), "reproduced");
    EXPECT_EQ(verdict(0.1, -1e-12), "reproduced");  // A tie is still the most.
    EXPECT_EQ(verdict(0.1, -0.1), "depends on settings");
    EXPECT_EQ(verdict(-0.1, -0.1), "not reproduced");
  }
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
