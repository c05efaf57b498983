#include "core/kernels/logistic.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/kernels/cooccurrence.h"
#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/logistic.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/logistic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

constexpr size_t kTileRows = DesignMatrix::kTileRows;

// The two kinds of column of a tile, from row `first` on. Each adds its entries times `value`.
struct BitColumn {
  static BitColumn Of(const DesignMatrix& data, size_t tile, size_t column, size_t first = 0) {
    return {data.bits(tile, column) + first / 8};
  }
  HWY_INLINE F32 MulAdd(size_t row, F32 value, F32 sum) const {
    return AddWhere(bits, row, value, sum);
  }

  const uint8_t* bits;
};

struct RealColumn {
  static RealColumn Of(const DesignMatrix& data, size_t tile, size_t column, size_t first = 0) {
    return {data.values(tile, column) + first};
  }
  HWY_INLINE F32 MulAdd(size_t row, F32 value, F32 sum) const {
    return hn::MulAdd(hn::Load(kF32, values + row), value, sum);
  }

  const float* values;
};

// The field of every row of a tile.
template <class Column>
class RowFields {
 public:
  RowFields(const DesignMatrix& data, LinearField field) : data_(data) {
    terms_.reserve(field.inputs.size() + 1);
    if (data.real()) terms_.push_back({data.offsets(), 1});
    for (size_t i = 0; i < field.inputs.size(); ++i) {
      if (field.weights[i] == 0) continue;
      terms_.push_back({field.inputs[i], static_cast<float>(field.weights[i])});
    }
  }

  HWY_INLINE void Write(size_t tile, float* out) const {
    // Half of the registers hold sums, and each weight is loaded once for all of them.
    constexpr size_t kVectors = kLanes32 == 16 ? 16 : 8;
    for (size_t first = 0; first < kTileRows; first += kVectors * kLanes32) {
      F32 sums[kVectors];
      for (F32& sum : sums) sum = hn::Zero(kF32);
      for (const Term term : terms_) {
        const Column column = Column::Of(data_, tile, term.column, first);
        const F32 weight = hn::Set(kF32, term.weight);
        for (size_t v = 0; v < kVectors; ++v)
          sums[v] = column.MulAdd(v * kLanes32, weight, sums[v]);
      }
      for (size_t v = 0; v < kVectors; ++v) hn::Store(sums[v], kF32, out + first + v * kLanes32);
    }
  }

 private:
  struct Term {
    uint32_t column;
    float weight;
  };

  const DesignMatrix& data_;
  std::vector<Term> terms_;
};

// Sums over the rows. Each runs in 16 logical lanes of floats, and moves to its double in `totals`
// before it grows coarse.
class LaneSums {
 public:
  LaneSums(size_t count, double* totals) : totals_(totals), lanes_(count * kLanes) {}

  // Adds the products of a column of a tile and `values` to one of the sums.
  template <class Column>
  HWY_INLINE void Add(size_t sum, Column column, const float* HWY_RESTRICT values) {
    float* HWY_RESTRICT lanes = lanes_.data() + sum * kLanes;
    for (size_t lane = 0; lane < kLanes; lane += kLanes32) {
      // Two chains hide an addition's latency, and the next column overlaps with them.
      F32 even = hn::Zero(kF32);
      F32 odd = hn::Zero(kF32);
      for (size_t row = lane; row < kTileRows; row += 2 * kLanes) {
        even = column.MulAdd(row, hn::Load(kF32, values + row), even);
        odd = column.MulAdd(row + kLanes, hn::Load(kF32, values + row + kLanes), odd);
      }
      hn::Store(hn::Add(hn::Load(kF32, lanes + lane), hn::Add(even, odd)), kF32, lanes + lane);
    }
  }

  // Call it after every tile, in order.
  void EndTile(size_t tile, size_t tiles) {
    constexpr size_t kTilesPerFlush = 32;
    if ((tile + 1) % kTilesPerFlush != 0 && tile + 1 != tiles) return;
    for (size_t i = 0; i < lanes_.size() / kLanes; ++i) {
      const float* lanes = &lanes_[i * kLanes];
      double partial[kPartialSums];
      for (size_t l = 0; l < kPartialSums; ++l)
        partial[l] = static_cast<double>(lanes[l]) + lanes[l + kPartialSums];
      totals_[i] += AddPartialSums(partial);
    }
    std::ranges::fill(lanes_, 0);
  }

 private:
  static constexpr size_t kLanes = 2 * kPartialSums;

  double* totals_;
  AlignedVector<float> lanes_;
};

// 1 where the target is 0, and -1 where it is 1.
template <class Column>
HWY_INLINE F32 Signs(Column target, size_t row) {
  return target.MulAdd(row, hn::Set(kF32, -2.0F), hn::Set(kF32, 1.0F));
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

// Of either loss, from the same log odds.
HWY_INLINE F32 Curvatures(LossKind kind, F32 wrong, F32 count) {
  if (kind == LossKind::kLogistic) {
    const F32 small = SmallOdds(wrong);
    const F32 total = hn::Add(small, hn::Set(kF32, 1.0F));
    return hn::Div(hn::Mul(count, small), hn::Mul(total, total));
  }
  F32 loss;
  F32 slope;
  FlowAndSlope(wrong, loss, slope);
  return hn::Mul(hn::Mul(count, hn::Set(kF32, 0.5F)), slope);
}

template <class Column>
double SumLossOver(const Regression& regression, LinearField field, double* gradient) {
  const DesignMatrix& data = *regression.data;
  const bool logistic = regression.kind == LossKind::kLogistic;
  const RowFields<Column> fields(data, field);
  double loss = 0;
  LaneSums loss_sum(1, &loss);
  LaneSums gradient_sums(field.inputs.size(), gradient);
  for (size_t tile = 0; tile < data.tiles(); ++tile) {
    HWY_ALIGN float values[kTileRows];
    HWY_ALIGN float losses[kTileRows];
    fields.Write(tile, values);
    const Column target = Column::Of(data, tile, regression.target);
    const float* counts = data.counts(tile);
    for (size_t row = 0; row < kTileRows; row += kLanes32) {
      const F32 sign = Signs(target, row);
      const F32 wrong = hn::Mul(sign, hn::Load(kF32, values + row));
      F32 row_loss;
      F32 slope;
      logistic ? LossAndError(wrong, row_loss, slope) : FlowAndSlope(wrong, row_loss, slope);
      hn::Store(row_loss, kF32, losses + row);
      hn::Store(hn::Mul(hn::Mul(hn::Load(kF32, counts + row), sign), slope), kF32, values + row);
    }
    loss_sum.Add(0, RealColumn{counts}, losses);
    for (size_t i = 0; i < field.inputs.size(); ++i)
      gradient_sums.Add(i, Column::Of(data, tile, field.inputs[i]), values);
    loss_sum.EndTile(tile, data.tiles());
    gradient_sums.EndTile(tile, data.tiles());
  }
  return loss;
}

double SumLoss(const Regression& regression, LinearField field, double* gradient) {
  return regression.data->real() ? SumLossOver<RealColumn>(regression, field, gradient)
                                 : SumLossOver<BitColumn>(regression, field, gradient);
}

template <class Column>
HWY_INLINE void WriteCurvatures(const Regression& regression, const RowFields<Column>& fields,
                                size_t tile, float* out) {
  fields.Write(tile, out);
  const Column target = Column::Of(*regression.data, tile, regression.target);
  for (size_t row = 0; row < kTileRows; row += kLanes32) {
    const F32 wrong = hn::Mul(Signs(target, row), hn::Load(kF32, out + row));
    const F32 count = hn::Load(kF32, regression.data->counts(tile) + row);
    hn::Store(Curvatures(regression.kind, wrong, count), kF32, out + row);
  }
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
void SumBitHessian(const Regression& regression, LinearField field, size_t rows, double* hessian) {
  const DesignMatrix& data = *regression.data;
  const RowFields<BitColumn> fields(data, field);
  const size_t size = field.inputs.size();
  const size_t stride = DivideUp(size, 64);
  std::vector<uint64_t> input_words(size * kTileRows / 64);
  const MutableBitRows by_input{input_words.data(), size, kTileRows};
  std::vector<uint64_t> by_row(kTileRows * stride + 1);  // A mask is loaded as a whole word.
  for (size_t tile = 0; tile < data.tiles(); ++tile) {
    HWY_ALIGN float variances[kTileRows];
    WriteCurvatures(regression, fields, tile, variances);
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

void SumRealHessian(const Regression& regression, LinearField field, size_t rows, double* hessian) {
  const DesignMatrix& data = *regression.data;
  const RowFields<RealColumn> fields(data, field);
  const size_t size = field.inputs.size();
  LaneSums sums(rows * size, hessian);
  for (size_t tile = 0; tile < data.tiles(); ++tile) {
    HWY_ALIGN float variances[kTileRows];
    WriteCurvatures(regression, fields, tile, variances);
    for (size_t i = 0; i < rows; ++i) {
      HWY_ALIGN float weighted[kTileRows];
      const float* values = data.values(tile, field.inputs[i]);
      for (size_t row = 0; row < kTileRows; row += kLanes32) {
        hn::Store(hn::Mul(hn::Load(kF32, values + row), hn::Load(kF32, variances + row)), kF32,
                  weighted + row);
      }
      for (size_t j = i; j < size; ++j)
        sums.Add(i * size + j, RealColumn::Of(data, tile, field.inputs[j]), weighted);
    }
    sums.EndTile(tile, data.tiles());
  }
}

// It adds to the entries on and above the diagonal, in so many rows of `hessian`.
void SumHessian(const Regression& regression, LinearField field, size_t rows, double* hessian) {
  (regression.data->real() ? SumRealHessian : SumBitHessian)(regression, field, rows, hessian);
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(SumLoss);
HWY_EXPORT(SumHessian);

// Calls visit(row, loss, slope, curvature) for each stored row, with its count in all three.
template <class Visit>
void ForEachRowLoss(const Regression& regression, LinearField field, Visit visit) {
  const DesignMatrix& data = *regression.data;
  for (size_t row = 0; row < data.tiles() * DesignMatrix::kTileRows; ++row) {
    const double count = data.counts(0)[row];
    if (count == 0) continue;
    double t = data.real() ? data.Get(row, data.offsets()) : 0;
    for (size_t i = 0; i < field.inputs.size(); ++i)
      t += field.weights[i] * data.Get(row, field.inputs[i]);
    const double sign = 1 - 2 * data.Get(row, regression.target);
    if (regression.kind == LossKind::kLogistic) {
      visit(row, count * Softplus(sign * t), count * sign * Sigmoid(sign * t),
            count * Sigmoid(t) * Sigmoid(-t));
    } else {
      const double exponent = sign * t / 2;
      const double flow =
          count * std::exp(std::clamp<double>(exponent, -kLargestExponent, kLargestExponent));
      visit(row, flow * (1 + std::max(exponent - kLargestExponent, 0.0)), sign * flow / 2,
            flow / 4);
    }
  }
}

double PlainSumLoss(const Regression& regression, LinearField field, double* gradient) {
  double total = 0;
  ForEachRowLoss(regression, field, [&](size_t row, double loss, double slope, double /*unused*/) {
    total += loss;
    for (size_t i = 0; i < field.inputs.size(); ++i)
      gradient[i] += slope * regression.data->Get(row, field.inputs[i]);
  });
  return total;
}

void PlainSumHessian(const Regression& regression, LinearField field, size_t rows,
                     double* hessian) {
  const size_t size = field.inputs.size();
  ForEachRowLoss(regression, field,
                 [&](size_t row, double /*loss*/, double /*slope*/, double curvature) {
                   for (size_t i = 0; i < rows; ++i) {
                     const double factor = curvature * regression.data->Get(row, field.inputs[i]);
                     for (size_t j = i; j < size && factor != 0; ++j)
                       hessian[i * size + j] += factor * regression.data->Get(row, field.inputs[j]);
                   }
                 });
}

void RequireField(const Regression& regression, LinearField field) {
  const DesignMatrix& data = *regression.data;
  Require(data.rows() > 0, "a regression needs rows, and there are none");
  Require(data.real() ? regression.target == data.response() : regression.target < data.columns(),
          "a regression's target is column {} of {}", regression.target, data.columns());
  Require(!field.inputs.empty() && field.inputs.size() == field.weights.size(),
          "a field has {} inputs and {} weights", field.inputs.size(), field.weights.size());
  const uint32_t last = std::ranges::max(field.inputs);
  Require(last <= data.ones(), "a field reads column {} of {}", last, data.columns());
}

}  // namespace

double Regression::Loss(const Kernels& kernels, LinearField field,
                        std::span<double> gradient) const {
  RequireField(*this, field);
  Require(gradient.size() == field.inputs.size(), "Regression: room for {} derivatives of {}",
          gradient.size(), field.inputs.size());
  CountWork(kernels, Kernel::kLogistic,
            data->rows() * 2 * (field.inputs.size() + kWorkOfExponential));
  std::ranges::fill(gradient, 0);
  const double loss = BOLTZLAB_DISPATCH(kernels, kLogistic, SumLoss, *this, field, gradient.data());
  const double share = 1 / static_cast<double>(data->rows());
  for (double& value : gradient) value *= share;
  return loss * share;
}

void Regression::Hessian(const Kernels& kernels, LinearField field,
                         std::span<double> hessian) const {
  RequireField(*this, field);
  const size_t size = field.inputs.size();
  const size_t rows = hessian.size() / size;
  Require(rows * size == hessian.size() && rows <= size,
          "Regression: room for {} second derivatives, with {} inputs", hessian.size(), size);
  CountWork(kernels, Kernel::kLogistic, data->rows() * (size + rows * size - rows * rows / 2));
  std::ranges::fill(hessian, 0);
  BOLTZLAB_DISPATCH(kernels, kLogistic, SumHessian, *this, field, rows, hessian.data());
  const double share = 1 / static_cast<double>(data->rows());
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < i; ++j) hessian[i * size + j] = hessian[j * size + i];
    for (size_t j = i; j < size; ++j) hessian[i * size + j] *= share;
  }
}

}  // namespace boltzlab
#endif  // HWY_ONCE
