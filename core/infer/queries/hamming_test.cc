#include "core/infer/queries/hamming.h"

#include <algorithm>
#include <cmath>

#include "core/base/testing.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

double PlainHammingScore(const BitMatrix& rows, const BitMatrix& samples) {
  double total = 0;
  for (size_t r = 0; r < rows.rows(); ++r) {
    double nearest = HUGE_VAL;
    for (size_t s = 0; s < samples.rows(); ++s) {
      double distance = 0;
      for (size_t c = 0; c < rows.columns(); ++c) distance += rows.Get(r, c) != samples.Get(s, c);
      nearest = std::min(nearest, distance);
    }
    total += nearest;
  }
  return total / static_cast<double>(rows.rows());
}

BitMatrix Xored(BitMatrix matrix, const BitMatrix& mask) {
  for (size_t r = 0; r < matrix.rows(); ++r) {
    for (size_t c = 0; c < matrix.columns(); ++c)
      matrix.Set(r, c, matrix.Get(r, c) != mask.Get(0, c));
  }
  return matrix;
}

TEST(HammingScore, IsThatOfAPlainLoopAtRaggedWidthsAndUnderAnyMask) {
  Rng rng(0);
  for (const size_t columns : {1, 63, 64, 65, 511, 513}) {
    const BitMatrix rows = BitMatrix::Random(7, columns, 0.1, rng);
    const BitMatrix samples = BitMatrix::Random(19, columns, 0.6, rng);
    const BitMatrix mask = BitMatrix::Random(1, columns, 0.5, rng);
    const double expected = PlainHammingScore(rows, samples);
    EXPECT_EQ(HammingScore(Kernels::Best(), rows, samples), expected) << columns;
    EXPECT_EQ(HammingScore(Kernels::Best(), Xored(rows, mask), Xored(samples, mask)), expected);
  }
}

TEST(HammingScore, RefusesSetsThatCannotBeCompared) {
  EXPECT_THROW(HammingScore(Kernels::Best(), {2, 3}, {2, 4}), std::invalid_argument);
  EXPECT_THROW(HammingScore(Kernels::Best(), {2, 3}, {0, 3}), std::invalid_argument);
  EXPECT_THROW(HammingScore(Kernels::Best(), {0, 3}, {2, 3}), std::invalid_argument);
}

}  // namespace
}  // namespace boltzlab
