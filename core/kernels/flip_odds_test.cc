#include "core/kernels/flip_odds.h"

#include <cmath>

#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

TEST(FlipOddsTest, MatchesItsTwin) {
  for (const size_t hidden : {1, 16, 35}) {
    Padded<float> factors = RandomMatrix(hidden, 70, 1, Rng(1));
    for (float& factor : factors.flat()) factor = std::exp(factor);
    const auto odds = [&](const Kernels& kernels) {
      Padded<float> sums = RandomMatrix(9, 70, 1, Rng(2));
      AddHiddenOdds(kernels, TestBits(9, 70, 0.4, Rng(3)).view(),
                    RandomMatrix(9, hidden, 4, Rng(4)), factors, sums);
      return Entries(sums);
    };
    CompareWithTwin(odds, ExpectClose);
  }
}

}  // namespace
}  // namespace boltzlab
