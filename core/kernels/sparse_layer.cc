#include "core/kernels/sparse_layer.h"

#include <bit>
#include <cmath>

#include "core/kernels/cooccurrence.h"
#include "core/kernels/dispatch.h"
#include "core/kernels/streams.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/sparse_layer.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/streams-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

constexpr size_t kRows = 64;          // Side by side, one in a lane.
constexpr size_t kUnitsPerLine = 16;  // Units whose fields share a cache line.

// `on` has kRows numbers for each unit. Returns the new states of `unit`, which it also sets there.
HWY_INLINE uint64_t DrawUnit(std::span<const SparseLink> links, const float* weights,
                             const float* thresholds, size_t unit, float* on) {
  constexpr size_t kVectors = std::min<size_t>(8, kRows / kLanes32);
  uint64_t bits = 0;
  for (size_t first = 0; first < kRows; first += kVectors * kLanes32) {
    F32 sums[kVectors];
    for (F32& sum : sums) sum = hn::Zero(kF32);
    for (const SparseLink link : links) {
      const F32 weight = hn::Set(kF32, weights[link.edge]);
      const float* states = on + link.unit * kRows + first;
      for (size_t v = 0; v < kVectors; ++v)
        sums[v] = hn::MulAdd(weight, hn::Load(kF32, states + v * kLanes32), sums[v]);
    }
    HWY_UNROLL(8)
    for (size_t v = 0; v < kVectors; ++v) {
      const size_t r = first + v * kLanes32;
      const auto mask = hn::Gt(sums[v], hn::Load(kF32, thresholds + r));
      hn::Store(OneWhere(mask), kF32, on + unit * kRows + r);
      uint64_t some = 0;  // Its low bytes come first on every target.
      hn::StoreMaskBits(kF32, mask, reinterpret_cast<uint8_t*>(&some));
      bits |= some << r;
    }
  }
  return bits;
}

void SparseSweep(const SparseLinks& links, std::span<const float> weights,
                 const Padded<float>& fields, const StreamKey& key, MutableBitRows states) {
  const size_t units = states.columns;
  DealtStreams streams(key);
  AlignedVector<float> on(units * kRows);
  std::vector<uint64_t> words(units);
  HWY_ALIGN float thresholds[kUnitsPerLine * kRows];
  for (size_t first = 0; first < states.rows; first += kRows) {
    const MutableBitRows rows = states.Slice(first, kRows);
    if (first > 0) std::ranges::fill(on, 0);
    for (size_t r = 0; r < rows.rows; ++r)
      ForEachOne(rows.row(r), [&](size_t i) { on[i * kRows + r] = 1; });
    for (size_t tile = 0; tile < units; tile += kUnitsPerLine) {
      const size_t count = std::min(kUnitsPerLine, units - tile);
      streams.FillLogistic({thresholds, count * kRows});
      for (size_t r = 0; r < rows.rows; ++r) {
        const float* own = fields[first + r] + tile;
        for (size_t k = 0; k < count; ++k) thresholds[k * kRows + r] -= own[k];
      }
      for (size_t k = 0; k < count; ++k) {
        words[tile + k] =
            DrawUnit(links[tile + k], weights.data(), thresholds + k * kRows, tile + k, on.data()) &
            (UINT64_MAX >> (kRows - rows.rows));
      }
    }
    TransposeBits({words.data(), units, rows.rows}, rows.data, rows.words());
  }
}

void EdgeCounts(const SparseLinks& links, BitRows data, BitRows model, float scale,
                std::span<float> counts) {
  const size_t words = data.words();
  for (size_t a = 0; a < links.size(); ++a) {
    for (const auto [b, edge] : links[a]) {
      if (b < a) continue;
      int difference = 0;
      for (size_t w = 0; w < words; ++w) {
        difference +=
            static_cast<int>(hwy::PopCount(data.data[a * words + w] & data.data[b * words + w])) -
            static_cast<int>(hwy::PopCount(model.data[a * words + w] & model.data[b * words + w]));
      }
      counts[edge] += scale * static_cast<float>(difference);
    }
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(SparseSweep);
HWY_EXPORT(EdgeCounts);

void PlainSparseSweep(const SparseLinks& links, std::span<const float> weights,
                      const Padded<float>& fields, const StreamKey& key, MutableBitRows states) {
  DealtStream stream(key);
  for (size_t first = 0; first < states.rows; first += 64) {
    for (size_t i = 0; i < states.columns; ++i) {
      for (size_t r = first; r < first + 64; ++r) {
        const float draw = stream.Uniform();
        if (r >= states.rows) continue;
        float field = fields[r][i];
        for (const auto [unit, edge] : links[i]) field += states.Get(r, unit) ? weights[edge] : 0;
        states.Set(r, i, draw < 1 / (1 + std::exp(-field)));
      }
    }
  }
}

void PlainEdgeCounts(const SparseLinks& links, BitRows data, BitRows model, float scale,
                     std::span<float> counts) {
  for (size_t a = 0; a < links.size(); ++a) {
    for (const auto [b, edge] : links[a]) {
      if (b < a) continue;
      counts[edge] += scale * (static_cast<float>(CommonOnes(data.row(a), data.row(b))) -
                               static_cast<float>(CommonOnes(model.row(a), model.row(b))));
    }
  }
}

}  // namespace

void SweepSparse(const Kernels& kernels, const SparseLinks& links, std::span<const float> weights,
                 const Padded<float>& fields, Rng rng, MutableBitRows states) {
  RequireShape("SweepSparse: fields", fields, states.rows, states.columns);
  Require(links.size() == states.columns, "SweepSparse: links of {} units for {}", links.size(),
          states.columns);
  CountWork(kernels, Kernel::kContrastive,
            states.rows * (states.columns * kWorkOfExponential + 2 * weights.size()));
  BOLTZLAB_DISPATCH(kernels, kContrastive, SparseSweep, links, weights, fields, StreamKey(rng),
                    states);
}

void AddEdgeCounts(const Kernels& kernels, const SparseLinks& links, BitRows data, BitRows model,
                   float scale, std::span<float> counts) {
  Require(data.rows == links.size() && model.rows == links.size() && data.columns == model.columns,
          "AddEdgeCounts: {} x {} data and {} x {} samples for {} units", data.rows, data.columns,
          model.rows, model.columns, links.size());
  CountWork(kernels, Kernel::kContrastive, 2 * data.columns * counts.size());
  BOLTZLAB_DISPATCH(kernels, kContrastive, EdgeCounts, links, data, model, scale, counts);
}

}  // namespace boltzlab
#endif  // HWY_ONCE
