#include "core/kernels/dense_products.h"

#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/dense_products.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

constexpr size_t kFloatsInLine = kCacheLine / sizeof(float);

// out += scale * mask * (left * right), where left's entry (r, k) is at r * row_step + k * step.
struct DenseProduct {
  const float* left;
  size_t row_step;
  size_t step;
  const Padded<float>& right;
  float scale;
  const Padded<float>* mask;
  Padded<float>& out;
};

// One cache line of each row from `first` on, with the sums of kRows rows in registers.
template <size_t kRows>
void AddDenseLines(const DenseProduct& product, size_t first, size_t column) {
  constexpr size_t kVectors = kFloatsInLine / kLanes32;
  const size_t depth = product.right.rows();
  const size_t stride = product.right.stride();
  const size_t row_step = product.row_step;
  for (; first + kRows <= product.out.rows(); first += kRows) {
    F32 sums[kRows * kVectors];
    for (F32& sum : sums) sum = hn::Zero(kF32);
    const float* left = product.left + first * row_step;
    const float* right = product.right[0] + column;
    for (size_t k = 0; k < depth; ++k) {
      HWY_UNROLL(6)
      for (size_t r = 0; r < kRows; ++r) {
        const F32 factor = hn::Set(kF32, left[r * row_step + k * product.step]);
        for (size_t v = 0; v < kVectors; ++v) {
          F32& sum = sums[r * kVectors + v];
          sum = hn::MulAdd(factor, hn::Load(kF32, right + k * stride + v * kLanes32), sum);
        }
      }
    }
    HWY_UNROLL(12)
    for (size_t i = 0; i < kRows * kVectors; ++i) {
      const size_t place = (first + i / kVectors) * stride + column + i % kVectors * kLanes32;
      F32 sum = sums[i];
      if (product.mask != nullptr) sum = hn::Mul(sum, hn::Load(kF32, (*product.mask)[0] + place));
      float* out = product.out[0] + place;
      hn::Store(hn::MulAdd(hn::Set(kF32, product.scale), sum, hn::Load(kF32, out)), kF32, out);
    }
  }
  if constexpr (kRows > 1) AddDenseLines<kRows == 6 ? 4 : 1>(product, first, column);
}

void MultiplyDense(const Padded<float>& left, bool transposed, const Padded<float>& right,
                   float scale, const Padded<float>* mask, Padded<float>& out) {
  const DenseProduct product{
      left[0], transposed ? 1 : left.stride(), transposed ? left.stride() : 1, right, scale, mask,
      out};
  for (size_t column = 0; column < out.stride(); column += kFloatsInLine) {
    AddDenseLines<6>(product, 0, column);
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(MultiplyDense);

void PlainMultiplyDense(const Padded<float>& left, bool transposed, const Padded<float>& right,
                        float scale, const Padded<float>* mask, Padded<float>& out) {
  for (size_t r = 0; r < out.rows(); ++r) {
    for (size_t j = 0; j < out.columns(); ++j) {
      float sum = 0;
      for (size_t k = 0; k < right.rows(); ++k)
        sum += (transposed ? left[k][r] : left[r][k]) * right[k][j];
      out[r][j] += scale * (mask != nullptr ? (*mask)[r][j] : 1) * sum;
    }
  }
}

void RequireExactShape(std::string_view name, const Padded<float>& matrix, size_t rows,
                       size_t columns) {
  Require(matrix.rows() == rows && matrix.columns() == columns, "{} is {} x {}, not {} x {}", name,
          matrix.rows(), matrix.columns(), rows, columns);
}

}  // namespace

void AddMeanInputs(const Kernels& kernels, const Padded<float>& means, const Padded<float>& weights,
                   Padded<float>& fields) {
  RequireExactShape("AddMeanInputs: means", means, fields.rows(), weights.rows());
  RequireExactShape("AddMeanInputs: weights", weights, means.columns(), fields.columns());
  CountWork(kernels, Kernel::kContrastive, means.rows() * weights.rows() * weights.columns());
  BOLTZLAB_DISPATCH(kernels, kContrastive, MultiplyDense, means, false, weights, 1.0F, nullptr,
                    fields);
}

void AddOuterProducts(const Kernels& kernels, const Padded<float>& left, const Padded<float>& right,
                      float rate, const Padded<float>* mask, Padded<float>& weights) {
  RequireExactShape("AddOuterProducts: left", left, right.rows(), weights.rows());
  RequireExactShape("AddOuterProducts: right", right, left.rows(), weights.columns());
  if (mask != nullptr) {
    RequireExactShape("AddOuterProducts: mask", *mask, weights.rows(), weights.columns());
  }
  CountWork(kernels, Kernel::kContrastive, left.rows() * weights.rows() * weights.columns());
  BOLTZLAB_DISPATCH(kernels, kContrastive, MultiplyDense, left, true, right, rate, mask, weights);
}

void Transpose(const Padded<float>& from, Padded<float>& to) {
  RequireExactShape("Transpose: to", to, from.columns(), from.rows());
  constexpr size_t kBand = kCacheLine / sizeof(float);
  for (size_t first = 0; first < from.rows(); first += kBand) {
    const size_t end = std::min(first + kBand, from.rows());
    for (size_t j = 0; j < from.columns(); ++j) {
      for (size_t i = first; i < end; ++i) to[j][i] = from[i][j];
    }
  }
}

}  // namespace boltzlab
#endif  // HWY_ONCE
