#include "core/kernels/transform.h"

#include <cmath>

#include "core/base/testing.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

std::vector<double> Applied(const Kernels& kernels, Transform transform,
                            std::vector<double> table) {
  Apply(kernels, transform, table);
  return table;
}

TEST(Apply, SumsOverSubsetsAndSupersetsAndUndoesBoth) {
  const std::vector<double> table = RandomNormals<double>(128, 1, Rng(1));
  std::vector<double> inside(table.size());
  std::vector<double> around(table.size());
  for (size_t s = 0; s < table.size(); ++s) {
    for (size_t k = 0; k < table.size(); ++k) {
      if ((k & s) == k) inside[s] += table[k];
      if ((k & s) == s) around[s] += table[k];
    }
  }
  OnEveryTarget([&](const Kernels& kernels) {
    EXPECT_THAT(Applied(kernels, Transform::kSubsetSum, table), AllNear(inside, 1e-12));
    EXPECT_THAT(Applied(kernels, Transform::kSupersetSum, table), AllNear(around, 1e-12));
    EXPECT_THAT(Applied(kernels, Transform::kSubsetMoebius, inside), AllNear(table, 1e-12));
    EXPECT_THAT(Applied(kernels, Transform::kSupersetMoebius, around), AllNear(table, 1e-12));
  });
}

TEST(Apply, GivesTheBitsOfTheReferenceAtEverySize) {
  for (size_t variables = 0; variables <= 15; ++variables) {
    const std::vector<double> table = RandomNormals<double>(size_t{1} << variables, 1, Rng(2));
    for (const Transform transform : {Transform::kSubsetSum, Transform::kSupersetSum,
                                      Transform::kSubsetMoebius, Transform::kSupersetMoebius}) {
      CompareWithReference(
          [&](const Kernels& kernels) { return Applied(kernels, transform, table); },
          [&](const auto& result, const auto& reference) {
            EXPECT_TRUE(result == reference) << variables;
          });
    }
  }
}

TEST(Apply, RefusesATableThatIsNoPowerOfTwo) {
  EXPECT_THAT(ErrorOf([] { Applied(Kernels::Best(), Transform::kSubsetSum, {1, 2, 3}); }),
              testing::HasSubstr("3 entries"));
}

TEST(Softmax, FollowsTheReferenceInSmallEntriesToo) {
  for (const size_t size : {1, 4, 8, 16, 32, 1024}) {
    CompareWithReference(
        [&](const Kernels& kernels) {
          std::vector<double> table = RandomNormals<double>(size, 30, Rng(3));
          const double log_sum = Softmax(kernels, table);
          table.push_back(log_sum);
          return table;
        },
        [](const auto& result, const auto& reference) {
          for (size_t s = 0; s < reference.size(); ++s)
            ASSERT_NEAR(result[s] / reference[s], 1, 1e-14);
        });
  }
}

TEST(Softmax, SurvivesExtremeWeights) {
  OnEveryTarget([](const Kernels& kernels) {
    std::vector<double> table = {-1e4, 1e4, 0, 1e4, -INFINITY, 0, 0, 0};
    EXPECT_DOUBLE_EQ(Softmax(kernels, table), 1e4 + std::log(2));
    EXPECT_THAT(table, AllNear(std::vector{0.0, 0.5, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0}, 1e-300));
  });
}

TEST(AddSoftplus, IsAccurateAtEveryScale) {
  const std::vector<double> fields = {-1e4, -800, -30, -0.5, 0, 2, 40, 1e4};
  CompareWithReference(
      [&](const Kernels& kernels) {
        std::vector<double> sums(fields.size());
        AddSoftplus(kernels, fields, sums);
        AddSoftplus(kernels, fields, sums);
        return sums;
      },
      [&](const auto& sums, const auto& reference) {
        for (size_t s = 0; s < fields.size(); ++s) {
          EXPECT_EQ(reference[s], 2 * Softplus(fields[s]));
          EXPECT_NEAR(sums[s], reference[s], 1e-14 * reference[s] + 1e-300);
        }
      });
}

TEST(MeanProducts, IsTheSumOverAllStates) {
  Rng rng(3);
  const auto draw = [&](size_t count) {
    std::vector<double> values(count);
    for (double& value : values) value = std::exp(3 * rng.Normal());
    return values;
  };
  for (const auto& [bits, further, width] :
       {std::array<size_t, 3>{0, 3, 9}, {2, 1, 1}, {3, 1, 5}, {6, 2, 19}}) {
    const size_t states = size_t{1} << bits;
    const std::vector<double> off = draw(further * states);
    const std::vector<double> on = draw(further * states);
    const std::vector<double> all = draw((bits + further) * width);
    std::vector<const double*> factors;
    for (size_t i = 0; i < bits + further; ++i) factors.push_back(&all[i * width]);
    std::vector<double> sums(width);
    for (size_t k = 0; k < width; ++k) {
      for (size_t x = 0; x < states << further; ++x) {
        double term = 1;
        for (size_t i = 0; i < bits + further; ++i) {
          if (x >> i & 1) term *= factors[i][k];
          if (i >= bits) term *= (x >> i & 1 ? on : off)[(i - bits) * states + x % states];
        }
        sums[k] += term;
      }
    }
    const size_t count = width;
    CompareWithReference(
        [&](const Kernels& kernels) {
          std::vector<double> means(count);
          MeanProducts(kernels, {states, off, on}, factors, means);
          return means;
        },
        [&](const auto& means, const auto& reference) {
          for (size_t k = 0; k < count; ++k) {
            EXPECT_NEAR(means[k], sums[k], 1e-13 * sums[k]);
            EXPECT_NEAR(reference[k], sums[k], 1e-13 * sums[k]);
          }
        });
  }
}

TEST(MeanProducts, KeepsStatesApartThatHaveNoFactors) {
  const std::vector<double> factor = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  for (const size_t states : {3, 16}) {
    std::vector<double> on(states);
    std::vector<double> expected;
    for (size_t s = 0; s < states; ++s) {
      on[s] = static_cast<double>(s);
      for (const double value : factor) expected.push_back(2 + on[s] * value);
    }
    const std::vector<double> twos(states, 2);
    CompareWithReference(
        [&](const Kernels& kernels) {
          std::vector<double> means(expected.size());
          MeanProducts(kernels, {states, twos, on}, std::array{factor.data()}, means);
          return means;
        },
        [&](const auto& means, const auto& reference) {
          EXPECT_EQ(means, expected);
          EXPECT_EQ(reference, expected);
        });
  }
}

TEST(WeighSigmoids, IsAccurateAtEveryScale) {
  const std::vector<double> fields = {-1e4, -600, -30, -0.5, 0, 2, 40, 1e4};
  const std::vector<double> weights = {1, 0.5, 2, 0, 0.25, 3, 1e-9, 1};
  CompareWithReference(
      [&](const Kernels& kernels) {
        std::vector<double> on = fields;
        WeighSigmoids(kernels, weights, on);
        return on;
      },
      [&](const auto& on, const auto& reference) {
        for (size_t s = 0; s < fields.size(); ++s) {
          EXPECT_EQ(reference[s], weights[s] * Sigmoid(fields[s]));
          EXPECT_NEAR(on[s], reference[s], 1e-14 * reference[s] + 1e-300);
        }
      });
}

}  // namespace
}  // namespace boltzlab
