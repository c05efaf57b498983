#include "experiments/studies/selection/truth.h"

#include <cmath>
#include <numeric>

#include "core/base/testing.h"
#include "core/infer/exact.h"

namespace boltzlab::selection {
namespace {

size_t Components(const BoltzmannMachine& model) {
  std::vector<size_t> labels(model.units());
  std::iota(labels.begin(), labels.end(), 0);
  size_t components = labels.size();
  for (const auto [a, b] : model.edges()) {
    if (labels[a] == labels[b]) continue;
    std::ranges::replace(labels, size_t{labels[a]}, size_t{labels[b]});
    --components;
  }
  return components;
}

TEST(SparseModels, HaveTheShapeOfTheirFamily) {
  const BoltzmannMachine tree = RandomSparseModel("tree", 30, Rng(1));
  EXPECT_EQ(tree.edges().size(), 29);
  EXPECT_EQ(Components(tree), 1);
  EXPECT_EQ(RandomSparseModel("grid", 100, Rng(2)).edges().size(), 180);
  EXPECT_EQ(RandomSparseModel("grid", 12, Rng(2)).edges().size(), 17);
  EXPECT_EQ(RandomSparseModel("random", 36, Rng(3)).edges().size(), 54);
  for (const double weight : tree.weights()) EXPECT_NEAR(std::abs(weight), 1.5, 0.5);
}

TEST(SparseModels, TheirRowsHaveTheEnumeratedMoments) {
  const Kernels kernels = Kernels::Best();
  for (const std::string_view family : kGraphFamilies) {
    const BoltzmannMachine model = RandomSparseModel(family, 16, Rng(4));
    const BitMatrix rows = DrawFromSparseModel(kernels, model, 40'000, Rng(5));
    // Four standard errors.
    EXPECT_THAT(
        ExpectedStatistics(kernels, model, EmpiricalDistribution(rows.States(), 16)),
        AllNear(ExpectedStatistics(kernels, model, Exponentials(LogProbabilities(kernels, model))),
                0.01))
        << family;
  }
}

TEST(SparseModels, BothEstimatesOfKlAgreeWithEnumeration) {
  const Kernels kernels = Kernels::Best();
  const BoltzmannMachine model = RandomSparseModel("grid", 18, Rng(6));
  const Truth truth{model, DrawFromSparseModel(kernels, model, 6000, Rng(7)),
                    FindLogZ(kernels, model, 200, Rng(8))};
  const StateTable p = Exponentials(LogProbabilities(kernels, model));
  for (const auto& [noise, basis] :
       {std::pair(0.02, "reweighted"), {0.2, "reweighted"}, {1, "annealed"}}) {
    BoltzmannMachine fitted = model;
    Rng rng(9);
    for (double& parameter : fitted.parameters()) parameter += noise * rng.Normal();
    const double kl = KlDivergence(p, LogProbabilities(kernels, fitted));
    const Divergence estimate = DivergenceFrom(kernels, truth, fitted, 50, rng);
    EXPECT_EQ(estimate.basis, basis);
    EXPECT_NEAR(estimate.kl, kl, 4 * estimate.se);
    EXPECT_LT(estimate.se, kl / 10);
  }
}

TEST(SelectionMethods, EachKeepsWhatItsNameSays) {
  const Kernels kernels = Kernels::Best();
  const BoltzmannMachine model = RandomSparseModel("tree", 20, Rng(10));
  const BitMatrix rows = DrawFromSparseModel(kernels, model, 4000, Rng(11));
  const auto edges = [&](const Recipe& recipe) {
    const Selected selected = FollowRecipe({kernels, Rng(12)}, recipe, rows);
    EXPECT_TRUE(selected.converged) << recipe.method;
    return selected.machine.edges();
  };
  EXPECT_THAT(edges({"none"}), testing::IsEmpty());
  EXPECT_EQ(edges({"full"}).size(), 190);
  EXPECT_EQ(edges({.method = "rand-cv", .share = 0.1}).size(), 19);
  EXPECT_EQ(edges({.method = "cif-conditional", .alpha = 1e-4}), model.edges());
  EXPECT_EQ(edges({.method = "l1-ebic", .gamma = 1}), model.edges());
  EXPECT_GT(edges({"cif-htest"}).size(), 30);
  // The confident edges come first, so held-out rows want few; in random order they want nearly
  // all.
  EXPECT_LT(edges({.method = "cif-cv", .folds = 3, .candidates = 10}).size(), 70);
  EXPECT_GT(edges({.method = "rand-cv", .folds = 3, .candidates = 10}).size(), 160);
  EXPECT_EQ(edges({.method = "vrbm", .alpha = 1e-4, .hidden = 2, .steps = 10, .rate = 0.01}).size(),
            19 + 40);
}

}  // namespace
}  // namespace boltzlab::selection
