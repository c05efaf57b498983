#include "core/workflow/fit.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>

#include "core/base/check.h"
#include "core/base/registry.h"
#include "core/data/row_weights.h"
#include "core/select/density.h"
#include "core/select/selector.h"
#include "core/workflow/cautions.h"
#include "core/workflow/deep_fit.h"
#include "core/workflow/fit_options.h"
#include "core/workflow/fit_outcome.h"
#include "core/workflow/tune.h"

namespace boltzlab {
namespace {

Learned SelectAndLearn(const Context& context, const Observations& data, const FitOptions& options,
                       Rng rng) {
  if (!options.layers.empty()) return LearnDeep(context, data, options, rng.Fork("fit"));
  RequireMemoryToLearn(data.columns(), 0, options);
  Selection selection = SelectorFor(options).select(context, data, options, rng.Fork("select"));
  return KeepsSelectorEstimates(options)
             ? Learned{std::move(selection.machine), {{selection.reason}}}
             : Learn(context, data, selection.machine.edges(), options, rng.Fork("fit"));
}

Learned FitVarying(const Context& context, const Observations& data, const FitOptions& options,
                   Checking check, Rng rng) {
  Learned fit = SelectAndLearn(context, data, options, rng);
  const auto is_sane = [](double value) { return std::abs(value) <= kLargestParameter; };
  if (fit.summary.reason == StopReason::kDiverged ||
      !std::ranges::all_of(fit.machine.parameters(), is_sane)) {
    throw DiagnosedError(
        {.code = "diverged",
         .message = "the fit diverged",
         .remedies = {{"rate", "", "for smaller steps"}, {"l2", "", "for a penalty"}}});
  }
  if (check == Checking::kAlways && !fit.summary.check) {
    fit.summary.check = CheckMoments(context, data, fit.machine, fit.l2, rng.Fork("check"));
  }
  return fit;
}

Learned TuneVarying(const Context& context, const Observations& data, const FitOptions& options,
                    Checking check, Rng rng, Tuning& tuning) {
  constexpr double kBudgetOfAFullCheck = 1200;
  tuning = Search(context, data, options, rng.Fork("tune"));
  const TuningFinalist& best = tuning.finalists[tuning.best];
  static const Learner counting{.name = "counts", .title = "smoothed counts"};
  const TuningTrial& trial = best.trial;
  Learned fit{
      best.machine,
      {{trial.steps > 0 ? StopReason::kScheduleFinished : StopReason::kConverged, trial.steps}},
      trial.steps > 0 ? &RowNamed(Learners(), trial.forest ? "ml" : "cpcd") : &counting,
      trial.l2};
  if (check == Checking::kAlways) {
    fit.summary.check = CheckMoments(context, data, fit.machine, fit.l2, rng.Fork("check"),
                                     std::clamp(tuning.budget / kBudgetOfAFullCheck, 0.02, 1.0));
  }
  return fit;
}

std::shared_ptr<const Observations> ValidationAmong(std::span<const size_t> varying,
                                                    Observations rows) {
  rows.KeepColumns(varying);
  rows = rows.WithoutBlankRows();
  if (rows.rows() == 0) {
    throw InputError(Diagnostic{.code = "bad-input",
                                .option = "validation",
                                .message = "has no known cell in a column that varies"});
  }
  return std::make_shared<const Observations>(std::move(rows));
}

// The rows in which a constant column is given its unseen value. That is half a row, unless there
// are so many such columns that together they would add more than half a sampling error to the
// count of rare values.
double UnseenRows(std::span<const ColumnWeights> counts) {
  double rare = 0;
  for (const auto [zeros, ones] : counts) rare += std::min(zeros, ones);
  const auto constant =
      static_cast<double>(std::ranges::count_if(counts, &ColumnWeights::constant));
  return std::min(1.0, std::sqrt(rare + 1) / constant) / 2;
}

// `fit` is of the columns `varying` and the hidden units, and becomes one of all columns.
void AddConstantColumns(std::vector<size_t> varying, std::span<const ColumnWeights> counts,
                        const FitOptions& options, Learned& fit) {
  const size_t hidden = std::max(HiddenUnitsOf(options), fit.machine.hidden());
  std::vector<size_t> unit = std::move(varying);
  for (size_t j = 0; j < hidden; ++j) unit.push_back(counts.size() + j);
  const auto renumbered = [&](Edge edge) {
    return Edge{static_cast<uint32_t>(unit[edge.a]), static_cast<uint32_t>(unit[edge.b])};
  };
  const BoltzmannMachine& part = fit.machine;
  std::vector<Edge> edges(part.edges().size());
  std::ranges::transform(part.edges(), edges.begin(), renumbered);
  BoltzmannMachine machine =
      options.layers.empty()
          ? BoltzmannMachine(counts.size(), hidden, edges)
          : BoltzmannMachine::Deep(counts.size(), {options.layers.begin(), options.layers.end()},
                                   edges);
  const double unseen = UnseenRows(counts);
  std::ranges::transform(counts, machine.biases().begin(), [&](ColumnWeights column) {
    return std::log((column.ones + unseen) / (column.zeros + unseen));
  });
  for (size_t i = 0; i < part.units(); ++i) machine.biases()[unit[i]] = part.biases()[i];
  std::ranges::copy(part.weights(), machine.weights().begin());
  fit.machine = std::move(machine);
  if (std::optional<MomentCheck>& check = fit.summary.check)
    check->errors.place = renumbered(check->errors.place);
}

// Those of a given graph that join two of the columns `varying`, by their places among these.
std::vector<Edge> EdgesAmong(std::span<const size_t> varying, std::span<const Edge> graph,
                             size_t columns) {
  constexpr uint32_t kLeftOut = UINT32_MAX;
  std::vector<uint32_t> place(columns, kLeftOut);
  for (uint32_t i = 0; i < varying.size(); ++i) place[varying[i]] = i;
  std::vector<Edge> edges;
  for (const auto [a, b] : graph) {
    Require(a < b && b < columns, "the graph's edge ({}, {}) needs a < b < {}", a, b, columns);
    if (place[a] != kLeftOut && place[b] != kLeftOut) edges.push_back({place[a], place[b]});
  }
  return edges;
}

// Equal weights become none. Others get a scale at which their sums cannot overflow.
void NormaliseWeights(Observations& data) {
  const bool equal =
      std::ranges::adjacent_find(data.weights, std::not_equal_to()) == data.weights.end();
  data.weights = equal ? std::vector<double>() : EffectiveWeights(data.weights);
}

// The options, with the choice of the selector "auto" made unless it was made before.
FitOptions Settled(const Context& context, std::span<const Observations> tables,
                   FitOptions options) {
  if (!options.density && !options.tune && SelectorFor(options).name == "auto")
    options.density = ChooseDensity(context, tables, options, Rng(options.seed).Fork("density"));
  return options;
}

FitResult ResultOf(const Context& context, const DataTable& data, const FitOptions& options,
                   const Learned& fit, const Tuning& tuning) {
  FitResult result{{data.variables, fit.machine, {}, RecordOf(fit, options, data.cells)},
                   Converged(fit),
                   {},
                   options};
  const PairTables tables(context, data.cells);
  for (const Diagnostics& part : {UnusedOptions(options, fit.learner), Cautions(data, tables),
                                  DescribeFit(fit, options, data)}) {
    result.diagnostics.insert(result.diagnostics.end(), part.begin(), part.end());
  }
  WarnOfSelectionOnSums(data.cells, tables, result.diagnostics);
  if (options.tune) {
    RecordTuning(tuning, *result.model.fit);
    *std::ranges::find(result.diagnostics, "selection", &Diagnostic::code) = DescribeTuning(tuning);
    std::ranges::move(OverBudget(tuning), std::back_inserter(result.diagnostics));
  }
  return result;
}

}  // namespace

Learned FitMachine(const Context& context, const Observations& data, const FitOptions& options,
                   Rng rng, Checking check, Tuning* tuning) {
  Require(!options.validation || options.validation->columns() == data.columns(),
          "the validation rows must have the data's {} columns", data.columns());
  Tuning search;
  Observations part = data.complete() ? data : data.WithoutBlankRows();
  const std::vector<ColumnWeights> counts = WeighColumns(part);
  std::vector<size_t> varying;
  for (size_t c = 0; c < counts.size(); ++c) {
    if (!counts[c].constant()) varying.push_back(c);
  }
  Learned fit;
  if (!varying.empty()) {
    part.KeepColumns(varying);
    if (!part.complete()) part = part.WithoutBlankRows();
    NormaliseWeights(part);
    FitOptions renumbered = Settled(context, {&data, 1}, options);
    if (renumbered.density && renumbered.density->dense) renumbered.l2 = renumbered.density->l2;
    if (options.graph) renumbered.graph = EdgesAmong(varying, *options.graph, data.columns());
    if (options.validation) renumbered.validation = ValidationAmong(varying, *options.validation);
    fit = options.tune ? TuneVarying(context, part, renumbered, check, rng, search)
                       : FitVarying(context, part, renumbered, check, rng);
  }
  for (TuningFinalist& finalist : search.finalists) {
    Learned whole{std::move(finalist.machine)};
    AddConstantColumns(varying, counts, options, whole);
    finalist.machine = std::move(whole.machine);
  }
  if (tuning != nullptr) *tuning = std::move(search);
  AddConstantColumns(varying, counts, options, fit);
  return fit;
}

std::vector<FitResult> FitAlike(const Context& context, std::span<const Variable> variables,
                                std::span<const Observations> tables, FitOptions options) {
  Validate(options);
  options = Settled(context, tables, options);
  const bool may_turn_dense =
      options.density && !options.density->dense && DenseIsNoWorse(*options.density);
  std::vector<FitResult> results;
  for (const Observations& rows : tables) {
    Tuning tuning;
    const Learned fit =
        FitMachine(context, rows, options, Rng(options.seed), Checking::kAlways, &tuning);
    if (may_turn_dense && fit.summary.check && fit.summary.check->missed.too_much()) {
      options.density.value().dense = true;
      return FitAlike(context, variables, tables, options);
    }
    results.push_back(
        ResultOf(context, {{variables.begin(), variables.end()}, rows}, options, fit, tuning));
  }
  return results;
}

FitResult Fit(const Context& context, const DataTable& data, const FitOptions& options) {
  return std::move(FitAlike(context, data.variables, {&data.cells, 1}, options)[0]);
}

}  // namespace boltzlab
