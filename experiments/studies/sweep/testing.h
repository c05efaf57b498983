// Reads and edits a sweep's tables, for tests only.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_TESTING_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_TESTING_H_

#include <functional>
#include <string>
#include <vector>

#include "experiments/studies/sweep/arm.h"
#include "experiments/studies/testing.h"

namespace boltzlab::sweep {

inline Moments Excess(const Arm& arm, const MethodStyle& method, double samples) {
  return MomentsOf(OnSharedTargets(arm.Column(method, samples, "kl_true"),
                                   ByReplicate(arm.targets, "kl_best_vbm")));
}

// Tables of the real shape, in which all that the paper says is so.
inline Results PaperWorld(const Study& study) {
  const std::string& name = study.name;
  Results world = RunStudy(
      study, Profile::kSmoke,
      {"replicates=12", "steps=2", "variables=4", "candidates=7", "curve_samples=100,700,3000"});
  world = Edited(world, name, "kl_true", [&](RowView row) {
    const double n = row["samples"];
    const double base = 0.7 + 0.01 * row["replicate"];
    if (row.Is("method", "full") || row.Is("method", "none")) return base + 30 / n;
    if (row.Is("method", "cif-htest")) return base + (n == 100 ? 25 : 10) / n;
    return base + (row.Is("method", "cif-cv") && n == 700 ? 12 : 20) / n;
  });
  world = Edited(world, name, "kl_sample", [](RowView) { return 1; });
  world = Edited(world, name, "non_pairwise", [](RowView) { return 1; });
  world = Edited(world, name, "converged", [](RowView) { return 1; });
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

inline Results Flipped(const Results& world, const Flip& flip,
                       const std::function<bool(RowView)>& only) {
  return Edited(world, flip.table, flip.column, [&](RowView row) {
    const bool hit = row.Is(flip.key, flip.value) && row.Is("samples", flip.samples) && only(row);
    return row[flip.column] + (hit ? flip.change : 0);
  });
}

inline void ExpectFlips(const Study& study, const std::vector<Flip>& flips) {
  const Results world = PaperWorld(study);
  const double one_learner = MainArms(world, study.name)[0].methods.Number(0, "steps");
  for (const Flip& flip : flips) {
    const auto verdict = [&](const std::function<bool(RowView)>& only) {
      return VerdictOf(study.claims(Flipped(world, flip, only)), flip.id);
    };
    EXPECT_EQ(verdict([](RowView) { return false; }), "reproduced") << flip.id;
    EXPECT_EQ(verdict([](RowView) { return true; }), "not reproduced") << flip.id;
    EXPECT_EQ(verdict([&](RowView row) { return row.Is("steps", one_learner); }),
              "depends on settings")
        << flip.id;
  }
}

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_TESTING_H_
