#include "core/data/bit_matrix.h"

#include "core/base/testing.h"

namespace boltzlab {
namespace {

TEST(BitMatrix, SumsAndSelectionsMatchPlainLoopsAtEveryWidth) {
  Rng rng(0);
  for (const size_t columns : {1, 63, 64, 65, 130}) {
    SCOPED_TRACE(columns);
    const BitMatrix matrix = BitMatrix::Random(8, columns, 0.5, rng);
    const std::vector<size_t> picks = {7, 0, 7};
    const size_t kept = (columns + 1) / 2;
    std::vector<double> means(columns);
    BitMatrix picked(picks.size(), columns);
    BitMatrix left(8, kept);
    for (size_t r = 0; r < 8; ++r) {
      size_t sum = 0;
      for (size_t c = 0; c < columns; ++c) {
        sum += matrix.Get(r, c);
        means[c] += matrix.Get(r, c) / 8.0;
        if (r < picks.size()) picked.Set(r, c, matrix.Get(picks[r], c));
        if (c < kept) left.Set(r, c, matrix.Get(r, c));
      }
      EXPECT_EQ(matrix.RowSum(r), sum);
    }
    EXPECT_EQ(matrix.ColumnMeans(), means);
    EXPECT_EQ(matrix.Rows(picks), picked);
    EXPECT_EQ(matrix.FirstColumns(kept), left);
    EXPECT_EQ(matrix.FirstColumns(columns), matrix);

    BitMatrix rejoined = matrix.Rows(0, 3);
    rejoined.Append(matrix.Rows(3, 8).view());
    rejoined.Append(matrix.Rows(8, 8).view());
    EXPECT_EQ(rejoined, matrix);
  }
}

TEST(BitMatrix, AStateHasVariableZeroInItsLowestBit) {
  const std::vector<uint32_t> states = {1, 0x8000'0000, 0};
  const BitMatrix matrix = BitMatrix::FromStates(states, 32);
  EXPECT_TRUE(matrix.Get(0, 0));
  EXPECT_TRUE(matrix.Get(1, 31));
  EXPECT_EQ(matrix.States(), states);
}

TEST(BitMatrix, RandomColumnsHaveTheirMeans) {
  Rng rng(0);
  const std::vector<double> means = {0, 0.1, 0.7, 1};
  EXPECT_THAT(BitMatrix::Random(10'000, means, rng).ColumnMeans(), AllNear(means, 0.02));
}

TEST(BitMatrix, RefusesWhatDoesNotFit) {
  BitMatrix matrix(2, 33);
  EXPECT_THROW(matrix.States(), std::invalid_argument);
  EXPECT_THROW(matrix.Rows(1, 3), std::invalid_argument);
  EXPECT_THROW(matrix.Rows(std::vector<size_t>{2}), std::invalid_argument);
  EXPECT_THROW(matrix.FirstColumns(34), std::invalid_argument);
  EXPECT_THROW(matrix.Append(BitMatrix(1, 32).view()), std::invalid_argument);
  EXPECT_THROW(BitMatrix::FromStates(std::vector<uint32_t>{4}, 2), std::invalid_argument);
}

}  // namespace
}  // namespace boltzlab
