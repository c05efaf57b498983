#include "core/analyze/bootstrap.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analyze/refits.h"
#include "core/base/check.h"
#include "core/data/clusters.h"
#include "core/io/value.h"
#include "core/kernels/memory.h"
#include "core/select/selector.h"
#include "core/workflow/fit_options.h"

namespace boltzlab {
namespace {

void DrawResamples(const Context& context, const DataTable& data, const FitOptions& options,
                   BootstrapResult& result) {
  const Observations rows = data.cells.WithoutBlankRows();
  const Clusters clusters(rows);
  if (rows.clustered() && clusters.size() < 2) {
    throw InputError(Diagnostic{.code = "one-cluster",
                                .option = "cluster",
                                .message = "has one value, so there is nothing to resample"});
  }
  const Rng rng = Rng(options.seed).Fork("bootstrap");
  const auto resample = [&](size_t r) {
    Rng draws = rng.Fork("rows").Fork(r);
    std::vector<size_t> drawn(clusters.size());
    for (size_t& cluster : drawn) cluster = draws.Below(drawn.size());
    return drawn;
  };
  const BoltzmannMachine& machine = result.fit.model.machine;
  if (machine.hidden() == 0 && !KeepsSelectorEstimates(options)) {
    // This takes about as long as a dozen refits, and a fiftieth of one for each resample.
    const WorkAhead refits(context, 1 / (0.02 + 12 / static_cast<double>(options.bootstrap)));
    result.debiased =
        DebiasedWeights(context, rows, machine, options, resample, rng.Fork("debiased"));
  }
  result.draws.resize(options.bootstrap);
  const auto tables = [&](size_t r) { return std::vector{clusters.Take(resample(r))}; };
  const auto keep = [&](size_t r, std::span<const BoltzmannMachine> fits) {
    std::vector<Edge> edges = fits[0].edges();
    std::erase_if(edges, [&](Edge edge) { return edge.b >= machine.visible(); });
    result.draws[r] = NetworkOf(machine.visible(), edges,
                                [&](Edge edge) { return fits[0].Weight(edge.a, edge.b); });
  };
  Refit(context, data.variables,
        RefitOptions(context, result.fit, tables(0), result.fit.diagnostics),
        {"bootstrap", options.bootstrap, "resample", "intervals", tables, keep}, rng,
        result.fit.diagnostics);
}

void SayWhatIntervalsMean(const FitOptions& options, Diagnostics& diagnostics) {
  constexpr uint64_t kFewestResamples = 39;  // Whose range holds one more 95% of the time.
  if (options.bootstrap < kFewestResamples) {
    diagnostics.push_back(Warning(
        "few-resamples",
        fmt::format("the range of {} is narrower than a 95% interval, which takes at least {}",
                    Count(options.bootstrap, "resample"), kFewestResamples)));
  }
  if (KeepsSelectorEstimates(options)) {
    diagnostics.push_back(Warning(
        "shrunken-intervals",
        "the intervals are of the lasso's shrunken estimates, and often miss the true weights",
        {{"refit", "", "for intervals of those"}}));
  }
}

// A fit that happens to choose no edge is uncertain too, unless it had no choice.
bool CanHaveEdges(const BoltzmannMachine& machine, const FitOptions& options) {
  if (SelectsLayerEdges(options)) return false;
  return machine.HasVisibleEdges() ||
         (machine.visible() > 1 && !options.graph && SelectorFor(options).name != "none");
}

}  // namespace

BootstrapResult Bootstrap(const Context& context, const DataTable& data,
                          const FitOptions& options) {
  std::optional<WorkAhead> refits(std::in_place, context,
                                  static_cast<double>(options.bootstrap) / kRefitsOfAFit);
  BootstrapResult result{Fit(context, data, options)};
  refits.reset();
  if (options.bootstrap == 0 || result.fit.unfinished) return result;
  NamedModel& model = result.fit.model;
  Diagnostics& diagnostics = result.fit.diagnostics;
  if (!CanHaveEdges(model.machine, options)) {
    diagnostics.push_back(
        Note("no-bootstrap",
             "no bootstrap: there are no edges between variables to give intervals for"));
    return result;
  }
  const size_t numbers = model.machine.visible() + 2 * model.machine.edges().size();
  RequireMemory(static_cast<double>(options.bootstrap * numbers * sizeof(double)),
                "a bootstrap of " + Count(options.bootstrap, "resample"),
                {{"bootstrap", "", "for fewer"}});
  try {
    DrawResamples(context, data, result.fit.options, result);
  } catch (const Interrupted&) {
    if (!options.keep_when_stopped) throw;
    diagnostics.push_back(
        Warning("stopped-early", "the bootstrap stopped early, so the edges have no intervals"));
    return {std::move(result.fit)};
  }
  for (const Edge edge : model.machine.edges()) {
    if (edge.b >= model.machine.visible()) continue;
    const PairInterval found = IntervalOfPair(result, edge);
    model.intervals[edge] = {found.weight.low, found.weight.high, found.kept};
  }
  SayWhatIntervalsMean(options, diagnostics);
  return result;
}

std::vector<double> BootstrapResult::DrawsOf(Edge pair) const {
  if (!debiased.empty()) return {debiased.Of(pair).begin(), debiased.Of(pair).end()};
  std::vector<double> weights;
  for (const BoltzmannMachine& draw : draws) weights.push_back(draw.Weight(pair.a, pair.b));
  return weights;
}

PairInterval IntervalOfPair(const BootstrapResult& bootstrap, Edge pair) {
  const auto kept = std::ranges::count_if(bootstrap.draws, [&](const BoltzmannMachine& draw) {
    return draw.Weight(pair.a, pair.b) != 0;
  });
  const double weight = bootstrap.fit.model.machine.Weight(pair.a, pair.b);
  Interval interval = PercentileInterval(weight, bootstrap.DrawsOf(pair));
  if (weight != 0)
    interval = {weight, std::min(interval.low, weight), std::max(interval.high, weight)};
  return {pair, interval, static_cast<double>(kept) / static_cast<double>(bootstrap.draws.size())};
}

}  // namespace boltzlab
