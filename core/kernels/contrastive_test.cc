#include "core/kernels/contrastive.h"

#include "core/base/testing.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

// Rows of a batch, and units.
constexpr std::array<size_t, 2> kShapes[] = {{1, 1}, {3, 5}, {10, 100}, {17, 64}, {65, 129}};

TEST(AddCounts, CountsUnitsAndPairsExactly) {
  for (const auto [rows, units] : kShapes) {
    const TestBits data(rows, units, 0.3, Rng(1));
    const TestBits model(rows, units, 0.6, Rng(2));
    Padded<float> mask(units, units);
    Padded<float> pairs(units, units);
    Padded<float> singles(1, units);
    for (size_t i = 0; i < units; ++i) {
      for (size_t j = 0; j < units; ++j) {
        mask[i][j] = i != j && (i + j) % 3 != 0 ? 1 : 0;
        float difference = 0;
        for (size_t r = 0; r < rows; ++r) {
          difference += data.view().Get(r, i) && data.view().Get(r, j);
          difference -= model.view().Get(r, i) && model.view().Get(r, j);
        }
        pairs[i][j] = mask[i][j] * difference / 4;
        if (i == j) singles[0][i] = difference / 4;
      }
    }
    OnEveryTarget([&](const Kernels& kernels) {
      Padded<float> bias(1, mask.columns());
      Padded<float> lateral(mask.rows(), mask.columns());
      AddCounts(kernels, data.view(), model.view(), 0.25, {&bias, &lateral, &mask});
      EXPECT_EQ(Entries(bias), Entries(singles));
      EXPECT_EQ(Entries(lateral), Entries(pairs));
    });
  }
}

TEST(SampleLayer, FollowsTheReferenceWithAndWithoutLateralWeights) {
  for (const auto [rows, units] : kShapes) {
    const Padded<float> start = RandomMatrix(rows, units, 2, Rng(1));
    const TestBits before(rows, units, 0.5);
    const std::vector<double> weights = RandomWeights(units, 0, 0.3, Rng(2));
    Padded<float> among(units, units);
    for (size_t i = 0; i < units; ++i) std::copy_n(&weights[i * among.rows()], units, among[i]);
    for (const Padded<float>* lateral : std::array<const Padded<float>*, 2>{nullptr, &among}) {
      CompareWithReference(
          [&](const Kernels& kernels) {
            Padded<float> fields = start;
            TestBits states = before;
            SampleLayer(kernels, lateral, Rng(3), fields, states.mutable_view());
            return std::pair(states, Entries(fields));
          },
          [](const auto& result, const auto& reference) {
            EXPECT_EQ(CountDifferingRows(result.first, reference.first), 0);
            ExpectClose(result.second, reference.second);
          });
    }
  }
}

TEST(AddSoftplusSums, IsThePlainSumAndSkipsThePadding) {
  for (const size_t units : {1, 17, 64, 1300}) {
    for (const double sd : {0.01, 3.0, 200.0}) {
      const Padded<float> fields = RandomMatrix(3, units, sd, Rng(1));
      OnEveryTarget([&](const Kernels& kernels) {
        std::vector<double> sums = {1, 1};
        AddSoftplusSums(kernels, fields, sums);
        for (size_t r = 0; r < sums.size(); ++r) {
          double expected = 1;
          for (size_t i = 0; i < units; ++i) expected += Softplus(fields[r][i]);
          EXPECT_NEAR(sums[r], expected, 1e-6 * expected);
        }
      });
    }
  }
}

TEST(ToProbabilities, IsTheSigmoidAtEveryScale) {
  const std::vector<float> values = {-1e4, -200, -88, -20, -1, 0, 0.3, 5, 88, 105, 200, 1e4, 3e38};
  CompareWithReference(
      [&](const Kernels& kernels) {
        Padded<float> fields(1, values.size());
        std::ranges::copy(values, fields[0]);
        ToProbabilities(kernels, 1, fields);
        return Entries(fields);
      },
      [&](const auto& on, const auto& reference) {
        for (size_t i = 0; i < values.size(); ++i) {
          const double expected = Sigmoid(values[i]);
          EXPECT_NEAR(on[i], expected, 1e-5 * expected + 1e-37) << values[i];
          EXPECT_NEAR(reference[i], expected, 1e-5 * expected + 1e-37) << values[i];
        }
      });
}

}  // namespace
}  // namespace boltzlab
