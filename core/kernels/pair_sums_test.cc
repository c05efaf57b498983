#include "core/kernels/pair_sums.h"

#include <cmath>

#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

TEST(PairSumsTest, AgreeWithTheReferenceAtAnyNumberOfRows) {
  const std::vector<ColumnPair> pairs = {{3, 3}, {3, 69}, {3, 4}, {0, 69}, {0, 0}, {3, 5}};
  for (const size_t rows : {1, 65, 4096, 37'000}) {
    const TestBits bits(rows, 70, 0.6);
    std::vector<double> weights = RandomNormals<double>(rows, 2, Rng(1));
    for (double& weight : weights) weight = std::exp(weight);
    CompareWithReference(
        [&](const Kernels& kernels) { return PairSums(kernels, bits.view(), pairs, weights); },
        [](const std::vector<double>& sums, const std::vector<double>& reference) {
          for (size_t k = 0; k < sums.size(); ++k)
            EXPECT_NEAR(sums[k], reference[k], 1e-6 * reference[k]);
        });
  }
}

}  // namespace
}  // namespace boltzlab
