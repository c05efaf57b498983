#include "core/kernels/energy.h"

#include <cmath>

#include "core/base/testing.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

std::vector<float> EnergiesOf(const Kernels& kernels, const std::vector<double>& weights,
                              const std::vector<float>& bias, const TestBits& rows) {
  std::vector<float> energies(rows.rows);
  FreeEnergies(kernels, Couplings(weights, bias.size()), bias, rows.view(), energies);
  return energies;
}

TEST(FreeEnergies, FollowsTheReferenceOnRaggedSizes) {
  for (const auto [visible, hidden, count] : std::vector<std::array<size_t, 3>>{{1, 0, 3},
                                                                                {1, 1, 1},
                                                                                {10, 0, 2100},
                                                                                {33, 5, 65},
                                                                                {64, 64, 63},
                                                                                {100, 0, 130},
                                                                                {70, 200, 20}}) {
    SCOPED_TRACE(testing::Message() << visible << " x " << hidden);
    const std::vector<double> weights = RandomWeights(visible + hidden, hidden, 0.2, Rng(1));
    const std::vector<float> bias = RandomNormals<float>(visible + hidden, 1, Rng(2));
    const TestBits rows(count, visible, 0.5);
    CompareWithReference(
        [&](const Kernels& kernels) { return EnergiesOf(kernels, weights, bias, rows); },
        [](const auto& energies, const auto& reference) {
          EXPECT_THAT(energies, AllNear(reference, 2e-4));
        });
  }
}

TEST(LocalFields, FollowTheReferenceKernelOnRaggedSizes) {
  for (const size_t units : {1, 33, 70}) {
    const Couplings couplings(RandomWeights(units, 0, 0.2, Rng(1)), units);
    const std::vector<float> bias = RandomNormals<float>(units, 1, Rng(2));
    const TestBits rows(131, units, 0.5);
    CompareWithReference(
        [&](const Kernels& kernels) {
          const Padded<float> fields = LocalFields(kernels, couplings, bias, rows.view());
          return std::vector<float>(fields.flat().begin(), fields.flat().end());
        },
        [](const auto& fields, const auto& plain) { EXPECT_THAT(fields, AllNear(plain, 1e-5)); });
  }
}

TEST(FreeEnergies, FollowsTheReferenceOnASparseModel) {
  const std::vector<double> weights = SparseWeights(90, Rng(1));
  for (const size_t given : {90, 61}) {
    CompareWithReference(
        [&](const Kernels& kernels) {
          return EnergiesOf(kernels, weights, std::vector<float>(90), TestBits(70, given, 0.5));
        },
        [](const auto& energies, const auto& reference) {
          EXPECT_THAT(energies, AllNear(reference, 1e-4));
        });
  }
}

TEST(FreeEnergies, MatchesTheFormulaAtAnyScale) {
  TestBits rows(4, 2);
  rows.words = {0b00, 0b01, 0b10, 0b11};
  for (const double scale : {1.0, -200.0, 1e4, -1e4, 1e12}) {
    const double a = 1.5 * scale;
    const double b = -0.5 * scale;
    const std::vector<double> weights = {0, 2, a, 2, 0, b, a, b, 0};
    const std::vector<double> expected = {-Softplus(1), -0.25 - Softplus(1 + a),
                                          3 - Softplus(1 + b), 0.75 - Softplus(1 + a + b)};
    OnEveryTarget([&](const Kernels& kernels) {
      const std::vector<float> energies = EnergiesOf(kernels, weights, {0.25F, -3, 1}, rows);
      for (size_t r = 0; r < 4; ++r) {
        EXPECT_NEAR(energies[r], expected[r], 1e-6 * (1 + std::abs(expected[r]))) << scale;
      }
    });
  }
}

TEST(FreeEnergies, ManyIdleHiddenUnitsDoNotOverflow) {
  constexpr size_t kUnits = 301;
  OnEveryTarget([](const Kernels& kernels) {
    EXPECT_NEAR(EnergiesOf(kernels, std::vector<double>(kUnits * kUnits),
                           std::vector<float>(kUnits), TestBits(1, 1))[0],
                -300 * std::log(2), 1e-4);
  });
}

}  // namespace
}  // namespace boltzlab
