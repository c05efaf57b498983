#include "core/kernels/products.h"

#include <hwy/cache_control.h>

#include <bit>
#include <cstring>
#include <memory>

#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/products.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

// A tile is this many rows of the right-hand side and a strip of its columns. It is copied to one
// piece of memory that fits in L1, because rows far apart would compete for a few of its sets.
constexpr size_t kDepth = 128;
constexpr size_t kStrip = std::min<size_t>(8, 64 / kLanes32);  // In vectors.
constexpr size_t kWidestStrip = 8;

constexpr auto kOnesOfByte = [] {
  std::array<std::array<uint8_t, 8>, 256> places{};
  for (size_t byte = 0; byte < places.size(); ++byte) {
    for (uint8_t bit = 0, count = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) != 0) places[byte][count++] = bit;
    }
  }
  return std::bit_cast<std::array<uint64_t, 256>>(places);
}();

// For each row of a binary matrix, where its ones are among kDepth columns. Bits are decoded once
// for all strips, and the end of a list is known well before the additions reach it.
class Selection {
 public:
  explicit Selection(size_t rows)
      : ones_(std::make_unique_for_overwrite<uint8_t[]>(rows * kDepth + 8)), starts_(rows + 1) {}

  // A byte at a time and without a branch, since every row has another number of ones.
  void Decode(BitRows rows, size_t first) {
    constexpr uint64_t kEveryByte = 0x0101010101010101;
    const size_t words = std::min(kDepth / 64, rows.words() - first / 64);
    uint8_t* const ones = ones_.get();
    size_t count = 0;
    for (size_t r = 0; r < rows.rows; ++r) {
      for (size_t w = 0; w < words; ++w) {
        const uint64_t bits = rows.row(r)[first / 64 + w];
        HWY_UNROLL(8)
        for (size_t shift = 0; shift < 64; shift += 8) {
          const uint8_t byte = bits >> shift;
          const uint64_t places = kOnesOfByte[byte] + (64 * w + shift) * kEveryByte;
          std::memcpy(ones + count, &places, sizeof(places));
          count += hwy::PopCount(byte);
        }
      }
      starts_[r + 1] = count;
    }
  }

  size_t ones() const { return starts_.back(); }
  std::span<const uint8_t> operator[](size_t r) const {
    return {ones_.get() + starts_[r], ones_.get() + starts_[r + 1]};
  }

 private:
  std::unique_ptr<uint8_t[]> ones_;
  std::vector<size_t> starts_;
};

// Rows of floats, from some corner of a matrix on.
template <class Float>
struct View {
  Float* data;
  size_t stride;

  HWY_INLINE Float* At(size_t row, size_t column) const { return data + row * stride + column; }
};

// to[j][i] = from[i][j] for a square of 4 x 4.
HWY_INLINE void TransposeSquare(View<const float> from, View<float> to) {
#if HWY_TARGET == HWY_SCALAR
  for (size_t k = 0; k < 16; ++k) *to.At(k % 4, k / 4) = *from.At(k / 4, k % 4);
#else
  const hn::FixedTag<float, 4> four;
  const auto row = [&](size_t i) HWY_ATTR { return hn::Load(four, from.At(i, 0)); };
  const auto store_pair = [&](size_t j, auto even, auto odd) HWY_ATTR {
    hn::Store(hn::InterleaveLower(four, even, odd), four, to.At(j, 0));
    hn::Store(hn::InterleaveUpper(four, even, odd), four, to.At(j + 1, 0));
  };
  store_pair(0, hn::InterleaveLower(four, row(0), row(2)),
             hn::InterleaveLower(four, row(1), row(3)));
  store_pair(2, hn::InterleaveUpper(four, row(0), row(2)),
             hn::InterleaveUpper(four, row(1), row(3)));
#endif
}

// out += scale * mask * (left * right), or with right transposed.
struct Product {
  BitRows left;
  const Padded<float>& right;
  bool transposed = false;
  float scale = 1;
  const float* mask = nullptr;  // Laid out as `out` is.
  View<float> out;
};

template <size_t kVectors>
HWY_INLINE void CopyTile(const Product& product, size_t first, size_t column, View<float> tile) {
  const View<const float> right{product.right[0], product.right.stride()};
  const size_t depth = std::min(kDepth, product.left.columns - first);
  if (!product.transposed) {
    for (size_t k = 0; k < depth; ++k) {
      for (size_t j = 0; j < kVectors * kLanes32; j += kLanes32) {
        hn::Store(hn::Load(kF32, right.At(first + k, column + j)), kF32, tile.At(k, j));
      }
    }
    return;
  }
  const size_t real =
      std::min(kVectors * kLanes32, product.right.rows() - std::min(column, product.right.rows()));
  size_t j = 0;
  for (; j + 4 <= real; j += 4) {
    for (size_t k = 0; k < depth; k += 4) {
      TransposeSquare({right.At(column + j, first + k), right.stride},
                      {tile.At(k, j), tile.stride});
    }
  }
  for (; j < kVectors * kLanes32; ++j) {
    for (size_t k = 0; k < depth; ++k)
      *tile.At(k, j) = j < real ? *right.At(column + j, first + k) : 0;
  }
}

template <size_t kVectors>
HWY_NOINLINE void AddSelected(const Product& product, const Selection& selection, size_t column,
                              View<const float> tile) {
  constexpr size_t kRowsAhead = 4;
  const size_t rows = product.left.rows;
  const View<float> out = product.out;
  const float* mask = product.mask;
  const F32 scale = hn::Set(kF32, product.scale);
  for (size_t r = 0; r < rows; ++r) {
    const float* ahead = out.At(std::min(r + kRowsAhead, rows - 1), column);
    for (size_t j = 0; j < kVectors * kLanes32; j += kCacheLine / sizeof(float))
      hwy::Prefetch(ahead + j);
    F32 sums[kVectors];
    for (F32& sum : sums) sum = hn::Zero(kF32);
    for (const uint8_t k : selection[r]) {
      const float* row = tile.At(k, 0);
      for (size_t v = 0; v < kVectors; ++v)
        sums[v] = hn::Add(sums[v], hn::Load(kF32, row + v * kLanes32));
    }
    const size_t corner = r * out.stride + column;
    HWY_UNROLL(8)
    for (size_t v = 0; v < kVectors; ++v) {
      if (mask != nullptr) sums[v] = hn::Mul(sums[v], hn::Load(kF32, mask + corner + v * kLanes32));
      float* at = out.data + corner + v * kLanes32;
      hn::Store(hn::MulAdd(scale, sums[v], hn::Load(kF32, at)), kF32, at);
    }
  }
}

// The rows of the right-hand side from `first` on, in strips of at most `widest` vectors.
template <size_t kVectors = kWidestStrip>
void AddStrips(const Product& product, const Selection& selection, size_t first, bool copy,
               size_t widest, size_t column = 0) {
  constexpr size_t kWidth = kVectors * kLanes32;
  for (; kVectors <= widest && column + kWidth <= product.out.stride; column += kWidth) {
    if (copy) {
      alignas(kCacheLine) float tile[kDepth * RoundUp(kWidth, 4)];
      CopyTile<kVectors>(product, first, column, {tile, RoundUp(kWidth, 4)});
      AddSelected<kVectors>(product, selection, column, {tile, RoundUp(kWidth, 4)});
    } else {
      AddSelected<kVectors>(product, selection, column,
                            {product.right[first] + column, product.right.stride()});
    }
  }
  if constexpr (kVectors > 1)
    AddStrips<kVectors - 1>(product, selection, first, copy, widest, column);
}

void Add(const Product& product) {
  Selection selection(product.left.rows);
  // A matrix of one tile's size is in one piece already, and goes in as few strips as possible.
  const bool wide = product.out.stride > kDepth;
  for (size_t first = 0; first < product.left.columns; first += kDepth) {
    selection.Decode(product.left, first);
    const bool reused = selection.ones() > 4 * kDepth;
    const bool copy = product.transposed || (wide && reused);
    AddStrips(product, selection, first, copy, copy && wide ? kStrip : kWidestStrip);
  }
}

void Inputs(BitRows states, const Padded<float>& weights, bool transposed, Padded<float>& fields) {
  Add({.left = states,
       .right = weights,
       .transposed = transposed,
       .out = {fields[0], fields.stride()}});
}

void Statistics(const Phase& data, const Phase& model, float rate, const Padded<float>* mask,
                Padded<float>& weights) {
  constexpr size_t kRows = 200;  // Of the weights. They are still in L2 for the second phase.
  for (size_t first = 0; first < weights.rows(); first += kRows) {
    for (const auto& [phase, scale] : {std::pair(data, rate), {model, -rate}}) {
      Add({.left = phase.on.Slice(first, kRows),
           .right = *phase.values,
           .scale = scale,
           .mask = mask != nullptr ? (*mask)[first] : nullptr,
           .out = {weights[first], weights.stride()}});
    }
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

void AddSelectedRows(BitRows states, const Padded<float>& weights, Padded<float>& fields) {
  for (size_t r = 0; r < states.rows; ++r) {
    for (size_t i = 0; i < states.columns; ++i) {
      if (!states.Get(r, i)) continue;
      for (size_t j = 0; j < weights.columns(); ++j) fields[r][j] += weights[i][j];
    }
  }
}

void PlainInputs(BitRows states, const Padded<float>& weights, bool transposed,
                 Padded<float>& fields) {
  if (!transposed) return AddSelectedRows(states, weights, fields);
  Padded<float> back(weights.columns(), weights.rows());
  for (size_t i = 0; i < back.rows(); ++i) {
    for (size_t j = 0; j < back.columns(); ++j) back[i][j] = weights[j][i];
  }
  AddSelectedRows(states, back, fields);
}

void PlainStatistics(const Phase& data, const Phase& model, float rate, const Padded<float>* mask,
                     Padded<float>& weights) {
  Padded<float> positive(weights.rows(), weights.columns());
  Padded<float> negative(weights.rows(), weights.columns());
  AddSelectedRows(data.on, *data.values, positive);
  AddSelectedRows(model.on, *model.values, negative);
  for (size_t i = 0; i < weights.rows(); ++i) {
    for (size_t j = 0; j < weights.columns(); ++j) {
      weights[i][j] +=
          rate * (mask != nullptr ? (*mask)[i][j] : 1) * (positive[i][j] - negative[i][j]);
    }
  }
}

}  // namespace

void AddInputs(const Kernels& kernels, BitRows states, const Padded<float>& weights,
               Padded<float>& fields) {
  RequireShape("AddInputs: weights", weights, states.columns, fields.columns());
  RequireShape("AddInputs: fields", fields, states.rows, weights.columns());
  CountWork(kernels, Kernel::kContrastive, states.rows * states.columns * fields.columns());
  BOLTZLAB_DISPATCH(kernels, kContrastive, Inputs, states, weights, false, fields);
}

void AddInputsBack(const Kernels& kernels, BitRows states, const Padded<float>& weights,
                   Padded<float>& fields) {
  RequireShape("AddInputsBack: weights", weights, fields.columns(), states.columns);
  RequireShape("AddInputsBack: fields", fields, states.rows, weights.rows());
  CountWork(kernels, Kernel::kContrastive, states.rows * states.columns * fields.columns());
  BOLTZLAB_DISPATCH(kernels, kContrastive, Inputs, states, weights, true, fields);
}

void AddStatistics(const Kernels& kernels, const Phase& data, const Phase& model, float rate,
                   const Padded<float>* mask, Padded<float>& weights) {
  for (const Phase* phase : {&data, &model}) {
    Require(phase->on.rows == weights.rows(), "AddStatistics: {} units for {} rows of weights",
            phase->on.rows, weights.rows());
    RequireShape("AddStatistics: values", *phase->values, phase->on.columns, weights.columns());
  }
  if (mask != nullptr) {
    RequireShape("AddStatistics: mask", *mask, weights.rows(), weights.columns());
  }
  CountWork(kernels, Kernel::kContrastive,
            (data.on.columns + model.on.columns) * weights.rows() * weights.columns());
  BOLTZLAB_DISPATCH(kernels, kContrastive, Statistics, data, model, rate, mask, weights);
}

}  // namespace boltzlab
#endif  // HWY_ONCE
