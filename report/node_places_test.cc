#include "report/node_places.h"

#include "core/base/random.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

// A star, with further links at random; a fifth of the nodes are left out.
std::vector<NetworkLink> Tangle(uint32_t nodes, double density, Rng& rng) {
  std::vector<NetworkLink> links;
  for (uint32_t b = 1; b < nodes - nodes / 5; ++b) {
    for (uint32_t a = 0; a < b; ++a) {
      if (a == 0 || rng.Uniform() < density) links.push_back({a, b, rng.Normal()});
    }
  }
  return links;
}

TEST(PlaceNodes, NoLabelOverprintsALabelOrANode) {
  Rng rng(1);
  for (const uint32_t nodes : {2, 3, 7, 18, 60, 200}) {
    for (const double density : {0.0, 4.0 / nodes}) {
      for (const double widest : {20, 150}) {
        std::vector<double> widths;
        for (size_t i = 0; i < nodes; ++i) widths.push_back(widest * (0.1 + 0.9 * rng.Uniform()));
        std::vector<Box> boxes;
        for (const auto& [node, label] : PlaceNodes(widths, Tangle(nodes, density, rng), 400)) {
          EXPECT_NEAR(label.width(), widths[boxes.size() / 2], 1e-6);
          EXPECT_TRUE(label.Overlaps(node, 1)) << "a label is away from its node";
          boxes.insert(boxes.end(), {node, label});
        }
        ASSERT_EQ(boxes.size(), 2 * nodes);
        for (size_t i = 0; i < boxes.size(); ++i) {
          const Box& a = boxes[i];
          ASSERT_TRUE(a.left >= 0 && a.top >= 0 && a.right < 2500 && a.bottom < 2500) << nodes;
          for (const Box& b : std::span(boxes).first(i)) {
            ASSERT_TRUE(a.right <= b.left || b.right <= a.left || a.bottom <= b.top ||
                        b.bottom <= a.top)
                << nodes << " nodes, box " << i;
          }
        }
      }
    }
  }
}

TEST(PlaceNodes, LooseNodesLeaveTheRestAsTheyWere) {
  Rng rng(2);
  const std::vector<NetworkLink> links = Tangle(10, 0.3, rng);
  const std::vector<NodePlace> few = PlaceNodes(std::vector(8, 40.0), links, 620);
  const std::vector<NodePlace> many = PlaceNodes(std::vector(80, 40.0), links, 620);
  for (size_t i = 1; i < few.size(); ++i) {
    EXPECT_NEAR(few[i].node.left - few[0].node.left, many[i].node.left - many[0].node.left, 1e-9);
    EXPECT_NEAR(few[i].node.top - few[0].node.top, many[i].node.top - many[0].node.top, 1e-9);
  }
}

}  // namespace
}  // namespace boltzlab
