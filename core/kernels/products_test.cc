#include "core/kernels/products.h"

#include "core/base/testing.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

// Rows of a batch, units that send, units that receive.
constexpr std::array<size_t, 3> kProductShapes[] = {
    {1, 1, 1}, {3, 17, 5}, {10, 100, 100}, {65, 64, 129}, {130, 230, 270}};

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

TEST(AddInputs, FollowsTheReferenceOnRaggedSizes) {
  for (const auto [rows, from, to] : kProductShapes) {
    const TestBits states(rows, from, 0.3);
    const Padded<float> weights = RandomMatrix(from, to, 1, Rng(1));
    const Padded<float> start = RandomMatrix(rows + 1, to, 1, Rng(2));
    CompareWithReference(
        [&](const Kernels& kernels) {
          Padded<float> fields = start;
          AddInputs(kernels, states.view(), weights, fields);
          return Entries(fields);
        },
        ExpectClose);
  }
}

TEST(AddStatistics, FollowsTheReferenceWithAndWithoutAMask) {
  for (const auto [rows, from, to] : kProductShapes) {
    const TestBits data_on(from, rows, 0.1, Rng(1));
    const TestBits model_on(from, rows, 0.2, Rng(2));
    const Padded<float> data = RandomMatrix(rows, to, 1, Rng(3));
    const Padded<float> model = RandomMatrix(rows, to, 1, Rng(4));
    const Padded<float> start = RandomMatrix(from, to, 1, Rng(5));
    Padded<float> some = RandomMatrix(from, to, 1, Rng(6));
    for (float& entry : some.flat()) entry = entry > 0 ? 1 : 0;
    for (const Padded<float>* mask : std::array<const Padded<float>*, 2>{nullptr, &some}) {
      CompareWithReference(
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

TEST(AddInputsBack, FollowsTheReferenceOnRaggedSizes) {
  for (const auto [rows, from, to] : kProductShapes) {
    const TestBits states(rows, from, 0.6);
    const Padded<float> weights = RandomMatrix(to, from, 1, Rng(1));
    const Padded<float> start = RandomMatrix(rows + 1, to, 1, Rng(2));
    CompareWithReference(
        [&](const Kernels& kernels) {
          Padded<float> fields = start;
          AddInputsBack(kernels, states.view(), weights, fields);
          return Entries(fields);
        },
        ExpectClose);
  }
}

TEST(AddInputs, CountsEveryUnitWhenAllAreOn) {
  Padded<float> ones(300, 1);
  for (size_t i = 0; i < ones.rows(); ++i) ones[i][0] = 1;
  OnEveryTarget([&](const Kernels& kernels) {
    Padded<float> fields(1, 1);
    AddInputs(kernels, TestBits(1, 300, 1).view(), ones, fields);
    EXPECT_EQ(fields[0][0], 300);
  });
}

}  // namespace
}  // namespace boltzlab
