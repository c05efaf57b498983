#include "core/infer/queries/deep_rows.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/math.h"
#include "core/infer/budget.h"
#include "core/infer/exact/small_layer.h"
#include "core/infer/sampling/bipartite_runs.h"
#include "core/kernels/dense_products.h"

namespace boltzlab {
namespace {

// Floats would blur larger sums. A variable's weights are also multiplied up as exponentials.
bool HasModerateWeights(const BoltzmannMachine& machine, const Network& network) {
  for (size_t unit = 0; unit < machine.units(); ++unit) {
    double reach = std::abs(machine.biases()[unit]);
    for (const Network::Link& link : network.links(unit)) reach += std::abs(link.weight);
    if (reach > (unit < machine.visible() ? 600 : 1e4)) return false;
  }
  return true;
}

}  // namespace

DeepRows::DeepRows(const BoltzmannMachine& machine, const Network& network,
                   const Observations& data, size_t rows, const InferOptions& options)
    : machine_(machine),
      network_(network),
      data_(data),
      rows_(static_cast<double>(rows)),
      options_(options) {
  if (machine.layers().empty() || rows == 0 || !HasModerateWeights(machine, network)) return;
  applies_ = true;
  const std::vector<size_t> starts = machine.LayerStarts();
  places_.resize(machine.units());
  for (size_t l = 1; l + 1 < starts.size(); ++l) {
    for (uint32_t unit = starts[l]; unit < starts[l + 1]; ++unit) {
      places_[unit] = hidden_[l % 2].size();
      hidden_[l % 2].push_back(unit);
    }
  }
  exact_if_complete_ = IsExact(hidden_);
  if (exact_if_complete_ && data.complete()) return;
  among_hidden_ = WeightsAmong(hidden_);
  lowest_ = {machine.visible(), machine.layers()[0]};
  up_ = down_ = {machine.layers()[0], machine.visible()};
  for (size_t i = 0; i < lowest_.rows(); ++i) {
    for (const auto [unit, weight] : network.links(i))
      lowest_[i][places_[unit]] = static_cast<float>(weight);
    for (size_t j = 0; j < lowest_.columns(); ++j) {
      up_[j][i] = std::exp(double{lowest_[i][j]});
      down_[j][i] = 1 / up_[j][i];
    }
  }
}

bool DeepRows::IsExact(const BySide<Units>& units) const {
  if (units[kEvenSide].empty()) return true;
  if (options_.method != MethodChoice::kAuto) return options_.method == MethodChoice::kExact;
  const bool even = units[kEvenSide].size() < units[kOddSide].size();
  const LayerSplit split{units[even ? kEvenSide : kOddSide], units[even ? kOddSide : kEvenSide]};
  if (Affordable(split.Cost(), options_.passes)) return true;
  Units all;
  std::ranges::merge(units[kEvenSide], units[kOddSide], std::back_inserter(all));
  // Elimination has no chance with many edges for each unit, and planning it takes long.
  constexpr size_t kMostLinks = 32;
  size_t links = 0;
  for (const uint32_t unit : units[kEvenSide]) links += network_.links(unit).size();
  return links <= kMostLinks * all.size() &&
         ExactPlan::For(network_.MachineOn(all, network_.biases()), options_.passes);
}

std::shared_ptr<const BySide<Padded<float>>> DeepRows::WeightsAmong(
    const BySide<Units>& units) const {
  const size_t even = units[kEvenSide].size();
  const size_t odd = units[kOddSide].size();
  BySide<Padded<float>> weights = {Padded<float>(odd, even), Padded<float>(even, odd)};
  for (size_t k = 0; k < even; ++k) {
    for (const auto [unit, weight] : network_.links(units[kEvenSide][k]))
      weights[kOddSide][k][places_[unit]] = static_cast<float>(weight);
  }
  Transpose(weights[kOddSide], weights[kEvenSide]);
  return std::make_shared<const BySide<Padded<float>>>(std::move(weights));
}

std::optional<DeepRows::Unknown> DeepRows::UnknownOf(const Context& context, size_t row,
                                                     std::span<const double> fields,
                                                     Rng rng) const {
  const bool complete = data_.MissingIn(row) == 0;
  if (!applies_ || (complete && exact_if_complete_)) return std::nullopt;
  Unknown unknown{hidden_, {among_hidden_}};
  if (!complete) {
    Units& even = unknown.units[kEvenSide];
    even.clear();
    ForEachOne(data_.missing.view().row(row), [&](size_t i) { even.push_back(i); });
    even.insert(even.end(), hidden_[kEvenSide].begin(), hidden_[kEvenSide].end());
    if (exact_if_complete_ && IsExact(unknown.units)) return std::nullopt;
    unknown.rbm.weights = WeightsAmong(unknown.units);
  }
  for (const size_t side : {kEvenSide, kOddSide}) {
    for (const uint32_t unit : unknown.units[side])
      unknown.rbm.biases[side].push_back(static_cast<float>(fields[unit]));
  }
  unknown.modes = FindMeanFields(context, unknown.rbm, rng.Fork("modes"));
  return unknown.modes.heavy.empty() ? std::nullopt : std::optional(std::move(unknown));
}

double DeepRows::SweepsFor(const Unknown& unknown, double nanoseconds) const {
  if (options_.most_sweeps > 0) return static_cast<double>(options_.most_sweeps);
  const auto even = static_cast<double>(unknown.units[kEvenSide].size());
  const auto odd = static_cast<double>(unknown.units[kOddSide].size());
  nanoseconds += even * odd / 24 + 4 * (even + odd);  // As measured with AVX2.
  return options_.effort * 6e10 / (rows_ * nanoseconds);
}

std::optional<LogZEstimate> DeepRows::LogSum(const Context& context, size_t row,
                                             std::span<const double> fields, double precision,
                                             Rng rng) const {
  const std::optional<Unknown> unknown = UnknownOf(context, row, fields, rng);
  if (!unknown) return std::nullopt;
  const auto precise = [&](const BipartiteRun& run) { return run.log_z.error <= precision; };
  const std::span<const MeanField> bases = unknown->modes.heavy;
  const BipartiteRun pilot =
      AnnealInRounds(context, unknown->rbm, bases, {SweepsFor(*unknown) / 3}, rng, precise);
  return RepeatRound(context, unknown->rbm, bases, pilot, rng.Fork("repeat"));
}

std::optional<Samples> DeepRows::Draw(const Context& context, size_t row, size_t count,
                                      Rng rng) const {
  constexpr size_t kMostDraws = 256;  // For more, the general method's planning is worth its time.
  constexpr double kEvenEnough = 0.1;
  if (!applies_ || count > kMostDraws) return std::nullopt;
  const std::vector<double> fields = network_.Fields(data_.values.view().row(row));
  const std::optional<Unknown> unknown = UnknownOf(context, row, fields, rng);
  if (!unknown) return std::nullopt;
  const auto even = [](const BipartiteRun& run) { return run.log_z.error <= kEvenEnough; };
  BipartiteRun run = AnnealInRounds(context, unknown->rbm, unknown->modes.heavy,
                                    {SweepsFor(*unknown), 2 * count}, rng, even);
  Rng draws = rng.Fork("picks");
  const std::vector<uint32_t> picks = DrawIndices(run.shares, count, draws);
  run.chains.Keep(std::vector<size_t>(picks.begin(), picks.end()));
  for (size_t t = 0; t < run.steps; ++t) run.chains.Sweep();  // A chain may be picked twice.
  Samples samples{data_.values.Rows(std::vector(count, row)),
                  InferMethod::kAnnealing,
                  false,
                  run.log_z.converged,
                  static_cast<double>(count),
                  run.log_z};
  for (size_t r = 0; r < count; ++r) {
    for (size_t k = 0; k < data_.MissingIn(row); ++k)
      samples.rows.Set(r, unknown->units[kEvenSide][k], run.chains.states(kEvenSide).Get(r, k));
  }
  return samples;
}

}  // namespace boltzlab
