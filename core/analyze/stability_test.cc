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

TEST(StabilityTest, AConstantIndexHasNone) {
  const StabilityResult found = MeasureStability(
      Kernels::Best(), TableOfRows({ChainRows(300, 2, 3, Rng(0))}), {}, {.subsamples = 10});
  EXPECT_EQ(found.stability.indices[0].cs, 0);
  EXPECT_THAT(found.stability.indices[0].levels[0].correlations, testing::ElementsAre(0));
  EXPECT_THAT(found.diagnostics, testing::Contains(Says("CS of 0: 'strength'")));
}

}  // namespace
}  // namespace boltzlab
