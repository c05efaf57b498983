// The default's choice between a sparse graph and a dense model.
#include "core/base/math.h"
#include "core/infer/testing.h"
#include "core/select/density.h"
#include "core/workflow/fit.h"
#include "core/workflow/score.h"

namespace boltzlab {
namespace {

// Items that all depend on one trait, as those of a questionnaire do.
BitMatrix QuestionnaireRows(size_t rows, size_t items, Rng rng) {
  BitMatrix values(rows, items);
  for (size_t r = 0; r < rows; ++r) {
    const double trait = rng.Normal();
    for (size_t c = 0; c < items; ++c) {
      const double offset = static_cast<double>(c % 4) * 0.6 - 1.5;
      values.Set(r, c, rng.Uniform() < Sigmoid(1.7 * trait + offset));
    }
  }
  return values;
}

FitResult FitUnnamed(const Observations& cells, const FitOptions& options) {
  DataTable table{.cells = cells};
  for (size_t c = 0; c < cells.columns(); ++c) table.variables.push_back({std::to_string(c)});
  return Fit(Kernels::Best(), table, options);
}

bool TookDense(const FitResult& fit) { return fit.options.density.value().dense; }

TEST(DefaultFitTest, PredictsAFewRowsOfAQuestionnaireAsWellAsEitherOfItsRivals) {
  const Observations test{QuestionnaireRows(3000, 18, Rng(0))};
  const auto score = [&](const FitResult& fit) {
    return ScoreRows(Kernels::Best(), fit.model.machine, test, {}).likelihood.mean;
  };
  for (const double holes : {0.0, 0.1}) {
    const Observations data = WithHoles(QuestionnaireRows(100, 18, Rng(1)), holes, Rng(2));
    const FitResult chosen = FitUnnamed(data, {});
    const FitResult sparse = FitUnnamed(data, {.refit = true});
    EXPECT_TRUE(TookDense(chosen));
    EXPECT_TRUE(chosen.converged);
    EXPECT_FALSE(sparse.converged);
    EXPECT_GT(score(chosen), score(sparse) + 0.5);
    EXPECT_GT(score(chosen), score(FitUnnamed(data, {.select = "full", .learner = "pl"})));
  }
}

// The second column of a chain lacks under a fifth of its cells, but most of those that follow a 1
// in the first. That edge has a standard error of 0.2.
TEST(DefaultFitTest, AQuestionThatOneAnswerMakesMostPeopleSkipKeepsItsEdge) {
  Observations data{BitMatrix(8000, 3), BitMatrix(8000, 3)};
  Rng rng(1);
  for (size_t r = 0; r < data.rows(); ++r) {
    const bool first = rng.Uniform() < 0.15;
    const bool second = rng.Uniform() < (first ? 0.85 : 0.2);
    const bool skipped = first && rng.Uniform() < 0.85;
    data.values.Set(r, 0, first);
    data.values.Set(r, 1, second && !skipped);
    data.missing.Set(r, 1, skipped);
    data.values.Set(r, 2, second == (rng.Uniform() < 0.7));
  }
  const double exact = FitUnnamed(data, {.select = "full"}).model.machine.Weight(0, 1);
  for (const char* learner : {"pl", "mpf", "mcml"}) {
    const FitResult fit = FitUnnamed(data, {.select = "full", .learner = learner});
    EXPECT_NEAR(fit.model.machine.Weight(0, 1), exact, 0.3) << learner;
  }
  EXPECT_THAT(FitUnnamed(data, {}).model.machine.edges(),
              testing::ElementsAre(Edge{0, 1}, Edge{1, 2}));
}

TEST(DefaultFitTest, KeepsTheSparseGraphOfAChainAndOfCoins) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Observations data{ChainRows(100 + 60 * seed, 12, seed % 2 == 0 ? 0 : 2.5, Rng(seed))};
    const FitResult chosen = FitUnnamed(data, {});
    EXPECT_EQ(chosen.model.machine, FitUnnamed(data, {.refit = true}).model.machine) << seed;
    EXPECT_TRUE(chosen.converged) << seed;
  }
}

TEST(DefaultFitTest, RefitsFollowTheChoiceThatWasMadeOnAllRows) {
  const FitResult dense = FitUnnamed({QuestionnaireRows(100, 12, Rng(1))}, {});
  ASSERT_TRUE(TookDense(dense));
  const Learned refit =
      FitMachine(Kernels::Best(), {ChainRows(900, 12, 2, Rng(2))}, dense.options, Rng(0));
  EXPECT_EQ(refit.machine.edges().size(), 66);
  EXPECT_EQ(refit.l2, dense.options.density.value().l2);
}

TEST(DefaultFitTest, GroupsThatDifferOnlyInTheirRatesGetNoEdges) {
  Rng rng(4);
  const std::vector<Observations> groups = {{BitMatrix::Random(300, 12, 0.2, rng)},
                                            {BitMatrix::Random(300, 12, 0.6, rng)}};
  for (const FitResult& fit : FitAlike(Kernels::Best(), std::vector<Variable>(12), groups, {}))
    EXPECT_LE(fit.model.machine.edges().size(), 1);
}

TEST(DefaultFitTest, ASmallGroupIsNotLeftWithAGraphThatFailsItsCheck) {
  const std::vector<Observations> groups = {{QuestionnaireRows(80, 14, Rng(5))},
                                            {QuestionnaireRows(900, 14, Rng(6))}};
  for (const FitResult& fit : FitAlike(Kernels::Best(), std::vector<Variable>(14), groups, {}))
    EXPECT_TRUE(fit.converged);
}

TEST(DefaultFitTest, ASparseFitThatMissesTooMuchEndsAsTheDenseOne) {
  Observations data{QuestionnaireRows(100, 14, Rng(1))};
  for (size_t r = 0; r < data.rows(); ++r) data.values.Set(r, 3, false);
  DensityChoice choice{.dense = false, .l2 = 0.05, .gain = 0.01};
  const FitResult turned = FitUnnamed(data, {.density = choice});
  choice.dense = true;
  EXPECT_TRUE(TookDense(turned));
  EXPECT_FALSE(turned.options.graph);
  EXPECT_EQ(turned.model.machine, FitUnnamed(data, {.density = choice}).model.machine);
}

// The large cluster sets the means, so the spread between clusters says little.
TEST(DefaultFitTest, OneDominantClusterGivesIndependentColumnsNoEdges) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Rng rng(seed);
    const Rng levels = rng.Fork("levels");
    Observations data{BitMatrix(600, 12)};
    for (size_t r = 0; r < 600; ++r) {
      data.clusters.push_back(r < 150 + 10 * seed ? 0 : r / 3);
      for (size_t c = 0; c < 12; ++c)
        data.values.Set(r, c,
                        rng.Uniform() < Sigmoid(levels.Fork(data.clusters[r]).Fork(c).Normal()));
    }
    const FitResult fit = FitUnnamed(data, {});
    EXPECT_LE(fit.model.machine.edges().size(), 1) << seed;
    EXPECT_TRUE(fit.converged) << seed;
  }
}

// Rare words in documents of very unequal lengths, on two topics.
BitMatrix DocumentRows(size_t rows, size_t words, Rng rng) {
  BitMatrix values(rows, words);
  for (size_t r = 0; r < rows; ++r) {
    const double length = rng.Normal();
    for (size_t c = 0; c < words; ++c)
      values.Set(r, c, rng.Uniform() < Sigmoid(length + (c % 2 == r % 2 ? -2 : -3.5)));
  }
  return values;
}

TEST(DefaultFitTest, AWideTableOfDocumentsGetsHiddenUnitsUnlessANetworkIsAskedFor) {
  const Observations data{DocumentRows(600, 80, Rng(1))};
  const auto choose = [](const Observations& rows, const FitOptions& options) {
    return ChooseDensity(Kernels::Best(), {&rows, 1}, options, Rng(0),
                         {.most_pairwise_columns = 50, .most_hidden = 4});
  };
  const FitResult chosen = FitUnnamed(data, {.density = choose(data, {})});
  const FitResult sparse = FitUnnamed(data, {.refit = true});
  EXPECT_EQ(chosen.model.machine.hidden(), 4);
  EXPECT_TRUE(chosen.converged);
  EXPECT_FALSE(sparse.converged);
  const Observations test{DocumentRows(2000, 80, Rng(2))};
  const auto score = [&](const FitResult& fit) {
    return ScoreRows(Kernels::Best(), fit.model.machine, test, {}).likelihood.mean;
  };
  EXPECT_GT(score(chosen), score(sparse) + 1);
  for (const FitOptions& options :
       std::vector<FitOptions>{{.hidden = 0}, {.learner = "pl"}, {.bootstrap = 10}})
    EXPECT_EQ(choose(data, options).hidden, 0);
  // A narrower table gets them for the long tail of its row sums.
  const auto hidden_of_narrow = [](const Observations& rows) {
    return ChooseDensity(Kernels::Best(), {&rows, 1}, {}, Rng(0),
                         {.most_added_edges = 200, .most_hidden = 4, .long_tail = 1})
        .hidden;
  };
  EXPECT_EQ(hidden_of_narrow({data.values.FirstColumns(40)}), 4);
  EXPECT_EQ(hidden_of_narrow({QuestionnaireRows(200, 40, Rng(4))}), 0);
  EXPECT_FALSE(choose({ChainRows(600, 80, 2.5, Rng(3))}, {}).dense);
}

TEST(DefaultFitTest, AWideDenseGraphAddsTheMostDependentPairs) {
  const std::vector<Edge> sparse = {{0, 1}, {0, 7}};
  std::vector<Edge> expected = Chain(8, 0).edges();
  expected.push_back({0, 7});
  EXPECT_THAT(DenseGraph(Kernels::Best(), {ChainRows(2000, 8, 2, Rng(3))}, sparse,
                         {.most_added_edges = 6, .random_share = 0}),
              testing::UnorderedElementsAreArray(expected));
}

}  // namespace
}  // namespace boltzlab
