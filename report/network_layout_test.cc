#include "report/node_places.h"

#include <array>
#include <cmath>

#include "core/base/testing.h"

namespace boltzlab {
namespace {

double Apart(Position a, Position b) { return std::hypot(a.x - b.x, a.y - b.y); }

TEST(ForceLayout, KeepsLooseNodesApartAndInsideTheSquare) {
  for (const size_t nodes : {0, 1, 2, 3, 30}) {
    const std::vector<Position> at = ForceLayout(nodes, {});
    ASSERT_EQ(at.size(), nodes);
    for (size_t i = 0; i < nodes; ++i) {
      EXPECT_NEAR(at[i].x, 0.5, 0.5);
      EXPECT_NEAR(at[i].y, 0.5, 0.5);
      for (size_t j = 0; j < i; ++j) EXPECT_GT(Apart(at[i], at[j]), 0.1);
    }
  }
}

TEST(ForceLayout, SeparatesTwoCliquesWhateverTheSignsAndRepeatsItself) {
  std::vector<NetworkLink> links;
  for (uint32_t a = 0; a < 10; ++a) {
    for (uint32_t b = a + 2; b < 10; b += 2) links.push_back({a, b, a % 2 == 0 ? 1.0 : -1.0});
  }
  const std::vector<Position> at = ForceLayout(10, links);
  const std::vector<Position> again = ForceLayout(10, links);
  for (size_t i = 0; i < 10; ++i) {
    std::array<double, 2> to_clique = {};
    for (size_t j = 0; j < 10; ++j) to_clique[j % 2] += Apart(at[i], at[j]);
    EXPECT_LT(2 * to_clique[i % 2], to_clique[1 - i % 2]) << i;
    EXPECT_EQ(Apart(at[i], again[i]), 0);
  }
}

}  // namespace
}  // namespace boltzlab
