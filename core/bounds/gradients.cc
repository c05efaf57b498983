#include "core/bounds/gradients.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <new>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/bounds/gradients.cc"
#include <hwy/foreach_target.h>

#include "core/bounds/rbm_block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

// Room for the sums of a gradient, each of which is a cache line.
template <class T>
typename RbmBlock<T>::Sum* SumsIn(RademacherScratch& scratch, const RbmVector& rbm) {
  scratch.resize(std::max(scratch.size(), rbm.values.size() * kCacheLine / sizeof(double)));
  return new (scratch.data()) typename RbmBlock<T>::Sum[rbm.values.size()];
}

template <class T>
using Layer = typename RbmBlock<T>::Unit[kMaxRademacherUnits];

template <class T>
double FreeEnergyIn(const WeightedRows& rows, const RbmVector& rbm, RademacherScratch& scratch,
                    RbmVector& gradient) {
  using Block = RbmBlock<T>;
  const Block block(rbm, SumsIn<T>(scratch, rbm));
  typename Block::Sum value{};
  typename Block::Unit s;
  typename Block::Unit softplus;
  Layer<T> x;
  Layer<T> h;
  for (size_t first = 0; first < rows.x.columns(); first += Block::kRows) {
    Block::Load(rows.x, first, x);
    Block::Load(rows.s, first, &s);
    block.Up(x, block.c(), h);
    Block::Activate(h, rbm.m, &softplus);
    value.AddProducts(softplus, s);
    for (size_t j = 0; j < rbm.m; ++j) block.dc()[j].AddProducts(h[j], s);
    Block::Weigh(h, rbm.m, s);
    block.AddOuter(x, h);
  }
  block.AddTo(gradient, 1);
  return value.Total();
}

template <class T>
double MeanFieldIn(const WeightedRows& rows, const RbmVector& rbm, RademacherScratch& scratch,
                   RbmVector& gradient) {
  using Block = RbmBlock<T>;
  const Block block(rbm, SumsIn<T>(scratch, rbm));
  typename Block::Sum value{};
  typename Block::Unit s;
  typename Block::Unit minus_s;
  typename Block::Unit softplus;
  Layer<T> x;
  Layer<T> h;
  Layer<T> y;
  Layer<T> q;
  Layer<T> d;
  for (size_t first = 0; first < rows.x.columns(); first += Block::kRows) {
    Block::Load(rows.x, first, x);
    Block::Load(rows.s, first, &s);
    for (size_t v = 0; v < Block::kVectors; ++v) minus_s.Put(v, hn::Neg(s[v]));
    block.Up(x, nullptr, h);
    Block::Activate(h, rbm.m, &softplus);
    value.AddProducts(softplus, s);
    block.Down(h, nullptr, y);
    Block::Activate(y, rbm.k, nullptr);
    block.Up(y, nullptr, q);
    Block::Activate(q, rbm.m, &softplus);
    value.AddProducts(softplus, minus_s);
    // The chain rule, from the second sum back to x.
    Block::Weigh(q, rbm.m, minus_s);
    block.AddOuter(y, q);
    block.Down(q, nullptr, d);
    Block::TimesSlope(d, rbm.k, y);
    block.AddOuter(d, h);
    block.Up(d, nullptr, q);
    Block::TimesSlope(q, rbm.m, h);
    for (size_t j = 0; j < rbm.m; ++j) {
      for (size_t v = 0; v < Block::kVectors; ++v) q[j].Put(v, hn::MulAdd(h[j][v], s[v], q[j][v]));
    }
    block.AddOuter(x, q);
  }
  block.AddTo(gradient, 1);
  return value.Total();
}

double FreeEnergy(const WeightedRows& rows, const RbmVector& rbm, RademacherScratch& scratch,
                  RbmVector& gradient, Precision precision) {
  return (precision == Precision::kSingle ? FreeEnergyIn<float>
                                          : FreeEnergyIn<double>)(rows, rbm, scratch, gradient);
}

double MeanField(const WeightedRows& rows, const RbmVector& rbm, RademacherScratch& scratch,
                 RbmVector& gradient, Precision precision) {
  return (precision == Precision::kSingle ? MeanFieldIn<float>
                                          : MeanFieldIn<double>)(rows, rbm, scratch, gradient);
}

// The states are weighed against the largest exponent so far, and the sums shrink when that rises.
double LogPartition(const Padded<double>& states, double scale, const RbmVector& rbm,
                    RademacherScratch& scratch, RbmVector& gradient) {
  using Block = RbmBlock<double>;
  const Block block(rbm, SumsIn<double>(scratch, rbm));
  double peak = -HUGE_VAL;
  double total = 0;
  Block::Unit weight;
  Layer<double> h;
  Layer<double> on;
  for (size_t first = 0; first < states.columns(); first += Block::kRows) {
    Block::Load(states, first, h);
    block.Down(h, block.b(), on);
    Block::Activate(on, rbm.k, &weight);
    for (size_t j = 0; j < rbm.m; ++j) {
      for (size_t v = 0; v < Block::kVectors; ++v)
        weight.Put(v, hn::MulAdd(hn::Set(kF64, block.c()[j]), h[j][v], weight[v]));
    }
    const std::span<double> real(weight.rows, std::min(Block::kRows, states.columns() - first));
    if (const double highest = std::ranges::max(real); highest > peak) {
      const double shrink = std::exp(peak - highest);
      for (Block::Sum& sum : std::span(block.db(), first > 0 ? rbm.values.size() : 0)) {
        for (double& part : sum.parts) part *= shrink;
      }
      total *= shrink;
      peak = highest;
    }
    for (size_t v = 0; v < Block::kVectors; ++v)
      weight.Put(v, ExpOfNegative(hn::Sub(weight[v], hn::Set(kF64, peak))));
    std::fill(weight.rows + real.size(), std::end(weight.rows), 0);
    for (const double value : real) total += value;
    for (size_t u = 0; u < rbm.k; ++u) block.db()[u].AddProducts(on[u], weight);
    for (size_t j = 0; j < rbm.m; ++j) block.dc()[j].AddProducts(h[j], weight);
    Block::Weigh(h, rbm.m, weight);
    block.AddOuter(on, h);
  }
  block.AddTo(gradient, scale / total);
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
                       RademacherScratch& /*scratch*/, RbmVector& gradient,
                       Precision /*precision*/) {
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
                      RademacherScratch& /*scratch*/, RbmVector& gradient,
                      Precision /*precision*/) {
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

// `products` is how many multiply-adds each row costs for each weight.
void CountProducts(const Kernels& kernels, size_t products, size_t rows, const RbmVector& rbm,
                   Precision precision) {
  const size_t width = precision == Precision::kDouble ? kWorkOfDouble : 1;
  CountWork(kernels, Kernel::kRademacher,
            width * rows * rbm.m * (products * rbm.k + kWorkOfExponential));
}

}  // namespace

double FreeEnergyGradient(const Kernels& kernels, const WeightedRows& rows, const RbmVector& rbm,
                          RademacherScratch& scratch, RbmVector& gradient, Precision precision) {
  RequireShapes(rbm, gradient, rows.x.rows(), rbm.m);
  CountProducts(kernels, 2, rows.x.columns(), rbm, precision);
  return BOLTZLAB_DISPATCH(kernels, kRademacher, FreeEnergy, rows, rbm, scratch, gradient,
                           precision);
}

double MeanFieldGradient(const Kernels& kernels, const WeightedRows& rows, const RbmVector& rbm,
                         RademacherScratch& scratch, RbmVector& gradient, Precision precision) {
  RequireShapes(rbm, gradient, rows.x.rows(), rbm.m);
  CountProducts(kernels, 8, rows.x.columns(), rbm, precision);
  return BOLTZLAB_DISPATCH(kernels, kRademacher, MeanField, rows, rbm, scratch, gradient,
                           precision);
}

double LogPartitionGradient(const Kernels& kernels, const Padded<double>& states, double scale,
                            const RbmVector& rbm, RademacherScratch& scratch, RbmVector& gradient) {
  RequireShapes(rbm, gradient, rbm.k, states.rows());
  CountProducts(kernels, 2, states.columns(), rbm, Precision::kDouble);
  return BOLTZLAB_DISPATCH(kernels, kRademacher, LogPartition, states, scale, rbm, scratch,
                           gradient);
}

}  // namespace boltzlab
#endif  // HWY_ONCE
