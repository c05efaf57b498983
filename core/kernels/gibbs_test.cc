#include "core/kernels/gibbs.h"

#include <cmath>
#include <numeric>

#include "core/base/testing.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

TEST(GibbsSweeps, FollowsTheReferenceOnRaggedSizes) {
  for (const auto [units, hidden, count] : std::vector<std::array<size_t, 3>>{{1, 0, 1},
                                                                              {2, 0, 17},
                                                                              {10, 0, 1100},
                                                                              {33, 0, 65},
                                                                              {64, 30, 63},
                                                                              {100, 0, 130},
                                                                              {131, 7, 70}}) {
    SCOPED_TRACE(units);
    const Couplings couplings(RandomWeights(units, hidden, 0.4, Rng(1)), units);
    const std::vector<float> bias = RandomNormals<float>(units, 1, Rng(2));
    const TestBits start(count, units, 0.5);
    CompareWithReference(
        [&](const Kernels& kernels) {
          TestBits chains = start;
          GibbsSweeps(kernels, couplings, bias, {.sweeps = 3, .strength = 0.7F}, Rng(3),
                      chains.mutable_view());
          return chains;
        },
        // Rounding may tip a close draw, and then that chain goes its own way.
        [](const TestBits& chains, const TestBits& reference) {
          EXPECT_LE(CountDifferingRows(chains, reference), 1);
        });
  }
}

TEST(GibbsSweeps, MatchesItsReferenceByTheRuleOfMetropolis) {
  constexpr size_t kUnits = 70;
  const Couplings couplings(RandomWeights(kUnits, 0, 0.4, Rng(1)), kUnits);
  const std::vector<float> bias = RandomNormals<float>(kUnits, 1, Rng(2));
  const TestBits start(1100, kUnits, 0.5);
  CompareWithReference(
      [&](const Kernels& kernels) {
        TestBits chains = start;
        GibbsSweeps(kernels, couplings, bias, {3, 0.7F, true}, Rng(3), chains.mutable_view());
        return chains;
      },
      [](const TestBits& chains, const TestBits& reference) {
        EXPECT_LE(CountDifferingRows(chains, reference), 1);
      });
}

TEST(CachedSweeps, MatchesItsReferenceOnDenseAndSparseModels) {
  for (const size_t units : {1, 16, 37, 100, 600}) {
    for (const auto& weights :
         {RandomWeights(units, units / 3, 0.4, Rng(1)), SparseWeights(units, Rng(1))}) {
      SCOPED_TRACE(units);
      const Couplings couplings(weights, units);
      std::vector<float> bias = RandomNormals<float>(units, 1, Rng(2));
      bias[units / 2] = units % 2 == 0 ? 1e12F : -1e12F;
      const TestBits start(20, units, 0.5);
      CompareWithReference(
          [&](const Kernels& kernels) {
            TestBits chains = start;
            CachedSweeps(kernels, couplings, bias, 3, Rng(3), chains.mutable_view());
            return chains;
          },
          [&](const TestBits& chains, const TestBits& reference) {
            EXPECT_LE(CountDifferingRows(chains, reference), 1);
            EXPECT_NE(chains, start);
          });
    }
  }
}

// The rough tables alone would get dozens of these updates wrong.
TEST(GibbsSweeps, DecidesCloseCallsInFull) {
  constexpr size_t kUnits = 150;
  const Couplings couplings(RandomWeights(kUnits, 0, 0.2, Rng(1)), kUnits);
  const std::vector<float> bias = RandomNormals<float>(kUnits, 1, Rng(2));
  for (const float strength : {1.0F, 0.0F, -2.5F}) {
    CompareWithReference(
        [&](const Kernels& kernels) {
          TestBits chains(3000, kUnits, 0.5);
          GibbsSweeps(kernels, couplings, bias, {.sweeps = 1, .strength = strength}, Rng(3),
                      chains.mutable_view());
          return chains;
        },
        [](const TestBits& chains, const TestBits& reference) {
          EXPECT_LE(CountDifferingRows(chains, reference), 2);
        });
  }
}

TEST(GibbsSweeps, FollowsTheReferenceOnASparseModel) {
  constexpr size_t kUnits = 90;
  const Couplings couplings(SparseWeights(kUnits, Rng(1)), kUnits);
  CompareWithReference(
      [&](const Kernels& kernels) {
        TestBits chains(100, kUnits, 0.5);
        GibbsSweeps(kernels, couplings, std::vector<float>(kUnits), {.sweeps = 3}, Rng(2),
                    chains.mutable_view());
        return chains;
      },
      [](const TestBits& chains, const TestBits& reference) {
        EXPECT_LE(CountDifferingRows(chains, reference), 1);
      });
}

TEST(GibbsSweeps, AgreesWithEnumeration) {
  constexpr size_t kUnits = 6;
  constexpr size_t kChains = 40'000;
  const std::vector<double> weights = RandomWeights(kUnits, 0, 0.8, Rng(4));
  const std::vector<float> bias = RandomNormals<float>(kUnits, 0.5, Rng(5));
  std::vector<double> expected(1 << kUnits);
  for (size_t s = 0; s < expected.size(); ++s) {
    double exponent = 0;
    for (size_t a = 0; a < kUnits; ++a) {
      if ((s >> a & 1) == 0) continue;
      exponent += bias[a];
      for (size_t b = 0; b < a; ++b) exponent += (s >> b & 1) * weights[a * kUnits + b];
    }
    expected[s] = std::exp(exponent);
  }
  const double z = std::accumulate(expected.begin(), expected.end(), 0.0);
  for (double& count : expected) count *= kChains / z;

  OnEveryTarget([&](const Kernels& kernels) {
    TestBits chains(kChains, kUnits);
    GibbsSweeps(kernels, Couplings(weights, kUnits), bias, {.sweeps = 20}, Rng(6),
                chains.mutable_view());
    std::vector<double> counts(expected.size());
    for (const uint64_t state : chains.words) ++counts.at(state);
    double pearson = 0;
    for (size_t s = 0; s < counts.size(); ++s) {
      pearson += Square(counts[s] - expected[s]) / expected[s];
    }
    EXPECT_LT(pearson, 114);  // Chi-square(63) exceeds this once in 10,000 times.
  });
}

TEST(GibbsSweeps, RareStatesComeUpAtTheirRate) {
  constexpr size_t kUnits = 64;
  constexpr size_t kChains = 50'000;
  const Couplings none(std::vector<double>(kUnits * kUnits), kUnits);
  OnEveryTarget([&](const Kernels& kernels) {
    for (const float bias : {-9.0F, 9.0F}) {
      TestBits chains(kChains, kUnits);
      GibbsSweeps(kernels, none, std::vector(kUnits, bias), {}, Rng(7), chains.mutable_view());
      double rare = 0;
      for (const uint64_t state : chains.words) rare += std::popcount(bias < 0 ? state : ~state);
      const double expected = kUnits * kChains * Sigmoid(-9);
      EXPECT_NEAR(rare, expected, 4 * std::sqrt(expected));
    }
  });
}

// Units 0 and 1 are held on and off. Unit 2 must feel a small weight beside a huge one.
TEST(GibbsSweeps, ExtremeWeightsLeaveSmallOnesTheirEffect) {
  constexpr size_t kChains = 20'000;
  for (const double huge : {200.0, -1e4, 1e12}) {
    const Couplings couplings(std::vector<double>{0, 0, 0.3, 0, 0, huge, 0.3, huge, 0}, 3);
    const auto hold = static_cast<float>(2 * std::abs(huge));
    OnEveryTarget([&](const Kernels& kernels) {
      TestBits chains(kChains, 3);
      GibbsSweeps(kernels, couplings, std::vector{hold, -hold, 0.0F}, {.sweeps = 2}, Rng(8),
                  chains.mutable_view());
      const auto on = std::ranges::count(chains.words, 0b101);
      EXPECT_EQ(on + std::ranges::count(chains.words, 0b001), kChains) << huge;
      EXPECT_NEAR(static_cast<double>(on) / kChains, Sigmoid(0.3), 0.014) << huge;
    });
  }
}

TEST(GibbsSweeps, AChainDoesNotDependOnHowManyFollowIt) {
  const Couplings couplings(RandomWeights(20, 0, 0.5, Rng(9)), 20);
  const std::vector<float> bias(20);
  TestBits few(70, 20);
  TestBits many(3000, 20);
  for (TestBits* chains : {&few, &many}) {
    GibbsSweeps(Kernels::Best(), couplings, bias, {.sweeps = 5}, Rng(0), chains->mutable_view());
  }
  EXPECT_EQ(CountDifferingRows(few, many), 0);
}

TEST(GibbsSweeps, RefusesChainsOfAnotherSize) {
  TestBits chains(1, 3);
  EXPECT_THAT(ErrorOf([&] {
                GibbsSweeps(Kernels::Best(), Couplings(std::vector<double>(4), 2),
                            std::vector<float>(2), {}, Rng(0), chains.mutable_view());
              }),
              testing::HasSubstr("chains of 3"));
}

}  // namespace
}  // namespace boltzlab
