#include "core/analyze/stability.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/analyze/centrality.h"
#include "core/analyze/refits.h"
#include "core/base/check.h"
#include "core/data/clusters.h"
#include "core/io/value.h"
#include "core/workflow/fit_options.h"

namespace boltzlab {
namespace {

constexpr size_t kLevels = 10;

// But for rounding, and for missing values.
bool AreAllEqual(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  const Moments moments = MomentsOf(values);
  return moments.sd <= 1e-12 * std::abs(moments.mean);
}

// Pearson's, over the variables that have a value in `whole`, and 0 if either is constant. One that
// `part` cuts off from the largest component has no closeness there, and counts as 0.
double CorrelationOf(std::span<const double> whole, std::span<const double> part) {
  std::vector<double> x;
  std::vector<double> y;
  for (size_t i = 0; i < whole.size(); ++i) {
    if (std::isnan(whole[i])) continue;
    x.push_back(whole[i]);
    y.push_back(std::isnan(part[i]) ? 0 : part[i]);
  }
  if (AreAllEqual(x) || AreAllEqual(y)) return 0;
  const Moments of_x = MomentsOf(x);
  const Moments of_y = MomentsOf(y);
  double sum = 0;
  for (size_t i = 0; i < x.size(); ++i)
    sum += (x[i] - of_x.mean) / of_x.sd * (y[i] - of_y.mean) / of_y.sd;
  return std::clamp(sum / static_cast<double>(x.size() - 1), -1.0, 1.0);
}

// Subsample s is at level s % kLevels.
std::vector<StabilityLevel> EmptyLevels(size_t rows, size_t subsamples) {
  std::vector<StabilityLevel> levels;
  for (size_t level = 0; level < kLevels; ++level) {
    const double dropped = static_cast<double>(45 + 70 * level) / 900;  // From 0.05 to 0.75.
    levels.push_back({dropped,
                      static_cast<size_t>(std::round((1 - dropped) * static_cast<double>(rows))),
                      std::vector<double>((subsamples + kLevels - 1 - level) / kLevels)});
  }
  return levels;
}

void FindCs(IndexStability& index) {
  bool stable = true;
  for (StabilityLevel& level : index.levels) {
    const std::vector<double>& all = level.correlations;
    level.correlation = PercentileInterval(MomentsOf(all).mean, all);
    const auto agreeing =
        std::ranges::count_if(all, [](double r) { return r > kStableCorrelation; });
    level.agreeing = static_cast<double>(agreeing) / static_cast<double>(all.size());
    stable = stable && level.agreeing > kStableShare;
    if (stable) index.cs = level.dropped;
  }
}

void ExplainCs(const Centralities& whole, size_t subsamples, Diagnostics& diagnostics) {
  constexpr size_t kFewestSubsamples = 21 * kLevels;  // So that one at a level may disagree.
  if (subsamples < kFewestSubsamples) {
    diagnostics.push_back(Warning(
        "few-subsamples",
        fmt::format("with {} for each share of dropped rows, the CS coefficients are rough and "
                    "tend to be too high",
                    Count(subsamples / kLevels, "subsample")),
        {{"subsamples", "1000"}}));
  }
  std::vector<std::string> constant;
  for (const auto& [index, values] : whole) {
    if (AreAllEqual(values)) constant.push_back(index);
  }
  if (constant.empty()) return;
  diagnostics.push_back(Warning(
      "constant-index", "the same for every variable, so with a CS of 0: " + QuoteSome(constant)));
}

}  // namespace

std::vector<Option> Declare(StabilityOptions& options) {
  return {{"subsamples",
           &options.subsamples,
           "Fits to a part of the rows, over ten shares of dropped ones",
           {kLevels, 1e6}}};
}

StabilityResult MeasureStability(const Context& context, const DataTable& data,
                                 const FitOptions& fit, StabilityOptions options,
                                 const Communities& communities) {
  CheckValues(Declare(options));
  RefuseTuning(fit);
  RequireNetwork(data.variables.size(), HiddenUnitsOf(fit), communities);
  const Observations rows = data.cells.WithoutBlankRows();
  const Clusters clusters(rows);
  constexpr size_t kFewestToSubsample = 8;
  if (clusters.size() < kFewestToSubsample) {
    throw InputError("the table has {}, and needs {} to be fitted with three quarters dropped",
                     Count(clusters.size(), rows.clustered() ? "cluster" : "row"),
                     kFewestToSubsample);
  }
  std::optional<WorkAhead> refits(std::in_place, context,
                                  static_cast<double>(options.subsamples) / kRefitsOfAFit);
  StabilityResult result{Fit(context, data, ForNetwork(fit)), {rows.rows(), options.subsamples}};
  result.diagnostics = NetworkDiagnostics(result.fit);
  const FitOptions repeated = RefitOptions(context, result.fit, {&rows, 1}, result.diagnostics);
  const Centralities whole = CentralitiesOf(
      context, FitMachine(context, data.cells, repeated, Rng(fit.seed)).machine, communities);
  refits.reset();
  const std::vector<StabilityLevel> levels = EmptyLevels(rows.rows(), options.subsamples);
  std::vector<IndexStability>& indices = result.stability.indices;
  for (const Centrality& centrality : whole) indices.push_back({centrality.index, 0, levels});

  const Rng rng = Rng(fit.seed).Fork("stability");
  const auto tables = [&](size_t s) {
    Rng order = rng.Fork("rows").Fork(s);
    std::vector<size_t> kept = Permutation(clusters.size(), order);
    kept.resize(std::lround((1 - levels[s % kLevels].dropped) * static_cast<double>(kept.size())));
    return std::vector{clusters.Take(kept)};
  };
  const auto correlate = [&](size_t s, std::span<const BoltzmannMachine> fits) {
    const Centralities found = CentralitiesOf(context.Serial(), fits[0], communities);
    for (size_t k = 0; k < found.size(); ++k) {
      indices[k].levels[s % kLevels].correlations[s / kLevels] =
          CorrelationOf(whole[k].values, found[k].values);
    }
  };
  result.stability.unconverged =
      Refit(context, data.variables, repeated,
            {"subsamples", options.subsamples, "subsample", "correlations", tables, correlate}, rng,
            result.diagnostics);
  std::ranges::for_each(indices, FindCs);
  ExplainCs(whole, options.subsamples, result.diagnostics);
  return result;
}

}  // namespace boltzlab
