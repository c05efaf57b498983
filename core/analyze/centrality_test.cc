#include "core/analyze/centrality.h"

#include <numeric>

#include "core/analyze/testing.h"
#include "core/infer/testing.h"
#include "core/workflow/fit.h"

namespace boltzlab {
namespace {

NamedModel NetworkOf(size_t variables, const std::map<Edge, double>& weights) {
  std::vector<Edge> edges;
  for (const auto& [edge, weight] : weights) edges.push_back(edge);
  NamedModel model{TableOfRows({BitMatrix(0, variables)}).variables, {variables, 0, edges}};
  for (size_t e = 0; e < edges.size(); ++e) model.machine.weights()[e] = weights.at(edges[e]);
  return model;
}

std::vector<double> IndexIn(const CentralityResult& result, const std::string& index) {
  for (const Centrality& centrality : result.indices) {
    if (centrality.index == index) return centrality.values;
  }
  return {};
}

// Every path without a loop from `path` to `end`, with its length.
void ListPaths(const BoltzmannMachine& machine, std::vector<size_t> path, double length, size_t end,
               std::multimap<double, std::vector<size_t>>& paths) {
  const size_t last = path.back();
  if (last == end) {
    paths.emplace(length, path);
    return;
  }
  path.push_back(0);
  for (size_t next = 0; next < machine.visible(); ++next) {
    if (machine.Weight(last, next) == 0 || std::count(path.begin(), path.end() - 1, next) > 0)
      continue;
    path.back() = next;
    ListPaths(machine, path, length + 1 / std::abs(machine.Weight(last, next)), end, paths);
  }
}

TEST(CentralityTest, PathIndicesAreThoseOfListingEveryPath) {
  constexpr size_t kVariables = 7;
  for (uint64_t seed = 0; seed < 30; ++seed) {
    Rng rng(seed);
    NamedModel model = NetworkOf(kVariables, {});
    model.machine = RandomNetwork(kVariables, 4 + seed % 10, 1, 1, rng.Fork(0));
    // Lengths of 0.1, 0.2 and 0.3 tie often, and their sums round differently.
    for (double& weight : model.machine.weights()) weight /= 0.1 * (1.0 + rng.Below(3));
    std::vector<double> closeness;
    std::vector<std::vector<size_t>> reached(kVariables);
    std::vector<double> betweenness(kVariables);
    for (size_t a = 0; a < kVariables; ++a) {
      double distances = 0;
      for (size_t b = 0; b < kVariables; ++b) {
        std::multimap<double, std::vector<size_t>> paths;
        ListPaths(model.machine, {a}, 0, b, paths);
        if (paths.empty()) continue;
        distances += paths.begin()->first;
        reached[a].push_back(b);
        if (b <= a) continue;
        paths.erase(paths.upper_bound(paths.begin()->first + 0.01), paths.end());
        for (const auto& [length, path] : paths) {
          for (size_t k = 1; k + 1 < path.size(); ++k) betweenness[path[k]] += 1.0 / paths.size();
        }
      }
      closeness.push_back(1 / distances);
    }
    const CentralityResult found = MeasureCentrality(Kernels::Best(), model);
    const std::vector<size_t> largest = std::ranges::max(reached, {}, &std::vector<size_t>::size);
    for (size_t a = 0; a < kVariables; ++a) {
      EXPECT_THAT(
          IndexIn(found, "closeness")[a],
          testing::NanSensitiveDoubleNear(reached[a] == largest ? closeness[a] : NAN, 1e-12))
          << seed;
    }
    EXPECT_THAT(IndexIn(found, "betweenness"), AllNear(betweenness, 1e-12)) << seed;
    EXPECT_EQ(found.diagnostics.size(), largest.size() < kVariables ? 1 : 0);
  }
}

TEST(CentralityTest, ALongChainHasItsClosedForm) {
  constexpr uint32_t kVariables = 300;  // Enough to be split among threads.
  const Centralities found = CentralitiesOf(Kernels::Best(), Chain(kVariables, 2));
  for (size_t i = 0, after = kVariables - 1; i < kVariables; ++i, --after) {
    EXPECT_DOUBLE_EQ(found[2].values[i], 4.0 / (i * (i + 1) + after * (after + 1)));
    EXPECT_EQ(found[3].values[i], i * after);
  }
}

TEST(CentralityTest, SumsAreThoseWorkedByHand) {
  const CentralityResult found = MeasureCentrality(
      Kernels::Best(), NetworkOf(4, {{{0, 1}, 2}, {{0, 2}, 1}, {{1, 2}, -3}, {{2, 3}, 0}}),
      {"p", "p", "q", "q"});
  using testing::ElementsAre;
  EXPECT_THAT(IndexIn(found, "strength"), ElementsAre(3, 5, 4, 0));
  EXPECT_THAT(IndexIn(found, "expected_influence"), ElementsAre(3, -1, -2, 0));
  EXPECT_THAT(IndexIn(found, "expected_influence_2"), ElementsAre(-1, 11, 4, 0));
  EXPECT_THAT(IndexIn(found, "bridge_strength"), ElementsAre(1, 3, 4, 0));
  EXPECT_THAT(IndexIn(found, "bridge_expected_influence"), ElementsAre(1, -3, -2, 0));
  EXPECT_THAT(found.diagnostics, ElementsAre(Says("missing for 'x4'")));
}

TEST(CentralityTest, RefusesHiddenUnitsAndTooFewCommunities) {
  EXPECT_THAT(ErrorOf([] { CentralitiesOf(Kernels::Best(), BoltzmannMachine::Layered(3, 1, {})); }),
              testing::HasSubstr("hidden units"));
  EXPECT_THAT(ErrorOf([] { CentralitiesOf(Kernels::Best(), Chain(3, 1), {"p", "q"}); }),
              testing::HasSubstr("3 variables, and 2 community labels"));
}

TEST(PredictabilityTest, IsTheAgreementOfNeighboursInAChain) {
  const NamedModel model{NetworkOf(3, {}).variables, Chain(3, 3)};
  const Observations rows = WithHoles(ChainRows(6000, 3, 3, Rng(1)), 0.3, Rng(2));
  const CentralityResult found = MeasureCentrality(Kernels::Best(), model, {}, &rows);
  // The first is told by the second, or else by the third, or else by chance.
  const double stay = Sigmoid(1.5);
  const double expected = 0.7 * stay + 0.21 * (Square(stay) + Square(1 - stay)) + 0.09 * 0.5;
  EXPECT_NEAR(IndexIn(found, "predictability")[0], expected, 0.02);
  EXPECT_NEAR(IndexIn(found, "predictability_gain")[0], expected - 0.5, 0.03);
  EXPECT_THAT(found.diagnostics, testing::ElementsAre(Says("taken to be new")));
}

TEST(PredictabilityTest, AModelOfNoiseGainsNothingOnItsOwnRows) {
  Rng rng(3);
  const DataTable noise = TableOfRows({BitMatrix::Random(40, 10, 0.5, rng)});
  NamedModel model = Fit(Kernels::Best(), noise, {.select = "full"}).model;
  const auto mean_accuracy = [&](const char* words) {
    const CentralityResult found = MeasureCentrality(Kernels::Best(), model, {}, &noise.cells);
    EXPECT_THAT(found.diagnostics, testing::Contains(Says(words)));
    const std::vector<double> all = IndexIn(found, "predictability");
    return std::accumulate(all.begin(), all.end(), 0.0) / 10;
  };
  EXPECT_LT(mean_accuracy("held-out"), 0.6);
  model.machine.weights()[0] += 0.01;
  EXPECT_GT(mean_accuracy("do not give that fit again"), 0.65);
}

}  // namespace
}  // namespace boltzlab
