#include "core/analyze/bootstrap.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/io/value.h"
#include "core/workflow/fit_outcome.h"

namespace boltzlab {
namespace {

// Between the two nearest of `sorted`.
double Quantile(std::span<const double> sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - static_cast<double>(below));
}

EdgeInterval IntervalOf(std::vector<double> weights) {
  std::ranges::sort(weights);
  const auto absent = static_cast<double>(std::ranges::count(weights, 0.0));
  const auto all = static_cast<double>(weights.size());
  return {Quantile(weights, 0.025), Quantile(weights, 0.975), (all - absent) / all};
}

Observations Resampled(const Observations& data, Rng rng) {
  std::vector<size_t> rows(data.rows());
  for (size_t& row : rows) row = rng.Below(rows.size());
  return data.Rows(rows);
}

void AddIntervals(const Context& context, const DataTable& data, const FitOptions& options,
                  FitResult& fit) {
  const size_t n = data.variables.size();
  std::vector<Edge> edges = fit.model.machine.edges();
  std::erase_if(edges, [&](Edge edge) { return edge.b >= n; });
  std::vector<std::vector<double>> weights(edges.size(), std::vector<double>(options.bootstrap));
  std::vector<std::atomic<bool>> ever_constant(n);
  std::atomic<size_t> unconverged = 0;
  const Observations rows = data.cells.WithoutBlankRows();
  const Rng rng = Rng(options.seed).Fork("bootstrap");
  Stage stage(context, "bootstrap", static_cast<double>(options.bootstrap));
  context.ForEach(options.bootstrap, [&](size_t r) {
    const Observations resample = Resampled(rows, rng.Fork("rows").Fork(r));
    for (size_t c = 0; const ColumnCounts& counts : CountColumns(resample)) {
      if (counts.constant()) ever_constant[c] = true;
      ++c;
    }
    const Learned refit = FitMachine(context.Serial(), resample, options, rng.Fork(r));
    for (size_t e = 0; e < edges.size(); ++e)
      weights[e][r] = refit.machine.Weight(edges[e].a, edges[e].b);
    if (!Converged(refit)) ++unconverged;
    stage.Advance();
  });
  for (size_t e = 0; e < edges.size(); ++e)
    fit.model.intervals[edges[e]] = IntervalOf(std::move(weights[e]));

  if (unconverged > 0) {
    fit.diagnostics.push_back(Warning(
        "resample-not-converged",
        fmt::format("the fits of {} of the {} did not converge, so the intervals may be off",
                    unconverged.load(), Count(options.bootstrap, "resample"))));
  }
  std::vector<std::string> names;
  for (size_t c = 0; c < n; ++c) {
    if (ever_constant[c]) names.push_back(data.variables[c].name);
  }
  if (names.empty()) return;
  fit.diagnostics.push_back(
      Warning("constant-in-resample",
              fmt::format("constant in some of the {}, where their edges count as 0: {}",
                          Count(options.bootstrap, "resample"), QuoteSome(names))));
}

}  // namespace

FitResult FitWithIntervals(const Context& context, const DataTable& data,
                           const FitOptions& options) {
  FitResult fit = Fit(context, data, options);
  if (options.bootstrap == 0) return fit;
  if (fit.model.machine.HasVisibleEdges()) {
    AddIntervals(context, data, options, fit);
  } else {
    fit.diagnostics.push_back(
        Note("no-bootstrap",
             "no bootstrap: there are no edges between variables to give intervals for"));
  }
  return fit;
}

}  // namespace boltzlab
