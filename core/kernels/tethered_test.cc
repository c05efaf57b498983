#include "core/kernels/tethered.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

struct Held {
  TestBits chains;
  std::vector<uint32_t> distances;

  bool operator==(const Held&) const = default;
};

TEST(TetheredTest, FollowsItsTwin) {
  constexpr size_t kUnits = 70;
  constexpr size_t kChains = 300;
  const Couplings couplings(SparseWeights(kUnits, Rng(1)), kUnits);
  const std::vector<float> bias = RandomNormals<float>(kUnits, 1, Rng(2));
  std::vector<uint8_t> origin(kUnits);
  for (size_t i = 0; i < kUnits; i += 3) origin[i] = 1;
  std::vector<Spring> springs(kChains);
  for (size_t r = 0; r < kChains; ++r) springs[r] = {static_cast<float>(r % kUnits), 0.1};
  CompareWithTwin(
      [&](const Kernels& kernels) {
        Held held{{kChains, kUnits, 0.5}, std::vector<uint32_t>(kChains)};
        TetheredSweeps(kernels, couplings, bias, {origin, springs}, 3, Rng(3),
                       held.chains.mutable_view(), held.distances);
        return held;
      },
      [](const Held& held, const Held& twin) {
        EXPECT_LE(CountDifferingRows(held.chains, twin.chains), 1);
      });
}

TEST(TetheredTest, DrawsFromTheModelLessTheSpring) {
  constexpr size_t kUnits = 5;
  constexpr size_t kChains = 40000;
  constexpr uint64_t kOrigin = 0b00110;
  constexpr Spring kSpring{3.5, 0.8};
  const std::vector<double> weights = RandomWeights(kUnits, 0, 0.8, Rng(1));
  const std::vector<float> bias = RandomNormals<float>(kUnits, 0.5, Rng(2));
  std::vector<double> p(1 << kUnits);
  for (size_t state = 0; state < p.size(); ++state) {
    double exponent = -kSpring.Energy(std::popcount(state ^ kOrigin));
    for (size_t a = 0; a < kUnits; ++a) {
      if ((state >> a & 1) == 0) continue;
      exponent += bias[a];
      for (size_t b = 0; b < a; ++b)
        exponent += (state >> b & 1) != 0 ? weights[a * kUnits + b] : 0;
    }
    p[state] = std::exp(exponent);
  }
  Held held{{kChains, kUnits}, std::vector<uint32_t>(kChains)};
  const std::vector<uint8_t> origin = {0, 1, 1, 0, 0};
  const std::vector<Spring> springs(kChains, kSpring);
  TetheredSweeps(Kernels::Best(), Couplings(weights, kUnits), bias, {origin, springs}, 20, Rng(3),
                 held.chains.mutable_view(), held.distances);
  std::vector<double> found(p.size());
  for (size_t r = 0; r < kChains; ++r) {
    found[held.chains.words[r]] += 1.0 / kChains;
    ASSERT_EQ(held.distances[r], std::popcount(held.chains.words[r] ^ kOrigin));
  }
  const double z = std::accumulate(p.begin(), p.end(), 0.0);
  for (size_t state = 0; state < p.size(); ++state) EXPECT_NEAR(found[state], p[state] / z, 0.008);
}

}  // namespace
}  // namespace boltzlab
