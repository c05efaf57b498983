#include "core/analyze/bootstrap.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analyze/refits.h"
#include "core/io/value.h"
#include "core/kernels/memory.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

Observations Resampled(const Observations& data, Rng rng) {
  std::vector<size_t> rows(data.rows());
  for (size_t& row : rows) row = rng.Below(rows.size());
  return data.Rows(rows);
}

BoltzmannMachine VisibleNetwork(const BoltzmannMachine& machine) {
  std::vector<Edge> edges = machine.edges();
  std::erase_if(edges, [&](Edge edge) { return edge.b >= machine.visible(); });
  BoltzmannMachine network(machine.visible(), 0, edges);
  std::ranges::transform(edges, network.weights().begin(),
                         [&](Edge edge) { return machine.Weight(edge.a, edge.b); });
  return network;
}

std::vector<BoltzmannMachine> DrawNetworks(const Context& context, const DataTable& data,
                                           const FitOptions& options, Diagnostics& diagnostics) {
  std::vector<BoltzmannMachine> draws(options.bootstrap);
  const Observations rows = data.cells.WithoutBlankRows();
  const Rng rng = Rng(options.seed).Fork("bootstrap");
  Refits refits(data.variables, options);
  Stage stage(context, "bootstrap", static_cast<double>(draws.size()));
  context.ForEach(draws.size(), [&](size_t r) {
    const Observations resample = Resampled(rows, rng.Fork("rows").Fork(r));
    draws[r] = VisibleNetwork(refits.Fit(context, resample, rng.Fork(r)));
    stage.Advance();
  });
  refits.Warn(Count(draws.size(), "resample"), "intervals", diagnostics);
  return draws;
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
  if (!machine.layers().empty()) return false;
  return machine.HasVisibleEdges() ||
         (machine.visible() > 1 && !options.graph && SelectorFor(options).name != "none");
}

}  // namespace

BootstrapResult Bootstrap(const Context& context, const DataTable& data,
                          const FitOptions& options) {
  BootstrapResult result{Fit(context, data, options)};
  if (options.bootstrap == 0) return result;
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
  result.draws = DrawNetworks(context, data, options, diagnostics);
  for (const Edge edge : model.machine.edges()) {
    if (edge.b >= model.machine.visible()) continue;
    const PairInterval found = PercentilesOf(result, edge);
    model.intervals[edge] = {found.weight.low, found.weight.high, found.kept};
  }
  SayWhatIntervalsMean(options, diagnostics);
  return result;
}

FitResult FitWithIntervals(const Context& context, const DataTable& data,
                           const FitOptions& options) {
  return Bootstrap(context, data, options).fit;
}

std::vector<double> BootstrapResult::DrawsOf(Edge pair) const {
  std::vector<double> weights;
  for (const BoltzmannMachine& draw : draws) weights.push_back(draw.Weight(pair.a, pair.b));
  return weights;
}

PairInterval PercentilesOf(const BootstrapResult& bootstrap, Edge pair) {
  std::vector<double> weights = bootstrap.DrawsOf(pair);
  const auto absent = static_cast<double>(std::ranges::count(weights, 0.0));
  const auto all = static_cast<double>(weights.size());
  const double weight = bootstrap.fit.model.machine.Weight(pair.a, pair.b);
  return {pair, PercentileInterval(weight, std::move(weights)), (all - absent) / all};
}

}  // namespace boltzlab
