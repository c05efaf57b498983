#include "core/learn/missing_cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/infer/exact/enumeration.h"
#include "core/learn/completion.h"

namespace boltzlab {
namespace {

// The share of the rows that has each mask of missing cells and each state of the others.
using Patterns = std::map<std::pair<uint32_t, uint32_t>, double>;

// Spreads each row over the states that it may have been, and returns the mean log-likelihood.
double Expect(const Patterns& patterns, const StateTable& p, StateTable& table) {
  std::ranges::fill(table, 0);
  double log_likelihood = 0;
  for (const auto& [pattern, share] : patterns) {
    const auto each_completion = [mask = pattern.first, known = pattern.second](auto visit) {
      for (uint32_t guess = mask; guess != 0; guess = (guess - 1) & mask) visit(known | guess);
      visit(known);
    };
    double total = 0;
    each_completion([&](uint32_t state) { total += p[state]; });
    const double scale = share / total;
    each_completion([&](uint32_t state) { table[state] += scale * p[state]; });
    log_likelihood += share * std::log(total);
  }
  return log_likelihood;
}

// Each round leaves about the `missing` share of the way to go.
size_t RoundsToSettle(double missing, size_t usual) {
  constexpr size_t kIfFewMissing = 4;
  constexpr double kMostForUsual = 0.75;
  constexpr double kMostAllowedFor = 0.9;
  if (missing < kFewMissing) return std::min(usual, kIfFewMissing);
  return std::lround(static_cast<double>(usual) * std::log(kMostForUsual) /
                     std::log(std::clamp(missing, kMostForUsual, kMostAllowedFor)));
}

}  // namespace

StateTable DistributionOfRows(const Observations& data) {
  const std::vector<uint32_t> states = data.values.States();
  if (!data.weighted()) return EmpiricalDistribution(states, data.columns());
  StateTable table = MakeStateTable(data.columns());
  for (size_t r = 0; const double share : RowShares(data)) table[states[r++]] += share;
  return table;
}

FitSummary FitByEm(const Context& context, const LearningTask& task,
                   const BoltzmannMachine& machine, const TableFit& fit) {
  const Observations& data = task.data;
  if (data.complete()) return fit(DistributionOfRows(data), Effort::kFull);
  const bool hidden = machine.hidden() > 0;
  const size_t most_rounds = hidden ? 100 : 2000;
  // Gains fall slowly where the likelihood has hidden units, or no finite maximum.
  const double tolerance = hidden || task.l2 == 0 ? 1e-9 : 1e-11;
  const std::vector<uint32_t> states = data.values.States();
  const std::vector<uint32_t> masks = data.missing.States();
  Patterns patterns;
  const std::vector<double> shares = RowShares(data);
  for (size_t r = 0; r < data.rows(); ++r) patterns[{masks[r], states[r]}] += shares[r];
  StateTable table = MakeStateTable(data.columns());
  double last = -HUGE_VAL;
  for (size_t round = 1; round <= most_rounds; ++round) {
    context.CheckInterrupt();
    double value = Expect(patterns, Exponentials(LogProbabilities(context, machine)), table);
    for (const double weight : machine.weights()) value -= task.l2 * weight * weight / 2;
    if (!std::isfinite(value)) return {StopReason::kDiverged, round};
    if (value - last < tolerance) return {fit(table, Effort::kFull).reason, round};
    last = value;
    fit(table, Effort::kBrief);
  }
  return {StopReason::kIterationLimit, most_rounds};
}

std::string TooManyToEnumerate(size_t units) {
  if (units <= kMaxEnumeratedVariables) return "";
  return fmt::format("visits every state of at most {} units, not {}", kMaxEnumeratedVariables,
                     units);
}

FitSummary FitByImputation(const Context& context, const LearningTask& task,
                           const BoltzmannMachine& machine, const RowsFit& fit, size_t rounds,
                           size_t draws) {
  const Observations& data = task.data;
  const std::vector<double> weights = EffectiveWeights(data.weights);
  if (data.complete()) return fit(data.values, weights, Effort::kFull);
  const size_t copies = DivideUp(rounds, 4);
  rounds = copies + RoundsToSettle(MostMissing(context, data, machine.edges()), rounds - copies);
  Completion completion(data);
  BitMatrix pooled(0, data.columns());
  std::vector<double> pooled_weights;
  {
    Stage stage(context, "drawing missing cells", static_cast<double>(rounds));
    for (size_t round = 0; round < rounds; ++round, stage.Advance()) {
      const Rng rng = task.rng.Fork("impute").Fork(round);
      completion.Redraw(context, machine, rng);
      for (size_t draw = 0; draw < draws && round + copies >= rounds; ++draw) {
        if (draw > 0) completion.Redraw(context, machine, rng.Fork(draw));
        pooled.Append(completion.rows().view());
        pooled_weights.insert(pooled_weights.end(), weights.begin(), weights.end());
      }
      const FitSummary step = fit(completion.rows(), weights, Effort::kBrief);
      if (step.reason == StopReason::kDiverged) return step;
    }
  }
  return fit(pooled, pooled_weights, Effort::kFull);
}

}  // namespace boltzlab
