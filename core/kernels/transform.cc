#include "core/kernels/transform.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/transform.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

// The steps for the variables that tell the lanes of one vector apart.
template <bool kIntoSuperset>
HWY_INLINE F64 WithinVector(F64 sign, F64 values) {
  const U64 lane = hn::Iota(kU64, 0);
  HWY_UNROLL(3)
  for (size_t bit = 1; bit < kLanes64; bit *= 2) {
    const U64 partner = hn::Xor(lane, hn::Set(kU64, bit));
    const F64 from = hn::TableLookupLanes(values, hn::IndicesFromVec(kF64, partner));
    const auto superset = hn::RebindMask(kF64, hn::TestBit(lane, hn::Set(kU64, bit)));
    values = hn::IfThenElse(kIntoSuperset ? superset : hn::Not(superset),
                            hn::MulAdd(sign, from, values), values);
  }
  return values;
}

// The steps for the variables that tell kParts equal parts of the table apart. They are all taken
// in registers, so the table is read and written once for up to three variables.
template <bool kIntoSuperset, size_t kParts>
HWY_INLINE void AcrossParts(F64 sign, double* table, size_t part) {
  for (size_t i = 0; i < part; i += kLanes64) {
    F64 values[kParts];
    for (size_t p = 0; p < kParts; ++p) values[p] = hn::LoadU(kF64, table + p * part + i);
    if (part == kLanes64) {
      HWY_UNROLL(8)
      for (F64& vector : values) vector = WithinVector<kIntoSuperset>(sign, vector);
    }
    HWY_UNROLL(3)
    for (size_t bit = 1; bit < kParts; bit *= 2) {
      HWY_UNROLL(8)
      for (size_t p = 0; p < kParts; ++p) {
        if (((p & bit) != 0) == kIntoSuperset)
          values[p] = hn::MulAdd(sign, values[p ^ bit], values[p]);
      }
    }
    for (size_t p = 0; p < kParts; ++p) hn::StoreU(values[p], kF64, table + p * part + i);
  }
}

// Depth first, so that each part is finished while it is in a cache. The variables are still taken
// from the lowest to the highest, as the reference kernel takes them.
template <bool kIntoSuperset>
void Recurse(double sign, double* table, size_t size) {
  const size_t vectors = size / kLanes64;
  // Eighths, unless that would leave fewer than eight vectors to the last level.
  const size_t parts = vectors <= 8 ? vectors : std::min<size_t>(8, vectors / 8);
  const size_t part = size / parts;
  if (part > kLanes64) {
    for (size_t p = 0; p < parts; ++p) Recurse<kIntoSuperset>(sign, table + p * part, part);
  }
  const F64 signs = hn::Set(kF64, sign);
  if (parts == 1) AcrossParts<kIntoSuperset, 1>(signs, table, part);
  if (parts == 2) AcrossParts<kIntoSuperset, 2>(signs, table, part);
  if (parts == 4) AcrossParts<kIntoSuperset, 4>(signs, table, part);
  if (parts == 8) AcrossParts<kIntoSuperset, 8>(signs, table, part);
}

void Butterflies(bool into_superset, double sign, std::span<double> table) {
  (into_superset ? Recurse<true> : Recurse<false>)(sign, table.data(), table.size());
}

double Normalize(std::span<double> table) {
  F64 peaks = hn::LoadU(kF64, table.data());
  for (size_t i = 0; i < table.size(); i += kLanes64) {
    peaks = hn::Max(peaks, hn::LoadU(kF64, &table[i]));
  }
  const F64 peak = hn::MaxOfLanes(kF64, peaks);
  HWY_ALIGN double partial[kPartialSums];
  for (size_t part = 0; part < kPartialSums; part += kLanes64) {
    F64 sum = hn::Zero(kF64);
    for (size_t i = part; i < table.size(); i += kPartialSums) {
      const F64 weight = ExpOfNegative(hn::Sub(hn::LoadU(kF64, &table[i]), peak));
      hn::StoreU(weight, kF64, &table[i]);
      sum = hn::Add(sum, weight);
    }
    hn::Store(sum, kF64, partial + part);
  }
  const double total = AddPartialSums(partial);
  const F64 scale = hn::Set(kF64, 1 / total);
  for (size_t i = 0; i < table.size(); i += kLanes64) {
    hn::StoreU(hn::Mul(hn::LoadU(kF64, &table[i]), scale), kF64, &table[i]);
  }
  return hn::GetLane(peak) + std::log(total);
}

void Softpluses(std::span<const double> fields, std::span<double> sums) {
  for (size_t i = 0; i < fields.size(); i += kLanes64) {
    const F64 field = hn::LoadU(kF64, &fields[i]);
    const F64 softplus = hn::Add(hn::Max(field, hn::Zero(kF64)),
                                 hn::Log1p(kF64, ExpOfNegative(hn::Neg(hn::Abs(field)))));
    hn::StoreU(hn::Add(hn::LoadU(kF64, &sums[i]), softplus), kF64, &sums[i]);
  }
}

void Weigh(std::span<const double> weights, std::span<double> fields) {
  const F64 one = hn::Set(kF64, 1.0);
  for (size_t i = 0; i < fields.size(); i += kLanes64) {
    const F64 field = hn::LoadU(kF64, &fields[i]);
    const F64 small = ExpOfNegative(hn::Neg(hn::Abs(field)));
    const F64 on =
        hn::Div(hn::IfThenElse(hn::Lt(field, hn::Zero(kF64)), small, one), hn::Add(one, small));
    hn::StoreU(hn::Mul(hn::LoadU(kF64, &weights[i]), on), kF64, &fields[i]);
  }
}

// The sum of kCount terms, with the factors of the variables that tell them apart.
template <size_t kCount, class V, class Factor>
HWY_INLINE V SumOfTerms(const V* terms, Factor factor) {
  if constexpr (kCount == 1) {
    return terms[0];
  } else {
    return hn::MulAdd(factor(std::countr_zero(kCount) - 1),
                      SumOfTerms<kCount / 2>(terms + kCount / 2, factor),
                      SumOfTerms<kCount / 2>(terms, factor));
  }
}

// The means from k on, one in each lane, with the states kStates in registers at once. Each
// variable is summed out as soon as the terms of both of its values are known.
template <class D, size_t... kStates>
HWY_INLINE void ProductsInLanes(D d, std::index_sequence<kStates...> /*states*/, MixtureTable table,
                                std::span<const double* const> factors, size_t k, size_t width,
                                double* means) {
  constexpr size_t kCount = sizeof...(kStates);
  const size_t states = table.states;
  const size_t bits = factors.size() - table.on.size() / states;
  const auto factor = [&](size_t i) HWY_ATTR { return hn::LoadU(d, factors[i] + k); };
  hn::Vec<D> if_off[64];
  for (size_t first = 0; first < states; first += kCount) {
    const auto mean = [&](size_t i, size_t entry) HWY_ATTR {
      return hn::MulAdd(hn::Set(d, table.on[entry]), factor(i), hn::Set(d, table.off[entry]));
    };
    hn::Vec<D> terms[] = {mean(bits, first + kStates)...};
    for (size_t i = bits + 1, entry = first + states; i < factors.size(); ++i, entry += states)
      ((terms[kStates] = hn::Mul(terms[kStates], mean(i, entry + kStates))), ...);
    if (bits == 0) {
      (hn::StoreU(terms[kStates], d, means + (first + kStates) * width + k), ...);
      continue;
    }
    hn::Vec<D> sum = SumOfTerms<kCount>(terms, factor);
    size_t i = std::countr_zero(kCount);
    for (; (first >> i & 1) != 0; ++i) sum = hn::MulAdd(factor(i), sum, if_off[i]);
    if_off[i] = sum;
  }
  if (bits > 0) hn::StoreU(if_off[bits], d, means + k);
}

void Products(const MixtureTable& table, std::span<const double* const> factors, size_t width,
              double* means) {
  const auto in_lanes = [&](auto d) HWY_ATTR {
    for (size_t next = 0; next < width; next += hn::Lanes(d)) {
      const size_t k = std::min(next, width - hn::Lanes(d));  // The last two may overlap.
      table.states % 8 == 0
          ? ProductsInLanes(d, std::make_index_sequence<8>(), table, factors, k, width, means)
          : ProductsInLanes(d, std::make_index_sequence<1>(), table, factors, k, width, means);
    }
  };
  width >= kLanes64 ? in_lanes(kF64) : in_lanes(hn::CappedTag<double, 1>());
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(Butterflies);
HWY_EXPORT(Normalize);
HWY_EXPORT(Softpluses);
HWY_EXPORT(Weigh);
HWY_EXPORT(Products);

void PlainButterflies(bool into_superset, double sign, std::span<double> table) {
  for (size_t bit = 1; bit < table.size(); bit *= 2) {
    for (size_t first = 0; first < table.size(); first += 2 * bit) {
      for (size_t s = first; s < first + bit; ++s) {
        if (into_superset) {
          table[s + bit] += sign * table[s];
        } else {
          table[s] += sign * table[s + bit];
        }
      }
    }
  }
}

double PlainNormalize(std::span<double> table) {
  const double peak = std::ranges::max(table);
  double total = 0;
  for (double& value : table) total += value = std::exp(value - peak);
  for (double& value : table) value /= total;
  return peak + std::log(total);
}

void PlainSoftpluses(std::span<const double> fields, std::span<double> sums) {
  for (size_t i = 0; i < fields.size(); ++i) sums[i] += Softplus(fields[i]);
}

void PlainWeigh(std::span<const double> weights, std::span<double> fields) {
  for (size_t i = 0; i < fields.size(); ++i) fields[i] = weights[i] * Sigmoid(fields[i]);
}

void PlainProducts(const MixtureTable& table, std::span<const double* const> factors, size_t width,
                   double* means) {
  const size_t bits = factors.size() - table.on.size() / table.states;
  for (size_t k = 0; k < width; ++k) {
    std::vector<double> terms(table.states, 1);
    for (size_t entry = 0; const double* factor : factors.subspan(bits)) {
      for (double& term : terms) term *= table.off[entry] + table.on[entry] * factor[k], ++entry;
    }
    for (size_t i = bits; i-- > 0; terms.resize(terms.size() / 2)) {
      for (size_t s = 0; s < terms.size() / 2; ++s)
        terms[s] += factors[i][k] * terms[terms.size() / 2 + s];
    }
    for (size_t s = 0; s < terms.size(); ++s) means[s * width + k] = terms[s];
  }
}

// A table smaller than the widest vector goes to the reference kernel, on every target alike.
Kernels KernelsFor(const Kernels& kernels, size_t entries) {
  Require(std::has_single_bit(entries), "a table of states cannot have {} entries", entries);
  return entries < 8 ? ReferenceOf(kernels) : kernels;
}

}  // namespace

void Apply(const Kernels& kernels, Transform transform, std::span<double> table) {
  const bool into_superset =
      transform == Transform::kSubsetSum || transform == Transform::kSubsetMoebius;
  const bool sum = transform == Transform::kSubsetSum || transform == Transform::kSupersetSum;
  CountWork(kernels, Kernel::kTransform,
            kWorkOfDouble * std::countr_zero(table.size()) * table.size() / 2);
  BOLTZLAB_DISPATCH(KernelsFor(kernels, table.size()), kTransform, Butterflies, into_superset,
                    sum ? 1.0 : -1.0, table);
}

double Softmax(const Kernels& kernels, std::span<double> table) {
  CountWork(kernels, Kernel::kTransform, kWorkOfDouble * kWorkOfExponential * table.size());
  return BOLTZLAB_DISPATCH(KernelsFor(kernels, table.size()), kTransform, Normalize, table);
}

void AddSoftplus(const Kernels& kernels, std::span<const double> fields, std::span<double> sums) {
  Require(fields.size() == sums.size(), "AddSoftplus: {} fields for {} sums", fields.size(),
          sums.size());
  CountWork(kernels, Kernel::kTransform, kWorkOfDouble * 2 * kWorkOfExponential * fields.size());
  BOLTZLAB_DISPATCH(KernelsFor(kernels, fields.size()), kTransform, Softpluses, fields, sums);
}

void WeighSigmoids(const Kernels& kernels, std::span<const double> weights,
                   std::span<double> fields) {
  Require(weights.size() == fields.size(), "WeighSigmoids: {} weights for {} fields",
          weights.size(), fields.size());
  CountWork(kernels, Kernel::kTransform, kWorkOfDouble * kWorkOfExponential * fields.size());
  BOLTZLAB_DISPATCH(KernelsFor(kernels, fields.size()), kTransform, Weigh, weights, fields);
}

void MeanProducts(const Kernels& kernels, const MixtureTable& table,
                  std::span<const double* const> factors, std::span<double> means) {
  const size_t width =
      means.size() / (factors.size() * table.states > table.on.size() ? 1 : table.states);
  CountWork(kernels, Kernel::kTransform, kWorkOfDouble * width * 2 * table.on.size());
  BOLTZLAB_DISPATCH(kernels, kTransform, Products, table, factors, width, means.data());
}

}  // namespace boltzlab
#endif  // HWY_ONCE
