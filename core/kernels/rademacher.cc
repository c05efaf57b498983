#include "core/kernels/rademacher.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/rademacher.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

// Rows of `length` doubles, a multiple of kPartialSums.
struct Rows {
  const double* data;
  size_t count;
  size_t length;

  HWY_INLINE F64 At(size_t row, size_t i) const { return hn::Load(kF64, data + row * length + i); }
};

struct MutableRows : Rows {
  double* writable;

  HWY_INLINE void Put(size_t row, size_t i, F64 value) const {
    hn::Store(value, kF64, writable + row * length + i);
  }
};

Rows RowsOf(const Padded<double>& matrix) { return {matrix[0], matrix.rows(), matrix.stride()}; }

// Splits `scratch` into matrices with the given numbers of rows.
template <size_t kCount>
std::array<MutableRows, kCount> Carve(RademacherScratch& scratch, size_t length,
                                      const size_t (&counts)[kCount]) {
  size_t total = 0;
  for (const size_t count : counts) total += count * length;
  if (scratch.size() < total) scratch.resize(total);
  std::array<MutableRows, kCount> matrices{};
  double* next = scratch.data();
  for (size_t i = 0; i < kCount; next += counts[i++] * length) {
    matrices[i] = {{next, counts[i], length}, next};
  }
  return matrices;
}

// U as a map from one layer to the other.
struct Weights {
  const double* data;
  size_t from_stride;
  size_t to_stride;
};

Weights Up(const RbmVector& rbm) { return {rbm.w(0).data(), 1, rbm.k}; }
Weights Down(const RbmVector& rbm) { return {rbm.w(0).data(), rbm.k, 1}; }

// out[j] = bias[j] + sum_i weight(i, j) in[i]. No bias is zero.
void Project(const Rows& in, Weights weights, const double* bias, const MutableRows& out) {
  for (size_t j = 0; j < out.count; ++j) {
    const double* column = weights.data + j * weights.to_stride;
    for (size_t r = 0; r < in.length; r += kLanes64) {
      F64 sum = hn::Set(kF64, bias != nullptr ? bias[j] : 0);
      for (size_t i = 0; i < in.count; ++i) {
        sum = hn::MulAdd(hn::Set(kF64, column[i * weights.from_stride]), in.At(i, r), sum);
      }
      out.Put(j, r, sum);
    }
  }
}

// Replaces fields by their sigmoids. With `total`, also sums the softpluses of each column, with
// one logarithm for all of them as in energy.cc.
void Activate(const MutableRows& fields, const MutableRows* total) {
  const F64 one = hn::Set(kF64, 1.0);
  for (size_t r = 0; r < fields.length; r += kLanes64) {
    F64 positive = hn::Zero(kF64);
    F64 product = one;
    for (size_t j = 0; j < fields.count; ++j) {
      const F64 field = fields.At(j, r);
      const F64 small = ExpOfNegative(hn::Neg(hn::Abs(field)));
      const F64 factor = hn::Add(one, small);
      positive = hn::Add(positive, hn::Max(field, hn::Zero(kF64)));
      product = hn::Mul(product, factor);
      fields.Put(j, r, hn::Div(hn::IfThenElse(hn::Lt(field, hn::Zero(kF64)), small, one), factor));
    }
    if (total != nullptr) total->Put(0, r, hn::Add(positive, hn::Log(kF64, product)));
  }
}

double Dot(const Rows& a, size_t i, const Rows& b, size_t j) {
  HWY_ALIGN double partial[kPartialSums];
  for (size_t part = 0; part < kPartialSums; part += kLanes64) {
    F64 sum = hn::Zero(kF64);
    for (size_t r = part; r < a.length; r += kPartialSums) {
      sum = hn::MulAdd(a.At(i, r), b.At(j, r), sum);
    }
    hn::Store(sum, kF64, partial + part);
  }
  return AddPartialSums(partial);
}

// Multiplies each column by its weight.
void Weigh(const MutableRows& rows, const Rows& weights) {
  for (size_t j = 0; j < rows.count; ++j) {
    for (size_t r = 0; r < rows.length; r += kLanes64) {
      rows.Put(j, r, hn::Mul(rows.At(j, r), weights.At(0, r)));
    }
  }
}

// Passes a gradient back through the sigmoids that gave `on`.
void TimesSlope(const MutableRows& rows, const Rows& on) {
  for (size_t j = 0; j < rows.count; ++j) {
    for (size_t r = 0; r < rows.length; r += kLanes64) {
      const F64 p = on.At(j, r);
      rows.Put(j, r, hn::Mul(rows.At(j, r), hn::NegMulAdd(p, p, p)));
    }
  }
}

// dU += scale * visible hidden'.
void AddOuter(const Rows& visible, const Rows& hidden, double scale, RbmVector& gradient) {
  for (size_t j = 0; j < hidden.count; ++j) {
    for (size_t u = 0; u < visible.count; ++u)
      gradient.w(j)[u] += scale * Dot(visible, u, hidden, j);
  }
}

double FreeEnergy(const WeightedRows& rows, const RbmVector& rbm, RademacherScratch& scratch,
                  RbmVector& gradient) {
  const Rows x = RowsOf(rows.x);
  const Rows s = RowsOf(rows.s);
  const auto [h, softplus] = Carve(scratch, x.length, {rbm.m, 1});
  Project(x, Up(rbm), rbm.c().data(), h);
  Activate(h, &softplus);
  for (size_t j = 0; j < rbm.m; ++j) gradient.c()[j] += Dot(h, j, s, 0);
  Weigh(h, s);
  AddOuter(x, h, 1, gradient);
  return Dot(softplus, 0, s, 0);
}

double MeanField(const WeightedRows& rows, const RbmVector& rbm, RademacherScratch& scratch,
                 RbmVector& gradient) {
  const Rows x = RowsOf(rows.x);
  const Rows s = RowsOf(rows.s);
  const auto [h, y, q, d, back, first, second] =
      Carve(scratch, x.length, {rbm.m, rbm.k, rbm.m, rbm.k, rbm.m, 1, 1});
  Project(x, Up(rbm), nullptr, h);
  Activate(h, &first);
  Project(h, Down(rbm), nullptr, y);
  Activate(y, nullptr);
  Project(y, Up(rbm), nullptr, q);
  Activate(q, &second);
  // The chain rule, from the second sum back to x.
  Weigh(q, s);
  AddOuter(y, q, -1, gradient);
  Project(q, Down(rbm), nullptr, d);
  TimesSlope(d, y);
  AddOuter(d, h, -1, gradient);
  Project(d, Up(rbm), nullptr, back);
  TimesSlope(back, h);
  for (size_t j = 0; j < rbm.m; ++j) {
    for (size_t r = 0; r < x.length; r += kLanes64) {
      back.Put(j, r, hn::MulSub(h.At(j, r), s.At(0, r), back.At(j, r)));
    }
  }
  AddOuter(x, back, 1, gradient);
  return Dot(first, 0, s, 0) - Dot(second, 0, s, 0);
}

double LogPartition(const Padded<double>& states, double scale, const RbmVector& rbm,
                    RademacherScratch& scratch, RbmVector& gradient) {
  const Rows h = RowsOf(states);
  const auto [on, weight, linear] = Carve(scratch, h.length, {rbm.k, 1, 1});
  Project(h, Down(rbm), rbm.b().data(), on);
  Activate(on, &weight);
  Project(h, {rbm.c().data(), 1, 0}, nullptr, linear);
  const std::span<double> weights(weight.writable, states.columns());
  for (size_t state = 0; state < weights.size(); ++state) weights[state] += linear.data[state];
  const double peak = std::ranges::max(weights);
  for (size_t r = 0; r < h.length; r += kLanes64) {
    const F64 value = ExpOfNegative(hn::Sub(weight.At(0, r), hn::Set(kF64, peak)));
    const size_t real = weights.size() - std::min(r, weights.size());
    weight.Put(0, r, hn::IfThenElseZero(hn::FirstN(kF64, std::min(real, kLanes64)), value));
  }
  double total = 0;
  for (const double value : weights) total += value;
  for (size_t u = 0; u < rbm.k; ++u) gradient.b()[u] += scale / total * Dot(on, u, weight, 0);
  for (size_t j = 0; j < rbm.m; ++j) gradient.c()[j] += scale / total * Dot(h, j, weight, 0);
  Weigh(on, weight);
  AddOuter(on, h, scale / total, gradient);
  return scale * (peak + std::log(total));
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(FreeEnergy);
HWY_EXPORT(MeanField);
HWY_EXPORT(LogPartition);

using Layer = std::array<double, kMaxRademacherUnits>;

Layer ColumnOf(const Padded<double>& matrix, size_t column) {
  Layer layer{};
  for (size_t i = 0; i < matrix.rows(); ++i) layer[i] = matrix[i][column];
  return layer;
}

// (U'x)_j.
double InputToHidden(const RbmVector& rbm, const Layer& x, size_t j) {
  double sum = 0;
  for (size_t u = 0; u < rbm.k; ++u) sum += rbm.w(j)[u] * x[u];
  return sum;
}

// (Uh)_u.
double InputToVisible(const RbmVector& rbm, const Layer& h, size_t u) {
  double sum = 0;
  for (size_t j = 0; j < rbm.m; ++j) sum += rbm.w(j)[u] * h[j];
  return sum;
}

double PlainFreeEnergy(const WeightedRows& rows, const RbmVector& rbm,
                       RademacherScratch& /*scratch*/, RbmVector& gradient) {
  double value = 0;
  for (size_t r = 0; r < rows.x.columns(); ++r) {
    const Layer x = ColumnOf(rows.x, r);
    const double s = rows.s[0][r];
    for (size_t j = 0; j < rbm.m; ++j) {
      const double field = rbm.c()[j] + InputToHidden(rbm, x, j);
      const double slope = s * Sigmoid(field);
      value += s * Softplus(field);
      gradient.c()[j] += slope;
      for (size_t u = 0; u < rbm.k; ++u) gradient.w(j)[u] += slope * x[u];
    }
  }
  return value;
}

double PlainMeanField(const WeightedRows& rows, const RbmVector& rbm,
                      RademacherScratch& /*scratch*/, RbmVector& gradient) {
  double value = 0;
  Layer h{};
  Layer y{};
  Layer q{};
  Layer d{};
  for (size_t r = 0; r < rows.x.columns(); ++r) {
    const Layer x = ColumnOf(rows.x, r);
    const double s = rows.s[0][r];
    for (size_t j = 0; j < rbm.m; ++j) {
      const double field = InputToHidden(rbm, x, j);
      h[j] = Sigmoid(field);
      value += s * Softplus(field);
    }
    for (size_t u = 0; u < rbm.k; ++u) y[u] = Sigmoid(InputToVisible(rbm, h, u));
    for (size_t j = 0; j < rbm.m; ++j) {
      const double field = InputToHidden(rbm, y, j);
      q[j] = Sigmoid(field);
      value -= s * Softplus(field);
    }
    for (size_t u = 0; u < rbm.k; ++u) d[u] = InputToVisible(rbm, q, u) * y[u] * (1 - y[u]);
    for (size_t j = 0; j < rbm.m; ++j) {
      const double through_x = h[j] - InputToHidden(rbm, d, j) * h[j] * (1 - h[j]);
      for (size_t u = 0; u < rbm.k; ++u) {
        gradient.w(j)[u] += s * (x[u] * through_x - y[u] * q[j] - d[u] * h[j]);
      }
    }
  }
  return value;
}

double PlainLogPartition(const Padded<double>& states, double scale, const RbmVector& rbm,
                         RademacherScratch& scratch, RbmVector& gradient) {
  scratch.assign(states.columns(), 0);
  for (size_t state = 0; state < scratch.size(); ++state) {
    const Layer h = ColumnOf(states, state);
    for (size_t j = 0; j < rbm.m; ++j) scratch[state] += rbm.c()[j] * h[j];
    for (size_t u = 0; u < rbm.k; ++u) {
      scratch[state] += Softplus(rbm.b()[u] + InputToVisible(rbm, h, u));
    }
  }
  const double peak = std::ranges::max(scratch);
  double total = 0;
  for (double& weight : scratch) total += weight = std::exp(weight - peak);
  for (size_t state = 0; state < scratch.size(); ++state) {
    const Layer h = ColumnOf(states, state);
    const double p = scale * scratch[state] / total;
    for (size_t j = 0; j < rbm.m; ++j) gradient.c()[j] += p * h[j];
    for (size_t u = 0; u < rbm.k; ++u) {
      const double on = p * Sigmoid(rbm.b()[u] + InputToVisible(rbm, h, u));
      gradient.b()[u] += on;
      for (size_t j = 0; j < rbm.m; ++j) gradient.w(j)[u] += on * h[j];
    }
  }
  return scale * (peak + std::log(total));
}

void RequireShapes(const RbmVector& rbm, const RbmVector& gradient, size_t k, size_t m) {
  Require(rbm.k == k && rbm.m == m && gradient.k == k && gradient.m == m,
          "an RBM of {} x {} and a gradient of {} x {}, where {} x {} is needed", rbm.k, rbm.m,
          gradient.k, gradient.m, k, m);
  Require(std::min(k, m) >= 1 && std::max(k, m) <= kMaxRademacherUnits,
          "an RBM of {} x {}; a layer has 1 to {} units", k, m, kMaxRademacherUnits);
}

}  // namespace

double FreeEnergyGradient(const Kernels& kernels, const WeightedRows& rows, const RbmVector& rbm,
                          RademacherScratch& scratch, RbmVector& gradient) {
  RequireShapes(rbm, gradient, rows.x.rows(), rbm.m);
  return BOLTZLAB_DISPATCH(kernels, kRademacher, FreeEnergy, rows, rbm, scratch, gradient);
}

double MeanFieldGradient(const Kernels& kernels, const WeightedRows& rows, const RbmVector& rbm,
                         RademacherScratch& scratch, RbmVector& gradient) {
  RequireShapes(rbm, gradient, rows.x.rows(), rbm.m);
  return BOLTZLAB_DISPATCH(kernels, kRademacher, MeanField, rows, rbm, scratch, gradient);
}

double LogPartitionGradient(const Kernels& kernels, const Padded<double>& states, double scale,
                            const RbmVector& rbm, RademacherScratch& scratch, RbmVector& gradient) {
  RequireShapes(rbm, gradient, rbm.k, states.rows());
  return BOLTZLAB_DISPATCH(kernels, kRademacher, LogPartition, states, scale, rbm, scratch,
                           gradient);
}

}  // namespace boltzlab
#endif  // HWY_ONCE
