#include "experiments/studies/sweep/sweep.h"

#include <array>
#include <cmath>

#include "experiments/studies/testing.h"

namespace boltzlab {
namespace {

Draws Column(const Arm& arm, const MethodStyle& method, double samples, std::string_view column) {
  return ByReplicate(arm.methods.Where({{"method", method.key}, {"samples", samples}}), column);
}

Moments Excess(const Arm& arm, const MethodStyle& method, double samples) {
  return MomentsOf(
      Minus(Column(arm, method, samples, "kl_true"), ByReplicate(arm.targets, "kl_best_vbm")));
}

// The expected values are from an independent implementation, on 60 targets.
TEST(Vbm, ExactLikelihoodGivesTheReferenceValues) {
  const Results results =
      RunExperiment(VbmExperiment(), Profile::kPaper,
                    {"replicates=1", "control_factor=40", "steps=1", "samples=100,700,3000",
                     "curve_samples=2", "other_variables=10"});
  const Arm exact = MainArms(results, "vbm").back();
  EXPECT_NEAR(MeanOf(exact.targets, "kl_best_vbm").value, 0.676, 0.02);
  EXPECT_NEAR(
      MeanOf(exact.targets, "kl_uniform").value - MeanOf(exact.targets, "kl_best_vbm").value, 0.054,
      0.008);
  struct Expected {
    double samples;
    std::array<double, 5> excess;
    double se;
  };
  constexpr std::array kMethods = {kFull, kRandCv, kCifCv, kCifHtest, kNone};
  for (const auto& [samples, excess, se] : {Expected{100, {.331, .100, .104, .143, .094}, .010},
                                            {700, {.0410, .0423, .0420, .0437, .0492}, .001},
                                            {3000, {.0095, .0096, .0102, .0143, .0462}, .0004}}) {
    for (size_t m = 0; m < kMethods.size(); ++m) {
      const Moments ours = Excess(exact, kMethods[m], samples);
      EXPECT_NEAR(ours.mean, excess[m], 4 * std::hypot(ours.se(), se))
          << kMethods[m].key << " at " << samples;
    }
  }
}

TEST(Vbm, CdComesCloseToTheControl) {
  const std::vector<Arm> arms =
      MainArms(RunExperiment(VbmExperiment(), Profile::kPaper,
                             {"replicates=8", "control_factor=1", "samples=500,3000", "folds=2",
                              "candidates=2", "curve_samples=2", "other_variables=10"}),
               "vbm");
  for (const double samples : {500, 3000}) {
    EXPECT_NEAR(Excess(arms[0], kFull, samples).mean, Excess(arms[1], kFull, samples).mean, 0.005);
  }
}

TEST(Vbm, CurvesRunFromNoEdgesToAllAndFitTheSampleEverBetter) {
  const Arm exact = MainArms(RunExperiment(VbmExperiment(), Profile::kSmoke), "vbm").back();
  const Table curves = exact.curves.Where({{"samples", 100}, {"replicate", 0}});
  EXPECT_EQ(curves.Where({{"order", "cif"}}).Numbers("edges"),
            curves.Where({{"order", "rand"}}).Numbers("edges"));
  const std::vector<double> fit = curves.Where({{"order", "rand"}}).Numbers("kl_sample");
  EXPECT_TRUE(std::ranges::is_sorted(fit, std::greater()));
  EXPECT_NEAR(fit.front(), Column(exact, kNone, 100, "kl_sample")[0], 1e-9);
  EXPECT_NEAR(fit.back(), Column(exact, kFull, 100, "kl_sample")[0], 1e-9);
}

TEST(Vrbm, ThePlainRbmBeatsTheBestVbmOnlyOnTheLongSchedule) {
  const std::vector<Arm> arms = MainArms(
      RunExperiment(VrbmExperiment(), Profile::kPaper,
                    {"replicates=5", "samples=3000", "folds=2", "candidates=2", "curve_samples=2"}),
      "vrbm");
  EXPECT_LT(MeanInterval(Excess(arms[0], kNone, 3000)).high, 0);
  EXPECT_NEAR(Excess(arms[0], kNone, 3000).mean, 0.61 - 0.676, 0.04);
  EXPECT_NEAR(Excess(arms[0], kFull, 3000).mean, 0.63 - 0.676, 0.04);
  EXPECT_NEAR(Excess(arms[1], kFull, 3000).mean, 0.01, 0.015);
  EXPECT_GT(MomentsOf(Column(arms[0], kNone, 3000, "non_pairwise")).mean,
            10 * MomentsOf(Column(arms[1], kNone, 3000, "non_pairwise")).mean);
}

TEST(Sweep, RefusesMoreFoldsThanRows) {
  EXPECT_THAT(ErrorOf([] { RunExperiment(VbmExperiment(), Profile::kPaper, {"samples=3"}); }),
              testing::HasSubstr("too few for vbm.folds = 5"));
}

// Tables of the real shape, in which all that the paper says is so.
Results PaperWorld(const Experiment& experiment) {
  const std::string& name = experiment.name;
  Results world =
      RunExperiment(experiment, Profile::kSmoke, {"replicates=6", "steps=2", "variables=4"});
  world = Edited(world, name, "kl_true", [&](RowView row) {
    const double n = row["samples"];
    const double base = 0.7 + 0.01 * row["replicate"];
    if (row.Is("method", "full") || row.Is("method", "none")) return base + 30 / n;
    if (row.Is("method", "cif-htest")) return base + (n == 100 ? 25 : 19) / n;
    return base + (row.Is("method", "cif-cv") && n == 700 ? 15 : 20) / n;
  });
  world = Edited(world, name, "edges", [](RowView row) {
    return row.Is("method", "full") || (!row.Is("method", "none") && row["samples"] > 100) ? 6 : 0;
  });
  world = Edited(world, name + "_curves", "kl_sample",
                 [](RowView row) { return row.Is("order", "cif") ? 1 : 2; });
  return Edited(world, name + "_curves", "kl_true", [](RowView row) {
    return row.Is("order", "cif") == (row["samples"] == 100) ? 2 : 1;
  });
}

struct Flip {
  const char* id;
  const char* table;
  const char* column;
  const char* key;
  const char* value;
  double samples;
  double change;
};

Results Flipped(const Results& world, const Flip& flip, const std::function<bool(RowView)>& only) {
  return Edited(world, flip.table, flip.column, [&](RowView row) {
    const bool hit = row.Is(flip.key, flip.value) && row.Is("samples", flip.samples) && only(row);
    return row[flip.column] + (hit ? flip.change : 0);
  });
}

void ExpectFlips(const Experiment& experiment, const std::vector<Flip>& flips) {
  const Results world = PaperWorld(experiment);
  const double one_learner = MainArms(world, experiment.name)[0].methods.Number(0, "steps");
  for (const Flip& flip : flips) {
    const auto verdict = [&](const std::function<bool(RowView)>& only) {
      return VerdictOf(experiment.claims(Flipped(world, flip, only)), flip.id);
    };
    EXPECT_EQ(verdict([](RowView) { return false; }), "reproduced") << flip.id;
    EXPECT_EQ(verdict([](RowView) { return true; }), "not reproduced") << flip.id;
    EXPECT_EQ(verdict([&](RowView row) { return row.Is("steps", one_learner); }),
              "depends on settings")
        << flip.id;
  }
}

TEST(VbmClaims, EachFollowsItsTable) {
  ExpectFlips(VbmExperiment(), {{"V1", "vbm", "kl_true", "method", "rand-cv", 700, 0.1},
                                {"V2", "vbm", "kl_true", "method", "full", 3000, 0.5},
                                {"V3", "vbm", "kl_true", "method", "cif-cv", 100, -0.01},
                                {"V3", "vbm", "kl_true", "method", "cif-cv", 3000, 0.003},
                                {"V4", "vbm", "kl_true", "method", "cif-cv", 700, 0.01},
                                {"V5", "vbm_curves", "kl_sample", "order", "cif", 3000, 2},
                                {"V6", "vbm", "kl_true", "method", "cif-htest", 100, -0.06},
                                {"V6", "vbm", "kl_true", "method", "cif-htest", 3000, 0.004},
                                {"V8", "vbm", "edges", "method", "cif-cv", 100, 2},
                                {"V8", "vbm", "edges", "method", "rand-cv", 3000, -2},
                                {"V9", "vbm_curves", "kl_true", "order", "cif", 100, -2},
                                {"V9", "vbm_curves", "kl_true", "order", "cif", 3000, 2}});
}

TEST(VbmClaims, V7FailsWhenAVerdictIsReversedAtAnotherSize) {
  const Results world = PaperWorld(VbmExperiment());
  EXPECT_EQ(VerdictOf(VbmClaims(world), "V7"), "reproduced");
  const Results other = Flipped(world, {"V4", "vbm", "kl_true", "method", "cif-cv", 700, 0.01},
                                [](RowView row) { return row.Is("variables", 8); });
  EXPECT_EQ(VerdictOf(VbmClaims(other), "V7"), "not reproduced");
  EXPECT_EQ(VerdictOf(VbmClaims(other), "V4"), "reproduced");
}

TEST(VbmClaims, NoiseIsInconclusiveAndMissingSizesAreNotTested) {
  const Results noisy = Edited(PaperWorld(VbmExperiment()), "vbm", "kl_true", [](RowView row) {
    return row["kl_true"] + (row.Is("method", "cif-cv") ? std::pow(-1, row["replicate"]) : 0);
  });
  EXPECT_EQ(VerdictOf(VbmClaims(noisy), "V4"), "inconclusive");
  const Results small = RunExperiment(VbmExperiment(), Profile::kSmoke, {"samples=100", "steps=2"});
  for (const char* id : {"V2", "V3", "V4", "V6", "V8", "V9"}) {
    EXPECT_EQ(VerdictOf(VbmClaims(small), id), "not tested") << id;
  }
}

TEST(VrbmClaims, EachFollowsItsTable) {
  ExpectFlips(VrbmExperiment(), {{"R1", "vrbm", "kl_true", "method", "rand-cv", 3000, 0.003},
                                 {"R2", "vrbm_curves", "kl_sample", "order", "cif", 100, 2},
                                 {"R3", "vrbm", "kl_true", "method", "cif-htest", 100, -0.06},
                                 {"R3", "vrbm", "kl_true", "method", "cif-htest", 3000, 0.001},
                                 {"R4", "vrbm", "kl_true", "method", "cif-cv", 100, 0.5}});
}

}  // namespace
}  // namespace boltzlab
