#include "core/analyze/refits.h"

#include "core/analyze/compare.h"
#include "core/analyze/testing.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

TEST(RepeatedFitTest, IsTheFitItselfWhereThatIsQuick) {
  const DataTable data = TableOfRows({ChainRows(500, 40, 2, Rng(1))});
  const FitResult fit = Fit(Kernels::Best(), data, {});
  Diagnostics notes;
  EXPECT_EQ(RefitOptions(Kernels::Best(), fit, {&data.cells, 1}, notes).learner, "auto");
  EXPECT_THAT(notes, testing::IsEmpty());
}

// The standard error of a weight is at least 4 over the root of the rows.
TEST(RepeatedFitTest, IsWithinAFractionOfAStandardErrorOfExactLikelihood) {
  const BoltzmannMachine truth = RandomNetwork(17, 40, 0.25, 1, Rng(1));
  const DataTable data = TableOfRows({ExactRows(truth, 1600, Rng(2))});
  const FitResult exact = Fit(Kernels::Best(), data, {.select = "full"});
  Diagnostics notes;
  const FitOptions options = RefitOptions(Kernels::Best(), exact, {&data.cells, 1}, notes);
  const Learned quick = FitMachine(Kernels::Best(), data.cells, options, Rng(0));
  EXPECT_EQ(notes.at(0).code, "refit-learner");
  EXPECT_EQ(quick.learner->name, "pl");
  EXPECT_EQ(quick.summary.reason, StopReason::kConverged);
  EXPECT_THAT(quick.machine.weights(), AllNear(exact.model.machine.weights(), 0.25 * 0.1));
}

// Or else the observed statistic would not be exchangeable with the permuted ones.
TEST(RepeatedFitTest, AComparisonTakesOneLearnerForTheGroupsAndTheirPermutations) {
  const GroupedTable table =
      Stacked({ChainRows(200, 17, 1, Rng(1)), ChainRows(200, 17, 1, Rng(2))});
  const auto structure = [&](const std::string& learner) {
    return CompareGroups(Kernels::Best(), table.data, table.grouping,
                         {.select = "full", .learner = learner}, {.permutations = 3})
        .comparison.structure;
  };
  const OverallTest usual = structure("auto");
  const OverallTest named = structure("pl");
  EXPECT_EQ(usual.statistic, named.statistic);
  EXPECT_EQ(usual.permuted, named.permuted);
}

}  // namespace
}  // namespace boltzlab
