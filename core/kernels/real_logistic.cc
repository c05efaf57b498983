#include "core/kernels/real_logistic.h"

#include <algorithm>

#include "core/base/math.h"
#include "core/kernels/dispatch.h"
#include "core/kernels/logistic_sums.h"
#include "core/kernels/total_weight.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/real_logistic.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/logistic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

constexpr size_t kTileRows = RealColumns::kTileRows;

HWY_INLINE void WriteFields(const RealColumns& data, size_t tile, LinearField field,
                            float* HWY_RESTRICT out) {
  std::copy_n(data.values(tile, data.offsets()), kTileRows, out);
  for (size_t i = 0; i < field.inputs.size(); ++i) {
    if (field.weights[i] == 0) continue;
    const F32 weight = hn::Set(kF32, static_cast<float>(field.weights[i]));
    const float* values = data.values(tile, field.inputs[i]);
    for (size_t row = 0; row < kTileRows; row += kLanes32) {
      hn::Store(hn::MulAdd(weight, hn::Load(kF32, values + row), hn::Load(kF32, out + row)), kF32,
                out + row);
    }
  }
}

// Adds the products of two columns of a tile to one of LaneSums.
HWY_INLINE void AddProducts(const float* a, const float* b, float* HWY_RESTRICT lanes) {
  constexpr size_t kLanes = LaneSums::kLanes;
  for (size_t lane = 0; lane < kLanes; lane += kLanes32) {
    F32 even = hn::Zero(kF32);
    F32 odd = hn::Zero(kF32);
    for (size_t row = lane; row < kTileRows; row += 2 * kLanes) {
      even = hn::MulAdd(hn::Load(kF32, a + row), hn::Load(kF32, b + row), even);
      odd = hn::MulAdd(hn::Load(kF32, a + row + kLanes), hn::Load(kF32, b + row + kLanes), odd);
    }
    hn::Store(hn::Add(hn::Load(kF32, lanes + lane), hn::Add(even, odd)), kF32, lanes + lane);
  }
}

// The rows that fill up the last tile have the sign 0, and so count for nothing.
double SumRealLoss(const RealColumns& data, LinearField field, double* gradient) {
  double total = 0;
  LaneSums loss_sum(1, &total);
  LaneSums gradient_sums(field.inputs.size(), gradient);
  for (size_t tile = 0; tile < data.tiles(); ++tile) {
    HWY_ALIGN float values[kTileRows];
    HWY_ALIGN float losses[kTileRows];
    const float* signs = data.values(tile, data.signs());
    WriteFields(data, tile, field, values);
    for (size_t row = 0; row < kTileRows; row += kLanes32) {
      const F32 sign = hn::Load(kF32, signs + row);
      F32 loss;
      F32 error;
      LossAndError(hn::Mul(sign, hn::Load(kF32, values + row)), loss, error);
      const F32 signed_count = hn::Mul(sign, hn::Load(kF32, data.counts(tile) + row));
      hn::Store(hn::Mul(signed_count, loss), kF32, losses + row);
      hn::Store(hn::Mul(signed_count, error), kF32, values + row);
    }
    AddProducts(losses, signs, loss_sum.lanes(0));
    for (size_t i = 0; i < field.inputs.size(); ++i) {
      AddProducts(values, data.values(tile, field.inputs[i]), gradient_sums.lanes(i));
    }
    loss_sum.EndTile(tile, data.tiles());
    gradient_sums.EndTile(tile, data.tiles());
  }
  return total;
}

void SumRealHessian(const RealColumns& data, LinearField field, size_t rows, double* hessian) {
  const size_t size = field.inputs.size();
  LaneSums sums(rows * size, hessian);
  for (size_t tile = 0; tile < data.tiles(); ++tile) {
    HWY_ALIGN float variances[kTileRows];
    WriteFields(data, tile, field, variances);
    for (size_t row = 0; row < kTileRows; row += kLanes32) {
      const F32 count = hn::Load(kF32, data.counts(tile) + row);
      hn::Store(Variances(hn::Load(kF32, variances + row), count), kF32, variances + row);
    }
    for (size_t i = 0; i < rows; ++i) {
      HWY_ALIGN float weighted[kTileRows];
      const float* values = data.values(tile, field.inputs[i]);
      for (size_t row = 0; row < kTileRows; row += kLanes32) {
        hn::Store(hn::Mul(hn::Load(kF32, values + row), hn::Load(kF32, variances + row)), kF32,
                  weighted + row);
      }
      for (size_t j = i; j < size; ++j) {
        AddProducts(weighted, data.values(tile, field.inputs[j]), sums.lanes(i * size + j));
      }
    }
    sums.EndTile(tile, data.tiles());
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(SumRealLoss);
HWY_EXPORT(SumRealHessian);

double CountOf(const RealColumns& data, size_t row) {
  return data.counts(row / RealColumns::kTileRows)[row % RealColumns::kTileRows];
}

double FieldOf(const RealColumns& data, size_t row, LinearField field) {
  double t = data(row, data.offsets());
  for (size_t i = 0; i < field.inputs.size(); ++i) {
    t += field.weights[i] * data(row, field.inputs[i]);
  }
  return t;
}

double PlainSumRealLoss(const RealColumns& data, LinearField field, double* gradient) {
  double loss = 0;
  for (size_t row = 0; row < data.rows(); ++row) {
    const double sign = data(row, data.signs());
    const double wrong = sign * FieldOf(data, row, field);
    loss += CountOf(data, row) * Softplus(wrong);
    const double residual = CountOf(data, row) * sign * Sigmoid(wrong);
    for (size_t i = 0; i < field.inputs.size(); ++i) {
      gradient[i] += residual * data(row, field.inputs[i]);
    }
  }
  return loss;
}

// Only the entries on and above the diagonal are read afterwards.
void PlainSumRealHessian(const RealColumns& data, LinearField field, size_t rows, double* hessian) {
  const size_t size = field.inputs.size();
  for (size_t row = 0; row < data.rows(); ++row) {
    const double t = FieldOf(data, row, field);
    const double variance = CountOf(data, row) * Sigmoid(t) * Sigmoid(-t);
    for (size_t i = 0; i < rows; ++i) {
      for (size_t j = i; j < size; ++j) {
        hessian[i * size + j] += variance * data(row, field.inputs[i]) * data(row, field.inputs[j]);
      }
    }
  }
}

}  // namespace

RealColumns::RealColumns(size_t rows, size_t columns, std::span<const double> weights)
    : rows_(rows),
      effective_rows_(TotalWeight(rows, weights)),
      columns_(columns),
      values_(Offset(tiles(), 0)),
      counts_(tiles() * kTileRows, 1) {
  const double scale = static_cast<double>(rows) / effective_rows_;
  for (size_t r = 0; r < weights.size(); ++r) counts_[r] = static_cast<float>(scale * weights[r]);
}

double LogisticLoss(const Kernels& kernels, const RealColumns& data, LinearField field,
                    std::span<double> gradient) {
  return MeanLoss(kernels, data, field, gradient, [&] {
    return BOLTZLAB_DISPATCH(kernels, kLogistic, SumRealLoss, data, field, gradient.data());
  });
}

void LogisticHessian(const Kernels& kernels, const RealColumns& data, LinearField field,
                     std::span<double> hessian) {
  MeanHessian(kernels, data, field, hessian, [&](size_t rows) {
    BOLTZLAB_DISPATCH(kernels, kLogistic, SumRealHessian, data, field, rows, hessian.data());
  });
}

}  // namespace boltzlab
#endif  // HWY_ONCE
