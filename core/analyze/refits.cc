#include "core/analyze/refits.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/io/value.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

// A refit is checked if its learner does that anyway, or ran out of iterations. The lasso's weights
// are not meant to pass the check, so there the limit decides.
bool FellShort(const Context& context, const Observations& rows, const Learned& fit, Rng rng) {
  if (fit.summary.check) return !fit.summary.check->fitted();
  if (fit.summary.reason != StopReason::kIterationLimit || fit.machine.edges().empty())
    return false;
  return fit.learner == nullptr || !CheckMoments(context, rows, fit.machine, fit.l2, rng).fitted();
}

}  // namespace

BoltzmannMachine Refits::Fit(const Context& context, const Observations& rows, Rng rng) {
  for (size_t c = 0; const ColumnCounts& counts : CountColumns(rows)) {
    if (counts.constant()) ever_constant_[c] = true;
    ++c;
  }
  Learned fit = FitMachine(context.Serial(), rows, options_, rng);
  ++fits_;
  if (FellShort(context.Serial(), rows, fit, rng.Fork("check"))) ++unconverged_;
  return std::move(fit.machine);
}

void Refits::Warn(std::string_view repeats, std::string_view results,
                  Diagnostics& diagnostics) const {
  if (unconverged_ > 0) {
    diagnostics.push_back(
        Warning("resample-not-converged",
                fmt::format("{} of the {} to the {} did not converge, so the {} may be off",
                            unconverged(), Count(fits_, "fit"), repeats, results)));
  }
  std::vector<std::string> names;
  for (size_t c = 0; c < variables_.size(); ++c) {
    if (ever_constant_[c]) names.push_back(variables_[c].name);
  }
  if (names.empty()) return;
  diagnostics.push_back(
      Warning("constant-in-resample",
              fmt::format("constant in some of the {}, where their edges count as 0: {}", repeats,
                          QuoteSome(names))));
}

Diagnostics NetworkDiagnostics(const FitResult& fit, const FitOptions& options) {
  Diagnostics diagnostics = fit.diagnostics;
  if (!KeepsSelectorEstimates(options)) return diagnostics;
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
