#include "core/workflow/parameters.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/base/math.h"
#include "core/infer/exact.h"
#include "core/infer/sampling.h"
#include "core/learn/contrastive_divergence.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/iterative_projection.h"
#include "core/learn/polish.h"
#include "core/learn/pseudo_likelihood.h"

namespace boltzlab {
namespace {

// A step on the way to a fit with missing cells need not be finished.
enum class Effort : uint8_t { kBrief, kFull };

FitSummary FitTable(const Kernels& kernels, const StateTable& table, Effort effort, Fitted& fit) {
  const bool brief = effort == Effort::kBrief;
  if (fit.learner == LearnerKind::kProjection) {
    ProjectionOptions options{.l2 = fit.l2};
    if (brief) options.max_iterations = 5;
    const ProjectionSummary summary = FitByProjection(kernels, table, options, fit.machine);
    return {summary.reason, summary.iterations};
  }
  ExactOptions options{.l2 = fit.l2};
  if (brief) options.max_iterations = fit.machine.hidden() > 0 ? 20 : 1;
  return FitExact(kernels, table, options, fit.machine);
}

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

FitSummary FitByEm(const Kernels& kernels, const Observations& data, Fitted& fit) {
  const bool hidden = fit.machine.hidden() > 0;
  const size_t most_rounds = hidden ? 100 : 2000;
  // Gains fall slowly where the likelihood has hidden units, or no finite maximum.
  const double tolerance = hidden || fit.l2 == 0 ? 1e-9 : 1e-11;
  const std::vector<uint32_t> states = data.values.States();
  const std::vector<uint32_t> masks = data.missing.States();
  Patterns patterns;
  for (size_t r = 0; r < data.rows(); ++r) {
    patterns[{masks[r], states[r]}] += 1 / static_cast<double>(data.rows());
  }
  StateTable table = MakeStateTable(data.columns());
  double last = -HUGE_VAL;
  for (size_t round = 1; round <= most_rounds; ++round) {
    double value = Expect(patterns, Exponentials(LogProbabilities(kernels, fit.machine)), table);
    for (const double weight : fit.machine.weights()) value -= fit.l2 * weight * weight / 2;
    if (!std::isfinite(value)) return {StopReason::kDiverged, round};
    if (value - last < tolerance)
      return {FitTable(kernels, table, Effort::kFull, fit).reason, round};
    last = value;
    FitTable(kernels, table, Effort::kBrief, fit);
  }
  return {StopReason::kIterationLimit, most_rounds};
}

CdOptions Schedule(const FitOptions& options, const Fitted& fit, size_t rows, double share) {
  constexpr size_t kSteps = 50'000;
  constexpr size_t kFewestEpochs = 10;
  const size_t epochs = options.epochs.value_or(
      std::max(kFewestEpochs, DivideUp(kSteps, DivideUp(rows, std::min(rows, options.batch)))));
  // A step moves a unit's field through all of its edges at once.
  const double rate = std::min(0.1, 5 / static_cast<double>(fit.machine.units()));
  return {.epochs = static_cast<size_t>(std::ceil(share * static_cast<double>(epochs))),
          .batch = options.batch,
          .rate = options.rate.value_or(rate),
          .decay = true,
          .persistent = fit.learner == LearnerKind::kPersistentCd,
          .l2 = fit.l2};
}

// `rows` is `copies` completions of the data.
FitSummary FitRows(const Kernels& kernels, const BitMatrix& rows, size_t copies,
                   const FitOptions& options, Effort effort, Rng rng, Fitted& fit) {
  const bool brief = effort == Effort::kBrief;
  if (fit.learner == LearnerKind::kPseudoLikelihood) {
    // It meets each edge at both ends, and so must meet the penalty twice too.
    PseudoLikelihoodOptions pseudo{.l2 = 2 * fit.l2};
    if (brief) pseudo.max_iterations = 8;
    const FitSummary summary = FitByPseudoLikelihood(kernels, rows, pseudo, fit.machine);
    if (!brief && options.learner == LearnerKind::kAuto && !fit.machine.edges().empty()) {
      fit.polished =
          Polish(kernels, rows, fit.l2, rng, fit.machine).reason != StopReason::kDiverged;
    }
    return summary;
  }
  const double share = (brief ? 0.1 : 1) / static_cast<double>(copies);
  return FitByCd(kernels, rows, Schedule(options, fit, rows.rows() / copies, share), rng,
                 fit.machine);
}

FitSummary FitByImputation(const Kernels& kernels, const Observations& data,
                           const FitOptions& options, Rng rng, Fitted& fit) {
  constexpr size_t kRounds = 20;
  constexpr size_t kPooled = 5;
  BitMatrix filled = data.values;
  BitMatrix pooled(0, data.columns());
  for (size_t round = 0; round < kRounds; ++round) {
    Impute(kernels, fit.machine, data, rng.Fork("impute").Fork(round), filled);
    if (round + kPooled >= kRounds) pooled.Append(filled.view());
    const FitSummary step =
        FitRows(kernels, filled, 1, options, Effort::kBrief, rng.Fork(round), fit);
    if (step.reason == StopReason::kDiverged) return step;
  }
  return FitRows(kernels, pooled, kPooled, options, Effort::kFull, rng.Fork("pooled"), fit);
}

}  // namespace

double LogOddsOf(const ColumnCounts& counts) {
  return std::log((static_cast<double>(counts.ones) + 0.5) /
                  (static_cast<double>(counts.zeros) + 0.5));
}

Fitted FitParameters(const Kernels& kernels, const Observations& data, std::span<const Edge> edges,
                     const FitOptions& options, Rng rng) {
  Fitted fit{.machine = BoltzmannMachine::Layered(data.columns(), options.hidden, edges),
             .learner = LearnerFor(options, data.columns())};
  fit.l2 = PenaltyFor(options, fit.machine, data.rows());
  std::ranges::transform(CountColumns(data), fit.machine.biases().begin(), LogOddsOf);
  const bool exact = fit.learner == LearnerKind::kExact || fit.learner == LearnerKind::kProjection;
  fit.machine.RandomizeHiddenWeights(exact ? 0.1 : 0.01, rng.Fork("start"));

  if (exact && data.complete()) {
    const StateTable table = EmpiricalDistribution(data.values.States(), data.columns());
    fit.summary = FitTable(kernels, table, Effort::kFull, fit);
  } else if (exact) {
    fit.summary = FitByEm(kernels, data, fit);
  } else if (data.complete()) {
    fit.summary = FitRows(kernels, data.values, 1, options, Effort::kFull, rng.Fork("learn"), fit);
  } else {
    fit.summary = FitByImputation(kernels, data, options, rng, fit);
  }
  return fit;
}

}  // namespace boltzlab
