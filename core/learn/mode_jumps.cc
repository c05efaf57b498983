#include "core/learn/mode_jumps.h"

#include <algorithm>
#include <cmath>

#include "core/infer/weights.h"
#include "core/kernels/contrastive.h"
#include "core/kernels/products.h"

namespace boltzlab {
namespace {

constexpr size_t kScouts = 64;
constexpr size_t kNewScouts = 8;  // Before each jump.
constexpr double kUsualShare = 0.25;

// Of each row, with one logarithm for hundreds of entries.
std::vector<double> SumsOfSoftplus(const Kernels& kernels, Padded<float> fields) {
  constexpr size_t kFactors = 512;  // Each is at least 1/2.
  std::vector<double> sums(fields.rows());
  if (fields.columns() == 0) return sums;
  for (size_t r = 0; r < fields.rows(); ++r) {
    double sum = 0;
    for (float& field : std::span(fields[r], fields.columns())) {
      sum += std::max(field, 0.0F);
      field = std::abs(field);
    }
    sums[r] = sum;
  }
  ToProbabilities(kernels, fields.rows(), fields);
  for (size_t r = 0; r < fields.rows(); ++r) {
    for (size_t first = 0; first < fields.columns(); first += kFactors) {
      double product = 1;
      for (size_t j = first; j < std::min(first + kFactors, fields.columns()); ++j)
        product *= fields[r][j];
      sums[r] -= std::log(product);
    }
  }
  return sums;
}

}  // namespace

ModeJumps::ModeJumps(const Kernels& kernels, const TwoLayers& shape, const BitMatrix& rows,
                     std::span<const double> means)
    : kernels_(kernels),
      rows_(rows),
      scouts_(kScouts, rows.columns()),
      sampler_(kernels, shape, kScouts),
      logits_by_unit_(rows.columns(), kScouts) {
  const ProductDistribution independent(means);
  usual_logits_.assign(independent.logits().begin(), independent.logits().end());
  std::vector<double> surprises(rows.rows());
  for (size_t r = 0; r < rows.rows(); ++r)
    surprises[r] = -independent.LogProbability(rows.view().row(r));
  oddest_ = Descending(surprises);
}

void ModeJumps::Scout(const TwoLayers& model, Rng rng) {
  const size_t fresh = turn_ == 0 ? kScouts : kNewScouts;
  for (size_t k = 0; k < fresh; ++k, ++turn_) {
    const size_t scout = turn_ % kScouts;
    const auto count = static_cast<double>(oddest_.size());
    const size_t rank = scout % 2 == 0 ? rng.Below(oddest_.size())
                                       : static_cast<size_t>(std::pow(count, rng.Uniform())) - 1;
    std::ranges::copy(rows_.view().row(oddest_[rank]), scouts_.mutable_view().row(scout).begin());
    // A mode may also lie beyond every row.
    for (size_t i = 0; scout % 32 == 1 && i < scouts_.columns(); ++i)
      scouts_.Set(scout, i, usual_logits_[i] < 0 || rng.Below(2) == 0);
  }
  sampler_.Load(model, scouts_.view());
  for (size_t sweep = 0; sweep < 2; ++sweep)
    sampler_.Sweep(model, Rng(rng()), scouts_.mutable_view());

  logits_ = sampler_.visible_fields();
  std::ranges::copy(usual_logits_, logits_[0]);
  for (size_t k = 1; k < kScouts; ++k) model.AddEdgeInputs(scouts_.view().row(k), logits_[k]);
  offsets_ = SumsOfSoftplus(kernels_, logits_);
  for (size_t k = 0; k < kScouts; ++k) {
    offsets_[k] = std::log(k == 0 ? kUsualShare : (1 - kUsualShare) / (kScouts - 1)) - offsets_[k];
    for (size_t i = 0; i < scouts_.columns(); ++i) logits_by_unit_[i][k] = logits_[k][i];
  }
}

std::vector<double> ModeJumps::LogRatios(const TwoLayers& model, BitRows states) const {
  constexpr double kNegligible = 20;
  Padded<float> hidden(states.rows, model.hidden());
  model.HiddenFields(kernels_, states, hidden);
  std::vector<double> ratios = SumsOfSoftplus(kernels_, std::move(hidden));
  Padded<float> exponents(states.rows, kScouts);
  AddInputs(kernels_, states, logits_by_unit_, exponents);
  std::vector<float> earlier(states.columns);  // The input from the ones before each unit.
  for (size_t r = 0; r < states.rows; ++r) {
    std::ranges::fill(earlier, 0);
    ForEachOne(states.row(r), [&](size_t i) {
      ratios[r] += model.visible_bias[0][i] + earlier[i];
      for (const auto [unit, edge] : model.links[i]) earlier[unit] += model.edge_weights[edge];
    });
    double largest = -HUGE_VAL;
    for (size_t k = 0; k < kScouts; ++k) largest = std::max(largest, exponents[r][k] + offsets_[k]);
    double sum = 0;
    for (size_t k = 0; k < kScouts; ++k) {
      const double below = largest - (exponents[r][k] + offsets_[k]);
      if (below < kNegligible) sum += std::exp(-below);
    }
    ratios[r] -= largest + std::log(sum);
  }
  return ratios;
}

void ModeJumps::Jump(const TwoLayers& model, Rng rng, MutableBitRows chains) {
  Scout(model, rng.Fork("scouts"));
  Padded<float> fields(chains.rows, chains.columns);
  for (size_t r = 0; r < chains.rows; ++r) {
    const size_t component = rng.Uniform() < kUsualShare ? 0 : 1 + rng.Below(kScouts - 1);
    std::copy_n(logits_[component], fields.stride(), fields[r]);
  }
  BitMatrix proposed(chains.rows, chains.columns);
  SampleLayer(kernels_, nullptr, Rng(rng()), fields, proposed.mutable_view());
  const std::vector<double> before = LogRatios(model, chains);
  const std::vector<double> after = LogRatios(model, proposed.view());
  for (size_t r = 0; r < chains.rows; ++r) {
    if (rng.Uniform() >= std::exp(after[r] - before[r])) continue;
    std::ranges::copy(proposed.view().row(r), chains.row(r).begin());
  }
}

}  // namespace boltzlab
