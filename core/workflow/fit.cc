#include "core/workflow/fit.h"

#include <algorithm>
#include <cmath>

#include "core/select/selector.h"
#include "core/workflow/cautions.h"
#include "core/workflow/fit_options.h"
#include "core/workflow/fit_outcome.h"
#include "core/workflow/rescue.h"

namespace boltzlab {
namespace {

Learned FitVarying(const Context& context, const Observations& data, const FitOptions& options,
                   Checking check, Rng rng) {
  RequireMemoryToLearn(data.columns(), 0, options);
  Selection selection = SelectorFor(options).select(context, data, options, rng.Fork("select"));
  Learned fit = KeepsSelectorEstimates(options)
                    ? Learned{std::move(selection.machine), {{selection.reason}}}
                    : Learn(context, data, selection.machine.edges(), options, rng.Fork("fit"));
  const auto is_sane = [](double value) { return std::abs(value) <= kLargestParameter; };
  if (fit.summary.reason == StopReason::kDiverged ||
      !std::ranges::all_of(fit.machine.parameters(), is_sane)) {
    throw DiagnosedError(
        {.code = "diverged",
         .message = "the fit diverged",
         .remedies = {{"rate", "", "for smaller steps"}, {"l2", "", "for a penalty"}}});
  }
  if (fit.summary.check && !fit.summary.check->passed()) {
    return Rescue(context, data, options, std::move(fit), rng.Fork("rescue"));
  }
  if (check == Checking::kAlways && !fit.summary.check) {
    fit.summary.check = CheckMoments(context, data, fit.machine, fit.l2, rng.Fork("check"));
  }
  return fit;
}

// The rows in which a constant column is given its unseen value. That is half a row, unless there
// are so many such columns that together they would add more than half a sampling error to the
// count of rare values.
double UnseenRows(std::span<const ColumnCounts> counts) {
  double rare = 0;
  for (const auto [zeros, ones] : counts) rare += static_cast<double>(std::min(zeros, ones));
  const auto constant = static_cast<double>(std::ranges::count_if(counts, &ColumnCounts::constant));
  return std::min(1.0, std::sqrt(rare + 1) / constant) / 2;
}

// `fit` is of the columns `varying` and the hidden units, and becomes one of all columns.
void AddConstantColumns(std::vector<size_t> varying, std::span<const ColumnCounts> counts,
                        size_t hidden, Learned& fit) {
  std::vector<size_t> unit = std::move(varying);
  for (size_t j = 0; j < hidden; ++j) unit.push_back(counts.size() + j);
  const auto renumbered = [&](Edge edge) {
    return Edge{static_cast<uint32_t>(unit[edge.a]), static_cast<uint32_t>(unit[edge.b])};
  };
  const BoltzmannMachine& part = fit.machine;
  std::vector<Edge> edges(part.edges().size());
  std::ranges::transform(part.edges(), edges.begin(), renumbered);
  BoltzmannMachine machine(counts.size(), hidden, edges);
  const double unseen = UnseenRows(counts);
  std::ranges::transform(counts, machine.biases().begin(), [&](ColumnCounts column) {
    return std::log((static_cast<double>(column.ones) + unseen) /
                    (static_cast<double>(column.zeros) + unseen));
  });
  for (size_t i = 0; i < part.units(); ++i) machine.biases()[unit[i]] = part.biases()[i];
  std::ranges::copy(part.weights(), machine.weights().begin());
  fit.machine = std::move(machine);
  if (std::optional<MomentCheck>& check = fit.summary.check)
    check->errors.place = renumbered(check->errors.place);
}

}  // namespace

Learned FitMachine(const Context& context, const Observations& data, const FitOptions& options,
                   Rng rng, Checking check) {
  const std::vector<ColumnCounts> counts = CountColumns(data);
  std::vector<size_t> varying;
  for (size_t c = 0; c < counts.size(); ++c) {
    if (!counts[c].constant()) varying.push_back(c);
  }
  Learned fit;
  if (!varying.empty()) {
    Observations part = data;
    part.KeepColumns(varying);
    if (!part.complete()) part = part.WithoutBlankRows();
    fit = FitVarying(context, part, options, check, rng);
  }
  AddConstantColumns(varying, counts, options.hidden, fit);
  return fit;
}

FitResult Fit(const Context& context, const DataTable& data, const FitOptions& options) {
  Validate(options);
  const Learned fit =
      FitMachine(context, data.cells, options, Rng(options.seed), Checking::kAlways);
  FitResult result{{data.variables, fit.machine, {}, RecordOf(fit, options, data.cells)},
                   Converged(fit)};
  for (const Diagnostics& part :
       {UnusedOptions(options, fit.learner), Cautions(data, PairTables(context, data.cells)),
        DescribeFit(fit, options, data)}) {
    result.diagnostics.insert(result.diagnostics.end(), part.begin(), part.end());
  }
  return result;
}

}  // namespace boltzlab
