// Fits of a graph that is given.
#include <cmath>

#include "core/data/pairs.h"
#include "core/infer/testing.h"
#include "core/workflow/fit.h"

namespace boltzlab {
namespace {

FitResult FitOfGraph(const Observations& cells, std::vector<Edge> graph, FitOptions options = {}) {
  DataTable data{.cells = cells};
  for (size_t c = 0; c < cells.columns(); ++c) data.variables.push_back({"x" + std::to_string(c)});
  options.graph = std::move(graph);
  return Fit(Kernels::Best(), data, options);
}

TEST(GivenGraphTest, OnATreeEachWeightIsItsPairsLogOddsRatio) {
  const Observations data{ChainRows(400, 30, 1.5, Rng(1))};
  std::vector<Edge> tree;  // Not the chain that a selector would find.
  for (uint32_t b = 1; b < 30; ++b) tree.push_back({b / 2, b});
  const FitResult fit = FitOfGraph(data, tree, {.l2 = 0});
  EXPECT_EQ(fit.model.machine.edges(), tree);
  const PairTables tables(Kernels::Best(), data);
  for (const Edge edge : tree) {
    const auto [n00, n01, n10, n11] = tables[edge];
    EXPECT_NEAR(fit.model.machine.Weight(edge.a, edge.b), std::log(n00 * n11 / (n01 * n10)), 1e-3);
  }
  EXPECT_EQ(fit.model.fit.value_or(FitRecord()).outcome.at("selector"), RecordedValue("given"));
}

TEST(GivenGraphTest, AllEdgesOrNoneAreThoseSelectors) {
  const BitMatrix rows = ChainRows(200, 4, 2, Rng(2));
  for (const Observations& data : {Observations{rows}, WithHoles(rows, 0.2, Rng(3))}) {
    for (const uint64_t hidden : {0, 1}) {
      const auto machine = [&](FitOptions options) {
        options.hidden = hidden;
        return FitMachine(Kernels::Best(), data, options, Rng(0)).machine;
      };
      EXPECT_EQ(machine({.graph = AllEdges(4)}), machine({.select = "full"}));
      EXPECT_EQ(machine({.graph = std::vector<Edge>()}), machine({.select = "none"}));
    }
  }
}

TEST(GivenGraphTest, AnEdgeToAConstantColumnIsLeftOutAndNamed) {
  Observations data{ChainRows(300, 5, 2, Rng(4))};
  for (size_t r = 0; r < data.rows(); ++r) data.values.Set(r, 1, true);
  const FitResult fit = FitOfGraph(data, {{0, 1}, {0, 4}, {2, 3}}, {.l2 = 0});
  EXPECT_THAT(fit.model.machine.edges(), testing::ElementsAre(Edge{0, 4}, Edge{2, 3}));
  const auto [n00, n01, n10, n11] = PairTables(Kernels::Best(), data)[{2, 3}];
  EXPECT_NEAR(fit.model.machine.Weight(2, 3), std::log(n00 * n11 / (n01 * n10)), 1e-6);
  EXPECT_THAT(fit.diagnostics, testing::Contains(Says("an end is constant: 'x0 and x1'")));
}

TEST(GivenGraphTest, ASelectorIsAtOddsWithIt) {
  const Observations data{ChainRows(20, 2, 2, Rng(5))};
  EXPECT_THAT(ErrorOf([&] { FitOfGraph(data, {}, {.select = "full"}); }),
              testing::HasSubstr("graph fixes the edges"));
}

}  // namespace
}  // namespace boltzlab
