#include "core/model/compiled_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/kernels/energy.h"
#include "core/kernels/gibbs.h"

namespace boltzlab {
namespace {

std::vector<Couplings::Pair> PairsOf(const BoltzmannMachine& machine) {
  std::vector<Couplings::Pair> pairs;
  pairs.reserve(machine.edges().size());
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    pairs.push_back({a, b, machine.weights()[e++]});
  }
  return pairs;
}

}  // namespace

CompiledModel::Shared::Shared(const BoltzmannMachine& machine)
    : schema(machine.schema()),
      has_hidden_edges(machine.HasHiddenEdges()),
      couplings(machine.units(), PairsOf(machine)),
      inputs(machine.units()) {
  for (size_t unit = 0; unit < inputs.size(); ++unit) {
    const std::span<const Link> links = couplings.links(unit);
    Inputs& own = inputs[unit];
    const size_t range = links.empty() ? 0 : links.back().unit + 1 - links[0].unit;
    if (range < 2 * links.size()) own.dense.resize(range);
    for (const auto [other, weight] : links) {
      own.strength += std::abs(weight);
      own.mean += weight / 2;
      if (!own.dense.empty()) own.dense[other - links[0].unit] = weight;
    }
  }
}

CompiledModel::CompiledModel(const BoltzmannMachine& machine)
    : biases_(machine.biases().begin(), machine.biases().end()),
      float_biases_(biases_.begin(), biases_.end()) {
  const auto shared = std::make_shared<Shared>(machine);
  shared_ = shared;
  shared->one_hot_groups = FindOneHotGroups(*this);
}

CompiledModel CompiledModel::WithBiases(std::span<const double> biases) const {
  CompiledModel changed = *this;
  changed.biases_.assign(biases.begin(), biases.end());
  changed.float_biases_.assign(biases.begin(), biases.end());
  return changed;
}

double CompiledModel::Weight(size_t a, size_t b) const {
  const auto found = std::ranges::lower_bound(links(a), b, {}, &Link::unit);
  return found != links(a).end() && found->unit == b ? found->weight : 0;
}

std::vector<double> CompiledModel::Fields(std::span<const uint64_t> row) const {
  std::vector<double> fields = biases_;
  ForEachOne(row, [&](size_t unit) { Spread(unit, 1, fields); });
  return fields;
}

double CompiledModel::Exponent(std::span<const uint64_t> row,
                               std::span<const double> fields) const {
  double exponent = 0;  // The fields count each edge between two ones twice.
  ForEachOne(row, [&](size_t i) { exponent += (biases_[i] + fields[i]) / 2; });
  return exponent;
}

void CompiledModel::Spread(size_t unit, double change, std::vector<double>& fields) const {
  const std::vector<double>& dense = shared_->inputs[unit].dense;
  if (dense.empty()) {
    for (const auto [other, weight] : links(unit)) fields[other] += change * weight;
    return;
  }
  double* sums = &fields[links(unit)[0].unit];
  const double* weights = dense.data();
  const size_t count = dense.size();
#pragma omp simd
  for (size_t k = 0; k < count; ++k) sums[k] += change * weights[k];
}

void CompiledModel::Sweep(const Kernels& kernels, size_t sweeps, Rng rng, BitMatrix& chains) const {
  if (one_hot_groups().empty()) {
    GibbsSweeps(kernels, couplings(), float_biases_, {sweeps}, rng, chains.mutable_view());
    return;
  }
  // At the end of any path, annealing sweeps the model itself.
  const BlockMixture all{AllUnits(), {1}, std::vector<float>(units()), {0}, one_hot_groups()};
  const std::vector<float> betas(sweeps + 1, 1);
  std::vector<double> work(chains.rows());
  AnnealChains(kernels, couplings(), float_biases_, {{&all, 1}, betas}, rng, chains.mutable_view(),
               work);
}

std::vector<double> CompiledModel::LogWeights(const Kernels& kernels, BitRows rows) const {
  std::vector<float> energies(rows.rows);
  FreeEnergies(kernels, couplings(), float_biases_, rows, energies);
  std::vector<double> logs(rows.rows);
  std::ranges::transform(energies, logs.begin(), std::negate());
  return logs;
}

Units CompiledModel::AllUnits() const {
  Units all(units());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::vector<Units> CompiledModel::Components(const Units& units) const {
  std::vector<uint8_t> waiting(biases_.size());
  for (const uint32_t unit : units) waiting[unit] = 1;
  std::vector<Units> components;
  for (const uint32_t start : units) {
    if (std::exchange(waiting[start], 0) == 0) continue;
    Units& component = components.emplace_back(1, start);
    for (size_t next = 0; next < component.size() && component.size() < units.size(); ++next) {
      for (const Link& link : links(component[next])) {
        if (std::exchange(waiting[link.unit], 0) != 0) component.push_back(link.unit);
      }
    }
    std::ranges::sort(component);
  }
  return components;
}

BoltzmannMachine CompiledModel::MachineOn(const Units& units,
                                          std::span<const double> fields) const {
  std::vector<Edge> edges;
  std::vector<double> weights;
  for (uint32_t a = 0; a < units.size(); ++a) {
    const std::span<const Link> around = links(units[a]);
    auto place = units.begin() + a;
    for (auto link = std::ranges::upper_bound(around, units[a], {}, &Link::unit);
         link != around.end(); ++link) {
      if (*place < link->unit) ++place;  // In a dense part, it is the next.
      if (place != units.end() && *place < link->unit) {
        place = std::lower_bound(place, units.end(), link->unit);
      }
      if (place == units.end()) break;
      if (*place != link->unit) continue;
      edges.push_back({a, static_cast<uint32_t>(place - units.begin())});
      weights.push_back(link->weight);
    }
  }
  const size_t shown = std::ranges::lower_bound(units, visible()) - units.begin();
  const size_t unseen = shown > 0 ? units.size() - shown : 0;
  BoltzmannMachine machine(units.size() - unseen, unseen, edges);
  for (size_t i = 0; i < units.size(); ++i) machine.biases()[i] = fields[units[i]];
  std::ranges::copy(weights, machine.weights().begin());  // Links rise, so the edges were sorted.
  return machine;
}

ChainState::ChainState(const CompiledModel& model, std::span<const uint64_t> row)
    : model_(model), bits_(1, model.units()), fields_(model.Fields(row)) {
  std::ranges::copy(row, bits_.mutable_view().data);
}

void ChainState::Set(size_t unit, bool value) {
  if (value == on(unit)) return;
  bits_.Set(0, unit, value);
  model_.Spread(unit, value ? 1 : -1, fields_);
}

void ChainState::CopyTo(size_t r, BitMatrix& rows) const {
  const std::span<uint64_t> row = rows.mutable_view().row(r);
  std::copy_n(bits_.view().data, row.size(), row.begin());
  row.back() &= ~uint64_t{0} >> (64 * row.size() - rows.columns());
}

size_t ChainState::LevelOf(size_t variable) const {
  const VariableBits bits = model_.schema()[variable];
  size_t level = 0;
  for (size_t k = 0; k < bits.count; ++k) {
    if (on(bits.first + k)) level = bits.kind == VariableKind::kOrdinal ? k + 1 : k;
  }
  return level;
}

void ChainState::SetLevel(size_t variable, size_t level) {
  const VariableBits bits = model_.schema()[variable];
  for (size_t k = 0; k < bits.count; ++k) Set(bits.first + k, bits.IsOn(level, k));
}

// No edge joins the bits of one variable, so their fields do not depend on its level.
std::span<double> ChainState::Logits(size_t variable) {
  const VariableBits bits = model_.schema()[variable];
  const auto own = std::span(fields_).subspan(bits.first, bits.count);
  logits_.resize(bits.levels());
  if (bits.kind == VariableKind::kCategorical) {
    std::ranges::copy(own, logits_.begin());
  } else {
    logits_[0] = 0;
    std::partial_sum(own.begin(), own.end(), logits_.begin() + 1);
  }
  return logits_;
}

void ChainState::Redraw(size_t variable, Rng& rng) {
  const std::span<double> totals = Logits(variable);
  const double peak = std::ranges::max(totals);
  double total = 0;
  for (double& value : totals) value = total += value < peak ? std::exp(value - peak) : 1;
  SetLevel(variable, std::upper_bound(totals.begin(), totals.end() - 1, total * rng.Uniform()) -
                         totals.begin());
}

}  // namespace boltzlab
