#include "core/infer/queries/thermodynamics.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <numbers>

#include "core/base/check.h"
#include "core/infer/sampling/testing.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

void ExpectWithinErrors(const Thermodynamics& found, double log_z, double energy, double capacity) {
  SCOPED_TRACE(found.temperature);
  EXPECT_TRUE(found.log_z.converged);
  EXPECT_FALSE(found.log_z.exact());
  EXPECT_NEAR(found.log_z.value, log_z, 4 * found.log_z.error);
  EXPECT_NEAR(found.energy.value, energy, 4 * found.energy.error);
  EXPECT_NEAR(found.heat_capacity.value, capacity, 4 * found.heat_capacity.error);
  EXPECT_NEAR(found.entropy.value, log_z + energy / found.temperature, 4 * found.entropy.error);
}

// Kaufman (1949), for +-1 spins with a coupling of 1.
double KaufmanLogZ(int side, double beta) {
  std::array<double, 4> products = {1, 1, 1, 1};
  for (int k = 0; k < 2 * side; ++k) {
    const double gamma = k == 0 ? 2 * beta + std::log(std::tanh(beta))
                                : std::acosh(std::cosh(2 * beta) / std::tanh(2 * beta) -
                                             std::cos(std::numbers::pi * k / side));
    products[k % 2] *= 2 * std::cosh(side * gamma / 2);
    products[2 + k % 2] *= 2 * std::sinh(side * gamma / 2);
  }
  return side * side / 2.0 * std::log(2 * std::sinh(2 * beta)) +
         std::log((products[0] + products[1] + products[2] + products[3]) / 2);
}

TEST(Thermodynamics, IsThatOfEveryStateOfASmallMachine) {
  const std::vector<double> temperatures = {1, 0.02, 50, 0.4, 1};
  for (const BoltzmannMachine& machine : MachinesOfEveryKind(1.5, Rng(1))) {
    std::vector<double> exponents(size_t{1} << machine.units());
    const std::vector<uint32_t> sets = ParameterSets(machine);
    for (size_t s = 0; s < exponents.size(); ++s) {
      for (size_t k = 0; k < sets.size(); ++k) {
        exponents[s] += (s & sets[k]) == sets[k] ? machine.parameters()[k] : 0;
      }
    }
    const auto found = FindThermodynamics(Kernels::Best(), machine, temperatures, {}, Rng(0));
    ASSERT_EQ(found.size(), temperatures.size());
    for (size_t k = 0; k < found.size(); ++k) {
      const std::vector<double> p = SharesOf(exponents, 1 / temperatures[k]);
      double energy = 0;
      double square = 0;
      for (size_t s = 0; s < p.size(); ++s) energy -= p[s] * exponents[s];
      for (size_t s = 0; s < p.size(); ++s) square += p[s] * Square(exponents[s] + energy);
      EXPECT_TRUE(found[k].log_z.exact());
      EXPECT_NEAR(found[k].energy.value, energy, 1e-8);
      EXPECT_NEAR(found[k].heat_capacity.value, square / Square(temperatures[k]), 1e-6);
      EXPECT_NEAR(found[k].entropy.value, -ExpectedLog(p, Logarithms(p)), 1e-8);
    }
  }
}

TEST(Thermodynamics, ResolvesASharpTransitionExactly) {
  // A gate that costs 2,000 ln 2 frees 2,000 coins, so both phases weigh the same at 1.
  constexpr uint32_t kCoins = 2000;
  std::vector<Edge> edges;
  for (uint32_t i = 1; i <= kCoins; ++i) edges.push_back({0, i});
  BoltzmannMachine gate(kCoins + 1, 0, edges);
  std::ranges::fill(gate.biases(), -40);
  std::ranges::fill(gate.weights(), 40);
  const double gap = kCoins * std::numbers::ln2;
  gate.biases()[0] = -gap;
  const Thermodynamics found =
      FindThermodynamics(Kernels::Best(), gate, std::array{1.0}, {}, Rng(0))[0];
  EXPECT_NEAR(found.energy.value / gap, 0.5, 1e-5);
  EXPECT_NEAR(found.heat_capacity.value / Square(gap), 0.25, 1e-5);
}

TEST(Thermodynamics, IsRightOrStatesItsRoundingAtAnySizeAndTemperature) {
  for (const uint32_t spins : {9, 30'000}) {
    std::vector<Edge> chain;
    std::vector<Edge> star;
    for (uint32_t i = 1; i < spins; ++i) chain.push_back({i - 1, i}), star.push_back({0, i});
    // Any tree of spins with a coupling of 1. The energy is 0 when all are down.
    for (const std::vector<Edge>& edges : {chain, star}) {
      BoltzmannMachine tree(spins, 0, edges);
      std::ranges::fill(tree.weights(), 4);
      const double bonds = spins - 1;
      const std::array temperatures = {spins < 10 ? 1e-13 : 1e-9, 0.3, 100.0, 1e15, 1e300};
      for (const auto& [temperature, log_z, energy, capacity, entropy] :
           FindThermodynamics(Kernels::Best(), WithoutField(tree), temperatures, {}, Rng(0))) {
        SCOPED_TRACE(fmt::format("{} spins at {}", spins, temperature));
        const double beta = 1 / temperature;
        const double broken = bonds * Sigmoid(-2 * beta);
        const double slack = 1e-6 * spins;
        EXPECT_NEAR(energy.value, 2 * broken, slack);
        EXPECT_NEAR(capacity.value, bonds * Square(beta / std::cosh(beta)), slack + capacity.error);
        EXPECT_NEAR(entropy.value,
                    std::numbers::ln2 + bonds * Softplus(-2 * beta) + 2 * beta * broken,
                    slack + entropy.error);
        EXPECT_EQ(entropy.error + capacity.error > 0, temperature < 0.3);
      }
    }
  }
}

TEST(Thermodynamics, AnnealsInGreatHeatToAnErrorThatIsSmallBesideTheCouplings) {
  const BoltzmannMachine chain = Chain(8, 1);
  const std::array hot = {1e15};
  const Quantity truth = FindThermodynamics(Kernels::Best(), chain, hot, {}, Rng(0))[0].energy;
  const Quantity found = FindThermodynamics(Kernels::Best(), chain, hot,
                                            {.method = MethodChoice::kAnnealing}, Rng(0))[0]
                             .energy;
  EXPECT_NEAR(found.value, truth.value, 4 * found.error);
  EXPECT_LT(found.error, 0.1);
}

TEST(Thermodynamics, CoolsATorusThroughItsCriticalTemperature) {
  constexpr int kSide = 12;
  BoltzmannMachine torus(size_t{kSide} * kSide, 0, LatticeEdges({kSide, kSide}, 2));
  std::ranges::fill(torus.weights(), 4);
  const double constant = -2.0 * kSide * kSide;  // The spins' energy when all are down.
  for (const Thermodynamics& found : FindThermodynamics(
           Kernels::Best(), WithoutField(torus), std::array{1.0, 2.0, 2.269, 2.6, 5.0},
           {.precision = 0.04, .method = MethodChoice::kAnnealing}, Rng(0))) {
    const double beta = 1 / found.temperature;
    const auto log_z = [&](double h) {
      return KaufmanLogZ(kSide, beta + h) + (beta + h) * constant;
    };
    ExpectWithinErrors(found, log_z(0), (log_z(-1e-4) - log_z(1e-4)) / 2e-4,
                       Square(beta / 1e-4) * (log_z(1e-4) + log_z(-1e-4) - 2 * log_z(0)));
    EXPECT_LT(found.log_z.error, 0.045);
    EXPECT_LT(found.heat_capacity.error, 0.2 + 0.05 * found.heat_capacity.value);
  }
}

TEST(Thermodynamics, CrossesAFirstOrderTransition) {
  Sketch sketch;
  sketch.AddCore(10, sketch.Add(40, 0, 0), -6, 0);
  const std::array temperatures = {3.0, 1.4, 1.1, 1.0, 0.9, 0.5};
  const auto truth =
      FindThermodynamics(Kernels::Best(), sketch.Machine(), temperatures, {}, Rng(0));
  const auto found =
      FindThermodynamics(Kernels::Best(), sketch.Machine(), temperatures,
                         {.method = MethodChoice::kAnnealing, .most_sweeps = 1 << 22}, Rng(0));
  for (size_t k = 0; k < truth.size(); ++k) {
    ASSERT_TRUE(truth[k].log_z.exact());
    ExpectWithinErrors(found[k], truth[k].log_z.value, truth[k].energy.value,
                       truth[k].heat_capacity.value);
  }
}

TEST(Thermodynamics, FlagsAGlassThatTheCapLeavesUnsettled) {
  const BoltzmannMachine glass = SpinGlass(400, LatticeEdges({20, 20}), 1, Rng(2));
  const Thermodynamics found =
      FindThermodynamics(Kernels::Best(), glass, std::array{0.1},
                         {.method = MethodChoice::kAnnealing, .most_sweeps = 1 << 14}, Rng(0))[0];
  EXPECT_FALSE(found.log_z.converged);
  EXPECT_GE(found.log_z.error, 0.2);
}

TEST(Thermodynamics, RefusesWhatItCannotDo) {
  for (const double temperature : {0.0, -1.0, HUGE_VAL, std::nan(""), 1e-30}) {
    EXPECT_THROW(AtTemperature(Chain(3, 1), temperature), InputError);
  }
  EXPECT_THROW(FindThermodynamics(Kernels::Best(), Randomized({60, 0, AllEdges(60)}, 1, Rng(0)),
                                  std::array{1.0}, {.method = MethodChoice::kExact}, Rng(0)),
               InputError);
}

}  // namespace
}  // namespace boltzlab
