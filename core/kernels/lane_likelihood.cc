#include "core/kernels/lane_likelihood.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/check.h"
#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/lane_likelihood.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

constexpr size_t kRow = size_t{1} << kLowUnits;  // States that differ in the low units only.

// An array of vectors, each with one number of every machine.
struct Vectors {
  float* values;

  HWY_INLINE F32 operator[](size_t i) const { return hn::Load(kF32, values + i * kLanes32); }
  HWY_INLINE void Set(size_t i, F32 v) const { hn::Store(v, kF32, values + i * kLanes32); }
  Vectors From(size_t i) const { return {values + i * kLanes32}; }
};

// The machines in one vector's lanes. A hidden unit with field f weighs a state by e^f + e^-f, and
// e^f is a product of a factor for the low units and one for the others. The state with every unit
// flipped has the reciprocal factors, so no exponential is taken for a state.
class LaneMachines {
 public:
  LaneMachines(LikelihoodLanes& lanes, size_t first_lane)
      : lanes_(lanes), first_lane_(first_lane), n_(lanes.layout.visible) {
    lanes.scratch.resize(kLanes32 * (states_ * 2 + layout_.hidden * unit_size_));
    table_ = {lanes.scratch.data()};
    spare_ = table_.From(states_);
  }

  void Evaluate() {
    WeighVisibleUnits();
    for (size_t j = 0; j < layout_.hidden; ++j) Factorise(j);
    hn::StoreU(SubtractData(SumOutHiddenUnits()), kF32, &lanes_.loss[first_lane_]);
    for (size_t j = 0; j < layout_.hidden; ++j) FindOnMoments(j);
    FindVisibleMoments();
    // A hidden unit's mean is twice its chance of being on, less one.
    for (size_t j = 0; j < layout_.hidden; ++j) {
      for (size_t i = 0; i < n_; ++i) {
        const size_t p = layout_.HiddenWeight(i, j);
        SetSlope(p, hn::Sub(Twice(Of(lanes_.gradient[p])), Of(lanes_.gradient[i])));
      }
    }
  }

 private:
  static HWY_INLINE F32 Twice(F32 v) { return hn::Add(v, v); }
  HWY_INLINE F32 Of(const LaneNumbers& numbers) const {
    return hn::Load(kF32, &numbers[first_lane_]);
  }
  HWY_INLINE F32 Parameter(size_t p) const { return Of(lanes_.parameters[p]); }
  HWY_INLINE void SetSlope(size_t p, F32 slope) {
    hn::Store(slope, kF32, &lanes_.gradient[p][first_lane_]);
  }

  // Hidden unit j's factors: kRow for the low units, `rows_` for the others, and two for its bias.
  Vectors FactorsOf(size_t j) const { return spare_.From(states_ + j * unit_size_); }

  // Fills in exp(offset + the sum of weight(i) s_i) for each state of `count` units.
  template <class Weight>
  static HWY_INLINE void FillProducts(F32 offset, size_t count, Weight weight, Vectors out) {
    for (size_t i = 0; i < count; ++i) offset = hn::Sub(offset, weight(i));
    out.Set(0, ExpOfMinus(hn::Neg(offset)));
    for (size_t i = 0, half = 1; i < count; ++i, half *= 2) {
      const F32 factor = ExpOfMinus(hn::Neg(Twice(weight(i))));
      for (size_t x = 0; x < half; ++x) out.Set(half + x, hn::Mul(out[x], factor));
    }
  }

  // Each unit in turn doubles the table, by its field from the units before it.
  void WeighVisibleUnits() {
    table_.Set(0, hn::Set(kF32, 1));
    for (size_t i = 0, half = 1; i < n_; ++i, half *= 2) {
      const auto weight = [&](size_t k) HWY_ATTR { return Parameter(layout_.VisibleWeight(i, k)); };
      FillProducts(Parameter(i), i, weight, spare_);
      const F32 without_bias = ExpOfMinus(Twice(Parameter(i)));
      const Vectors table = table_;
      const Vectors field = spare_;
      for (size_t x = 0; x < half; ++x) {
        const F32 before = table[x];
        table.Set(half + x, hn::Mul(before, field[x]));
        table.Set(x, hn::Mul(before, hn::Mul(field[half - 1 - x], without_bias)));
      }
    }
  }

  void Factorise(size_t j) {
    const Vectors factors = FactorsOf(j);
    const auto low = [&](size_t i) HWY_ATTR { return Parameter(layout_.HiddenWeight(i, j)); };
    const auto high = [&](size_t i) HWY_ATTR { return low(kLowUnits + i); };
    FillProducts(hn::Zero(kF32), kLowUnits, low, factors);
    FillProducts(hn::Zero(kF32), n_ - kLowUnits, high, factors.From(kRow));
    // Dividing by the weight at a typical field keeps the product of many units in range.
    const F32 bias = Parameter(layout_.HiddenBias(j));
    F32 squares = hn::Mul(bias, bias);
    for (size_t i = 0; i < n_; ++i) squares = hn::MulAdd(low(i), low(i), squares);
    const F32 typical = hn::Sqrt(hn::Add(squares, hn::Set(kF32, 0.5F)));
    factors.Set(kRow + rows_, ExpOfMinus(hn::Sub(typical, bias)));
    factors.Set(kRow + rows_ + 1, ExpOfMinus(hn::Add(typical, bias)));
  }

  // The factors of e^f and of e^-f that the states of a row share.
  HWY_INLINE F32 OnFactor(Vectors unit, size_t row) const {
    return hn::Mul(unit[kRow + row], unit[kRow + rows_]);
  }
  HWY_INLINE F32 OffFactor(Vectors unit, size_t row) const {
    return hn::Mul(unit[kRow + rows_ - 1 - row], unit[kRow + rows_ + 1]);
  }

  // Returns the total weight.
  F32 SumOutHiddenUnits() {
    F32 total = hn::Zero(kF32);
    for (size_t row = 0; row < rows_; ++row) {
      const Vectors table = table_.From(row * kRow);
      F32 weights[kRow];
      HWY_UNROLL(16)
      for (size_t x = 0; x < kRow; ++x) weights[x] = table[x];
      for (size_t j = 0; j < layout_.hidden; ++j) {
        const Vectors unit = FactorsOf(j);
        const F32 on = OnFactor(unit, row);
        const F32 off = OffFactor(unit, row);
        HWY_UNROLL(16)
        for (size_t x = 0; x < kRow; ++x) {
          weights[x] =
              hn::Mul(weights[x], hn::MulAdd(on, unit[x], hn::Mul(off, unit[kRow - 1 - x])));
        }
      }
      F32 sum = hn::Zero(kF32);
      HWY_UNROLL(16)
      for (size_t x = 0; x < kRow; ++x) {
        table.Set(x, weights[x]);
        sum = hn::Add(sum, weights[x]);
      }
      total = hn::Add(total, sum);
    }
    return total;
  }

  // Leaves the model less the data in the table, and returns the loss. The data of an observed
  // state is shared among the states of the other units as the model would share it.
  F32 SubtractData(F32 total) {
    const size_t observed = lanes_.data.size();
    const F32 count = hn::Set(kF32, static_cast<float>(observed));
    const F32 scale = hn::Div(hn::Set(kF32, 1), total);
    const Vectors table = table_;
    // The sum is of logarithms relative to the uniform distribution, which keeps its rounding
    // small.
    F32 gain = hn::Zero(kF32);
    for (size_t x = 0; x < observed; ++x) {
      F32 weight = table[x];
      for (size_t y = x + observed; y < states_; y += observed) weight = hn::Add(weight, table[y]);
      const F32 p = hn::Max(hn::Mul(weight, scale), hn::Set(kF32, 1e-30F));
      const F32 share = Of(lanes_.data[x]);
      gain = hn::MulAdd(share, hn::Log(kF32, hn::Mul(p, count)), gain);
      const F32 factor = hn::NegMulAdd(hn::Div(share, p), scale, scale);
      for (size_t y = x; y < states_; y += observed) table.Set(y, hn::Mul(table[y], factor));
    }
    // The last factor is 1, unless the total has overflowed.
    return hn::Mul(hn::Sub(hn::Log(kF32, count), gain), hn::Mul(total, scale));
  }

  // Gives put(i, the sum of values[x] s_i) for each of `count` units, and returns the plain sum. It
  // uses up `values`.
  template <class Put>
  static HWY_INLINE F32 Fold(Vectors values, size_t count, Put put) {
    for (size_t i = count; i-- > 0;) {
      const size_t half = size_t{1} << i;
      F32 sum = hn::Zero(kF32);
      for (size_t x = 0; x < half; ++x) {
        sum = hn::Add(sum, hn::Sub(values[half + x], values[x]));
        values.Set(x, hn::Add(values[half + x], values[x]));
      }
      put(i, sum);
    }
    return values[0];
  }

  // The sums of the table times the chance that unit j is on, times each visible unit.
  void FindOnMoments(size_t j) {
    const Vectors unit = FactorsOf(j);
    const Vectors by_row = spare_;
    const Vectors by_column = spare_.From(rows_);
    F32 differences[kRow / 2];
    for (F32& difference : differences) difference = hn::Zero(kF32);
    for (size_t row = 0; row < rows_; ++row) {
      const Vectors table = table_.From(row * kRow);
      const F32 on = OnFactor(unit, row);
      const F32 off = OffFactor(unit, row);
      F32 sum = hn::Zero(kF32);
      // A state and the one with its low units flipped share a division.
      HWY_UNROLL(8)
      for (size_t x = 0; x < kRow / 2; ++x) {
        const size_t y = kRow - 1 - x;
        const F32 on_x = hn::Mul(on, unit[x]);
        const F32 on_y = hn::Mul(on, unit[y]);
        const F32 all_x = hn::MulAdd(off, unit[y], on_x);
        const F32 all_y = hn::MulAdd(off, unit[x], on_y);
        const F32 reciprocal = hn::Div(hn::Set(kF32, 1), hn::Mul(all_x, all_y));
        const F32 of_x = hn::Mul(hn::Mul(table[x], on_x), all_y);
        const F32 of_y = hn::Mul(hn::Mul(table[y], on_y), all_x);
        sum = hn::MulAdd(hn::Add(of_x, of_y), reciprocal, sum);
        differences[x] = hn::MulAdd(hn::Sub(of_x, of_y), reciprocal, differences[x]);
      }
      by_row.Set(row, sum);
    }
    const auto low = [&](size_t i, F32 sum) HWY_ATTR { SetSlope(layout_.HiddenWeight(i, j), sum); };
    const auto high = [&](size_t i, F32 sum) HWY_ATTR { low(kLowUnits + i, sum); };
    // The table sums to zero, so the bias's slope has nothing to be taken off.
    SetSlope(layout_.HiddenBias(j), Twice(Fold(by_row, n_ - kLowUnits, high)));
    for (size_t x = 0; x < kRow / 2; ++x) by_column.Set(x, differences[x]);
    low(kLowUnits - 1, hn::Neg(Fold(by_column, kLowUnits - 1, low)));
  }

  // It uses up the table.
  void FindVisibleMoments() {
    const Vectors table = table_;
    const Vectors signed_sums = spare_;
    for (size_t i = n_; i-- > 0;) {
      const size_t half = size_t{1} << i;
      for (size_t x = 0; x < half; ++x) {
        signed_sums.Set(x, hn::Sub(table[half + x], table[x]));
        table.Set(x, hn::Add(table[half + x], table[x]));
      }
      SetSlope(i, Fold(signed_sums, i, [&](size_t k, F32 sum) HWY_ATTR {
                 SetSlope(layout_.VisibleWeight(i, k), sum);
               }));
    }
  }

  LikelihoodLanes& lanes_;
  size_t first_lane_;
  size_t n_;
  SmallLayout layout_ = lanes_.layout;
  size_t states_ = size_t{1} << n_;
  size_t rows_ = states_ / kRow;
  size_t unit_size_ = kRow + rows_ + 2;
  Vectors table_{};  // A number for each state.
  Vectors spare_{};  // As many again.
};

void LaneLosses(LikelihoodLanes& lanes) {
  for (size_t first = 0; first < kLikelihoodLanes; first += kLanes32)
    LaneMachines(lanes, first).Evaluate();
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(LaneLosses);

// Returns the state's weight, and writes the mean, given the state, of what each parameter
// multiplies.
double WeighState(const LikelihoodLanes& lanes, size_t lane, size_t state,
                  std::vector<double>& statistics) {
  const SmallLayout layout = lanes.layout;
  const auto spin = [&](size_t i) { return (state >> i & 1) != 0 ? 1.0 : -1.0; };
  const auto term = [&](size_t p, double value) {
    return (statistics[p] = value) * lanes.parameters[p][lane];
  };
  double log_weight = 0;
  for (size_t i = 0; i < layout.visible; ++i) {
    log_weight += term(i, spin(i));
    for (size_t k = 0; k < i; ++k)
      log_weight += term(layout.VisibleWeight(i, k), spin(i) * spin(k));
  }
  for (size_t j = 0; j < layout.hidden; ++j) {
    double field = term(layout.HiddenBias(j), 1);
    for (size_t i = 0; i < layout.visible; ++i) field += term(layout.HiddenWeight(i, j), spin(i));
    log_weight += std::log(std::cosh(field));
    const double mean = statistics[layout.HiddenBias(j)] = std::tanh(field);
    for (size_t i = 0; i < layout.visible; ++i) statistics[layout.HiddenWeight(i, j)] *= mean;
  }
  return std::exp(log_weight);
}

void PlainLaneLosses(LikelihoodLanes& lanes) {
  const size_t states = size_t{1} << lanes.layout.visible;
  const size_t observed = lanes.data.size();
  std::vector<double> statistics(lanes.layout.size());
  for (size_t lane = 0; lane < kLikelihoodLanes; ++lane) {
    std::vector<double> marginal(observed);
    double total = 0;
    for (size_t state = 0; state < states; ++state) {
      const double weight = WeighState(lanes, lane, state, statistics);
      marginal[state % observed] += weight;
      total += weight;
    }
    double loss = 0;
    std::vector<double> gradient(statistics.size());
    for (size_t state = 0; state < states; ++state) {
      const double weight = WeighState(lanes, lane, state, statistics);
      const double of_data =
          lanes.data[state % observed][lane] * weight / marginal[state % observed];
      loss -= of_data * std::log(marginal[state % observed] / total);
      for (size_t p = 0; p < gradient.size(); ++p)
        gradient[p] += (weight / total - of_data) * statistics[p];
    }
    lanes.loss[lane] = static_cast<float>(loss);
    for (size_t p = 0; p < gradient.size(); ++p)
      lanes.gradient[p][lane] = static_cast<float>(gradient[p]);
  }
}

}  // namespace

LikelihoodLanes::LikelihoodLanes(SmallLayout units, size_t observed)
    : layout(units), parameters(layout.size()), gradient(layout.size()) {
  constexpr size_t kMostUnits = 20;
  Require(std::max(observed, kLowUnits) <= layout.visible && layout.visible <= kMostUnits,
          "LikelihoodLanes: {} visible units, of which {} are observed", layout.visible, observed);
  data.resize(size_t{1} << observed);
}

void EvaluateLanes(const Kernels& kernels, LikelihoodLanes& lanes) {
  // Each state has a logarithm and a few sums, and six operations for each hidden unit.
  const size_t work = 2 * kWorkOfExponential + 6 * lanes.layout.hidden;
  CountWork(kernels, Kernel::kTransform, (kLikelihoodLanes * work) << lanes.layout.visible);
  BOLTZLAB_DISPATCH(kernels, kTransform, LaneLosses, lanes);
}

}  // namespace boltzlab
#endif  // HWY_ONCE
