#include "core/kernels/hamming.h"

#include "core/base/testing.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

std::vector<uint32_t> NearestBitByBit(BitRows queries, BitRows candidates) {
  std::vector<uint32_t> nearest(queries.rows, UINT32_MAX);
  for (size_t q = 0; q < queries.rows; ++q) {
    for (size_t c = 0; c < candidates.rows; ++c) {
      uint32_t distance = 0;
      for (size_t i = 0; i < queries.columns; ++i) {
        distance += queries.Get(q, i) != candidates.Get(c, i);
      }
      nearest[q] = std::min(nearest[q], distance);
    }
  }
  return nearest;
}

TestBits Masked(TestBits rows, const TestBits& mask) {
  for (size_t w = 0; w < rows.words.size(); ++w) rows.words[w] ^= mask.words[w % mask.words.size()];
  return rows;
}

TEST(NearestHamming, EqualsAPlainLoopWithAndWithoutAMask) {
  for (const size_t columns : {1, 63, 64, 65, 100, 511, 513}) {
    SCOPED_TRACE(columns);
    const TestBits queries(37, columns, 0.2, Rng(1));
    const TestBits candidates(21, columns, 0.1, Rng(2));
    const TestBits mask(1, columns, 0.7, Rng(3));
    const std::vector<uint32_t> expected = NearestBitByBit(queries.view(), candidates.view());
    OnEveryTarget([&](const Kernels& kernels) {
      EXPECT_EQ(NearestHamming(kernels, queries.view(), candidates.view()), expected);
      EXPECT_EQ(
          NearestHamming(kernels, Masked(queries, mask).view(), Masked(candidates, mask).view()),
          expected);
    });
  }
}

TEST(NearestHamming, EqualsTheReferenceOnManyRows) {
  for (const size_t columns : {9, 100, 130}) {
    for (const double density : {0.05, 0.5, 0.9}) {
      const TestBits queries(1100, columns, density, Rng(4));
      const TestBits candidates(2500, columns, 0.4, Rng(5));
      CompareWithReference(
          [&](const Kernels& kernels) {
            return NearestHamming(kernels, queries.view(), candidates.view());
          },
          [](const auto& nearest, const auto& reference) { EXPECT_EQ(nearest, reference); });
    }
  }
}

TEST(NearestHamming, ReachesBothEndsOfItsRange) {
  for (const uint32_t columns : {1, 127, 128, 255, 2047, 2048, 70'000}) {
    const TestBits zeros(40, columns);
    const TestBits ones(40, columns, 1);
    OnEveryTarget([&](const Kernels& kernels) {
      EXPECT_EQ(NearestHamming(kernels, zeros.view(), ones.view())[0], columns);
      EXPECT_EQ(NearestHamming(kernels, ones.view(), zeros.view())[0], columns);
      EXPECT_EQ(NearestHamming(kernels, ones.view(), ones.view())[0], 0);
    });
  }
}

TEST(NearestHamming, FindsACandidateWhereverItIsAmongMany) {
  const TestBits candidates(30'000, 100, 0.5);
  OnEveryTarget([&](const Kernels& kernels) {
    for (const size_t first : {0, 20'750, 29'997}) {
      EXPECT_THAT(NearestHamming(kernels, candidates.view().Slice(first, 40), candidates.view()),
                  testing::Each(0));
    }
  });
}

TEST(NearestHamming, NeedsCandidatesOfTheSameWidth) {
  const TestBits rows(2, 5);
  const auto error = [&](const TestBits& candidates) {
    return ErrorOf([&] { NearestHamming(Kernels::Best(), rows.view(), candidates.view()); });
  };
  EXPECT_THAT(error({0, 5}), testing::HasSubstr("no candidates"));
  EXPECT_THAT(error({1, 6}), testing::HasSubstr("candidates 6"));
}

}  // namespace
}  // namespace boltzlab
