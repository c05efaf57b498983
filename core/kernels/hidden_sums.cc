#include "core/kernels/hidden_sums.h"

#include <bit>
#include <cmath>

#include "core/base/check.h"
#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/hidden_sums.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

// The variables that tell the first kPartialSums states apart.
constexpr size_t kLowVariables = 3;

// One unit's odds in every state. Each variable doubles the part that is filled.
HWY_INLINE void FillOdds(const double* factors, size_t n, double* odds) {
  odds[0] = factors[n];
  for (size_t i = 0, half = 1; i < n; ++i, half *= 2) {
    if (i < kLowVariables) {
      for (size_t x = 0; x < half; ++x) odds[half + x] = odds[x] * factors[i];
      continue;
    }
    const F64 factor = hn::Set(kF64, factors[i]);
    for (size_t x = 0; x < half; x += kLanes64) {
      hn::Store(hn::Mul(hn::Load(kF64, odds + x), factor), kF64, odds + half + x);
    }
  }
}

// Adds the upper half of `table` to the lower, and returns the upper half's sum.
HWY_INLINE double FoldInHalf(double* table, size_t half) {
  HWY_ALIGN double partial[kPartialSums];
  for (size_t part = 0; part < kPartialSums; part += kLanes64) {
    F64 sum = hn::Zero(kF64);
    for (size_t x = part; x < half; x += kPartialSums) {
      const F64 upper = hn::Load(kF64, table + half + x);
      hn::Store(hn::Add(hn::Load(kF64, table + x), upper), kF64, table + x);
      sum = hn::Add(sum, upper);
    }
    hn::Store(sum, kF64, partial + part);
  }
  return AddPartialSums(partial);
}

void MultiplyByUnits(std::span<const double> factors, std::span<double> weights) {
  const size_t n = std::countr_zero(weights.size());
  AlignedVector<double> odds(weights.size());
  for (size_t unit = 0; unit < factors.size(); unit += n + 1) {
    FillOdds(&factors[unit], n, odds.data());
    for (size_t x = 0; x < weights.size(); x += kLanes64) {
      const F64 weight = hn::LoadU(kF64, &weights[x]);
      hn::StoreU(hn::MulAdd(weight, hn::Load(kF64, &odds[x]), weight), kF64, &weights[x]);
    }
  }
}

void MomentsOfUnits(std::span<const double> factors, std::span<const double> mass,
                    std::span<double> moments) {
  const size_t n = std::countr_zero(mass.size());
  AlignedVector<double> off(mass.size());
  for (size_t unit = 0; unit < factors.size(); unit += n + 1) {
    FillOdds(&factors[unit], n, off.data());
    for (size_t x = 0; x < mass.size(); x += kLanes64) {
      const F64 total = hn::Add(hn::Load(kF64, &off[x]), hn::Set(kF64, 1.0));
      hn::Store(hn::Div(hn::LoadU(kF64, &mass[x]), total), kF64, &off[x]);
    }
    for (size_t i = n; i-- > 0;) {
      const size_t half = size_t{1} << i;
      double sum = i < kLowVariables ? 0 : FoldInHalf(off.data(), half);
      for (size_t x = 0; x < half && i < kLowVariables; ++x) {
        sum += off[half + x];
        off[x] += off[half + x];
      }
      moments[unit + i] = sum;
    }
    moments[unit + n] = off[0];
  }
}

double WeighLogs(std::span<const double> mass, std::span<const double> weights) {
  HWY_ALIGN double partial[kPartialSums];
  for (size_t part = 0; part < kPartialSums; part += kLanes64) {
    F64 sum = hn::Zero(kF64);
    for (size_t x = part; x < mass.size(); x += kPartialSums) {
      sum = hn::MulAdd(hn::LoadU(kF64, &mass[x]), hn::Log(kF64, hn::LoadU(kF64, &weights[x])), sum);
    }
    hn::Store(sum, kF64, partial + part);
  }
  return AddPartialSums(partial);
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(MultiplyByUnits);
HWY_EXPORT(MomentsOfUnits);
HWY_EXPORT(WeighLogs);

double OddsIn(size_t state, std::span<const double> factors) {
  double odds = factors.back();
  for (size_t i = 0; i + 1 < factors.size(); ++i) odds *= (state >> i & 1) != 0 ? factors[i] : 1;
  return odds;
}

void PlainMultiplyByUnits(std::span<const double> factors, std::span<double> weights) {
  const size_t n = std::countr_zero(weights.size());
  for (size_t unit = 0; unit < factors.size(); unit += n + 1) {
    for (size_t x = 0; x < weights.size(); ++x) {
      weights[x] *= 1 + OddsIn(x, factors.subspan(unit, n + 1));
    }
  }
}

void PlainMomentsOfUnits(std::span<const double> factors, std::span<const double> mass,
                         std::span<double> moments) {
  const size_t n = std::countr_zero(mass.size());
  std::ranges::fill(moments, 0);
  for (size_t unit = 0; unit < factors.size(); unit += n + 1) {
    for (size_t x = 0; x < mass.size(); ++x) {
      const double off = mass[x] / (1 + OddsIn(x, factors.subspan(unit, n + 1)));
      for (size_t i = 0; i < n; ++i) moments[unit + i] += (x >> i & 1) != 0 ? off : 0;
      moments[unit + n] += off;
    }
  }
}

double PlainWeighLogs(std::span<const double> mass, std::span<const double> weights) {
  double sum = 0;
  for (size_t x = 0; x < mass.size(); ++x) sum += mass[x] * std::log(weights[x]);
  return sum;
}

// Two operations for each unit in each state.
size_t WorkOfUnits(size_t factors, size_t states) {
  return kWorkOfDouble * 2 * states * factors / (std::countr_zero(states) + 1);
}

// A table smaller than the widest vector goes to the twin, on every target alike.
Kernels ForTable(const Kernels& kernels, size_t states, size_t factors) {
  Require(std::has_single_bit(states) && factors % (std::countr_zero(states) + 1) == 0,
          "{} factors do not suit a table of {} states", factors, states);
  return states < 8 ? TwinOf(kernels) : kernels;
}

}  // namespace

void SumOutUnits(const Kernels& kernels, std::span<const double> factors,
                 std::span<double> weights) {
  CountWork(kernels, Kernel::kTransform, WorkOfUnits(factors.size(), weights.size()));
  BOLTZLAB_DISPATCH(ForTable(kernels, weights.size(), factors.size()), kTransform, MultiplyByUnits,
                    factors, weights);
}

void OffMoments(const Kernels& kernels, std::span<const double> factors,
                std::span<const double> mass, std::span<double> moments) {
  Require(moments.size() == factors.size(), "OffMoments: {} moments for {} factors", moments.size(),
          factors.size());
  CountWork(kernels, Kernel::kTransform, 2 * WorkOfUnits(factors.size(), mass.size()));
  BOLTZLAB_DISPATCH(ForTable(kernels, mass.size(), factors.size()), kTransform, MomentsOfUnits,
                    factors, mass, moments);
}

double SumOfLogs(const Kernels& kernels, std::span<const double> mass,
                 std::span<const double> weights) {
  Require(mass.size() == weights.size(), "SumOfLogs: {} masses for {} weights", mass.size(),
          weights.size());
  CountWork(kernels, Kernel::kTransform, kWorkOfDouble * kWorkOfExponential * mass.size());
  return BOLTZLAB_DISPATCH(ForTable(kernels, mass.size(), 0), kTransform, WeighLogs, mass, weights);
}

}  // namespace boltzlab
#endif  // HWY_ONCE
