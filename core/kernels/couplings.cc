#include "core/kernels/couplings.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"

namespace boltzlab {
namespace {

// Up to this sum of absolute weights, no weight is rounded by more than 2^-16.
constexpr double kLargestTotal = 0x1p15;

using Links = std::span<const Couplings::Link>;

double AbsoluteSum(Links links) {
  double total = 0;
  for (const Couplings::Link link : links) total += std::abs(link.weight);
  return total;
}

bool FitsTable(Links links) { return AbsoluteSum(links) < kLargestTotal; }

void AddUnit(Links links, Grouping grouping, InputTables& tables) {
  // A power of two that keeps any sum below 2^30, with a bit to spare for the roundings.
  const int exponent = std::ilogb(std::max(AbsoluteSum(links), 0x1p-30)) - 29;
  const double steps_in_one = std::ldexp(1.0, -exponent);
  tables.units.push_back({std::ldexp(1.0F, exponent), tables.groups.size()});
  const auto add_table = [&](uint32_t group) {
    tables.groups.push_back(group);
    tables.sums.resize(tables.groups.size() * grouping.states());
  };
  for (const auto [j, real] : links) {
    const uint32_t group = grouping.GroupOf(j);
    if (tables.groups.empty() || tables.groups.back() != group) add_table(group);
    const auto weight = static_cast<int32_t>(real * steps_in_one + std::copysign(0.5, real));
    const auto bit = static_cast<int32_t>(grouping.BitOf(j));
    const std::span<int32_t> table = std::span(tables.sums).last(grouping.states());
    for (int32_t state = 0; state < std::ssize(table); ++state) {
      table[state] += (state & 1 << bit) != 0 ? weight : 0;
    }
  }
  add_table(InputTables::kEnd);
}

// The largest size that the sum of an entry from each of these tables can have.
double Reach(std::span<const int32_t> sums) {
  constexpr size_t kStates = RoughTables::kGrouping.states();
  double lowest = 0;
  double highest = 0;
  for (size_t first = 0; first < sums.size(); first += kStates) {
    lowest += std::ranges::min(sums.subspan(first, kStates));
    highest += std::ranges::max(sums.subspan(first, kStates));
  }
  return std::max(highest, -lowest);
}

void AddRoughUnit(const InputTables::Unit& unit, RoughTables& rough) {
  constexpr size_t kStates = RoughTables::kGrouping.states();
  constexpr double kLargest = 30'000;
  // Finer steps than these would be lost in the roundings of floats.
  constexpr double kLargestScale = 0x1p14;
  constexpr double kMostFineness = 16;
  size_t tables = 0;
  while (rough.exact->groups[unit.first_table + tables] != InputTables::kEnd) ++tables;
  const auto sums =
      std::span(rough.exact->sums).subspan(unit.first_table * kStates, tables * kStates);
  const double reach = std::max(Reach(sums), kLargest / kLargestScale / unit.step);
  double run_reach = reach / kMostFineness;
  for (size_t first = 0; first < sums.size(); first += RoughTables::kRun * kStates) {
    const size_t count = std::min(RoughTables::kRun * kStates, sums.size() - first);
    run_reach = std::max(run_reach, Reach(sums.subspan(first, count)));
  }
  rough.units.push_back({tables, static_cast<float>(kLargest / reach / unit.step),
                         static_cast<float>(reach / run_reach)});
  const double factor = kLargest / run_reach;
  std::ranges::transform(sums, &rough.sums[unit.first_table * kStates], [&](double sum) {
    return static_cast<int16_t>(sum * factor + std::copysign(0.5, sum));
  });
}

}  // namespace

Couplings::Couplings(std::span<const double> weights, size_t units) : links_(units) {
  Require(weights.size() == units * units, "Couplings: {} weights for {} units", weights.size(),
          units);
  for (size_t i = 0; i < units; ++i) {
    for (uint32_t j = 0; j < units; ++j) {
      const double weight = weights[i * units + j];
      if (weight != 0) links_[i].push_back({j, weight});
    }
  }
  fits_tables_ = std::ranges::all_of(links_, FitsTable);
}

Couplings::Couplings(size_t units, std::span<const Pair> pairs) : links_(units) {
  std::vector<uint32_t> degrees(units);
  for (const Pair& pair : pairs) ++degrees.at(pair.a), ++degrees.at(pair.b);
  for (size_t i = 0; i < units; ++i) links_[i].reserve(degrees[i]);
  for (const auto [a, b, weight] : pairs) {
    Require(a < b && b < units, "Couplings: pair ({}, {}) needs a < b < {}", a, b, units);
    Require((links_[a].empty() || links_[a].back().unit < b) &&
                (links_[b].empty() || links_[b].back().unit < a),
            "Couplings: pair ({}, {}) is out of order", a, b);
    if (weight == 0) continue;
    links_[a].push_back({b, weight});
    links_[b].push_back({a, weight});
  }
  fits_tables_ = std::ranges::all_of(links_, FitsTable);
}

size_t Couplings::CountLinks() const {
  size_t count = 0;
  for (const std::vector<Link>& links : links_) count += links.size();
  return count;
}

const InputTables& Couplings::Tables(Grouping grouping) const {
  Require(fits_tables_, "Couplings: a unit's absolute weights sum to over {}", kLargestTotal);
  Lazy<InputTables>& lazy = by_bits_.at(grouping.bits - 1);
  std::call_once(lazy.built, [&] {
    size_t most = 0;
    for (const Links links : links_)
      most += std::min(links.size(), grouping.GroupsFor(units())) + 1;
    lazy.tables.sums.reserve(most * grouping.states());
    for (const Links links : links_) AddUnit(links, grouping, lazy.tables);
  });
  return lazy.tables;
}

const RoughTables& Couplings::Rough() const {
  std::call_once(rough_.built, [&] {
    RoughTables& rough = rough_.tables;
    rough.exact = &Tables(RoughTables::kGrouping);
    rough.sums.resize(rough.exact->sums.size());
    for (const InputTables::Unit& unit : rough.exact->units) AddRoughUnit(unit, rough);
  });
  return rough_.tables;
}

}  // namespace boltzlab
