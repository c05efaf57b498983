#include "core/select/beliefs.h"

#include <cmath>

#include "core/base/testing.h"
#include "core/select/testing.h"

namespace boltzlab {
namespace {

// The sum of `p` over the states that agree with the known cells of a row, but for `free`.
double MassOfRow(std::span<const double> p, const Observations& data, size_t row, size_t free) {
  double mass = 0;
  for (size_t state = 0; state < p.size(); ++state) {
    bool agrees = true;
    for (size_t c = 0; c < data.columns() && agrees; ++c) {
      agrees =
          c == free || data.IsMissing(row, c) || data.values.Get(row, c) == ((state >> c & 1) != 0);
    }
    if (agrees) mass += p[state];
  }
  return mass;
}

TEST(Beliefs, PredictEachKnownCellOfATreeAsEnumerationDoes) {
  Rng rng(1);
  const BoltzmannMachine tree = KnownGraph::RandomBlock(7, 0, rng);
  const StateTable p = Exponentials(LogProbabilities(Kernels::Best(), tree));
  for (const size_t visible : {7, 5}) {
    BoltzmannMachine machine(visible, 7 - visible, tree.edges());
    std::ranges::copy(tree.parameters(), machine.parameters().begin());
    const Observations data = WithShareBlank(BitMatrix::Random(3000, visible, 0.5, rng), 0.5, rng);
    const std::vector<double> sums = LogPseudoLikelihoods(Kernels::Best(), machine, data);
    for (size_t r = 0; r < 100; ++r) {
      double expected = 0;
      for (size_t c = 0; c < visible; ++c) {
        expected += std::log(MassOfRow(p, data, r, visible) / MassOfRow(p, data, r, c));
      }
      EXPECT_NEAR(sums[r], expected, 0.05) << r;
    }
  }
}

TEST(LogPseudoLikelihoods, OfCompleteRowsSumOutTheHiddenUnitsExactly) {
  Rng rng(2);
  BoltzmannMachine machine = BoltzmannMachine::Layered(5, 3, AllEdges(5));
  for (double& parameter : machine.parameters()) parameter = rng.Normal();
  const StateTable p = Exponentials(LogProbabilities(Kernels::Best(), machine));
  const Observations data{BitMatrix::Random(20, 5, 0.5, rng)};
  const std::vector<double> sums = LogPseudoLikelihoods(Kernels::Best(), machine, data);
  for (size_t r = 0; r < data.rows(); ++r) {
    double expected = 0;
    for (size_t c = 0; c < 5; ++c)
      expected += std::log(MassOfRow(p, data, r, 5) / MassOfRow(p, data, r, c));
    EXPECT_NEAR(sums[r], expected, 1e-10) << r;
  }
}

// In the chain 0 - 1 - 2, with 1 missing, P(0 | 2) is a mixture over the values of 1.
TEST(Beliefs, TheDesignIsTheTangentOfTheLogOddsGivenTheKnownCells) {
  BoltzmannMachine chain(3, 0, {{{0, 1}, {1, 2}}});
  std::ranges::copy(std::vector{-2.0, -1.0, 0.3, 3.0, -1.5}, chain.parameters().begin());
  const double middle = Sigmoid(-1.0 - 1.5 + Softplus(-2.0 + 3.0) - Softplus(-2.0));
  const auto log_odds = [&](double bias, double weight) {
    const double p = std::lerp(Sigmoid(bias), Sigmoid(bias + weight), middle);
    return std::log(p / (1 - p));
  };
  const Observations data{BitMatrix::FromStates({{4, 5}}, 3), BitMatrix::FromStates({{2, 2}}, 3)};
  const DesignMatrix design = Beliefs(Kernels::Best(), chain, data).Design(0, {{1, 2}});
  constexpr double kStep = 1e-6;
  for (size_t r = 0; r < 2; ++r) {  // They differ in the target alone.
    const double scale = design.Get(r, design.ones());
    EXPECT_NEAR(design.Get(r, design.offsets()) - 2 * scale + 3 * design.Get(r, 0), log_odds(-2, 3),
                0.01);
    EXPECT_NEAR(scale, (log_odds(-2 + kStep, 3) - log_odds(-2, 3)) / kStep, 0.01);
    EXPECT_NEAR(design.Get(r, 0), (log_odds(-2, 3 + kStep) - log_odds(-2, 3)) / kStep, 0.01);
    EXPECT_EQ(design.Get(r, 1), scale);
  }
}

}  // namespace
}  // namespace boltzlab
