#include "experiments/studies/calibration/calibration.h"

#include "core/infer/testing.h"
#include "experiments/studies/calibration/families.h"
#include "experiments/studies/testing.h"

namespace boltzlab::calibration {
namespace {

TEST(Calibration, EachFamilyKnowsTheLogZAndMeansThatEnumerationGives) {
  for (const Family& family : Families()) {
    for (uint64_t seed = 0; seed < 3; ++seed) {
      const KnownModel model = family.make(Kernels::Best(), 17, Rng(seed));
      EXPECT_NEAR(model.log_z, LogPartition(Kernels::Best(), model.machine), 1e-9) << family.name;
      const StateTable eta =
          EtaFromP(Kernels::Best(), Exponentials(LogProbabilities(Kernels::Best(), model.machine)));
      for (size_t i = 0; i < model.machine.visible(); ++i) {
        EXPECT_NEAR(model.means[i], eta[size_t{1} << i], 1e-6) << family.name;
      }
    }
  }
}

TEST(Calibration, ASmallRunConvergesAndIsRight) {
  const Results results = RunStudy(MakeStudy(), Profile::kSmoke);
  const Tally tally = TallyOf(results.tables.at("calibration"));
  EXPECT_EQ(tally.models, 30);
  EXPECT_GE(tally.converged, 29);
  EXPECT_GE(tally.covered, 25);
  EXPECT_EQ(tally.wrong, 0);
  EXPECT_EQ(tally.wrong_samples, 0);

  const Results shifted = Edited(results, "calibration", "off", [](RowView) { return -0.5; });
  EXPECT_EQ(TallyOf(shifted.tables.at("calibration")).wrong, tally.converged);
  EXPECT_EQ(TallyOf(shifted.tables.at("calibration")).covered, 0);
  const Results skewed = Edited(results, "calibration", "mean_errors", [](RowView) { return 6.0; });
  EXPECT_EQ(TallyOf(skewed.tables.at("calibration")).wrong_samples, tally.converged);
}

}  // namespace
}  // namespace boltzlab::calibration
