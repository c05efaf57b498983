#include "core/kernels/dense_products.h"

#include "core/base/testing.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

TEST(DenseProducts, MultiplyAsByHand) {
  const Padded<float> a = RandomMatrix(2, 2, 1, Rng(1));
  const Padded<float> b = RandomMatrix(2, 1, 1, Rng(2));
  OnEveryTarget([&](const Kernels& kernels) {
    Padded<float> out(2, 1);
    AddMeanInputs(kernels, a, b, out);
    ExpectClose(Entries(out),
                {a[0][0] * b[0][0] + a[0][1] * b[1][0], a[1][0] * b[0][0] + a[1][1] * b[1][0]});
    Padded<float> turned(2, 2);
    Transpose(a, turned);
    AddOuterProducts(kernels, turned, b, -1, nullptr, out);
    ExpectClose(Entries(out), {0, 0});
  });
}

TEST(DenseProducts, FollowTheTwinOnRaggedSizes) {
  for (const auto [rows, from, to] : {std::array<size_t, 3>{1, 1, 1}, {11, 17, 5}, {23, 35, 49}}) {
    const Padded<float> means = RandomMatrix(rows, from, 1, Rng(1));
    const Padded<float> start = RandomMatrix(from, to, 1, Rng(2));
    Padded<float> mask = RandomMatrix(from, to, 1, Rng(3));
    for (float& entry : mask.flat()) entry = entry > 0 ? 1 : 0;
    CompareWithTwin(
        [&, shape = std::pair(rows, to)](const Kernels& kernels) {
          Padded<float> fields(shape.first, shape.second);
          AddMeanInputs(kernels, means, start, fields);
          Padded<float> weights = start;
          AddOuterProducts(kernels, means, fields, 0.1F, &mask, weights);
          return Entries(weights);
        },
        ExpectClose);
  }
}

}  // namespace
}  // namespace boltzlab
