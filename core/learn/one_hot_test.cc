#include "core/learn/one_hot.h"

#include "core/base/testing.h"

namespace boltzlab {
namespace {

TEST(OneHotTest, FindsShuffledGroupsAmongOtherColumns) {
  Rng rng(0);
  const std::vector<size_t> places = Permutation(150, rng);
  BitMatrix rows = BitMatrix::Random(600, 150, 0.03, rng);
  std::vector<std::vector<uint32_t>> groups;
  for (size_t next = 0; const size_t levels : {40, 30, 30, 8}) {
    std::vector<uint32_t>& group = groups.emplace_back();
    while (group.size() < levels) group.push_back(places[next++]);
    for (size_t r = 0; r < rows.rows(); ++r) {
      const uint32_t level = group[rng.Below(levels)];
      for (const uint32_t column : group) rows.Set(r, column, column == level);
    }
    std::ranges::sort(group);
  }
  EXPECT_THAT(OneHotGroups({rows}), testing::UnorderedElementsAreArray(groups));
  EXPECT_EQ(WithOneHotEdges({rows}, {{groups[0][0], groups[0][1]}}).size(), 780 + 2 * 435 + 28);
}

TEST(OneHotTest, FindsNoneByChance) {
  // In so few rows, many sets of columns are one-hot.
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Rng rng(seed);
    EXPECT_THAT(OneHotGroups({BitMatrix::Random(10 + 2 * seed, 400, 0.05, rng)}),
                testing::IsEmpty());
  }
}

}  // namespace
}  // namespace boltzlab
