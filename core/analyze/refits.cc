#include "core/analyze/refits.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/io/value.h"
#include "core/learn/exact_likelihood.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

// A refit is checked if its learner does that anyway, or ran out of iterations. The lasso's weights
// are not meant to pass the check, so there the limit decides.
bool FellShort(const Context& context, const Observations& rows, const Learned& fit, Rng rng) {
  if (fit.summary.check) return !fit.summary.check->fitted() && !fit.summary.check->undecided;
  if (fit.summary.reason != StopReason::kIterationLimit || fit.machine.edges().empty())
    return false;
  return fit.learner == nullptr || !CheckFit(context, rows, fit, rng).value().fitted();
}

}  // namespace

FitOptions RefitOptions(const Context& context, const FitResult& fit,
                        std::span<const Observations> typical, Diagnostics& diagnostics) {
  constexpr double kPassesOfARefit = 16 * kPassesOfAFit;  // All states of 16 variables.
  FitOptions quick = fit.options;
  if (quick.learner != "auto" || quick.rate || quick.epochs || quick.validation || quick.tune ||
      fit.model.machine.hidden() > 0 || KeepsSelectorEstimates(quick))
    return quick;
  quick.learner = "pl";
  const auto is_quick_exactly = [&](const Observations& rows) {
    const Learned pilot = FitMachine(context, rows, quick, Rng(quick.seed));
    return ExactFit(pilot.machine, {rows.values}, kPassesOfARefit).affordable() &&
           (rows.complete() || ExactFit(pilot.machine, rows).affordable());
  };
  if (std::ranges::all_of(typical, is_quick_exactly)) return fit.options;
  diagnostics.push_back(Note(
      "refit-learner", "the refits are by pseudo-likelihood, as exact likelihood would be slow",
      {{"learner", "", "for one learner throughout"}}));
  return quick;
}

size_t Refit(const Context& context, std::span<const Variable> variables, const FitOptions& options,
             const Refits& refits, Rng rng, Diagnostics& diagnostics) {
  std::vector<std::atomic<bool>> ever_constant(variables.size());
  std::atomic<size_t> fits = 0;
  std::atomic<size_t> unconverged = 0;
  Stage stage(context, refits.stage, static_cast<double>(refits.count));
  context.ForEach(refits.count, [&](size_t repeat) {
    std::vector<BoltzmannMachine> machines;
    for (const Observations& rows : refits.tables(repeat)) {
      for (size_t c = 0; const ColumnCounts& counts : CountColumns(rows)) {
        if (counts.constant()) ever_constant[c] = true;
        ++c;
      }
      const Rng own = rng.Fork(repeat).Fork(machines.size());
      Learned fit = FitMachine(context.Serial(), rows, options, own);
      ++fits;
      if (FellShort(context.Serial(), rows, fit, own.Fork("check"))) ++unconverged;
      machines.push_back(std::move(fit.machine));
    }
    refits.use(repeat, machines);
    stage.Advance();
  });
  const std::string repeats = Count(refits.count, refits.repeat);
  if (unconverged > 0) {
    diagnostics.push_back(
        Warning("resample-not-converged",
                fmt::format("{} of the {} to the {} did not converge, so the {} may be off",
                            unconverged.load(), Count(fits, "fit"), repeats, refits.results)));
  }
  std::vector<std::string> names;
  for (size_t c = 0; c < variables.size(); ++c) {
    if (ever_constant[c]) names.push_back(variables[c].name);
  }
  if (!names.empty()) {
    diagnostics.push_back(
        Warning("constant-in-resample",
                fmt::format("constant in some of the {}, where their edges count as 0: {}", repeats,
                            QuoteSome(names))));
  }
  return unconverged;
}

Diagnostics NetworkDiagnostics(const FitResult& fit) {
  Diagnostics diagnostics = fit.diagnostics;
  if (!KeepsSelectorEstimates(fit.options)) return diagnostics;
  std::erase_if(diagnostics, [](const Diagnostic& line) {
    return line.code == "converged" || line.code == "moments-differ" || line.code == "false-tail";
  });
  return diagnostics;
}

Interval PercentileInterval(double value, std::vector<double> draws) {
  std::ranges::sort(draws);
  const auto count = static_cast<double>(draws.size());
  const auto point = [&](double share) {
    const double place = std::clamp(share * (count + 1), 1.0, count) - 1;
    const auto below = static_cast<size_t>(place);
    return std::lerp(draws[below], draws[std::min(below + 1, draws.size() - 1)],
                     place - static_cast<double>(below));
  };
  return {value, point(0.025), point(0.975)};
}

}  // namespace boltzlab
