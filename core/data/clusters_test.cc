#include "core/data/clusters.h"

#include <gmock/gmock.h>

#include <set>

#include "core/data/folds.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;

// A row's weight tells which row it is.
Observations NumberedRows(std::vector<uint32_t> clusters) {
  return {BitMatrix(6, 1), {}, {1, 2, 3, 4, 5, 6}, std::move(clusters)};
}

TEST(Clusters, AClusterThatIsDrawnTwiceCountsAsTwo) {
  const Observations data = NumberedRows({7, 3, 7, 9, 3, 7});
  const Clusters clusters(data);
  ASSERT_EQ(clusters.size(), 3);
  const Observations taken = clusters.Take(std::vector<size_t>{1, 2, 1});
  EXPECT_THAT(taken.weights, ElementsAre(2, 5, 4, 2, 5));
  EXPECT_THAT(taken.clusters, ElementsAre(0, 0, 1, 2, 2));
}

TEST(Clusters, TheirEffectiveNumberFollowsTheirWeights) {
  const Observations data = NumberedRows({7, 3, 7, 9, 3, 7});
  EXPECT_NEAR(Clusters(data).EffectiveSize(), 21.0 * 21 / (10 * 10 + 7 * 7 + 4 * 4), 1e-12);
}

TEST(Clusters, WithoutAnyEachRowIsOne) {
  const Observations data = NumberedRows({});
  const Observations taken = Clusters(data).Take(std::vector<size_t>{5, 0});
  EXPECT_THAT(taken.weights, ElementsAre(6, 1));
  EXPECT_FALSE(taken.clustered());
}

TEST(Clusters, FoldsHoldOutWholeClusters) {
  const Observations data = NumberedRows({7, 3, 7, 9, 3, 7});
  std::set<std::vector<double>> held_out;
  for (size_t fold = 0; fold < 3; ++fold)
    held_out.insert(HoldOut(data, fold, 3, Rng(1)).held_out.weights);
  EXPECT_THAT(held_out, ElementsAre(ElementsAre(1, 3, 6), ElementsAre(2, 5), ElementsAre(4)));
}

}  // namespace
}  // namespace boltzlab
