// Each step of the proof of bound (iv) in docs/rademacher.md, and the bound itself, by enumeration.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/math.h"
#include "core/base/testing.h"
#include "core/bounds/testing.h"

namespace boltzlab {
namespace {

// Two visible units, and hidden layers of two and one.
constexpr size_t kDeepVisible = 2;

BoltzmannMachine RandomDeepMachine(double scale, Rng& rng) {
  BoltzmannMachine machine = BoltzmannMachine::Deep(kDeepVisible, {2, 1});
  for (double& value : machine.parameters()) value = scale * rng.Normal() * rng.Uniform();
  return machine;
}

// The log of the sum over the hidden states, at a point x of the cube.
double LogSumAt(const BoltzmannMachine& machine, double x0, double x1) {
  double sum = 0;
  for (int h = 0; h < 8; ++h) {
    const std::array<double, 5> state = {x0, x1, 1.0 * (h & 1), 1.0 * (h >> 1 & 1), 1.0 * (h >> 2)};
    double exponent = 0;
    for (size_t u = 0; u < state.size(); ++u) exponent += machine.biases()[u] * state.at(u);
    for (size_t e = 0; e < machine.edges().size(); ++e) {
      const auto [low, high] = machine.edges()[e];
      exponent += machine.weights()[e] * state.at(low) * state.at(high);
    }
    sum += std::exp(exponent);
  }
  return std::log(sum);
}

std::array<double, 4> DeepLogLikelihoods(const BoltzmannMachine& machine) {
  std::array<double, 4> logs{};
  double z = 0;
  for (int x = 0; x < 4; ++x) z += std::exp(logs.at(x) = LogSumAt(machine, x & 1, x >> 1));
  for (double& value : logs) value -= std::log(z);
  return logs;
}

// The proof's quantities at the row (1, 0), for the family of radii W and V.
struct DeepParts {
  DeepParts(const BoltzmannMachine& machine, double radius_w, double radius_v) {
    const auto centred = [](double first, double second) { return (first - second) / 2; };
    psi = LogSumAt(machine, 1, 0) - LogSumAt(machine, 0.5, 0.5) -
          centred(machine.biases()[0], machine.biases()[1]);
    for (size_t j = 2; j < 5; ++j) {
      t.push_back(centred(machine.Weight(0, j), machine.Weight(1, j)));
      psi -= t.back() / 2;
      const double g = machine.biases()[j] + (machine.Weight(0, j) + machine.Weight(1, j)) / 2;
      const double reach = (j < 4 ? radius_w / 2 : 0) + radius_v;
      u.push_back(Softplus(g + reach) - Softplus(g - reach));
      v.push_back(machine.Weight(j, 4));
    }
  }

  double psi = 0;
  std::vector<double> t, u, v;
};

TEST(DeepBound, TheConstantLiesWhereTheProofSays) {
  Rng rng(0);
  double nearest = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const BoltzmannMachine machine = RandomDeepMachine(4 * rng.Uniform(), rng);
    const RbmFamily family = FamilyOf(machine);
    const double constant = LogSumAt(machine, 0, 0) - LogSumAt(machine, 0.5, 0.5) -
                            DeepLogLikelihoods(machine)[0] - 2 * std::numbers::ln2;
    const double most = std::log(std::cosh((family.B + 2 * family.W) / 2));
    ASSERT_TRUE(constant >= -1e-12 && constant <= most + 1e-12) << constant << " of " << most;
    if (most > 0.1) nearest = std::max(nearest, constant / most);
  }
  EXPECT_GT(nearest, 0.6);
}

TEST(DeepBound, TheHiddenPartIsAsSmoothAsTheProofSaysAndNoSmoother) {
  Rng rng(0);
  std::array<double, 2> steepest{};  // When only a bias moves, and when anything does.
  for (int trial = 0; trial < 20'000; ++trial) {
    const BoltzmannMachine first = RandomDeepMachine(12 * rng.Uniform(), rng);
    BoltzmannMachine second = first;
    const size_t moves = trial % 4;
    if (moves == 0) second.biases()[2 + rng.Below(3)] += rng.Normal();
    for (size_t move = 0; move < moves; ++move) {
      second.parameters()[rng.Below(second.parameters().size())] += rng.Normal();
    }
    const double W = std::max(FamilyOf(first).W, FamilyOf(second).W);
    const double V = std::max(HiddenEdgesOf(first).V, HiddenEdgesOf(second).V);
    const DeepParts a(first, W, V);
    const DeepParts b(second, W, V);
    double allowed = 1e-9;
    for (size_t j = 0; j < 3; ++j) {
      allowed +=
          std::abs(a.t[j] - b.t[j]) / 2 + std::abs(a.u[j] - b.u[j]) + std::abs(a.v[j] - b.v[j]);
    }
    double& own = steepest.at(moves == 0 ? 0 : 1);
    own = std::max(own, std::abs(a.psi - b.psi) / allowed);
  }
  for (const double ratio : steepest) EXPECT_TRUE(ratio > 0.7 && ratio <= 1) << ratio;
}

TEST(DeepBound, MatchesAHandCalculationAndIsAboveWhatASearchFinds) {
  EXPECT_NEAR(DeepBound({10, 4, 1, 1}, {6, 8, 0.5}, 200), 4.108751, 1e-5);
  Rng rng(0);
  double nearest = 0;
  for (int trial = 0; trial < 12; ++trial) {
    const RbmFamily family{kDeepVisible, 2, 6 * rng.Uniform(), 3 * std::pow(rng.Uniform(), 3)};
    const HiddenEdges hidden{3, 2, 3 * std::pow(rng.Uniform(), 3)};
    const BitMatrix rows = BitMatrix::Random(2 + rng.Below(9), kDeepVisible, 0.5, rng);
    // Members on the family's edge, with hidden biases that are often large.
    std::vector<std::array<double, 4>> members;
    while (members.size() < 150) {
      BoltzmannMachine machine = RandomDeepMachine(8, rng);
      const RbmFamily own = FamilyOf(machine);
      const double own_v = HiddenEdgesOf(machine).V;
      for (double& bias : machine.biases().first(kDeepVisible)) bias *= family.B / own.B;
      for (size_t e = 0; e < machine.edges().size(); ++e) {
        const auto [low, high] = machine.edges()[e];
        machine.weights()[e] *= low < kDeepVisible ? family.W / own.W : hidden.V / own_v;
      }
      members.push_back(DeepLogLikelihoods(machine));
    }
    const double found = MeanOverAllSigns(rows, [&](const SignedSample& sample) {
      const WeightedRows& merged = sample.rows();
      double best = -HUGE_VAL;
      for (const std::array<double, 4>& logs : members) {
        double sum = 0;
        for (size_t r = 0; r < merged.s.columns(); ++r) {
          sum += merged.s[0][r] * logs[static_cast<size_t>(merged.x[0][r] + 2 * merged.x[1][r])];
        }
        best = std::max(best, sum);
      }
      return best;
    });
    nearest = std::max(nearest, found / DeepBound(family, hidden, rows.rows()));
  }
  EXPECT_TRUE(nearest > 0.4 && nearest <= 1) << nearest;
}

}  // namespace
}  // namespace boltzlab
