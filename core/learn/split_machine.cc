#include "core/learn/split_machine.h"

#include <algorithm>
#include <utility>

#include "core/kernels/contrastive.h"
#include "core/kernels/cooccurrence.h"
#include "core/kernels/products.h"

namespace boltzlab {
namespace {

// The dense kernels are the faster ones for so few units, or if so many of the pairs are edges.
constexpr size_t kMostUnitsAlwaysDense = 128;
constexpr double kDenseShareOfPairs = 0.1;

// Makes each of the first `rows` rows of `fields` a copy of `bias`.
void FillWithBias(const Padded<float>& bias, size_t rows, Padded<float>& fields) {
  if (fields.rows() < rows) fields = Padded<float>(rows, bias.columns());
  for (size_t r = 0; r < rows; ++r) std::copy_n(bias[0], bias.stride(), fields[r]);
}

void Reshape(size_t rows, size_t columns, BitMatrix& bits) {
  if (bits.rows() != rows || bits.columns() != columns) bits = BitMatrix(rows, columns);
}

Phase PhaseOf(StateBatch& batch, size_t rows) {
  Reshape(batch.states.columns(), rows, batch.transposed);
  const MutableBitRows on = batch.transposed.mutable_view();
  TransposeBits(batch.states.view().Slice(0, rows), on.data, on.words());
  return {on, &batch.means};
}

}  // namespace

SplitMachine::SplitMachine(const Kernels& kernels, const BoltzmannMachine& machine)
    : kernels_(kernels) {
  // A hidden unit is summed unless an earlier neighbour is. The edges come in order.
  std::vector<bool> is_summed(machine.visible(), false);
  is_summed.resize(machine.units(), true);
  for (const auto [a, b] : machine.edges()) is_summed[b] = is_summed[b] && !is_summed[a];
  uint32_t n = 0;
  uint32_t m = 0;
  for (const bool sum : is_summed)
    places_.push_back(sum ? Place{kSummedBias, 0, m++} : Place{kSampledBias, 0, n++});

  const auto is_lateral = [&](Edge edge) { return !is_summed[edge.a] && !is_summed[edge.b]; };
  const size_t lateral = std::ranges::count_if(machine.edges(), is_lateral);
  const bool dense = n <= kMostUnitsAlwaysDense ||
                     static_cast<double>(lateral) > kDenseShareOfPairs * n * (n - 1) / 2;
  if (lateral > 0 && dense) lateral_mask_ = Padded<float>(n, n);
  if (lateral > 0 && !dense) links_.resize(n);
  if (machine.edges().size() - lateral < size_t{n} * m) between_mask_ = Padded<float>(n, m);
  parts_ = {{{1, n}, {1, m}, {n, m}, dense ? lateral_mask_ : Padded<float>(1, lateral)}};

  for (uint32_t link = 0; const Edge edge : machine.edges()) {
    uint32_t i = places_[edge.a].column;
    uint32_t j = places_[edge.b].column;
    if (is_lateral(edge)) lateral_edges_.push_back({i, j});
    if (!is_lateral(edge)) {
      if (is_summed[edge.a]) std::swap(i, j);
      if (between_mask_.rows() > 0) between_mask_[i][j] = 1;
      places_.push_back({kBetween, i, j});
    } else if (dense) {
      lateral_mask_[i][j] = lateral_mask_[j][i] = 1;
      places_.push_back({kLateral, i, j});
    } else {
      links_[i].push_back({j, link});
      links_[j].push_back({i, link});
      places_.push_back({kLateral, 0, link++});
    }
  }
  SetParameters(machine.parameters());
}

void SplitMachine::SetParameters(std::span<const double> parameters) {
  for (size_t k = 0; const auto [part, i, j] : places_) {
    parts_[part][i][j] = static_cast<float>(parameters[k++]);
    if (part == kLateral && dense_lateral()) parts_[part][j][i] = parts_[part][i][j];
  }
}

void SplitMachine::Gather(const Parts& parts, std::span<double> values) const {
  for (size_t k = 0; const auto [part, i, j] : places_) values[k++] = parts[part][i][j];
}

BitMatrix SplitMachine::SampledOf(BitMatrix states) const {
  std::vector<size_t> units;
  for (size_t i = 0; i < states.columns(); ++i) {
    if (places_[i].part == kSampledBias) units.push_back(i);
  }
  if (units.back() + 1 == units.size()) return states.FirstColumns(units.size());
  states.KeepColumns(units);
  return states;
}

float SplitMachine::Lateral(const Parts& parts, size_t edge) const {
  const auto [a, b] = lateral_edges_[edge];
  return dense_lateral() ? parts[kLateral][a][b] : parts[kLateral][0][edge];
}

void SplitMachine::SetLateral(size_t edge, float weight) {
  const auto [a, b] = lateral_edges_[edge];
  if (dense_lateral()) {
    parts_[kLateral][a][b] = parts_[kLateral][b][a] = weight;
  } else {
    parts_[kLateral][0][edge] = weight;
  }
}

void SplitMachine::AddLateralInputs(BitRows states, Padded<float>& fields) const {
  if (dense_lateral()) AddInputs(kernels_, states, parts_[kLateral], fields);
  for (size_t r = 0; r < states.rows && !links_.empty(); ++r) {
    ForEachOne(states.row(r), [&](size_t i) {
      for (const auto [unit, edge] : links_[i]) fields[r][unit] += parts_[kLateral][0][edge];
    });
  }
}

void SplitMachine::FindSummedFields(StateBatch& batch) const {
  if (summed() == 0) return;
  FillWithBias(parts_[kSummedBias], batch.states.rows(), batch.means);
  AddInputs(kernels_, batch.states.view(), parts_[kBetween], batch.means);
}

void SplitMachine::ActivateSummed(StateBatch& batch, Rng* rng) const {
  if (summed() == 0) return;
  if (rng != nullptr) {
    Reshape(batch.states.rows(), summed(), batch.summed);
    SampleLayer(kernels_, nullptr, Rng((*rng)()), batch.means, batch.summed.mutable_view());
  }
  ToProbabilities(kernels_, batch.states.rows(), batch.means);
}

void SplitMachine::InferSummed(StateBatch& batch, Rng* rng) const {
  FindSummedFields(batch);
  ActivateSummed(batch, rng);
}

void SplitMachine::FindLogMasses(StateBatch& batch, std::span<double> log_masses) const {
  const BitRows states = batch.states.view();
  const float* bias = parts_[kSampledBias][0];
  const bool lateral = dense_lateral() || !links_.empty();
  if (lateral) {
    FillWithBias(parts_[kSampledBias], states.rows, batch.fields);
    AddLateralInputs(states, batch.fields);
  }
  for (size_t r = 0; r < states.rows; ++r) {
    // The fields count each lateral edge at both of its ends.
    const float* fields = lateral ? batch.fields[r] : bias;
    double twice = 0;
    ForEachOne(states.row(r), [&](size_t i) { twice += bias[i] + fields[i]; });
    log_masses[r] = twice / 2;
  }
  FindSummedFields(batch);
  if (summed() > 0) AddSoftplusSums(kernels_, batch.means, log_masses);
}

void SplitMachine::FindFields(StateBatch& batch, bool lateral) const {
  FillWithBias(parts_[kSampledBias], batch.states.rows(), batch.fields);
  if (summed() > 0) AddInputsBack(kernels_, batch.summed.view(), parts_[kBetween], batch.fields);
  if (lateral) AddLateralInputs(batch.states.view(), batch.fields);
}

void SplitMachine::SweepSampled(StateBatch& batch, Rng& rng, BitRows held) const {
  constexpr float kCertain[] = {-1e9, 1e9};
  const MutableBitRows states = batch.states.mutable_view();
  FindFields(batch, dense_lateral());  // The sparse kernel adds the lateral inputs itself.
  for (size_t r = 0; r < held.rows; ++r)
    ForEachOne(held.row(r), [&](size_t i) { batch.fields[r][i] = kCertain[states.Get(r, i)]; });
  if (links_.empty()) {
    SampleLayer(kernels_, dense_lateral() ? &parts_[kLateral] : nullptr, Rng(rng()), batch.fields,
                states);
  } else {
    SweepSparse(kernels_, links_, parts_[kLateral].flat(), batch.fields, Rng(rng()), states);
  }
}

void SplitMachine::AddGradient(StateBatch& rows, StateBatch& chains, float scale,
                               Parts& sums) const {
  const size_t count = rows.states.rows();
  AddCounts(kernels_, rows.states.view(), chains.states.view().Slice(0, count), scale,
            {&sums[kSampledBias], dense_lateral() ? &sums[kLateral] : nullptr, &lateral_mask_});
  if (summed() == 0 && links_.empty()) return;
  const Phase of_rows = PhaseOf(rows, count);
  const Phase of_chains = PhaseOf(chains, count);
  if (!links_.empty())
    AddEdgeCounts(kernels_, links_, of_rows.on, of_chains.on, scale, sums[kLateral].flat());
  if (summed() == 0) return;
  AddStatistics(kernels_, of_rows, of_chains, scale, between_mask(), sums[kBetween]);
  // A bias is a weight from a unit that is on in every row.
  BitMatrix always(1, count);
  for (size_t r = 0; r < count; ++r) always.Set(0, r, true);
  AddStatistics(kernels_, {always.view(), &rows.means}, {always.view(), &chains.means}, scale,
                nullptr, sums[kSummedBias]);
}

}  // namespace boltzlab
