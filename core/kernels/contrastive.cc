#include "core/kernels/contrastive.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "core/base/check.h"
#include "core/kernels/dispatch.h"
#include "core/kernels/streams.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/contrastive.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/streams-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

// Calls strip.Run<kVectors>(first column) over strips as wide as the registers allow.
template <size_t kVectors = 8, class Strip>
HWY_INLINE void ForEachStrip(size_t first, size_t end, const Strip& strip) {
  for (; first + kVectors * kLanes32 <= end; first += kVectors * kLanes32) {
    strip.template Run<kVectors>(first);
  }
  if constexpr (kVectors > 1) ForEachStrip<kVectors - 1>(first, end, strip);
}

// Adds to `sums` (or subtracts) a strip of each row of `matrix` that `selected` has a 1 for.
template <size_t kVectors, bool kSubtract = false>
HWY_INLINE void AddSelected(std::span<const uint64_t> selected, const Padded<float>& matrix,
                            size_t first, F32* sums) {
  const size_t stride = matrix.stride();
  for (size_t w = 0; w < selected.size(); ++w) {
    const float* rows = matrix[64 * w] + first;
    for (uint64_t bits = selected[w]; bits != 0; bits &= bits - 1) {
      const float* row = rows + std::countr_zero(bits) * stride;
      for (size_t v = 0; v < kVectors; ++v) {
        const F32 term = hn::Load(kF32, row + v * kLanes32);
        sums[v] = kSubtract ? hn::Sub(sums[v], term) : hn::Add(sums[v], term);
      }
    }
  }
}

struct InputStrip {
  BitRows states;
  const Padded<float>& weights;
  Padded<float>& fields;

  template <size_t kVectors>
  void Run(size_t first) const {
    for (size_t r = 0; r < states.rows; ++r) {
      float* field = fields[r] + first;
      F32 sums[kVectors];
      for (size_t v = 0; v < kVectors; ++v) sums[v] = hn::Load(kF32, field + v * kLanes32);
      AddSelected<kVectors>(states.row(r), weights, first, sums);
      for (size_t v = 0; v < kVectors; ++v) hn::Store(sums[v], kF32, field + v * kLanes32);
    }
  }
};

void Inputs(BitRows states, const Padded<float>& weights, Padded<float>& fields) {
  ForEachStrip(0, weights.stride(), InputStrip{states, weights, fields});
}

struct StatisticsStrip {
  const Phase& data;
  const Phase& model;
  float rate;
  const Padded<float>* mask;
  Padded<float>& weights;

  template <size_t kVectors>
  void Run(size_t first) const {
    for (size_t i = 0; i < weights.rows(); ++i) {
      F32 sums[kVectors];
      for (F32& sum : sums) sum = hn::Zero(kF32);
      AddSelected<kVectors>(data.on.row(i), *data.values, first, sums);
      AddSelected<kVectors, true>(model.on.row(i), *model.values, first, sums);
      float* row = weights[i];
      for (size_t v = 0; v < kVectors; ++v) {
        const size_t j = first + v * kLanes32;
        if (mask != nullptr) sums[v] = hn::Mul(sums[v], hn::Load(kF32, (*mask)[i] + j));
        hn::Store(hn::MulAdd(hn::Set(kF32, rate), sums[v], hn::Load(kF32, row + j)), kF32, row + j);
      }
    }
  }
};

void Statistics(const Phase& data, const Phase& model, float rate, const Padded<float>* mask,
                Padded<float>& weights) {
  ForEachStrip(0, weights.stride(), StatisticsStrip{data, model, rate, mask, weights});
}

// Bit i is set where fields[i] > draws[i], for i < count <= 64.
HWY_INLINE uint64_t Exceeding(const float* fields, const float* draws, size_t count) {
  uint64_t bits = 0;
  for (size_t i = 0; i < count; i += kLanes32) {
    uint8_t bytes[8] = {};
    hn::StoreMaskBits(kF32, hn::Gt(hn::Load(kF32, fields + i), hn::Load(kF32, draws + i)), bytes);
    bits |= (bytes[0] | uint64_t{bytes[1]} << 8) << i;
  }
  return bits & (UINT64_MAX >> (64 - count));
}

// Fields change only when a unit flips, so one comparison finds the next flip among 64 units.
HWY_INLINE void SweepRow(const Padded<float>& lateral, const float* draws, float* fields,
                         std::span<uint64_t> state) {
  for (size_t w = 0; w < state.size(); ++w) {
    const size_t count = std::min<size_t>(64, lateral.rows() - 64 * w);
    uint64_t unvisited = UINT64_MAX;
    while (const uint64_t flips =
               (Exceeding(fields + 64 * w, draws + 64 * w, count) ^ state[w]) & unvisited) {
      const size_t bit = std::countr_zero(flips);
      const F32 sign = hn::Set(kF32, 1.0F - 2.0F * static_cast<float>((state[w] >> bit) & 1));
      state[w] ^= uint64_t{1} << bit;
      unvisited = ~uint64_t{1} << bit;
      const float* weights = lateral[64 * w + bit];
      for (size_t j = 0; j < lateral.stride(); j += kLanes32) {
        hn::Store(hn::MulAdd(sign, hn::Load(kF32, weights + j), hn::Load(kF32, fields + j)), kF32,
                  fields + j);
      }
    }
  }
}

void Sample(const Padded<float>* lateral, const StreamKey& key, Padded<float>& fields,
            MutableBitRows states) {
  DealtStreams streams(key);
  AlignedVector<float> draws(fields.stride());
  for (size_t r = 0; r < states.rows; ++r) {
    streams.FillLogistic(draws);
    if (lateral != nullptr) {
      SweepRow(*lateral, draws.data(), fields[r], states.row(r));
      continue;
    }
    for (size_t i = 0; i < states.columns; i += 64) {
      states.row(r)[i / 64] =
          Exceeding(fields[r] + i, &draws[i], std::min<size_t>(64, states.columns - i));
    }
  }
}

void Probabilities(size_t rows, Padded<float>& fields) {
  float* values = fields[0];
  for (size_t i = 0; i < rows * fields.stride(); i += kLanes32) {
    hn::Store(Sigmoids(hn::Load(kF32, values + i)), kF32, values + i);
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(Inputs);
HWY_EXPORT(Statistics);
HWY_EXPORT(Sample);
HWY_EXPORT(Probabilities);

void PlainInputs(BitRows states, const Padded<float>& weights, Padded<float>& fields) {
  for (size_t r = 0; r < states.rows; ++r) {
    for (size_t i = 0; i < states.columns; ++i) {
      if (!states.Get(r, i)) continue;
      for (size_t j = 0; j < weights.columns(); ++j) fields[r][j] += weights[i][j];
    }
  }
}

void PlainStatistics(const Phase& data, const Phase& model, float rate, const Padded<float>* mask,
                     Padded<float>& weights) {
  Padded<float> positive(weights.rows(), weights.columns());
  Padded<float> negative(weights.rows(), weights.columns());
  PlainInputs(data.on, *data.values, positive);
  PlainInputs(model.on, *model.values, negative);
  for (size_t i = 0; i < weights.rows(); ++i) {
    for (size_t j = 0; j < weights.columns(); ++j) {
      weights[i][j] +=
          rate * (mask != nullptr ? (*mask)[i][j] : 1) * (positive[i][j] - negative[i][j]);
    }
  }
}

void PlainSample(const Padded<float>* lateral, const StreamKey& key, Padded<float>& fields,
                 MutableBitRows states) {
  DealtStream stream(key);
  for (size_t r = 0; r < states.rows; ++r) {
    for (size_t i = 0; i < states.columns; ++i) {
      const bool on = stream.Uniform() < 1 / (1 + std::exp(-fields[r][i]));
      if (lateral != nullptr && on != states.Get(r, i)) {
        const float sign = on ? 1 : -1;
        for (size_t j = 0; j < states.columns; ++j) fields[r][j] += sign * (*lateral)[i][j];
      }
      states.Set(r, i, on);
    }
    stream.FinishRound();
  }
}

void PlainProbabilities(size_t rows, Padded<float>& fields) {
  for (size_t r = 0; r < rows; ++r) {
    for (size_t i = 0; i < fields.columns(); ++i) fields[r][i] = 1 / (1 + std::exp(-fields[r][i]));
  }
}

void RequireShape(std::string_view name, const Padded<float>& matrix, size_t rows, size_t columns) {
  Require(matrix.rows() >= rows && matrix.columns() == columns, "{} is {} x {}, not {} x {}", name,
          matrix.rows(), matrix.columns(), rows, columns);
}

}  // namespace

void AddInputs(const Kernels& kernels, BitRows states, const Padded<float>& weights,
               Padded<float>& fields) {
  RequireShape("AddInputs: weights", weights, states.columns, fields.columns());
  RequireShape("AddInputs: fields", fields, states.rows, weights.columns());
  BOLTZLAB_DISPATCH(kernels, kContrastive, Inputs, states, weights, fields);
}

void SampleLayer(const Kernels& kernels, const Padded<float>* lateral, Rng rng,
                 Padded<float>& fields, MutableBitRows states) {
  RequireShape("SampleLayer: fields", fields, states.rows, states.columns);
  if (lateral != nullptr) {
    RequireShape("SampleLayer: lateral", *lateral, states.columns, states.columns);
  }
  BOLTZLAB_DISPATCH(kernels, kContrastive, Sample, lateral, StreamKey(rng), fields, states);
}

void ToProbabilities(const Kernels& kernels, size_t rows, Padded<float>& fields) {
  RequireShape("ToProbabilities: fields", fields, rows, fields.columns());
  BOLTZLAB_DISPATCH(kernels, kContrastive, Probabilities, rows, fields);
}

void AddStatistics(const Kernels& kernels, const Phase& data, const Phase& model, float rate,
                   const Padded<float>* mask, Padded<float>& weights) {
  for (const Phase* phase : {&data, &model}) {
    Require(phase->on.rows == weights.rows(), "AddStatistics: {} units for {} rows of weights",
            phase->on.rows, weights.rows());
    RequireShape("AddStatistics: values", *phase->values, phase->on.columns, weights.columns());
  }
  if (mask != nullptr)
    RequireShape("AddStatistics: mask", *mask, weights.rows(), weights.columns());
  BOLTZLAB_DISPATCH(kernels, kContrastive, Statistics, data, model, rate, mask, weights);
}

}  // namespace boltzlab
#endif  // HWY_ONCE
