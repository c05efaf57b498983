// The distance from q to c is |q| + |c| - 2 |q & c|, and |q & c| is how many of c's ones q shares.
// So the vector code gives each query one *bit* of a vector, and adds up the columns that c has
// ones in with the logic of a hardware adder. That takes about three instructions a one for 512
// queries, needs no popcount instruction, and is the faster the sparser the candidates are.
#include "core/kernels/hamming.h"

#include <algorithm>
#include <bit>

#include "core/base/check.h"
#include "core/kernels/cooccurrence.h"
#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/hamming.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/vector-inl.h"

#ifndef BOLTZLAB_CORE_KERNELS_HAMMING_CANDIDATES_
#define BOLTZLAB_CORE_KERNELS_HAMMING_CANDIDATES_
namespace boltzlab {
namespace {

// A column of a block of queries takes a cache line, whatever the width of the vectors.
constexpr size_t kColumnWords = 8;

// Ones are added eight at a time.
constexpr size_t ListLength(size_t ones) { return RoundUp(std::max<size_t>(ones, 1), 8); }

struct Candidates {
  BitRows rows;
  // [n] lists, row after row, the first words of the columns that the rows with n ones have on.
  // A list is filled up with a column of zeros. Equally long lists in a run keep the loop over them
  // predictable.
  std::vector<std::vector<uint32_t>> by_ones;
};

}  // namespace
}  // namespace boltzlab
#endif

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

constexpr size_t kQueries = 64 * kLanes64;

// A full adder: leaves the sum of three bits in `digit`, and returns the carry.
HWY_INLINE U64 AddBits(U64& digit, U64 a, U64 b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // The carry is a if a = b, and otherwise the opposite of the sum. In this order each instruction
  // overwrites a value that is finished with, so no register is copied.
  digit = hn::Xor3(digit, a, b);
  const U64 carry{_mm512_ternarylogic_epi64(a.raw, b.raw, digit.raw, 0xd4)};
#else
  const U64 odd = hn::Xor(a, b);
  const U64 carry = hn::Or(hn::And(a, b), hn::And(odd, digit));
  digit = hn::Xor(digit, odd);
#endif
  return carry;
}

// A number for each query: [k] holds their binary digits of value 2^k. Declare them with braces:
// on Arm, the array's own constructor is not compiled for the vectors' instruction set.
template <size_t kDigits>
using Numbers = std::array<U64, kDigits>;

// Adds twice each of eight columns to the low digits, and returns the carry into digit 4.
template <size_t kDigits>
HWY_INLINE U64 AddEight(const uint64_t* columns, const uint32_t* eight, Numbers<kDigits>& sum) {
  U64 fours[4];
  HWY_UNROLL(4)
  for (size_t i = 0; i < 4; ++i) {
    fours[i] = AddBits(sum[1], hn::Load(kU64, columns + eight[2 * i]),
                       hn::Load(kU64, columns + eight[2 * i + 1]));
  }
  const U64 first_eight = AddBits(sum[2], fours[0], fours[1]);
  const U64 second_eight = AddBits(sum[2], fours[2], fours[3]);
  return AddBits(sum[3], first_eight, second_eight);
}

template <size_t kDigit, size_t kDigits>
HWY_INLINE void AddCarry(U64 carry, Numbers<kDigits>& sum) {
  if constexpr (kDigit + 1 < kDigits) AddCarry<kDigit + 1>(hn::And(sum[kDigit], carry), sum);
  sum[kDigit] = hn::Xor(sum[kDigit], carry);
}

template <size_t kDigits>
HWY_INLINE void AddTwice(const uint64_t* columns, std::span<const uint32_t> list,
                         Numbers<kDigits>& sum) {
  size_t next = 0;
  for (; next + 16 <= list.size(); next += 16) {
    const U64 first = AddEight(columns, &list[next], sum);
    const U64 second = AddEight(columns, &list[next + 8], sum);
    AddCarry<5>(AddBits(sum[4], first, second), sum);
  }
  if (next < list.size()) AddCarry<4>(AddEight(columns, &list[next], sum), sum);
}

template <size_t kDigits>
HWY_INLINE void KeepLarger(const Numbers<kDigits>& score, Numbers<kDigits>& best) {
  U64 larger = hn::Zero(kU64);  // The highest digit that differs has the last word.
  HWY_UNROLL(12)
  for (size_t k = 0; k < kDigits; ++k) {
    larger = hn::Xor(larger, hn::And(hn::Xor(score[k], best[k]), hn::Xor(score[k], larger)));
  }
  HWY_UNROLL(12)
  for (size_t k = 0; k < kDigits; ++k) {
    best[k] = hn::Xor(best[k], hn::And(larger, hn::Xor(score[k], best[k])));
  }
}

// The nearest candidate has the highest score, 2 |q & c| + columns - |c|, of up to kDigits digits.
template <size_t kDigits>
void NearestOfBlock(BitRows queries, const uint64_t* columns, const Candidates& candidates,
                    uint32_t* distances) {
  Numbers<kDigits> best{};
  HWY_UNROLL(12)
  for (U64& digit : best) digit = hn::Zero(kU64);
  for (size_t ones = 0; ones <= queries.columns; ++ones) {
    const std::span<const uint32_t> lists = candidates.by_ones[ones];
    Numbers<kDigits> start{};
    for (size_t k = 0; k < kDigits; ++k)
      start[k] = hn::Set(kU64, -((queries.columns - ones) >> k & 1));
    for (size_t next = 0; next < lists.size(); next += ListLength(ones)) {
      Numbers<kDigits> score = start;
      AddTwice(columns, lists.subspan(next, ListLength(ones)), score);
      KeepLarger(score, best);
    }
  }
  HWY_ALIGN uint64_t digits[kDigits][kLanes64];
  HWY_UNROLL(12)
  for (size_t k = 0; k < kDigits; ++k) hn::Store(best[k], kU64, digits[k]);
  for (size_t q = 0; q < queries.rows; ++q) {
    size_t distance = queries.columns;
    for (const uint64_t word : queries.row(q)) distance += hwy::PopCount(word);
    for (size_t k = 0; k < kDigits; ++k) distance -= (digits[k][q / 64] >> q % 64 & 1) << k;
    distances[q] = std::min<size_t>(distances[q], distance);
  }
}

void Nearest(BitRows queries, const Candidates& candidates, uint32_t* distances) {
  const size_t digits = std::bit_width(2 * queries.columns);
  const auto search = digits <= 8    ? NearestOfBlock<8>
                      : digits <= 12 ? NearestOfBlock<12>
                                     : NearestOfBlock<32>;
  AlignedVector<uint64_t> columns((queries.columns + 1) * kColumnWords);
  for (size_t first = 0; first < queries.rows; first += kQueries) {
    const BitRows block = queries.Slice(first, kQueries);
    TransposeBits(block, columns.data(), kColumnWords);
    search(block, columns.data(), candidates, distances + first);
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(Nearest);

// Lowers each of `distances` to that of the nearest of these candidates.
BOLTZLAB_SCALAR_POPCOUNT void PlainNearest(BitRows queries, const Candidates& candidates,
                                           uint32_t* distances) {
  const size_t words = queries.words();
  const BitRows rows = candidates.rows;
  for (size_t q = 0; q < queries.rows; ++q) {
    uint32_t best = distances[q];
    for (size_t c = 0; c < rows.rows; ++c) {
      uint32_t distance = 0;
      for (size_t w = 0; w < words; ++w) {
        distance += std::popcount(queries.data[q * words + w] ^ rows.data[c * words + w]);
      }
      best = std::min(best, distance);
    }
    distances[q] = best;
  }
}

std::vector<std::vector<uint32_t>> ListOnes(BitRows rows) {
  std::vector<std::vector<uint32_t>> by_ones(rows.columns + 1);
  std::vector<uint32_t> list(ListLength(rows.columns));
  for (size_t r = 0; r < rows.rows; ++r) {
    uint32_t* next = list.data();
    ForEachOne(rows.row(r), [&](size_t column) { *next++ = column * kColumnWords; });
    const size_t ones = next - list.data();
    uint32_t* end = list.data() + ListLength(ones);
    std::fill(next, end, rows.columns * kColumnWords);
    by_ones[ones].insert(by_ones[ones].end(), list.data(), end);
  }
  return by_ones;
}

}  // namespace

std::vector<uint32_t> NearestHamming(const Kernels& kernels, BitRows queries, BitRows candidates) {
  Require(queries.columns == candidates.columns,
          "NearestHamming: queries have {} columns and candidates {}", queries.columns,
          candidates.columns);
  Require(candidates.rows > 0, "NearestHamming: there are no candidates");
  CountWork(kernels, Kernel::kHamming, queries.rows * candidates.rows * queries.columns);
  constexpr size_t kQueriesPerJob = 512;
  constexpr size_t kFewestQueries = 32;  // For fewer, listing the ones costs more than it saves.
  constexpr size_t kCellsAtOnce = size_t{1} << 21;  // Bounds the memory that the lists take.
  const Kernels chosen = queries.rows >= kFewestQueries ? kernels : ReferenceOf(kernels);
  const size_t rows_at_once = DivideUp(kCellsAtOnce, candidates.columns + 1);
  std::vector<uint32_t> distances(queries.rows, UINT32_MAX);
  for (size_t from = 0; from < candidates.rows; from += rows_at_once) {
    Candidates some{.rows = candidates.Slice(from, rows_at_once)};
    if (!chosen.is_reference()) some.by_ones = ListOnes(some.rows);
    chosen.ForEach(DivideUp(queries.rows, kQueriesPerJob), [&](size_t job) {
      const size_t first = job * kQueriesPerJob;
      BOLTZLAB_DISPATCH(chosen, kHamming, Nearest, queries.Slice(first, kQueriesPerJob), some,
                        &distances[first]);
    });
  }
  return distances;
}

}  // namespace boltzlab
#endif  // HWY_ONCE
