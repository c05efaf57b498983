#include "core/analyze/stability.h"

#include "core/analyze/testing.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

TEST(StabilityTest, AHubIsStableAndAnEvenRingIsNot) {
  const auto stability_of = [](const std::vector<Edge>& edges) {
    BoltzmannMachine truth(6, 0, edges);
    for (size_t e = 0; e < edges.size(); ++e) Strengthen(truth, e, 1.5);
    return MeasureStability(Kernels::Best(), TableOfRows({ExactRows(truth, 2000, Rng(0))}),
                            {.select = "l1-ebic"}, {.subsamples = 203})
        .stability.indices[0];
  };
  const IndexStability hub = stability_of({{0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}});
  EXPECT_EQ(hub.index, "strength");
  EXPECT_EQ(hub.cs, 0.75);
  EXPECT_EQ(hub.levels[0].dropped, 0.05);
  EXPECT_EQ(hub.levels[9].rows, 500);
  EXPECT_EQ(hub.levels[2].correlations.size(), 21);
  EXPECT_EQ(hub.levels[3].correlations.size(), 20);
  const IndexStability ring = stability_of({{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {0, 5}});
  EXPECT_LT(ring.cs, kGoodCs);
  EXPECT_GT(ring.levels[0].correlation.value, ring.levels[9].correlation.value + 0.2);
}

TEST(StabilityTest, TheCoefficientStopsAtTheFirstLevelThatFails) {
  size_t later_passes = 0;
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const DataTable data =
        TableOfRows({ExactRows(RandomNetwork(7, 5, 1, 2, Rng(seed)), 400, Rng(9))});
    const Stability found =
        MeasureStability(Kernels::Best(), data, {.select = "l1-ebic"}, {.subsamples = 20})
            .stability;
    for (const IndexStability& index : found.indices) {
      const auto passes = [](const StabilityLevel& level) { return level.agreeing > kStableShare; };
      const auto failed = std::ranges::find_if_not(index.levels, passes);
      EXPECT_EQ(index.cs, failed == index.levels.begin() ? 0 : std::prev(failed)->dropped);
      later_passes += std::count_if(failed, index.levels.end(), passes);
      for (const StabilityLevel& level : index.levels)
        EXPECT_FALSE(std::isnan(level.correlation.value));
    }
  }
  EXPECT_GT(later_passes, 0);
}

// Copies of the rows that are dropped together change nothing.
TEST(StabilityTest, DropsWholeClusters) {
  const auto correlations = [](size_t copies) {
    std::vector<size_t> rows(100 * copies);
    Observations cells;
    for (size_t r = 0; r < rows.size(); ++r) cells.clusters.push_back(rows[r] = r / copies);
    cells.values = ChainRows(100, 4, 1, Rng(0)).Rows(rows);
    return MeasureStability(Kernels::Best(), TableOfRows(cells), {.select = "full", .l2 = 0.01},
                            {.subsamples = 30})
        .stability.indices[0]
        .levels[5]
        .correlations;
  };
  EXPECT_THAT(correlations(4), AllNear(correlations(1), 1e-3));
}

TEST(StabilityTest, AConstantIndexHasNone) {
  const StabilityResult found = MeasureStability(
      Kernels::Best(), TableOfRows({ChainRows(300, 2, 3, Rng(0))}), {}, {.subsamples = 10});
  EXPECT_EQ(found.stability.indices[0].cs, 0);
  EXPECT_THAT(found.stability.indices[0].levels[0].correlations, testing::ElementsAre(0));
  EXPECT_THAT(found.diagnostics, testing::Contains(Says("CS of 0: 'strength'")));
}

}  // namespace
}  // namespace boltzlab
