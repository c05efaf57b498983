#include "core/kernels/contrastive.h"

#include "core/base/testing.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

// Rows of a batch, units that send, units that receive.
constexpr std::array<size_t, 3> kShapes[] = {
    {1, 1, 1}, {3, 17, 5}, {10, 100, 100}, {65, 64, 129}, {130, 200, 270}};

Padded<float> RandomMatrix(size_t rows, size_t columns, double sd, Rng rng) {
  Padded<float> matrix(rows, columns);
  for (size_t r = 0; r < rows; ++r) {
    std::ranges::copy(RandomNormals<float>(columns, sd, rng.Fork(r)), matrix[r]);
  }
  return matrix;
}

std::vector<float> Entries(const Padded<float>& matrix) {
  std::vector<float> entries;
  for (size_t r = 0; r < matrix.rows(); ++r) {
    entries.insert(entries.end(), matrix[r], matrix[r] + matrix.columns());
  }
  return entries;
}

void ExpectClose(const std::vector<float>& values, const std::vector<float>& twin) {
  ASSERT_EQ(values.size(), twin.size());
  for (size_t i = 0; i < twin.size(); ++i) ASSERT_NEAR(values[i], twin[i], 1e-4) << "entry " << i;
}

TEST(AddInputs, AddsTheRowsOfUnitsThatAreOn) {
  TestBits states(1, 3);
  states.words = {0b101};
  const Padded<float> weights = RandomMatrix(3, 1, 1, Rng(1));
  OnEveryTarget([&](const Kernels& kernels) {
    Padded<float> fields(2, 1);
    fields[0][0] = fields[1][0] = 7;
    AddInputs(kernels, states.view(), weights, fields);
    ExpectClose(Entries(fields), {7 + weights[0][0] + weights[2][0], 7});
  });
}

TEST(AddInputs, FollowsTheTwinOnRaggedSizes) {
  for (const auto [rows, from, to] : kShapes) {
    const TestBits states(rows, from, 0.3);
    const Padded<float> weights = RandomMatrix(from, to, 1, Rng(1));
    const Padded<float> start = RandomMatrix(rows + 1, to, 1, Rng(2));
    CompareWithTwin(
        [&](const Kernels& kernels) {
          Padded<float> fields = start;
          AddInputs(kernels, states.view(), weights, fields);
          return Entries(fields);
        },
        ExpectClose);
  }
}

TEST(AddStatistics, FollowsTheTwinWithAndWithoutAMask) {
  for (const auto [rows, from, to] : kShapes) {
    const TestBits data_on(from, rows, 0.1, Rng(1));
    const TestBits model_on(from, rows, 0.2, Rng(2));
    const Padded<float> data = RandomMatrix(rows, to, 1, Rng(3));
    const Padded<float> model = RandomMatrix(rows, to, 1, Rng(4));
    const Padded<float> start = RandomMatrix(from, to, 1, Rng(5));
    Padded<float> some = RandomMatrix(from, to, 1, Rng(6));
    for (float& entry : some.flat()) entry = entry > 0 ? 1 : 0;
    for (const Padded<float>* mask : std::array<const Padded<float>*, 2>{nullptr, &some}) {
      CompareWithTwin(
          [&](const Kernels& kernels) {
            Padded<float> weights = start;
            AddStatistics(kernels, {data_on.view(), &data}, {model_on.view(), &model}, 0.25, mask,
                          weights);
            return Entries(weights);
          },
          ExpectClose);
    }
  }
}

TEST(SampleLayer, FollowsTheTwinWithAndWithoutLateralWeights) {
  for (const auto [rows, from, units] : kShapes) {
    const Padded<float> start = RandomMatrix(rows, units, 2, Rng(1));
    const TestBits before(rows, units, 0.5);
    const std::vector<double> weights = RandomWeights(units, 0, 0.3, Rng(2));
    Padded<float> among(units, units);
    for (size_t i = 0; i < units; ++i) std::copy_n(&weights[i * among.rows()], units, among[i]);
    for (const Padded<float>* lateral : std::array<const Padded<float>*, 2>{nullptr, &among}) {
      CompareWithTwin(
          [&](const Kernels& kernels) {
            Padded<float> fields = start;
            TestBits states = before;
            SampleLayer(kernels, lateral, Rng(3), fields, states.mutable_view());
            return std::pair(states, Entries(fields));
          },
          [](const auto& result, const auto& twin) {
            EXPECT_EQ(CountDifferingRows(result.first, twin.first), 0);
            ExpectClose(result.second, twin.second);
          });
    }
  }
}

TEST(ToProbabilities, IsTheSigmoidAtEveryScale) {
  const std::vector<float> values = {-1e4, -200, -88, -20, -1, 0, 0.3, 5, 88, 105, 200, 1e4, 3e38};
  CompareWithTwin(
      [&](const Kernels& kernels) {
        Padded<float> fields(1, values.size());
        std::ranges::copy(values, fields[0]);
        ToProbabilities(kernels, 1, fields);
        return Entries(fields);
      },
      [&](const auto& on, const auto& twin) {
        for (size_t i = 0; i < values.size(); ++i) {
          const double expected = Sigmoid(values[i]);
          EXPECT_NEAR(on[i], expected, 1e-5 * expected + 1e-37) << values[i];
          EXPECT_NEAR(twin[i], expected, 1e-5 * expected + 1e-37) << values[i];
        }
      });
}

}  // namespace
}  // namespace boltzlab
