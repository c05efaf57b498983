#include "experiments/harness/graph.h"

#include <algorithm>
#include <map>

#include "core/base/testing.h"

namespace boltzlab {
namespace {

TEST(LongestChains, RunFromEachTaskToTheEnd) {
  Graph graph{.nodes = std::vector<Node>(5)};
  graph.nodes[1].inputs = graph.nodes[2].inputs = {0};
  graph.nodes[3].inputs = {1, 2};
  EXPECT_THAT(LongestChains(graph, std::vector<double>{1, 2, 5, 1, 3}),
              testing::ElementsAre(7, 3, 6, 1, 3));
}

TEST(ShardOf, DealsEachUnitWholeToOneShardAndBalancesThem) {
  Rng rng(0);
  for (const size_t count : {1, 2, 3, 7, 40}) {
    Graph graph;
    std::map<std::string, double> costs;
    for (int task = 0; task < 100; ++task) {
      const std::string unit = task % 10 == 0 ? "" : std::to_string(rng.Below(30));
      graph.nodes.push_back({{"task", unit, rng.Uniform()}});
      if (!unit.empty()) costs[unit] += graph.nodes.back().cost;
    }
    std::vector<double> loads(count);
    std::vector<int> times_run(graph.nodes.size());
    std::map<std::string, size_t> owners;
    for (size_t shard = 0; shard < count; ++shard) {
      const std::vector<bool> mine = ShardOf(graph, shard, count);
      for (size_t i = 0; i < graph.nodes.size(); ++i) {
        if (!mine.at(i)) continue;
        ++times_run[i];
        loads[shard] += graph.nodes[i].cost;
        EXPECT_EQ(owners.emplace(graph.nodes[i].unit, shard).first->second, shard);
      }
    }
    for (size_t i = 0; i < graph.nodes.size(); ++i)
      EXPECT_EQ(times_run[i], graph.nodes[i].unit.empty() ? 0 : 1);
    // No unit could move to the lightest shard and make things better.
    for (const auto& [unit, cost] : costs) {
      EXPECT_LE(loads[owners[unit]] - cost, std::ranges::min(loads) + 1e-12);
    }
  }
  EXPECT_THROW(ShardOf({}, 3, 3), std::invalid_argument);
}

}  // namespace
}  // namespace boltzlab
