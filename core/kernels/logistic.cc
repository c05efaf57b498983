#include "core/kernels/logistic.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <vector>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/kernels/cooccurrence.h"
#include "core/kernels/dispatch.h"
#include "core/kernels/logistic_sums.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/logistic.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/logistic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

constexpr size_t kTileRows = BitColumns::kTileRows;

#if HWY_TARGET <= HWY_AVX3
// Adds `value` in the lanes whose rows, from `row` on, have a 1. The bits are a mask as they are.
HWY_INLINE F32 AddWhere(const uint8_t* bits, size_t row, F32 value, F32 sum) {
  return hn::IfThenElse(hn::LoadMaskBits(kF32, bits + row / 8), hn::Add(sum, value), sum);
}
#else
// Without mask registers, a table turns a byte into eight factors. A product with 0 or 1 is exact,
// so the sums are the same.
HWY_ALIGN constexpr auto kFactors = [] {
  std::array<float, 256 * 8> factors{};
  for (size_t i = 0; i < factors.size(); ++i) factors[i] = (i / 8 >> i % 8) & 1;
  return factors;
}();

HWY_INLINE F32 AddWhere(const uint8_t* bits, size_t row, F32 value, F32 sum) {
  return hn::MulAdd(hn::Load(kF32, &kFactors[size_t{bits[row / 8]} * 8 + row % 8]), value, sum);
}
#endif

// The field of every row of a tile.
class Fields {
 public:
  explicit Fields(LinearField field) {
    terms_.reserve(field.inputs.size());
    for (size_t i = 0; i < field.inputs.size(); ++i) {
      if (field.weights[i] == 0) continue;
      terms_.push_back({field.inputs[i], static_cast<float>(field.weights[i])});
    }
  }

  HWY_INLINE void Write(const BitColumns& data, size_t tile, float* out) const {
    // Half of the registers hold sums, and each weight is loaded once for all of them.
    constexpr size_t kVectors = kLanes32 == 16 ? 16 : 8;
    for (size_t first = 0; first < kTileRows; first += kVectors * kLanes32) {
      F32 sums[kVectors];
      for (F32& sum : sums) sum = hn::Zero(kF32);
      for (const Term term : terms_) {
        const uint8_t* bits = data.bits(tile, term.column) + first / 8;
        const F32 weight = hn::Set(kF32, term.weight);
        for (size_t v = 0; v < kVectors; ++v) {
          sums[v] = AddWhere(bits, v * kLanes32, weight, sums[v]);
        }
      }
      for (size_t v = 0; v < kVectors; ++v) hn::Store(sums[v], kF32, out + first + v * kLanes32);
    }
  }

 private:
  struct Term {
    uint32_t column;
    float weight;
  };

  std::vector<Term> terms_;
};

// For each of some columns, the sum of a value over the rows in which the column is 1.
class ColumnSums {
 public:
  ColumnSums(const BitColumns& data, std::span<const uint32_t> columns, double* totals)
      : data_(data), columns_(columns), sums_(columns.size(), totals) {}

  // Give it every tile, in order.
  HWY_INLINE void Add(size_t tile, const float* HWY_RESTRICT values) {
    float* HWY_RESTRICT lanes = sums_.lanes(0);
    const uint8_t* first_column = data_.bits(tile, 0);
    for (const uint32_t column : columns_) {
      const uint8_t* bits = first_column + column * (kTileRows / 8);
      for (size_t lane = 0; lane < kLanes; lane += kLanes32) {
        // Two chains hide an addition's latency, and the next column overlaps with them.
        F32 even = hn::Zero(kF32);
        F32 odd = hn::Zero(kF32);
        for (size_t row = lane; row < kTileRows; row += 2 * kLanes) {
          even = AddWhere(bits, row, hn::Load(kF32, values + row), even);
          odd = AddWhere(bits, row + kLanes, hn::Load(kF32, values + row + kLanes), odd);
        }
        hn::Store(hn::Add(hn::Load(kF32, lanes + lane), hn::Add(even, odd)), kF32, lanes + lane);
      }
      lanes += kLanes;
    }
    sums_.EndTile(tile, data_.tiles());
  }

 private:
  static constexpr size_t kLanes = LaneSums::kLanes;

  const BitColumns& data_;
  std::span<const uint32_t> columns_;
  LaneSums sums_;
};

// 1 where the target is 0, and -1 where it is 1.
HWY_INLINE F32 Signs(const BitColumns& data, size_t tile, uint32_t target, size_t row) {
  return AddWhere(data.bits(tile, target), row, hn::Set(kF32, -2.0F), hn::Set(kF32, 1.0F));
}

// The exponential loss and its slope, from the log odds of the value that a row does not have.
HWY_INLINE void FlowAndSlope(F32 wrong, F32& loss, F32& slope) {
  const F32 half = hn::Set(kF32, 0.5F);
  const F32 exponent = hn::Mul(half, wrong);
  const F32 limit = hn::Set(kF32, kLargestExponent);
  const F32 flow = ExpOfMinus(hn::Neg(hn::Min(hn::Max(exponent, hn::Neg(limit)), limit)));
  loss = hn::MulAdd(flow, hn::Max(hn::Sub(exponent, limit), hn::Zero(kF32)), flow);
  slope = hn::Mul(half, flow);
}

HWY_INLINE F32 FlowCurvatures(F32 wrong, F32 count) {
  F32 loss;
  F32 slope;
  FlowAndSlope(wrong, loss, slope);
  return hn::Mul(hn::Mul(count, hn::Set(kF32, 0.5F)), slope);
}

template <void (*kLossAndSlope)(F32, F32&, F32&)>
HWY_INLINE double SumAnyLoss(const BitColumns& data, uint32_t target, LinearField field,
                             double* gradient) {
  const Fields fields(field);
  const uint32_t ones = data.ones();
  double loss = 0;
  ColumnSums loss_sum(data, {&ones, 1}, &loss);
  ColumnSums gradient_sums(data, field.inputs, gradient);
  for (size_t tile = 0; tile < data.tiles(); ++tile) {
    HWY_ALIGN float values[kTileRows];
    HWY_ALIGN float losses[kTileRows];
    fields.Write(data, tile, values);
    for (size_t row = 0; row < kTileRows; row += kLanes32) {
      const F32 sign = Signs(data, tile, target, row);
      const F32 count = hn::Load(kF32, data.counts(tile) + row);
      F32 row_loss;
      F32 slope;
      kLossAndSlope(hn::Mul(sign, hn::Load(kF32, values + row)), row_loss, slope);
      hn::Store(hn::Mul(count, row_loss), kF32, losses + row);
      hn::Store(hn::Mul(hn::Mul(count, sign), slope), kF32, values + row);
    }
    loss_sum.Add(tile, losses);
    gradient_sums.Add(tile, values);
  }
  return loss;
}

double SumLoss(const BitColumns& data, uint32_t target, LinearField field, double* gradient) {
  return SumAnyLoss<LossAndError>(data, target, field, gradient);
}

double SumFlow(const BitColumns& data, uint32_t target, LinearField field, double* gradient) {
  return SumAnyLoss<FlowAndSlope>(data, target, field, gradient);
}

// Adds, for each of 64 columns, the sum of `values` over the rows of a tile that are 1 both there
// and in `column`. `rows` has a row's 64 bits in every `stride`th word.
HWY_INLINE void AddJointSums(std::span<const uint64_t> column, const uint64_t* rows, size_t stride,
                             const float* values, std::span<double> totals) {
  F32 sums[64 / kLanes32];
  for (F32& sum : sums) sum = hn::Zero(kF32);
  for (size_t w = 0; w < column.size(); ++w) {
    for (uint64_t ones = column[w]; ones != 0; ones &= ones - 1) {
      const size_t row = 64 * w + std::countr_zero(ones);
      const auto* bits = reinterpret_cast<const uint8_t*>(rows + row * stride);
      const F32 value = hn::Set(kF32, values[row]);
      for (size_t v = 0; v < std::size(sums); ++v)
        sums[v] = AddWhere(bits, v * kLanes32, value, sums[v]);
    }
  }
  HWY_ALIGN float lanes[64];
  for (size_t v = 0; v < std::size(sums); ++v) hn::Store(sums[v], kF32, lanes + v * kLanes32);
  for (size_t j = 0; j < totals.size(); ++j) totals[j] += lanes[j];
}

// Here the inputs are in the lanes, and each row of the Hessian visits only the rows of data in
// which its input is 1. On sparse data that is many times less work.
// The loss is the exponential one if there is a `target`, and else the logistic one.
void SumHessian(const BitColumns& data, std::optional<uint32_t> target, LinearField field,
                size_t rows, double* hessian) {
  const Fields fields(field);
  const size_t size = field.inputs.size();
  const size_t stride = DivideUp(size, 64);
  std::vector<uint64_t> input_words(size * kTileRows / 64);
  const MutableBitRows by_input{input_words.data(), size, kTileRows};
  std::vector<uint64_t> by_row(kTileRows * stride + 1);  // A mask is loaded as a whole word.
  for (size_t tile = 0; tile < data.tiles(); ++tile) {
    HWY_ALIGN float variances[kTileRows];
    fields.Write(data, tile, variances);
    for (size_t row = 0; row < kTileRows; row += kLanes32) {
      const F32 count = hn::Load(kF32, data.counts(tile) + row);
      const F32 t = hn::Load(kF32, variances + row);
      hn::Store(target ? FlowCurvatures(hn::Mul(Signs(data, tile, *target, row), t), count)
                       : Variances(t, count),
                kF32, variances + row);
    }
    for (size_t i = 0; i < size; ++i) {
      hwy::CopyBytes<kTileRows / 8>(data.bits(tile, field.inputs[i]), by_input.row(i).data());
    }
    TransposeBits(by_input, by_row.data(), stride);
    for (size_t i = 0; i < rows; ++i) {
      for (size_t w = i / 64; w < stride; ++w) {
        AddJointSums(by_input.row(i), &by_row[w], stride, variances,
                     {hessian + i * size + 64 * w, std::min<size_t>(64, size - 64 * w)});
      }
    }
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(SumLoss);
HWY_EXPORT(SumFlow);
HWY_EXPORT(SumHessian);

// Calls visit(bit, count, t) for each distinct row, where bit(column) is its value there.
template <class Visit>
void ForEachField(const BitColumns& data, LinearField field, Visit visit) {
  for (size_t tile = 0; tile < data.tiles(); ++tile) {
    for (size_t row = 0; row < BitColumns::kTileRows && data.counts(tile)[row] > 0; ++row) {
      const auto bit = [&](size_t column) {
        return (data.bits(tile, column)[row / 8] >> row % 8) & 1;
      };
      double t = 0;
      for (size_t i = 0; i < field.inputs.size(); ++i) t += field.weights[i] * bit(field.inputs[i]);
      visit(bit, data.counts(tile)[row], t);
    }
  }
}

double PlainSumLoss(const BitColumns& data, uint32_t target, LinearField field, double* gradient) {
  double loss = 0;
  ForEachField(data, field, [&](auto bit, double count, double t) {
    const double sign = 1 - 2 * bit(target);
    loss += count * Softplus(sign * t);
    const double residual = count * sign * Sigmoid(sign * t);
    for (size_t i = 0; i < field.inputs.size(); ++i) gradient[i] += residual * bit(field.inputs[i]);
  });
  return loss;
}

double Flow(double wrong) {
  return std::exp(std::clamp<double>(wrong / 2, -kLargestExponent, kLargestExponent));
}

double PlainSumFlow(const BitColumns& data, uint32_t target, LinearField field, double* gradient) {
  double loss = 0;
  ForEachField(data, field, [&](auto bit, double count, double t) {
    const double sign = 1 - 2 * bit(target);
    const double flow = count * Flow(sign * t);
    loss += flow * (1 + std::max(sign * t / 2 - kLargestExponent, 0.0));
    for (size_t i = 0; i < field.inputs.size(); ++i)
      gradient[i] += sign * flow / 2 * bit(field.inputs[i]);
  });
  return loss;
}

// Only the entries on and above the diagonal are read afterwards.
void PlainSumHessian(const BitColumns& data, std::optional<uint32_t> target, LinearField field,
                     size_t rows, double* hessian) {
  const size_t size = field.inputs.size();
  ForEachField(data, field, [&](auto bit, double count, double t) {
    const double variance =
        target ? count * Flow((1 - 2 * bit(*target)) * t) / 4 : count * Sigmoid(t) * Sigmoid(-t);
    for (size_t i = 0; i < rows; ++i) {
      if (bit(field.inputs[i]) == 0) continue;
      for (size_t j = i; j < size; ++j) hessian[i * size + j] += variance * bit(field.inputs[j]);
    }
  });
}

}  // namespace

double LogisticLoss(const Kernels& kernels, const BitColumns& data, uint32_t target,
                    LinearField field, std::span<double> gradient) {
  Require(target < data.columns(), "LogisticLoss: column {} of {}", target, data.columns());
  return MeanLoss(kernels, data, field, gradient, [&] {
    return BOLTZLAB_DISPATCH(kernels, kLogistic, SumLoss, data, target, field, gradient.data());
  });
}

void LogisticHessian(const Kernels& kernels, const BitColumns& data, LinearField field,
                     std::span<double> hessian) {
  MeanHessian(kernels, data, field, hessian, [&](size_t rows) {
    BOLTZLAB_DISPATCH(kernels, kLogistic, SumHessian, data, std::nullopt, field, rows,
                      hessian.data());
  });
}

double ExponentialLoss(const Kernels& kernels, const BitColumns& data, uint32_t target,
                       LinearField field, std::span<double> gradient) {
  Require(target < data.columns(), "ExponentialLoss: column {} of {}", target, data.columns());
  return MeanLoss(kernels, data, field, gradient, [&] {
    return BOLTZLAB_DISPATCH(kernels, kLogistic, SumFlow, data, target, field, gradient.data());
  });
}

void ExponentialHessian(const Kernels& kernels, const BitColumns& data, uint32_t target,
                        LinearField field, std::span<double> hessian) {
  Require(target < data.columns(), "ExponentialHessian: column {} of {}", target, data.columns());
  MeanHessian(kernels, data, field, hessian, [&](size_t rows) {
    BOLTZLAB_DISPATCH(kernels, kLogistic, SumHessian, data, target, field, rows, hessian.data());
  });
}

}  // namespace boltzlab
#endif  // HWY_ONCE
