#include "experiments/studies/selection/truth.h"

#include <cmath>
#include <numeric>

#include "core/base/testing.h"
#include "core/infer/exact/enumeration.h"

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

TEST(SparseModels, TheEstimatesOfKlAgreeWithEnumeration) {
  const Kernels kernels = Kernels::Best();
  const BoltzmannMachine model = RandomSparseModel("grid", 21, Rng(6));
  const Truth truth = TruthOf(kernels, model, 6000, Rng(7));
  const StateTable p = Exponentials(LogProbabilities(kernels, model));
  for (const auto& [noise, basis] :
       {std::pair(0.02, "reweighted"), {0.2, "reweighted"}, {1, "sampled"}}) {
    BoltzmannMachine fitted = model;
    Rng rng(9);
    for (double& parameter : fitted.parameters()) parameter += noise * rng.Normal();
    const double kl = KlDivergence(p, LogProbabilities(kernels, fitted));
    const Divergence estimate = DivergenceFrom(kernels, truth, fitted, rng);
    EXPECT_EQ(estimate.basis, basis);
    EXPECT_NEAR(estimate.kl, kl, 4 * estimate.se);
    EXPECT_LT(estimate.se, kl / 10);
  }
}

}  // namespace
}  // namespace boltzlab::selection
