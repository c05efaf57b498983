#include "core/workflow/fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/io/value.h"
#include "core/select/selector.h"
#include "core/workflow/cautions.h"
#include "core/workflow/fit_options.h"

namespace boltzlab {
namespace {

Learned FitVarying(const Context& context, const Observations& data, const FitOptions& options,
                   Rng rng) {
  Selection selection = SelectorFor(options).select(context, data, options, rng.Fork("select"));
  if (KeepsSelectorEstimates(options)) return {std::move(selection.machine), {selection.reason}};
  return Learn(context, data, selection.machine.edges(), options, rng.Fork("fit"));
}

// `part` is a machine on the columns `varying` and the hidden units.
BoltzmannMachine WithConstantColumns(const BoltzmannMachine& part, std::vector<size_t> varying,
                                     std::span<const ColumnCounts> counts, size_t hidden) {
  std::vector<size_t> unit = std::move(varying);
  for (size_t j = 0; j < hidden; ++j) unit.push_back(counts.size() + j);
  std::vector<Edge> edges;
  for (const auto [a, b] : part.edges()) {
    edges.push_back({static_cast<uint32_t>(unit[a]), static_cast<uint32_t>(unit[b])});
  }
  BoltzmannMachine machine(counts.size(), hidden, edges);
  std::ranges::transform(counts, machine.biases().begin(), &ColumnCounts::log_odds);
  for (size_t i = 0; i < part.units(); ++i) machine.biases()[unit[i]] = part.biases()[i];
  std::ranges::copy(part.weights(), machine.weights().begin());
  return machine;
}

Diagnostic DescribeSelection(const BoltzmannMachine& machine, const FitOptions& options) {
  const size_t n = machine.visible();
  const size_t edges =
      std::ranges::count_if(machine.edges(), [&](Edge edge) { return edge.b < n; });
  Diagnostic note =
      Note("selection", fmt::format("selector {}: {} of {}", SelectorFor(options).name, edges,
                                    Count(n * (n - 1) / 2, "edge")));
  if (options.hidden > 0) {
    note.message += ", and " + Count(options.hidden, "hidden unit");
  } else if (options.select.empty()) {
    note.message += ", refitted";
    note.remedies = {{"select", "cif-conditional", "to bound the share of false ones"}};
  }
  return note;
}

Diagnostics DescribeLearning(const Learned& fit, const FitOptions& options) {
  const auto [reason, iterations] = fit.summary;
  if (KeepsSelectorEstimates(options)) {
    return {Note("learning",
                 fmt::format("weights are the selector's own estimates: {}", Describe(reason)))};
  }
  if (fit.learner == nullptr) return {};
  Diagnostics lines = {Note(
      "learning",
      fmt::format("learner: {} ({}), l2 {:.3g}: {} after {}", fit.learner->title, fit.learner->name,
                  fit.l2, Describe(reason), Count(iterations, "iteration")))};
  if (reason == StopReason::kNoFiniteMaximum) {
    lines.push_back(Warning("no-finite-maximum",
                            "some weights would grow for ever, and were stopped at finite values",
                            {{"l2", "", "above 0 to settle them"}}));
  }
  return lines;
}

}  // namespace

Learned FitMachine(const Context& context, const Observations& data, const FitOptions& options,
                   Rng rng) {
  const std::vector<ColumnCounts> counts = CountColumns(data);
  std::vector<size_t> varying;
  for (size_t c = 0; c < counts.size(); ++c) {
    if (!counts[c].constant()) varying.push_back(c);
  }
  Learned fit{.summary = {StopReason::kConverged}};
  if (!varying.empty()) {
    Observations part = data;
    part.KeepColumns(varying);
    fit = FitVarying(context, part, options, rng);
  }
  const auto is_sane = [](double value) { return std::abs(value) <= kLargestParameter; };
  if (fit.summary.reason == StopReason::kDiverged ||
      !std::ranges::all_of(fit.machine.parameters(), is_sane)) {
    throw DiagnosedError(
        {.code = "diverged",
         .message = "the fit diverged",
         .remedies = {{"rate", "", "for smaller steps"}, {"l2", "", "for a penalty"}}});
  }
  fit.machine = WithConstantColumns(fit.machine, varying, counts, options.hidden);
  return fit;
}

FitResult Fit(const Context& context, const DataTable& data, const FitOptions& options) {
  Validate(options);
  const Learned fit = FitMachine(context, data.cells, options, Rng(options.seed));
  FitResult result{{data.variables, fit.machine},
                   fit.summary.reason != StopReason::kIterationLimit};
  for (const Diagnostics& part : {UnusedOptions(options, fit.learner),
                                  Cautions(data, PairTables(context, data.cells)),
                                  {DescribeSelection(fit.machine, options)},
                                  DescribeLearning(fit, options)}) {
    result.diagnostics.insert(result.diagnostics.end(), part.begin(), part.end());
  }
  return result;
}

}  // namespace boltzlab
