// The vector generators are held to these scalar ones by the tests of the kernels that draw.
#include "core/kernels/streams.h"

#include <gtest/gtest.h>

#include <cmath>

namespace boltzlab {
namespace {

// Pearson's statistic of pairs of draws on a 16 x 16 grid, in standard deviations from its mean.
template <class DrawPair>
double PairScore(DrawPair draw) {
  constexpr size_t kCells = 256;
  constexpr size_t kPerCell = 200;
  std::vector<double> counts(kCells);
  for (size_t i = 0; i < kCells * kPerCell; ++i) {
    const std::array<float, 2> pair = draw(i);
    ++counts.at(static_cast<size_t>(16 * pair[0]) * 16 + static_cast<size_t>(16 * pair[1]));
  }
  double statistic = 0;
  for (const double count : counts) statistic += (count - kPerCell) * (count - kPerCell) / kPerCell;
  return (statistic - (kCells - 1)) / std::sqrt(2.0 * (kCells - 1));
}

TEST(Stream, SuccessiveDrawsAreUniformAndIndependent) {
  Stream stream(StreamKey(Rng(0)), 0);
  EXPECT_NEAR(PairScore([&](size_t) { return std::array{stream.Uniform(), stream.Uniform()}; }), 0,
              4);
}

TEST(Stream, NeighboursAreIndependentFromTheirFirstDraw) {
  const StreamKey key(Rng(1));
  const auto first_draws = [&](size_t i) {
    return std::array{Stream(key, 2 * i).Uniform(), Stream(key, 2 * i + 1).Uniform()};
  };
  EXPECT_NEAR(PairScore(first_draws), 0, 4);
}

TEST(Stream, SuccessiveKeysAreIndependent) {
  const auto first_draws = [](size_t i) {
    return std::array{Stream(StreamKey(Rng(0).Fork(2 * i)), 5).Uniform(),
                      Stream(StreamKey(Rng(0).Fork(2 * i + 1)), 5).Uniform()};
  };
  EXPECT_NEAR(PairScore(first_draws), 0, 4);
}

TEST(Stream, DrawsAreOddMultiplesOfTheLastPlace) {
  Stream stream(StreamKey(Rng(2)), 7);
  for (int i = 0; i < 1000; ++i) ASSERT_EQ(std::fmod(stream.Uniform() * 0x1p24, 2), 1);
}

TEST(DealtStream, TakesFromEachLaneInTurn) {
  const StreamKey key(Rng(3));
  DealtStream dealt(key);
  Stream first(key, 0);
  EXPECT_EQ(dealt.Uniform(), first.Uniform());
  EXPECT_EQ(dealt.Uniform(), Stream(key, 1).Uniform());
  dealt.FinishRound();
  dealt.FinishRound();
  EXPECT_EQ(dealt.Uniform(), first.Uniform());
}

}  // namespace
}  // namespace boltzlab
