#include "core/geometry/fisher.h"

#include <cmath>
#include <functional>

#include "core/base/random.h"
#include "core/base/testing.h"
#include "core/geometry/testing.h"

namespace boltzlab {
namespace {

// Far enough from the boundary for finite differences.
StateTable Interior(size_t variables, Rng& rng) {
  StateTable p = JeffreysDistribution(size_t{1} << variables, rng);
  for (double& value : p) value = (value + 1 / static_cast<double>(p.size())) / 2;
  return p;
}

// E[(d ln p / d x_I) (d ln p / d x_J)], by central differences in the coordinates x.
std::vector<double> ByDefinition(const StateTable& x,
                                 const std::function<StateTable(const StateTable&)>& p_of) {
  constexpr double kStep = 1e-5;
  std::vector<StateTable> slopes;
  for (const uint32_t set : Subsets(VariablesOf(x), 1, VariablesOf(x))) {
    StateTable moved = x;
    moved[set] = x[set] + kStep;
    StateTable& slope = slopes.emplace_back(p_of(moved));
    moved[set] = x[set] - kStep;
    const StateTable below = p_of(moved);
    for (size_t s = 0; s < x.size(); ++s) slope[s] = (slope[s] - below[s]) / (2 * kStep);
  }
  const StateTable p = p_of(x);
  std::vector<double> fisher;
  for (const StateTable& a : slopes) {
    for (const StateTable& b : slopes) {
      double& entry = fisher.emplace_back();
      for (size_t s = 0; s < x.size(); ++s) entry += a[s] * b[s] / p[s];
    }
  }
  return fisher;
}

std::vector<double> Entries(const SquareMatrix& matrix) {
  return {matrix.values().begin(), matrix.values().end()};
}

TEST(Fisher, MatricesMatchTheDefinitionInAllCoordinates) {
  const Kernels kernels = Kernels::Best();
  Rng rng(0);
  for (size_t n = 1; n <= 4; ++n) {
    const StateTable p = Interior(n, rng);
    const auto from_theta = [&](const StateTable& x) { return PFromTheta(kernels, x); };
    const auto from_eta = [&](const StateTable& x) { return PFromEta(kernels, x); };
    EXPECT_THAT(Entries(FisherOfTheta(kernels, p)),
                AllNear(ByDefinition(ThetaFromP(kernels, p), from_theta), 1e-8));
    EXPECT_THAT(Entries(FisherOfEta(kernels, p)),
                AllNear(ByDefinition(EtaFromP(kernels, p), from_eta), 1e-6));
    for (size_t order = 1; order <= n; ++order) {
      const auto from_mixed = [&](const StateTable& x) { return PFromMixed(kernels, x, order); };
      EXPECT_THAT(Entries(FisherOfMixed(kernels, p, order)),
                  AllNear(ByDefinition(MixedFromP(kernels, p, order), from_mixed), 1e-4));
    }
  }
}

TEST(Fisher, ThetaAndEtaAreDual) {
  Rng rng(0);
  const StateTable p = Interior(4, rng);
  EXPECT_THAT(Entries(Inverse(FisherOfEta(Kernels::Best(), p))),
              AllNear(Entries(FisherOfTheta(Kernels::Best(), p)), 1e-12));
}

TEST(FisherDistance, SquaredIsTwiceTheDivergenceBetweenNeighbours) {
  const Kernels kernels = Kernels::Best();
  Rng rng(0);
  const StateTable p = Interior(3, rng);
  StateTable q = Interior(3, rng);
  double divergence = 0;
  for (size_t s = 0; s < p.size(); ++s) {
    q[s] = p[s] + 1e-4 * (q[s] - p[s]);
    divergence += p[s] * std::log(p[s] / q[s]);
  }
  const double distance =
      FisherDistance(FisherOfEta(kernels, p), EtaFromP(kernels, p), EtaFromP(kernels, q));
  EXPECT_NEAR(distance / std::sqrt(2 * divergence), 1, 1e-3);
}

TEST(MixedDistance, EqualsTheQuadraticFormsOfTheTwoBlocks) {
  const Kernels kernels = Kernels::Best();
  Rng rng(0);
  const StateTable a = Interior(4, rng);
  const StateTable b = Interior(4, rng);
  const StateTable at = Interior(4, rng);
  for (size_t order = 1; order <= 4; ++order) {
    const SquareMatrix fisher = FisherOfMixed(kernels, at, order);
    const StateTable from = MixedFromP(kernels, a, order);
    StateTable to = MixedFromP(kernels, b, order);
    const double whole = FisherDistance(fisher, from, to);
    for (const uint32_t set : Subsets(4, order + 1, 4)) to[set] = from[set];
    const double kept = FisherDistance(fisher, from, to);
    const SplitDistance split = MixedDistance(kernels, a, b, at, order);
    EXPECT_NEAR(split.eta, kept * kept, 1e-10);
    EXPECT_NEAR(split.theta, whole * whole - kept * kept, 1e-10);
    EXPECT_NEAR(split.KeptShare(), kept / whole, 1e-10);
  }
  EXPECT_EQ(MixedDistance(kernels, a, a, at, 2).KeptShare(), 1);
}

TEST(MixedDistance, ItsThetaPartVanishesWithTheMassOfTheRareStates) {
  for (const double rare : {1e-4, 1e-6, 1e-8}) {
    StateTable a(8, rare);
    StateTable b(8, 2 * rare);
    a[1] = a[6] = 0.5 - 3 * rare;
    b[1] = 0.4 - 6 * rare;
    b[6] = 0.6 - 6 * rare;
    const SplitDistance split = MixedDistance(Kernels::Best(), a, b, a, 2);
    EXPECT_NEAR(split.eta, 0.04, 10 * rare + 1e-7);
    EXPECT_LT(split.theta, rare);
  }
}

}  // namespace
}  // namespace boltzlab
