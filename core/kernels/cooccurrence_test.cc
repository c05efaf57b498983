#include "core/kernels/cooccurrence.h"

#include "core/base/testing.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

TEST(Cooccurrences, EqualsAPlainCountOnRaggedSizes) {
  for (const auto [count, columns] : std::vector<std::array<size_t, 2>>{
           {0, 3}, {1, 1}, {63, 5}, {65, 33}, {513, 70}, {20'000, 6}}) {
    SCOPED_TRACE(testing::Message() << count << " x " << columns);
    const TestBits rows(count, columns, 0.4);
    const size_t size = columns;
    std::vector<uint32_t> expected(size * size);
    for (size_t r = 0; r < count; ++r) {
      const auto row = rows.view().row(r);
      ForEachOne(row,
                 [&](size_t a) { ForEachOne(row, [&](size_t b) { ++expected[a * size + b]; }); });
    }
    OnEveryTarget(
        [&](const Kernels& kernels) { EXPECT_EQ(Cooccurrences(kernels, rows.view()), expected); });
  }
}

TEST(Cooccurrences, CountsPastSixteenBits) {
  const TestBits ones(70'000, 5, 1);
  OnEveryTarget([&](const Kernels& kernels) {
    EXPECT_EQ(Cooccurrences(kernels, ones.view()), std::vector<uint32_t>(25, 70'000));
  });
}

TEST(TransposeBits, SwapsRowsAndColumns) {
  for (const auto [count, columns] :
       std::vector<std::array<size_t, 2>>{{1, 1}, {10, 100}, {64, 64}, {130, 65}}) {
    const TestBits rows(count, columns, 0.5);
    TestBits expected(columns, count);
    for (size_t r = 0; r < count; ++r) {
      ForEachOne(rows.view().row(r), [&](size_t c) { expected.mutable_view().Set(c, r, true); });
    }
    TestBits transposed(columns, count, 1);
    TransposeBits(rows.view(), transposed.words.data(), transposed.view().words());
    EXPECT_EQ(transposed.words, expected.words);
  }
}

}  // namespace
}  // namespace boltzlab
