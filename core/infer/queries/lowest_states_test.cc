#include "core/infer/queries/lowest_states.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "core/base/check.h"
#include "core/infer/queries/chains.h"
#include "core/infer/queries/thermodynamics.h"
#include "core/infer/sampling/testing.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

constexpr InferOptions kByAnnealing{.method = MethodChoice::kAnnealing, .effort = 0.1};

std::vector<double> EnergyOfEveryState(const BoltzmannMachine& machine) {
  return Energies(Kernels::Best(), machine,
                  BitMatrix::FromStates(Indices<uint32_t>(1U << machine.units()), machine.units()));
}

TEST(LowestStates, AreTheFirstOfAllStates) {
  std::vector<BoltzmannMachine> machines = MachinesOfEveryKind(1, Rng(1));
  machines.push_back(SpinGlass(12, LatticeEdges({3, 4}, 2), 1, Rng(2)));
  machines.push_back(Chain(9, -2));                  // With many equal energies.
  machines.emplace_back(5, 0, std::vector<Edge>());  // With nothing else.
  for (const BoltzmannMachine& machine : machines) {
    std::vector<double> all = EnergyOfEveryState(machine);
    std::ranges::sort(all);
    for (const size_t count : {1, 7, 150}) {
      for (const InferOptions& options : {InferOptions(), kByAnnealing}) {
        const LowestStates found =
            FindLowestStates(Kernels::Best(), machine, count, options, Rng(0));
        const std::vector first(all.begin(), all.begin() + std::min<ptrdiff_t>(count, all.size()));
        EXPECT_EQ(found.exact, options.method == MethodChoice::kAuto);
        EXPECT_THAT(found.energies, AllNear(first, 1e-10));
        EXPECT_EQ(found.energies, Energies(Kernels::Best(), machine, found.states));
        EXPECT_EQ(DistinctRows(found.states).size(), first.size());
      }
    }
  }
}

TEST(LowestStates, AreAnnealedOnAGlassOfAnyScale) {
  const BoltzmannMachine glass = SpinGlass(160, LatticeEdges({4, 4, 10}), 1, Rng(3));
  const LowestStates truth = FindLowestStates(Kernels::Best(), glass, 10, {}, Rng(0));
  ASSERT_TRUE(truth.exact);
  for (const double scale : {1e-6, 1.0, 1e6}) {
    LowestStates found =
        FindLowestStates(Kernels::Best(), AtTemperature(glass, scale), 10, kByAnnealing, Rng(0));
    for (double& energy : found.energies) energy *= scale;
    EXPECT_THAT(found.energies, AllNear(truth.energies, 1e-9));
    EXPECT_GE(found.hits, 2);
  }
}

TEST(LowestStates, AreAnnealedWhereChainsFreezeAtOnce) {
  for (const size_t units : {1, 2, 3}) {
    const BoltzmannMachine machine = Randomized({units, 0, AllEdges(units)}, 1, Rng(units));
    const LowestStates found =
        FindLowestStates(Kernels::Best(), machine, 1, {.method = MethodChoice::kAnnealing}, Rng(0));
    EXPECT_EQ(found.energies[0], std::ranges::min(EnergyOfEveryState(machine)));
  }
}

TEST(LowestStates, ComeCloseOnALargeGlass) {
  const BoltzmannMachine strip = SpinGlass(12000, LatticeEdges({8, 1500}), 1, Rng(4));
  const double exact = FindLowestStates(Kernels::Best(), strip, 1, {}, Rng(0)).energies[0];
  const LowestStates found =
      FindLowestStates(Kernels::Best(), strip, 1,
                       {.method = MethodChoice::kAnnealing, .most_sweeps = 1 << 15}, Rng(0));
  EXPECT_NEAR(found.energies[0] / exact, 1, 0.025);
  EXPECT_EQ(found.hits, 1);
}

TEST(LowestStates, IncludeANarrowValleyThatCoolingPassesBy) {
  Sketch sketch;
  sketch.AddCore(10, sketch.Add(60, 0.5, 0), -6, -5);
  const auto lowest = [&](const InferOptions& options) {
    return FindLowestStates(Kernels::Best(), sketch.Machine(), 1, options, Rng(0)).energies[0];
  };
  EXPECT_NEAR(lowest(kByAnnealing), lowest({}), 1e-9);
}

TEST(LowestStates, AreRefusedIfTheyMustBeExactAndCannot) {
  EXPECT_THROW(FindLowestStates(Kernels::Best(), Randomized({60, 0, AllEdges(60)}, 1, Rng(0)), 1,
                                {.method = MethodChoice::kExact}, Rng(0)),
               InputError);
}

TEST(Basins, AreThoseOfSteepestDescentThroughATableOfEnergies) {
  const BoltzmannMachine machine = SpinGlass(9, AllEdges(9), 1, Rng(5));
  const std::vector<double> energies = EnergyOfEveryState(machine);
  Rng rng(6);
  Observations data{BitMatrix::Random(300, 9, 0.5, rng)};
  std::map<uint32_t, std::pair<size_t, double>> expected;
  for (uint32_t state : data.values.States()) {
    data.weights.push_back(data.weights.size() % 2 == 0 ? 1 : 3);
    for (uint32_t from = ~state; from != state;) {
      from = state;
      for (uint32_t bit = 1; bit < 512; bit *= 2) {
        if (energies[from ^ bit] < energies[state]) state = from ^ bit;
      }
    }
    ++expected[state].first;
    expected[state].second += data.weights.back() / 600;
  }
  const Basins basins = FindBasins(Kernels::Best(), machine, data);
  ASSERT_EQ(basins.minima.rows(), expected.size());
  EXPECT_GT(expected.size(), 2);
  EXPECT_TRUE(std::ranges::is_sorted(basins.energies));
  for (size_t k = 0; const uint32_t state : basins.minima.States()) {
    EXPECT_EQ(basins.energies[k], energies[state]);
    EXPECT_EQ(basins.rows[k], expected[state].first);
    EXPECT_NEAR(basins.shares[k++], expected[state].second, 1e-12);
  }
}

TEST(Basins, LetHiddenUnitsAnswerTheRowFirst) {
  BoltzmannMachine machine = BoltzmannMachine::Layered(2, 6, {});
  std::ranges::fill(machine.weights(), 2);
  std::ranges::fill(machine.biases(), -3);
  machine.biases()[0] = machine.biases()[1] = -5;
  const Observations data{BitMatrix::FromStates(std::vector<uint32_t>{3, 0, 3}, 2)};
  const Basins basins = FindBasins(Kernels::Best(), machine, data);
  EXPECT_THAT(basins.minima.States(), testing::ElementsAre(0, 255));
  EXPECT_THAT(basins.rows, testing::ElementsAre(1, 2));
}

}  // namespace
}  // namespace boltzlab
