#include "core/kernels/cooccurrence.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/check.h"
#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cooccurrence.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/popcount-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

// 16 sums and the 8 vectors that feed them fit in AVX-512's registers.
constexpr size_t kTile = 4;

HWY_INLINE void CountTile(const Padded<uint64_t>& columns, size_t a, size_t b, size_t size,
                          uint32_t* counts) {
  U64 sums[kTile][kTile];
  for (auto& row : sums) std::fill_n(row, kTile, hn::Zero(kU64));
  for (size_t w = 0; w < columns.stride(); w += kLanes64) {
    for (size_t i = 0; i < kTile; ++i) {
      const U64 left = hn::Load(kU64, columns[a + i] + w);
      for (size_t j = 0; j < kTile; ++j) {
        const U64 both = hn::And(left, hn::Load(kU64, columns[b + j] + w));
        sums[i][j] = hn::Add(sums[i][j], CountOnes(both));
      }
    }
  }
  for (size_t i = 0; i < kTile; ++i) {
    // A chunk has under 2^16 rows, so four sums share one reduction across the lanes.
    const U64 packed = hn::Or(hn::Or(sums[i][0], hn::ShiftLeft<16>(sums[i][1])),
                              hn::Or(hn::ShiftLeft<32>(sums[i][2]), hn::ShiftLeft<48>(sums[i][3])));
    const uint64_t totals = hn::GetLane(hn::SumOfLanes(kU64, packed));
    for (size_t j = 0; j < kTile; ++j) {
      if (a + i < size && b + j < size)
        counts[(a + i) * size + b + j] += (totals >> 16 * j) & 0xffff;
    }
  }
}

void CountBand(const Padded<uint64_t>& columns, size_t first, size_t end, size_t size,
               uint32_t* counts) {
  for (size_t b = 0; b < end; b += kTile) {
    for (size_t a = std::max(first, b); a < end; a += kTile) CountTile(columns, a, b, size, counts);
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(CountBand);

// Adds the counts of the pairs (a, b) with first <= a < end and b <= a.
BOLTZLAB_SCALAR_POPCOUNT void PlainCountBand(const Padded<uint64_t>& columns, size_t first,
                                             size_t end, size_t size, uint32_t* counts) {
  for (size_t a = first; a < end; ++a) {
    for (size_t b = 0; b <= a; ++b) {
      uint32_t both = 0;
      for (size_t w = 0; w < columns.columns(); ++w) {
        both += std::popcount(columns[a][w] & columns[b][w]);
      }
      counts[a * size + b] += both;
    }
  }
}

BOLTZLAB_SCALAR_POPCOUNT size_t PlainCommonOnes(std::span<const uint64_t> a,
                                                std::span<const uint64_t> b) {
  size_t both = 0;
  for (size_t w = 0; w < a.size(); ++w) both += std::popcount(a[w] & b[w]);
  return both;
}

// Swaps the off-diagonal quarters of every square of 2 * kWidth bits, then recurses into them.
template <size_t kWidth = 32>
void TransposeSquare(std::array<uint64_t, 64>& square) {
  constexpr uint64_t kLowHalves = UINT64_MAX / ((uint64_t{1} << kWidth) + 1);
  for (size_t first = 0; first < 64; first += 2 * kWidth) {
    for (size_t r = first; r < first + kWidth; ++r) {
      const uint64_t change = ((square[r] >> kWidth) ^ square[r + kWidth]) & kLowHalves;
      square[r] ^= change << kWidth;
      square[r + kWidth] ^= change;
    }
  }
  if constexpr (kWidth > 1) TransposeSquare<kWidth / 2>(square);
}

}  // namespace

size_t CommonOnes(std::span<const uint64_t> a, std::span<const uint64_t> b) {
  return PlainCommonOnes(a, b);
}

void TransposeBits(BitRows rows, uint64_t* out, size_t stride) {
  for (size_t first = 0; first < rows.rows; first += 64) {
    const BitRows slice = rows.Slice(first, 64);
    for (size_t w = 0; w < rows.words(); ++w) {
      std::array<uint64_t, 64> square{};
      for (size_t r = 0; r < slice.rows; ++r) square[r] = slice.row(r)[w];
      TransposeSquare(square);
      for (size_t c = 64 * w; c < std::min(64 * w + 64, rows.columns); ++c) {
        out[c * stride + first / 64] = square[c % 64];
      }
    }
  }
}

std::vector<uint32_t> Cooccurrences(const Kernels& kernels, BitRows rows) {
  Require(rows.rows <= UINT32_MAX, "Cooccurrences: {} rows overflow a count", rows.rows);
  // A band of columns of one chunk stays in L1 while the other columns stream past it. An odd
  // number of cache lines a column spreads the band over the cache's sets.
  constexpr size_t kChunkRows = size_t{17} * 512;
  constexpr size_t kBand = 32;
  const size_t size = rows.columns;
  CountWork(kernels, Kernel::kCooccurrence, rows.rows * size * (size + 1) / 2);
  std::vector<uint32_t> counts(size * size);
  for (size_t first = 0; first < rows.rows; first += kChunkRows) {
    const BitRows chunk = rows.Slice(first, kChunkRows);
    Padded<uint64_t> columns(RoundUp(size, kBand), DivideUp(chunk.rows, 64));
    TransposeBits(chunk, columns[0], columns.stride());
    kernels.ForEach(DivideUp(size, kBand), [&](size_t band) {
      BOLTZLAB_DISPATCH(kernels, kCooccurrence, CountBand, columns, band * kBand,
                        std::min(size, (band + 1) * kBand), size, counts.data());
    });
  }
  for (size_t a = 0; a < size; ++a) {
    for (size_t b = 0; b < a; ++b) counts[b * size + a] = counts[a * size + b];
  }
  return counts;
}

}  // namespace boltzlab
#endif  // HWY_ONCE
