#include "core/learn/completion.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "core/data/pairs.h"
#include "core/data/row_weights.h"
#include "core/infer/queries/samples.h"
#include "core/kernels/contrastive.h"
#include "core/kernels/products.h"
#include "core/learn/state_sample.h"
#include "core/learn/vectors.h"

namespace boltzlab {

BitMatrix WithHiddenStates(const Context& context, const BoltzmannMachine& machine,
                           const BitMatrix& rows, Rng rng) {
  if (machine.hidden() == 0) return rows;
  const size_t n = machine.visible();
  Padded<float> weights(n, machine.hidden());
  Padded<float> lateral(machine.HasHiddenEdges() ? machine.hidden() : 0, machine.hidden());
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    const auto [a, b] = machine.edges()[e];
    const auto weight = static_cast<float>(machine.weights()[e]);
    if (a >= n) {
      lateral[a - n][b - n] = lateral[b - n][a - n] = weight;
    } else if (b >= n) {
      weights[a][b - n] = weight;
    }
  }
  constexpr size_t kBlockRows = 256;
  BitMatrix states(rows.rows(), machine.units());
  context.ForEach(DivideUp(rows.rows(), kBlockRows), [&](size_t block) {
    const size_t first = block * kBlockRows;
    const BitRows visible = rows.view().Slice(first, kBlockRows);
    Padded<float> fields(visible.rows, machine.hidden());
    for (size_t r = 0; r < visible.rows; ++r)
      std::ranges::copy(machine.biases().subspan(n), fields[r]);
    AddInputs(context, visible, weights, fields);
    BitMatrix hidden(visible.rows, machine.hidden());
    if (lateral.rows() == 0) {
      SampleLayer(context, nullptr, rng.Fork(block), fields, hidden.mutable_view());
    } else {
      constexpr size_t kSweeps = 24;
      Rng coins = rng.Fork(block);
      hidden = BitMatrix::Random(hidden.rows(), hidden.columns(), 0.5, coins);
      AddInputs(context, hidden.view(), lateral, fields);
      for (size_t sweep = 0; sweep < kSweeps; ++sweep)
        SampleLayer(context, &lateral, coins.Fork(sweep), fields, hidden.mutable_view());
    }
    for (size_t r = 0; r < visible.rows; ++r) {
      std::ranges::copy(visible.row(r), states.mutable_view().row(first + r).begin());
      ForEachOne(hidden.view().row(r), [&](size_t j) { states.Set(first + r, n + j, true); });
    }
  });
  return states;
}

Completion::Completion(const Observations& data) : data_(data) {
  if (!data.complete()) filled_ = data.values;
}

void Completion::Redraw(const Context& context, const BoltzmannMachine& machine, Rng rng) {
  if (data_.complete()) return;
  if (!std::exchange(started_, true)) {
    // From independent cells, the first donors fall into every mode, and not only the one near
    // zeros.
    const std::vector<ColumnCounts> counts = CountColumns(data_);
    Rng coins = rng.Fork("start");
    for (size_t r = 0; r < data_.rows(); ++r) {
      ForEachOne(data_.missing.view().row(r), [&](size_t c) {
        filled_.Set(r, c, coins.Below(counts[c].zeros + counts[c].ones) < counts[c].ones);
      });
    }
    Impute(context, machine, data_, rng.Fork("settle"), filled_);
  }
  BorrowFromDonors(context, rng.Fork("donors"));
  Impute(context, machine, data_, rng.Fork("impute"), filled_);
}

void Completion::BorrowFromDonors(const Context& context, Rng rng) {
  constexpr size_t kCandidates = 32;
  constexpr size_t kDisagreement = 4;  // Against 1 for a cell that the donor has only drawn too.
  const BitMatrix donors = filled_;
  context.ForEach(data_.rows(), [&](size_t r) {
    if (data_.MissingIn(r) == 0) return;
    const std::span<const uint64_t> mask = data_.missing.view().row(r);
    const std::span<uint64_t> row = filled_.mutable_view().row(r);
    const auto distance = [&](size_t donor) {
      size_t sum = 0;
      for (size_t w = 0; w < row.size(); ++w) {
        sum += kDisagreement * std::popcount((row[w] ^ donors.view().row(donor)[w]) & ~mask[w]) +
               std::popcount(data_.missing.view().row(donor)[w] & mask[w]);
      }
      return sum;
    };
    Rng draws = rng.Fork(r);
    std::array<size_t, kCandidates> candidates{};
    for (size_t& candidate : candidates) candidate = draws.Below(donors.rows());
    const std::span<const uint64_t> donor =
        donors.view().row(std::ranges::min(candidates, {}, distance));
    for (size_t w = 0; w < row.size(); ++w) row[w] = (row[w] & ~mask[w]) | (donor[w] & mask[w]);
  });
}

double MostMissing(const Observations& data) {
  if (data.complete()) return 0;
  const double rows = EffectiveRows(data);
  double most = 0;
  for (const auto [zeros, ones] : WeighColumns(data))
    most = std::max(most, (rows - zeros - ones) / rows);
  return most;
}

double MostMissing(const Kernels& kernels, const Observations& data, std::span<const Edge> edges) {
  constexpr double kBeyondChance = 5;  // Standard errors, since there are many edges.
  if (data.complete()) return 0;
  double most = MostMissing(data);
  const PairTables tables(kernels, data);
  const std::vector<ColumnCounts> counts = CountColumns(data);
  // Of so many rows, `known` have a cell in this column.
  const auto consider = [&](const ColumnCounts& column, size_t rows, double known) {
    const double lacking = static_cast<double>(rows) - known;
    const double expected = static_cast<double>(rows * (data.rows() - column.zeros - column.ones)) /
                            static_cast<double>(data.rows());
    if (lacking > expected + kBeyondChance * (std::sqrt(expected) + 1))
      most = std::max(most, lacking / static_cast<double>(rows));
  };
  for (const auto [a, b] : edges) {
    const auto [n00, n01, n10, n11] = tables.Unweighted({a, b});
    consider(counts[b], counts[a].zeros, n00 + n01);
    consider(counts[b], counts[a].ones, n10 + n11);
    consider(counts[a], counts[b].zeros, n00 + n10);
    consider(counts[a], counts[b].ones, n01 + n11);
  }
  return most;
}

std::vector<double> DataMoments::Estimate(const Context& context, const BoltzmannMachine& machine,
                                          size_t states, Rng rng) {
  // Only the share of an edge's rows that is drawn adds noise.
  const double drawn = machine.hidden() > 0 ? 1 : std::min(1.0, 2 * most_missing_);
  const size_t copies =
      std::max<size_t>(1, DivideUp(std::lround(drawn * static_cast<double>(states)),
                                   std::lround(EffectiveRows(data_))));
  const std::vector<double> weights = EffectiveWeights(data_.weights);
  if (most_missing_ >= kFewMissing) completion_.Redraw(context, machine, rng.Fork("settle"));
  std::vector<double> means(machine.parameters().size());
  for (size_t copy = 0; copy < copies; ++copy) {
    completion_.Redraw(context, machine, rng.Fork(copy));
    const StateSample sample(
        WithHiddenStates(context, machine, rows(), rng.Fork("hidden").Fork(copy)), machine.edges());
    AddScaled(1 / static_cast<double>(copies), sample.Means(context, weights), means);
  }
  return means;
}

}  // namespace boltzlab
