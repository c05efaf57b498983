#include "core/kernels/hamming.h"

#include <algorithm>
#include <bit>

#include "core/base/check.h"
#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/hamming.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

constexpr size_t kQueryVectors = 4;
constexpr size_t kQueries = kQueryVectors * kLanes64;

// Queries sit one to a lane and each word of a candidate is broadcast, so the running minima stay
// in registers. With kWords known (not 0), so do the queries.
template <size_t kWords>
void NearestOfBlock(const uint64_t* HWY_RESTRICT queries, BitRows candidates, uint64_t* nearest) {
  const size_t words = kWords != 0 ? kWords : candidates.words();
  // Distances fit in the low half of a lane, and before AVX-512 only 32 bits have a minimum.
  U64 best[kQueryVectors];
  for (U64& lanes : best) lanes = hn::Set(kU64, UINT32_MAX);
  for (size_t c = 0; c < candidates.rows; ++c) {
    U64 distances[kQueryVectors];
    for (U64& lanes : distances) lanes = hn::Zero(kU64);
    for (size_t w = 0; w < words; ++w) {
      const U64 word = hn::Set(kU64, candidates.data[c * words + w]);
      for (size_t v = 0; v < kQueryVectors; ++v) {
        const U64 differing = hn::Xor(word, hn::Load(kU64, queries + w * kQueries + v * kLanes64));
        distances[v] = hn::Add(distances[v], hn::PopulationCount(differing));
      }
    }
    for (size_t v = 0; v < kQueryVectors; ++v) {
#if HWY_TARGET == HWY_SCALAR
      best[v] = hn::Min(best[v], distances[v]);
#else
      best[v] =
          hn::BitCast(kU64, hn::Min(hn::BitCast(kU32, best[v]), hn::BitCast(kU32, distances[v])));
#endif
    }
  }
  for (size_t v = 0; v < kQueryVectors; ++v) hn::Store(best[v], kU64, nearest + v * kLanes64);
}

void Nearest(BitRows queries, BitRows candidates, uint32_t* distances) {
  const size_t words = queries.words();
  const auto search = words == 1   ? NearestOfBlock<1>
                      : words == 2 ? NearestOfBlock<2>
                                   : NearestOfBlock<0>;
  AlignedVector<uint64_t> block(words * kQueries);
  for (size_t first = 0; first < queries.rows; first += kQueries) {
    const BitRows slice = queries.Slice(first, kQueries);
    for (size_t q = 0; q < slice.rows; ++q) {
      for (size_t w = 0; w < words; ++w) block[w * kQueries + q] = slice.row(q)[w];
    }
    HWY_ALIGN uint64_t nearest[kQueries];
    search(block.data(), candidates, nearest);
    std::copy_n(nearest, slice.rows, distances + first);
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(Nearest);

BOLTZLAB_SCALAR_POPCOUNT void PlainNearest(BitRows queries, BitRows candidates,
                                           uint32_t* distances) {
  const size_t words = queries.words();
  for (size_t q = 0; q < queries.rows; ++q) {
    uint32_t best = UINT32_MAX;
    for (size_t c = 0; c < candidates.rows; ++c) {
      uint32_t distance = 0;
      for (size_t w = 0; w < words; ++w) {
        distance += std::popcount(queries.data[q * words + w] ^ candidates.data[c * words + w]);
      }
      best = std::min(best, distance);
    }
    distances[q] = best;
  }
}

}  // namespace

std::vector<uint32_t> NearestHamming(const Kernels& kernels, BitRows queries, BitRows candidates) {
  Require(queries.columns == candidates.columns,
          "NearestHamming: queries have {} columns and candidates {}", queries.columns,
          candidates.columns);
  Require(candidates.rows > 0, "NearestHamming: there are no candidates");
  constexpr size_t kQueriesPerJob = 512;
  std::vector<uint32_t> distances(queries.rows);
  kernels.ForEach(DivideUp(queries.rows, kQueriesPerJob), [&](size_t job) {
    const size_t first = job * kQueriesPerJob;
    BOLTZLAB_DISPATCH(kernels, kHamming, Nearest, queries.Slice(first, kQueriesPerJob), candidates,
                      &distances[first]);
  });
  return distances;
}

}  // namespace boltzlab
#endif  // HWY_ONCE
