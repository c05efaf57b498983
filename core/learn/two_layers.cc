#include "core/learn/two_layers.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/check.h"
#include "core/data/row_weights.h"
#include "core/kernels/contrastive.h"
#include "core/kernels/flip_odds.h"
#include "core/kernels/products.h"

namespace boltzlab {
namespace {

void RepeatRow(const Padded<float>& row, size_t count, Padded<float>& rows) {
  for (size_t r = 0; r < count; ++r) std::copy_n(row[0], row.stride(), rows[r]);
}

// Adds p(flipped) / p(as it is) to each cell of `sums`.
void AddFlipOdds(const Kernels& kernels, const TwoLayers& model, const Padded<float>& factors,
                 const LayerSampler& loaded, BitRows states, Padded<double>& sums) {
  constexpr float kSurest = 80;
  Padded<float> odds(states.rows, model.visible());
  RepeatRow(model.visible_bias, states.rows, odds);
  if (model.hidden() > 0) AddHiddenOdds(kernels, states, loaded.hidden_fields(), factors, odds);
  for (size_t r = 0; r < states.rows; ++r) {
    model.AddEdgeInputs(states.row(r), odds[r]);
    ForEachOne(states.row(r), [&](size_t i) { odds[r][i] = -odds[r][i]; });
    for (size_t i = 0; i < states.columns; ++i)
      sums[r][i] += std::exp(static_cast<double>(std::min(odds[r][i], kSurest)));
  }
}

}  // namespace

TwoLayers::TwoLayers(const BoltzmannMachine& machine)
    : visible_bias(1, machine.visible()),
      hidden_bias(1, machine.hidden()),
      between(machine.visible(), machine.hidden()) {
  Require(!machine.HasHiddenEdges(), "TwoLayers: there are edges among hidden units");
  std::ranges::copy(machine.biases().first(visible()), visible_bias[0]);
  std::ranges::copy(machine.biases().last(hidden()), hidden_bias[0]);
  std::vector<Edge> among;
  std::vector<float> weights;
  for (size_t e = 0; const Edge edge : machine.edges()) {
    const auto weight = static_cast<float>(machine.weights()[e++]);
    if (edge.b >= visible()) {
      between[edge.a][edge.b - visible()] = weight;
    } else {
      among.push_back(edge);
      weights.push_back(weight);
    }
  }
  SetEdges(std::move(among), std::move(weights));
}

BoltzmannMachine TwoLayers::ToMachine() const {
  BoltzmannMachine machine = BoltzmannMachine::Layered(visible(), hidden(), edges);
  std::copy_n(visible_bias[0], visible(), machine.biases().begin());
  std::copy_n(hidden_bias[0], hidden(), machine.biases().last(hidden()).begin());
  size_t among = 0;
  for (size_t e = 0; const auto [a, b] : machine.edges())
    machine.weights()[e++] = b < visible() ? edge_weights[among++] : between[a][b - visible()];
  return machine;
}

void TwoLayers::SetEdges(std::vector<Edge> sorted, std::vector<float> weights) {
  edges = std::move(sorted);
  edge_weights = std::move(weights);
  links.assign(visible(), {});
  for (uint32_t e = 0; const auto [a, b] : edges) {
    links[a].push_back({b, e});
    links[b].push_back({a, e++});
  }
}

void TwoLayers::AddHiddenUnits(size_t units, Rng rng) {
  if (units <= hidden()) return;
  Padded<float> bias(1, units);
  std::fill(std::copy_n(hidden_bias[0], hidden(), bias[0]), bias[0] + units, -2.0F);
  Padded<float> weights(visible(), units);
  for (size_t i = 0; i < visible(); ++i) {
    std::generate(std::copy_n(between[i], hidden(), weights[i]), weights[i] + units,
                  [&] { return static_cast<float>(0.01 * rng.Normal()); });
  }
  hidden_bias = std::move(bias);
  between = std::move(weights);
}

void TwoLayers::MoveTowards(const TwoLayers& other, float share) {
  const auto move = [share](std::span<float> own, std::span<const float> goal) {
    for (size_t k = 0; k < own.size(); ++k) own[k] += share * (goal[k] - own[k]);
  };
  move(visible_bias.flat(), other.visible_bias.flat());
  move(hidden_bias.flat(), other.hidden_bias.flat());
  move(between.flat(), other.between.flat());
  move(edge_weights, other.edge_weights);
}

void TwoLayers::HiddenFields(const Kernels& kernels, BitRows visible_states,
                             Padded<float>& fields) const {
  if (hidden() == 0) return;
  RepeatRow(hidden_bias, visible_states.rows, fields);
  AddInputs(kernels, visible_states, between, fields);
}

void TwoLayers::VisibleFields(const Kernels& kernels, BitRows hidden_states,
                              Padded<float>& fields) const {
  RepeatRow(visible_bias, hidden_states.rows, fields);
  if (hidden() > 0) AddInputsBack(kernels, hidden_states, between, fields);
}

void TwoLayers::AddEdgeInputs(std::span<const uint64_t> row, float* fields) const {
  ForEachOne(row, [&](size_t i) {
    for (const auto [unit, edge] : links[i]) fields[unit] += edge_weights[edge];
  });
}

LayerSampler::LayerSampler(const Kernels& kernels, const TwoLayers& shape, size_t rows)
    : kernels_(kernels),
      visible_fields_(rows, shape.visible()),
      hidden_fields_(rows, shape.hidden()),
      hidden_states_(rows, shape.hidden()) {}

void LayerSampler::Load(const TwoLayers& model, BitRows states) {
  model.HiddenFields(kernels_, states, hidden_fields_);
}

void LayerSampler::Sweep(const TwoLayers& model, Rng rng, MutableBitRows states, BitRows missing) {
  constexpr float kCertain = 1e9;
  if (model.hidden() > 0)
    SampleLayer(kernels_, nullptr, rng.Fork(0), hidden_fields_, hidden_states_.mutable_view());
  model.VisibleFields(kernels_, hidden_states_.view(), visible_fields_);
  for (size_t r = 0; r < missing.rows; ++r) {
    for (size_t i = 0; i < states.columns; ++i) {
      if (!missing.Get(r, i)) visible_fields_[r][i] = states.Get(r, i) ? kCertain : -kCertain;
    }
  }
  if (model.edges.empty()) {
    SampleLayer(kernels_, nullptr, rng.Fork(1), visible_fields_, states);
  } else {
    SweepSparse(kernels_, model.links, model.edge_weights, visible_fields_, rng.Fork(1), states);
  }
  Load(model, states);
}

// Over draws of the missing cells given all known ones, the mean of 1 / p(cell | the rest) is
// 1 / p(cell | the other known cells). The mean of its logarithm would let a cell predict itself.
double MeanPseudoLikelihood(const Kernels& kernels, const TwoLayers& model,
                            const Observations& rows, Rng rng) {
  constexpr size_t kRowsAtOnce = 128;
  constexpr size_t kSettling = 16;
  const size_t draws = rows.complete() ? 1 : 16;
  Padded<float> factors(model.hidden(), model.visible());
  for (size_t j = 0; j < model.hidden(); ++j) {
    for (size_t i = 0; i < model.visible(); ++i)
      factors[j][i] = static_cast<float>(std::exp(static_cast<double>(model.between[i][j])));
  }
  std::vector<double> scores(rows.rows());
  for (size_t first = 0; first < rows.rows(); first += kRowsAtOnce) {
    BitMatrix states = rows.values.Rows(first, std::min(first + kRowsAtOnce, rows.rows()));
    LayerSampler sampler(kernels, model, states.rows());
    sampler.Load(model, states.view());
    Padded<double> sums(states.rows(), states.columns());
    for (size_t draw = 0; draw < draws; ++draw) {
      for (size_t sweep = 0; !rows.complete() && sweep < (draw == 0 ? kSettling : 1); ++sweep) {
        sampler.Sweep(model, Rng(rng()), states.mutable_view(),
                      rows.missing.view().Slice(first, kRowsAtOnce));
      }
      AddFlipOdds(kernels, model, factors, sampler, states.view(), sums);
    }
    for (size_t r = 0; r < states.rows(); ++r) {
      for (size_t i = 0; i < states.columns(); ++i) {
        if (!rows.IsMissing(first + r, i))
          scores[first + r] -= std::log1p(sums[r][i] / static_cast<double>(draws));
      }
    }
  }
  return WeightedMean(rows, scores);
}

}  // namespace boltzlab
