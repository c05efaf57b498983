#include "core/kernels/pair_sums.h"

#include <algorithm>
#include <functional>

#include "core/kernels/cooccurrence.h"
#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/pair_sums.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/logistic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

constexpr size_t kLanesOfASum = 64;  // Whatever the width of the vectors.

HWY_INLINE float SumWhere(const uint8_t* bits, const float* values, size_t rows) {
  constexpr size_t kVectors = kLanesOfASum / kLanes32;
  F32 sums[kVectors];
  HWY_UNROLL(8)
  for (F32& sum : sums) sum = hn::Zero(kF32);
  for (size_t r = 0; r < rows; r += kLanesOfASum, bits += kLanesOfASum / 8) {
    HWY_UNROLL(8)
    for (size_t v = 0; v < kVectors; ++v)
      sums[v] = AddWhere(bits, v * kLanes32, hn::Load(kF32, values + r + v * kLanes32), sums[v]);
  }
  HWY_ALIGN float lanes[kLanesOfASum];
  HWY_UNROLL(8)
  for (size_t v = 0; v < kVectors; ++v) hn::Store(sums[v], kF32, lanes + v * kLanes32);
  const hn::CappedTag<float, 4> four;
  auto total = hn::Zero(four);
  for (size_t l = 0; l < kLanesOfASum; l += hn::Lanes(four))
    total = hn::Add(total, hn::Load(four, lanes + l));
  return hn::GetLane(hn::SumOfLanes(four, total));
}

void AddPairWeights(const Padded<uint64_t>& columns, std::span<const ColumnPair> pairs,
                    std::span<const double> weights, double* totals) {
  const size_t rows = RoundUp(weights.size(), kLanesOfASum);
  AlignedVector<float> all(rows);
  // Subnormal numbers would be slow.
  for (size_t r = 0; r < weights.size(); ++r)
    all[r] = weights[r] > 1e-30 ? static_cast<float>(weights[r]) : 0;
  AlignedVector<float> of_first(rows);  // Zero where the pair's first column is.
  const uint8_t* masked_by = nullptr;
  for (size_t k = 0; k < pairs.size(); ++k) {
    const auto* first = reinterpret_cast<const uint8_t*>(columns[pairs[k].first]);
    const auto* second = reinterpret_cast<const uint8_t*>(columns[pairs[k].second]);
    if (first != second && std::exchange(masked_by, first) != first) {
      for (size_t r = 0; r < rows; r += kLanes32)
        hn::Store(AddWhere(first, r, hn::Load(kF32, &all[r]), hn::Zero(kF32)), kF32, &of_first[r]);
    }
    const float* values = first == second ? all.data() : of_first.data();
    totals[k] += SumWhere(second, values, rows);
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(AddPairWeights);

void PlainAddPairWeights(const Padded<uint64_t>& columns, std::span<const ColumnPair> pairs,
                         std::span<const double> weights, double* totals) {
  for (const auto& [a, b] : pairs) {
    for (size_t w = 0; w < DivideUp(weights.size(), 64); ++w) {
      const uint64_t both = columns[a][w] & columns[b][w];
      ForEachOne({&both, 1}, [&](size_t r) { *totals += weights[64 * w + r]; });
    }
    ++totals;
  }
}

}  // namespace

std::vector<double> PairSums(const Kernels& kernels, BitRows rows,
                             std::span<const ColumnPair> pairs, std::span<const double> weights) {
  constexpr size_t kChunkRows = 4096;  // Their weights stay in L1.
  constexpr size_t kMostParts = 8;     // The order of the sums does not depend on the threads.
  CountWork(kernels, Kernel::kLogistic, weights.size() * pairs.size());
  std::vector<std::vector<double>> parts(
      std::clamp<size_t>(DivideUp(rows.rows, kChunkRows), 1, kMostParts));
  kernels.ForEach(parts.size(), [&](size_t part) {
    parts[part].resize(pairs.size());
    // A mask is loaded as a whole word, so each column has a spare one.
    Padded<uint64_t> columns(rows.columns, kChunkRows / 64 + 1);
    for (size_t r = part * kChunkRows; r < rows.rows; r += parts.size() * kChunkRows) {
      const BitRows chunk = rows.Slice(r, kChunkRows);
      TransposeBits(chunk, columns[0], columns.stride());
      if (!weights.empty()) {
        BOLTZLAB_DISPATCH(kernels, kLogistic, AddPairWeights, columns, pairs,
                          weights.subspan(r, chunk.rows), parts[part].data());
        continue;
      }
      const size_t words = DivideUp(chunk.rows, 64);
      for (size_t k = 0; const auto& [a, b] : pairs)
        parts[part][k++] +=
            static_cast<double>(CommonOnes({columns[a], words}, {columns[b], words}));
    }
  });
  for (size_t part = 1; part < parts.size(); ++part)
    std::ranges::transform(parts[0], parts[part], parts[0].begin(), std::plus());
  return std::move(parts[0]);
}

}  // namespace boltzlab
#endif  // HWY_ONCE
