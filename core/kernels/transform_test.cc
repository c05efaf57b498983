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
