#include "core/kernels/couplings.h"

#include <cmath>

#include "core/base/check.h"

namespace boltzlab {
namespace {

// Up to this sum of absolute weights, no weight is rounded by more than 2^-16.
constexpr double kLargestTotal = 0x1p15;

double AbsoluteSum(std::span<const float> weights) {
  double total = 0;
  for (const float weight : weights) total += std::abs(weight);
  return total;
}

void AddUnit(std::span<const float> weights, Grouping grouping, InputTables& tables) {
  // A power of two that keeps any sum below 2^30, with a bit to spare for the roundings.
  const int exponent = std::ilogb(std::max(AbsoluteSum(weights), 0x1p-30)) - 29;
  const double steps_in_one = std::ldexp(1.0, -exponent);
  tables.units.push_back({std::ldexp(1.0F, exponent), tables.groups.size()});
  const auto add_table = [&](uint32_t group) {
    tables.groups.push_back(group);
    tables.sums.resize(tables.groups.size() * grouping.states());
  };
  for (size_t j = 0; j < weights.size(); ++j) {
    if (weights[j] == 0) continue;
    const uint32_t group = grouping.GroupOf(j);
    if (tables.groups.empty() || tables.groups.back() != group) add_table(group);
    const auto weight =
        static_cast<int32_t>(weights[j] * steps_in_one + std::copysign(0.5, weights[j]));
    const auto bit = static_cast<int32_t>(grouping.BitOf(j));
    const std::span<int32_t> table = std::span(tables.sums).last(grouping.states());
    for (int32_t state = 0; state < std::ssize(table); ++state) {
      table[state] += (state & 1 << bit) != 0 ? weight : 0;
    }
  }
  add_table(InputTables::kEnd);
}

}  // namespace

Couplings::Couplings(std::span<const double> weights, size_t units) : weights_(units, units) {
  Require(weights.size() == units * units, "Couplings: {} weights for {} units", weights.size(),
          units);
  for (size_t i = 0; i < units; ++i) {
    std::copy_n(&weights[i * units], units, weights_[i]);
    fits_tables_ = fits_tables_ && AbsoluteSum({weights_[i], units}) < kLargestTotal;
  }
}

const InputTables& Couplings::Tables(Grouping grouping) const {
  Require(fits_tables_, "Couplings: a unit's absolute weights sum to over {}", kLargestTotal);
  Lazy& lazy = by_bits_.at(grouping.bits - 1);
  std::call_once(lazy.built, [&] {
    // Room for a dense model. Pages that a sparse one never touches cost nothing.
    lazy.tables.sums.reserve(units() * (grouping.GroupsFor(units()) + 1) * grouping.states());
    for (size_t i = 0; i < units(); ++i) AddUnit({weights_[i], units()}, grouping, lazy.tables);
  });
  return lazy.tables;
}

}  // namespace boltzlab
