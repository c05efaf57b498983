// How well a model tells each variable from the others, in rows that it was not fitted to.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/analyze/centrality.h"
#include "core/analyze/refits.h"
#include "core/data/clusters.h"
#include "core/data/folds.h"
#include "core/infer/queries/conditionals.h"
#include "core/io/value.h"
#include "core/workflow/fit_options.h"
#include "core/workflow/fit_outcome.h"

namespace boltzlab {
namespace {

constexpr size_t kPredictionFolds = 10;

// Weights of rows.
struct Guesses {
  double right = 0;
  double zeros = 0;
  double ones = 0;
};

void AddGuesses(const Context& context, const BoltzmannMachine& machine, const Observations& rows,
                Rng rng, std::vector<Guesses>& guesses) {
  constexpr double kPrecision = 0.1;
  constexpr double kEven = 0.5 + 1e-9;  // Rounding depends on the cell, so it must break no tie.
  constexpr size_t kCellsAtOnce = size_t{1} << 22;
  std::vector<uint32_t> targets(rows.columns());
  std::iota(targets.begin(), targets.end(), 0);
  const size_t step = kCellsAtOnce / rows.columns();
  for (size_t first = 0; first < rows.rows(); first += step) {
    std::vector<size_t> indices(std::min(step, rows.rows() - first));
    std::iota(indices.begin(), indices.end(), first);
    const Observations part = rows.Rows(indices);
    const std::vector<double> p = FindConditionals(context, machine, part, targets,
                                                   {.precision = kPrecision}, rng.Fork(first))
                                      .values;
    for (size_t r = 0; r < part.rows(); ++r) {
      const double weight = part.weighted() ? part.weights[r] : 1;
      for (const uint32_t c : targets) {
        if (part.IsMissing(r, c)) continue;
        const bool on = part.values.Get(r, c);
        (on ? guesses[c].ones : guesses[c].zeros) += weight;
        if ((p[r * targets.size() + c] > kEven) == on) guesses[c].right += weight;
      }
    }
  }
}

bool GivesAgain(const Context& context, const Observations& rows, const FitOptions& options,
                const BoltzmannMachine& machine) {
  try {
    Validate(options);
  } catch (const DiagnosedError&) {
    return false;  // The record was edited, or is that of a later version.
  }
  const BoltzmannMachine again = FitMachine(context, rows, options, Rng(options.seed)).machine;
  return again.edges() == machine.edges() &&
         std::ranges::equal(again.parameters(), machine.parameters(),
                            [](double a, double b) { return std::abs(a - b) < 1e-3; });
}

void CrossValidate(const Context& context, const NamedModel& model, const Observations& rows,
                   const FitOptions& options, std::vector<Guesses>& guesses,
                   Diagnostics& diagnostics) {
  const size_t folds = std::min(kPredictionFolds, Clusters(rows).size());
  const Rng rng = Rng(options.seed).Fork("predictability");
  diagnostics.push_back(Note("cross-validated",
                             fmt::format("the model was fitted to these rows, so predictability is "
                                         "that of held-out ones, with the fit repeated in {}",
                                         Count(folds, "fold"))));
  std::vector<BoltzmannMachine> machines(folds);
  const auto tables = [&](size_t f) { return std::vector{HoldOut(rows, f, folds, rng).training}; };
  const auto keep = [&](size_t f, std::span<const BoltzmannMachine> fits) {
    machines[f] = fits[0];
  };
  Refit(context, model.variables, options,
        {"cross-validation", folds, "fold", "predictability", tables, keep}, rng, diagnostics);
  for (size_t f = 0; f < folds; ++f) {
    AddGuesses(context, machines[f], HoldOut(rows, f, folds, rng).held_out,
               rng.Fork("guesses").Fork(f), guesses);
  }
}

}  // namespace

void AddPredictability(const Context& context, const NamedModel& model, const Observations& rows,
                       CentralityResult& result) {
  const Observations known = rows.WithoutBlankRows();
  const FitRecord record = model.fit.value_or(FitRecord());
  const FitOptions options = RecordedOptions(record, model.machine);
  const auto recorded = record.outcome.find("rows");
  const bool as_many =
      recorded != record.outcome.end() && recorded->second == RecordedValue(uint64_t{known.rows()});
  std::vector<Guesses> guesses(rows.columns());
  if (as_many && Clusters(known).size() > 1 && GivesAgain(context, rows, options, model.machine)) {
    CrossValidate(context, model, known, options, guesses, result.diagnostics);
  } else {
    AddGuesses(context, model.machine, known, Rng(0), guesses);
    result.diagnostics.push_back((as_many ? Warning : Note)(
        "not-cross-validated",
        fmt::format("predictability is the model's own accuracy on these rows, which {}. It is too "
                    "high if the model was fitted to any of them",
                    as_many ? "are as many as its fit had, but do not give that fit again"
                            : "are taken to be new"),
        {}));
  }
  Centrality accuracy{"predictability"};
  Centrality gain{"predictability_gain"};
  for (const auto [right, zeros, ones] : guesses) {
    accuracy.values.push_back(right / (zeros + ones));
    gain.values.push_back((right - std::max(zeros, ones)) / (zeros + ones));
  }
  result.indices.insert(result.indices.end(), {accuracy, gain});
}

}  // namespace boltzlab
