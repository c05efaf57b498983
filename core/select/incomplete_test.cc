#include "core/select/incomplete.h"

#include <cmath>
#include <functional>
#include <string>

#include "core/base/statistics.h"
#include "core/base/testing.h"
#include "core/select/testing.h"

namespace boltzlab {
namespace {

std::vector<FitOptions> ConditioningSelectors() {
  return {{.refit = true}, {.select = "l1-ebic", .rule = "or"}, {.select = "cif-conditional"}};
}

std::vector<FitOptions> ChoosingSelectors() {
  std::vector<FitOptions> all = {{.refit = true}, {.select = "l1-ebic", .rule = "or"}};
  for (const Selector& selector : Selectors()) {
    if (!selector.options.empty())
      all.push_back({.select = std::string(selector.name), .folds = 3, .candidates = 4});
  }
  return all;
}

// Fails if the tables get more false edges with their blanks than without, beyond sampling error.
// `draw` gives chains of `length` columns. Returns the share of their links that was found.
double ExpectNoMoreFalseEdges(const FitOptions& options, size_t trials, size_t length,
                              const std::function<BitMatrix(Rng&)>& draw,
                              const std::function<Observations(const BitMatrix&, Rng&)>& blank,
                              bool resample = false) {
  const auto is_link = [&](Edge edge) { return edge.b == edge.a + 1 && edge.b % length != 0; };
  std::vector<double> excess;
  double found = 0;
  for (uint64_t seed = 0; seed < trials; ++seed) {
    Rng rng(seed);
    const BitMatrix values = draw(rng);
    const auto edges_of = [&](const Observations& data) {
      std::vector<size_t> rows(data.rows());
      for (size_t& row : rows) row = rng.Below(rows.size());
      return SelectedBy(options, resample ? data.Rows(rows) : data).edges();
    };
    const std::vector<Edge> with = edges_of(blank(values, rng));
    const std::vector<Edge> without = edges_of({values});
    const auto links = static_cast<double>(std::ranges::count_if(with, is_link));
    excess.push_back(static_cast<double>(with.size()) - links -
                     static_cast<double>(std::ranges::count_if(without, std::not_fn(is_link))));
    found += links /
             static_cast<double>(std::max<size_t>(1, values.columns() - values.columns() / length));
  }
  EXPECT_LE(MeanInterval(MomentsOf(excess), 0.01).low, 0) << options.select << " " << options.rule;
  return found / static_cast<double>(trials);
}

auto BlankingShare(double share) {
  return [=](const BitMatrix& values, Rng& rng) { return WithShareBlank(values, share, rng); };
}

TEST(MissingCells, GiveIndependentColumnsNoEdgesUnderAnySelector) {
  const auto coins = [](Rng& rng) { return BitMatrix::Random(200, 8, 0.5, rng); };
  for (const FitOptions& options : ChoosingSelectors()) {
    for (const double share : {0.3, 0.8})
      ExpectNoMoreFalseEdges(options, 8, 1, coins, BlankingShare(share));
  }
}

TEST(MissingCells, GiveRareColumnsAndResampledRowsNoEdges) {
  const auto rare = [](Rng& rng) { return BitMatrix::Random(500, 12, 0.05, rng); };
  for (const FitOptions& options : ConditioningSelectors()) {
    for (const bool resample : {false, true}) {
      ExpectNoMoreFalseEdges(options, 8, 1, rare, BlankingShare(0.6), resample);
    }
  }
}

TEST(MissingCells, InTheMiddleOfAChainDoNotLinkItsEnds) {
  const auto chains = [](Rng& rng) { return ChainsOf(3, 1500, 6, 2.5, rng); };
  // At random; mostly where the first end is 1; and mostly where the ends agree.
  for (const int cause : {0, 1, 2}) {
    SCOPED_TRACE(cause);
    const auto blank = [&](const BitMatrix& values, Rng& rng) {
      return WithBlanks(values, rng, [&](size_t r, size_t c) {
        if (c % 3 != 1) return 0.0;
        return cause == 0 || values.Get(r, c - 1) == (cause == 1 || values.Get(r, c + 1)) ? 0.8
                                                                                          : 0.1;
      });
    };
    for (const FitOptions& options : ConditioningSelectors()) {
      EXPECT_EQ(ExpectNoMoreFalseEdges(options, 6, 3, chains, blank), 1);
    }
  }
}

TEST(MissingCells, EverywhereLeaveTheLinksOfAChainToBeFound) {
  const auto chain = [](Rng& rng) { return ChainsOf(10, 1000, 10, 2, rng); };
  for (const FitOptions& options : ConditioningSelectors()) {
    EXPECT_GT(ExpectNoMoreFalseEdges(options, 4, 10, chain, BlankingShare(0.5)), 0.95);
  }
}

TEST(MissingCells, AFewInALongTableDoNotLinkTheEndsOfAChain) {
  const auto chains = [](Rng& rng) { return ChainsOf(3, 20'000, 6, 3, rng); };
  for (const FitOptions& options : ConditioningSelectors())
    EXPECT_EQ(ExpectNoMoreFalseEdges(options, 4, 3, chains, BlankingShare(0.18)), 1);
}

TEST(MissingCells, ThatDependOnARareColumnDoNotLinkIt) {
  const auto rare = [](Rng& rng) { return BitMatrix::Random(1500, 8, 0.1, rng); };
  const auto blank = [](const BitMatrix& values, Rng& rng) {
    return WithBlanks(values, rng,
                      [&](size_t r, size_t c) { return c == 0 || values.Get(r, 0) ? 0 : 0.9; });
  };
  for (const FitOptions& options : ConditioningSelectors())
    ExpectNoMoreFalseEdges(options, 12, 1, rare, blank);
}

TEST(MissingCells, APairNeverSeenTogetherGetsNoEdge) {
  Rng rng(1);
  const Observations data = WithBlanks(ChainsOf(5, 600, 5, 3, rng), rng,
                                       [](size_t r, size_t c) { return c == 1 + r % 2 ? 1 : 0; });
  for (const FitOptions& options : ChoosingSelectors()) {
    const std::vector<Edge> edges = SelectedBy(options, data).edges();
    EXPECT_THAT(edges, testing::Not(testing::Contains(Edge{1, 2}))) << options.select;
    EXPECT_THAT(edges, testing::IsSupersetOf({Edge{0, 1}, Edge{2, 3}, Edge{3, 4}}))
        << options.select;
  }
}

TEST(MissingCells, AFewLeaveTheLassosEstimatesNearlyAsTheyWere) {
  Rng rng(2);
  const BitMatrix values = KnownGraph(1, 10, 5, 1000, rng).data;
  const FitOptions lasso{.select = "l1-ebic"};
  const BoltzmannMachine whole = SelectedBy(lasso, {values});
  const BoltzmannMachine gapped = SelectedBy(lasso, WithShareBlank(values, 0.002, rng));
  EXPECT_GE(whole.edges().size(), 14);
  // A close choice may fall the other way, so single weights can jump.
  double change = 0;
  double total = 0;
  for (const auto [a, b] : AllEdges(10)) {
    change += std::abs(gapped.Weight(a, b) - whole.Weight(a, b));
    total += std::abs(whole.Weight(a, b));
  }
  EXPECT_LT(change, total / 10);
}

TEST(MissingCells, TheModelBehindTheRegressionsIsRightWhenGapsDependOnKnownCells) {
  Rng rng(3);
  const BitMatrix values = ChainsOf(3, 10000, 3, 2, rng);
  const Observations data = WithBlanks(values, rng, [&](size_t r, size_t c) {
    return c == 1 && values.Get(r, 0) == values.Get(r, 2) ? 0.8 : 0;
  });
  IncompleteRegressions regressions(Kernels::Best(), data);
  regressions.Fit(AllEdges(3));
  EXPECT_TRUE(regressions.Fit(AllEdges(3)));
  EXPECT_THAT(regressions.model().parameters(),
              AllNear(std::vector{-1.0, -2.0, -1.0, 2.0, 0.0, 2.0}, 0.25));
}

TEST(MissingCells, NeitherThreadsNorAvx2ChangeABit) {
  Rng rng(4);
  const Observations data = WithShareBlank(KnownGraph(1, 10, 3, 700, rng).data, 0.3, rng);
  const FitOptions lasso{.select = "l1-ebic"};
  EXPECT_EQ(SelectedBy(lasso, data, Kernels::Avx2().value_or(Kernels::Best()).Serial()),
            SelectedBy(lasso, data, Kernels::Best()));
}

TEST(Selectors, ReportProgressAndCanBeStopped) {
  Rng rng(5);
  const BitMatrix values = ChainsOf(4, 300, 24, 2, rng);
  for (const Observations& data : {Observations{values}, WithShareBlank(values, 0.2, rng)}) {
    for (const char* name : {"l1-ebic", "cif-conditional", "cif-cv"}) {
      bool begun = false;
      const auto watch = [&](const StageProgress& progress) {
        begun = begun ||
                (progress.stage != "comparing columns" && progress.share > 0 && progress.share < 1);
      };
      const auto select = [&](const Context& context) {
        SelectedBy({.select = name}, data, context);
      };
      EXPECT_THROW(
          Context::Run({.threads = 1, .on_progress = watch, .should_stop = [&] { return begun; }},
                       select),
          Interrupted)
          << name;
    }
  }
}

}  // namespace
}  // namespace boltzlab
