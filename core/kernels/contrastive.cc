#include "core/kernels/contrastive.h"

#include <bit>
#include <cmath>

#include "core/base/check.h"
#include "core/kernels/dispatch.h"
#include "core/kernels/streams.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/contrastive.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/popcount-inl.h"
#include "core/kernels/streams-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

// Bit i is set where fields[i] > draws[i], for i < count <= 64.
HWY_INLINE uint64_t Exceeding(const float* fields, const float* draws, size_t count) {
  uint64_t bits = 0;
  for (size_t i = 0; i < count; i += kLanes32) {
    uint64_t mask = 0;  // Its low bytes come first on every target.
    hn::StoreMaskBits(kF32, hn::Gt(hn::Load(kF32, fields + i), hn::Load(kF32, draws + i)),
                      reinterpret_cast<uint8_t*>(&mask));
    bits |= mask << i;
  }
  return bits & (UINT64_MAX >> (64 - count));
}

constexpr size_t kRowsAtOnce = 16;
constexpr float kSigns[] = {-1, 1};

// Fields change only when a unit flips, so one comparison finds a row's next flip among the 64
// units of word `w`. Each flip waits for the one before, so the rows take turns to hide that wait.
HWY_INLINE void SweepWord(const Padded<float>& lateral, size_t w, const float* draws, float* fields,
                          MutableBitRows states) {
  struct Cursor {
    size_t row;
    uint64_t unvisited;
  };
  const size_t stride = lateral.stride();
  const size_t count = std::min<size_t>(64, states.columns - 64 * w);
  const float* weights_of_word = lateral[64 * w];
  Cursor cursors[kRowsAtOnce];
  for (size_t r = 0; r < states.rows; ++r) cursors[r] = {r, UINT64_MAX};
  for (size_t active = states.rows; active > 0;) {
    size_t kept = 0;
    for (const auto [r, unvisited] : std::span(cursors, active)) {
      uint64_t& state = states.row(r)[w];
      float* field = fields + r * stride;
      const uint64_t on = Exceeding(field + 64 * w, draws + r * stride + 64 * w, count);
      const uint64_t flips = (on ^ state) & unvisited;
      if (flips == 0) continue;
      const size_t bit = std::countr_zero(flips);
      const F32 sign = hn::Set(kF32, kSigns[(on >> bit) & 1]);
      state ^= uint64_t{1} << bit;
      cursors[kept++] = {r, ~uint64_t{1} << bit};
      const float* weights = weights_of_word + bit * stride;
      for (size_t j = 0; j < stride; j += kLanes32) {
        hn::Store(hn::MulAdd(sign, hn::Load(kF32, weights + j), hn::Load(kF32, field + j)), kF32,
                  field + j);
      }
    }
    active = kept;
  }
}

void Sample(const Padded<float>* lateral, const StreamKey& key, Padded<float>& fields,
            MutableBitRows states) {
  const size_t stride = fields.stride();
  DealtStreams streams(key);
  AlignedVector<float> draws(std::min(kRowsAtOnce, states.rows) * stride);
  for (size_t first = 0; first < states.rows; first += kRowsAtOnce) {
    const MutableBitRows rows = states.Slice(first, kRowsAtOnce);
    streams.FillLogistic(std::span(draws).first(rows.rows * stride));
    for (size_t w = 0; w < rows.words(); ++w) {
      if (lateral != nullptr) {
        SweepWord(*lateral, w, draws.data(), fields[first], rows);
        continue;
      }
      for (size_t r = 0; r < rows.rows; ++r) {
        rows.row(r)[w] = Exceeding(fields[first + r] + 64 * w, &draws[r * stride + 64 * w],
                                   std::min<size_t>(64, rows.columns - 64 * w));
      }
    }
  }
}

// Transposes up to 16 rows: bit r of lane l says whether row r has unit first + l on.
HWY_INLINE U32 RowsWithUnit(BitRows rows, size_t first) {
  const U32 lane_bits = hn::Shl(hn::Set(kU32, 1U << first % 32), hn::Iota(kU32, 0));
  U32 bits = hn::Zero(kU32);
  for (size_t r = rows.rows; r-- > 0;) {
    const U32 word = hn::Set(kU32, rows.row(r)[first / 64] >> (first & 32));
    bits = hn::Sub(hn::Add(bits, bits), hn::VecFromMask(kU32, hn::TestBit(word, lane_bits)));
  }
  return bits;
}

// A lane holds 16 rows of the data below 16 of the model. With y the model's half and y' its
// complement, |x_i & x_j| - |y_i & y_j| = |(x_i, y_i) & (x_j, y'_j)| - |y_i|: a single popcount.
void Counts(BitRows data, BitRows model, float rate, const LayerParameters& layer) {
  const size_t stride = layer.bias->stride();
  const U32 model_half = hn::Set(kU32, 0xffff0000);
  const auto step = [&](U32 left, U32 right, U32 model_count) HWY_ATTR {
    const U32 difference = hn::Sub(CountOnes(hn::And(left, right)), model_count);
    return hn::ConvertTo(kF32, hn::BitCast(kI32, difference));
  };
  const auto add = [&](F32 change, float* parameters) HWY_ATTR {
    hn::Store(hn::MulAdd(hn::Set(kF32, rate), change, hn::Load(kF32, parameters)), kF32,
              parameters);
  };
  AlignedVector<uint32_t> complemented(stride);
  for (size_t first = 0; first < data.rows; first += 16) {
    for (size_t j = 0; j < stride; j += kLanes32) {
      const U32 y = hn::ShiftLeft<16>(RowsWithUnit(model.Slice(first, 16), j));
      const U32 bits = hn::Xor(hn::Or(RowsWithUnit(data.Slice(first, 16), j), y), model_half);
      hn::Store(bits, kU32, &complemented[j]);
      add(step(bits, bits, hn::Set(kU32, 16)), (*layer.bias)[0] + j);
    }
    for (size_t i = 0; layer.lateral != nullptr && i < data.columns; ++i) {
      if (complemented[i] == 0xffff0000) continue;  // The unit is off in every row.
      const U32 own = hn::Xor(hn::Set(kU32, complemented[i]), model_half);
      const U32 model_count = CountOnes(hn::And(own, model_half));
      const float* mask = (*layer.mask)[i];
      float* weights = (*layer.lateral)[i];
      for (size_t j = 0; j < stride; j += kLanes32) {
        const F32 change = step(own, hn::Load(kU32, &complemented[j]), model_count);
        add(hn::Mul(change, hn::Load(kF32, mask + j)), weights + j);
      }
    }
  }
}

void Probabilities(size_t rows, Padded<float>& fields) {
  float* values = fields[0];
  const size_t count = rows * fields.stride();
  const F32 one = hn::Set(kF32, 1.0F);
  constexpr size_t kTogether = 4;
  size_t i = 0;
  for (; i + kTogether * kLanes32 <= count; i += kTogether * kLanes32) {
    F32 odds[kTogether];
    for (size_t v = 0; v < kTogether; ++v) odds[v] = hn::Load(kF32, values + i + v * kLanes32);
    ToExpOfMinus(odds);
    for (size_t v = 0; v < kTogether; ++v) {
      hn::Store(hn::Div(one, hn::Add(one, odds[v])), kF32, values + i + v * kLanes32);
    }
  }
  for (; i < count; i += kLanes32) {
    hn::Store(Sigmoids(hn::Load(kF32, values + i)), kF32, values + i);
  }
}

// softplus(t) is max(t, 0) + ln(1 + exp(-|t|)), and hundreds of entries share one logarithm.
void SoftplusSums(const Padded<float>& fields, std::span<double> sums) {
  constexpr size_t kFactors = 512;  // Each is at most 2.
  const F32 far_below = hn::Set(kF32, -64.0F);
  HWY_ALIGN float positives[kLogicalLanes];
  HWY_ALIGN float products[kLogicalLanes];
  for (size_t r = 0; r < sums.size(); ++r) {
    for (size_t first = 0; first < fields.columns(); first += kFactors) {
      const size_t end = std::min(first + kFactors, fields.columns());
      for (size_t lane = 0; lane < kLogicalLanes; lane += kLanes32) {
        F32 positive = hn::Zero(kF32);
        F32 product = hn::Set(kF32, 1.0F);
        for (size_t j = first + lane; j < end; j += kLogicalLanes) {
          const F32 t = hn::IfThenElse(hn::FirstN(kF32, std::min(kLanes32, end - j)),
                                       hn::Load(kF32, fields[r] + j), far_below);
          positive = hn::Add(positive, hn::ZeroIfNegative(t));
          product = hn::MulAdd(product, ExpOfMinus(hn::Abs(t)), product);
        }
        hn::Store(positive, kF32, positives + lane);
        hn::Store(product, kF32, products + lane);
      }
      double positive = 0;
      double product = 1;
      for (size_t lane = 0; lane < kLogicalLanes; lane += 2) {
        positive += positives[lane] + positives[lane + 1];
        product *= products[lane] * products[lane + 1];
      }
      sums[r] += positive + std::log(product);
    }
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(Counts);
HWY_EXPORT(Sample);
HWY_EXPORT(Probabilities);
HWY_EXPORT(SoftplusSums);

void PlainCounts(BitRows data, BitRows model, float rate, const LayerParameters& layer) {
  const size_t units = data.columns;
  Padded<float> pairs(layer.lateral != nullptr ? units : 0, units);
  std::vector<float> x(units);
  for (const auto& [rows, sign] : {std::pair(data, 1.0F), {model, -1.0F}}) {
    for (size_t r = 0; r < rows.rows; ++r) {
      for (size_t i = 0; i < units; ++i) x[i] = rows.Get(r, i) ? sign : 0;
      for (size_t i = 0; i < units; ++i) (*layer.bias)[0][i] += rate * x[i];
      for (size_t i = 0; i < pairs.rows(); ++i) {
        if (x[i] == 0) continue;
        for (size_t j = 0; j < units; ++j) pairs[i][j] += x[j];
      }
    }
  }
  for (size_t i = 0; i < pairs.rows(); ++i) {
    for (size_t j = 0; j < units; ++j)
      (*layer.lateral)[i][j] += rate * (*layer.mask)[i][j] * pairs[i][j];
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

void PlainSoftplusSums(const Padded<float>& fields, std::span<double> sums) {
  for (size_t r = 0; r < sums.size(); ++r) {
    for (size_t i = 0; i < fields.columns(); ++i) sums[r] += Softplus(fields[r][i]);
  }
}

}  // namespace

void SampleLayer(const Kernels& kernels, const Padded<float>* lateral, Rng rng,
                 Padded<float>& fields, MutableBitRows states) {
  RequireShape("SampleLayer: fields", fields, states.rows, states.columns);
  if (lateral != nullptr) {
    RequireShape("SampleLayer: lateral", *lateral, states.columns, states.columns);
  }
  CountWork(kernels, Kernel::kContrastive,
            states.rows * states.columns *
                (kWorkOfExponential + (lateral != nullptr ? states.columns : 0)));
  BOLTZLAB_DISPATCH(kernels, kContrastive, Sample, lateral, StreamKey(rng), fields, states);
}

void ToProbabilities(const Kernels& kernels, size_t rows, Padded<float>& fields) {
  RequireShape("ToProbabilities: fields", fields, rows, fields.columns());
  CountWork(kernels, Kernel::kContrastive, rows * fields.columns() * kWorkOfExponential);
  BOLTZLAB_DISPATCH(kernels, kContrastive, Probabilities, rows, fields);
}

void AddSoftplusSums(const Kernels& kernels, const Padded<float>& fields, std::span<double> sums) {
  RequireShape("AddSoftplusSums: fields", fields, sums.size(), fields.columns());
  CountWork(kernels, Kernel::kContrastive, sums.size() * fields.columns() * kWorkOfExponential);
  BOLTZLAB_DISPATCH(kernels, kContrastive, SoftplusSums, fields, sums);
}

void AddCounts(const Kernels& kernels, BitRows data, BitRows model, float rate,
               const LayerParameters& layer) {
  Require(data.rows == model.rows && data.columns == model.columns,
          "AddCounts: {} x {} data and {} x {} samples", data.rows, data.columns, model.rows,
          model.columns);
  RequireShape("AddCounts: bias", *layer.bias, 1, data.columns);
  if (layer.lateral != nullptr) {
    RequireShape("AddCounts: lateral", *layer.lateral, data.columns, data.columns);
    RequireShape("AddCounts: mask", *layer.mask, data.columns, data.columns);
  }
  CountWork(kernels, Kernel::kContrastive,
            data.rows * data.columns * (2 + (layer.lateral != nullptr ? data.columns : 0)));
  BOLTZLAB_DISPATCH(kernels, kContrastive, Counts, data, model, rate, layer);
}

}  // namespace boltzlab
#endif  // HWY_ONCE
