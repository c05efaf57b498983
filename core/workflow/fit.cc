#include "core/workflow/fit.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/learn/trainer.h"
#include "core/select/density.h"
#include "core/select/layer_edges.h"
#include "core/select/selector.h"
#include "core/workflow/fit_options.h"
#include "core/workflow/fit_outcome.h"
#include "core/workflow/learning_curve.h"
#include "core/workflow/tune.h"

namespace boltzlab {
namespace {

constexpr uint32_t kLeftOut = UINT32_MAX;

// Variable i moves to places[i] among so many `variables`, which must keep them in order.
BoltzmannMachine Renumbered(const BoltzmannMachine& machine, std::vector<uint32_t> places,
                            size_t variables) {
  for (size_t j = 0; j < machine.hidden(); ++j) places.push_back(variables + j);
  std::vector<Edge> edges;
  std::vector<double> weights;
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    const Edge edge{places[machine.edges()[e].a], places[machine.edges()[e].b]};
    if (edge.a == kLeftOut || edge.b == kLeftOut) continue;
    edges.push_back(edge);
    weights.push_back(machine.weights()[e]);
  }
  BoltzmannMachine moved = WithUnitsOf(machine, variables, edges);
  std::ranges::copy(weights, moved.weights().begin());
  for (size_t i = 0; i < places.size(); ++i) {
    if (places[i] != kLeftOut) moved.biases()[places[i]] = machine.biases()[i];
  }
  return moved;
}

// Selectors, learners and the check see only the columns that vary. This translates between those
// and the whole table. A constant column stays if it has weights in the machine `trained`.
class VaryingColumns {
 public:
  VaryingColumns(const Observations& data, const BoltzmannMachine* trained)
      : counts_(WeighColumns(data.complete() ? data : data.WithoutBlankRows())) {
    std::vector<bool> joined(trained != nullptr ? trained->units() : counts_.size());
    for (size_t e = 0; trained != nullptr && e < trained->edges().size(); ++e) {
      const auto [a, b] = trained->edges()[e];
      if (trained->weights()[e] != 0) joined[a] = joined[b] = true;
    }
    for (size_t c = 0; c < counts_.size(); ++c) {
      const bool stays = !counts_[c].constant() || joined[c];
      places_.push_back(stays ? columns_.size() : kLeftOut);
      if (stays) columns_.push_back(c);
    }
  }

  bool empty() const { return columns_.empty(); }

  // Equal weights become none. Others get a scale at which their sums cannot overflow.
  Observations Narrow(Observations rows) const {
    rows.KeepColumns(columns_);
    if (!rows.complete()) rows = rows.WithoutBlankRows();
    const bool equal =
        std::ranges::adjacent_find(rows.weights, std::not_equal_to()) == rows.weights.end();
    rows.weights = equal ? std::vector<double>() : EffectiveWeights(rows.weights);
    return rows;
  }

  BoltzmannMachine Narrow(const BoltzmannMachine& machine) const {
    return Renumbered(machine, places_, columns_.size());
  }

  FitOptions Narrow(FitOptions options) const {
    if (options.graph) options.graph = Narrow({places_.size(), 0, *options.graph}).edges();
    if (options.start) options.start = std::make_shared<BoltzmannMachine>(Narrow(*options.start));
    if (options.on_step)
      options.on_step = std::bind_front(&VaryingColumns::Show, this, options.on_step);
    if (!options.validation) return options;
    Require(options.validation->columns() == places_.size(),
            "the validation rows must have the data's {} columns", places_.size());
    options.validation = std::make_shared<Observations>(Narrow(*options.validation));
    if (options.validation->rows() == 0) {
      throw InputError(Diagnostic{.code = "bad-input",
                                  .option = "validation",
                                  .message = "has no known cell in a column that varies"});
    }
    return options;
  }

  void Widen(MomentCheck& check) const {
    for (uint32_t* unit : {&check.errors.place.a, &check.errors.place.b})
      *unit = *unit < columns_.size() ? columns_[*unit] : *unit - columns_.size() + places_.size();
  }

  // A constant column gets its unseen value in half a row, unless there are so many such columns
  // that together they would add more than half a sampling error to the count of rare values.
  void Widen(Learned& fit) const {
    if (columns_.size() == places_.size()) return;
    if (!empty())
      fit.machine = Renumbered(fit.machine, {columns_.begin(), columns_.end()}, places_.size());
    LearnSummary& summary = fit.summary;
    double rare = 0;
    for (const auto [zeros, ones] : counts_) rare += std::min(zeros, ones);
    const auto constant = static_cast<double>(places_.size() - columns_.size());
    const double unseen = std::min(1.0, std::sqrt(rare + 1) / constant) / 2;
    for (size_t c = 0; c < places_.size(); ++c) {
      if (places_[c] != kLeftOut) continue;
      fit.machine.biases()[c] = std::log((counts_[c].ones + unseen) / (counts_[c].zeros + unseen));
    }
    if (summary.check) Widen(*summary.check);
    BitMatrix samples(summary.chains.samples.rows(), places_.size());
    for (size_t r = 0; r < samples.rows(); ++r)
      ForEachOne(summary.chains.samples.view().row(r),
                 [&](size_t i) { samples.Set(r, columns_[i], true); });
    summary.chains.samples = std::move(samples);
  }

  // The likelihood drives the bias of a constant column that stayed to infinity. It may move only
  // so far that one row in these would have become half a row.
  void HoldBack(const BoltzmannMachine& start, BoltzmannMachine& machine) const {
    for (const size_t c : columns_) {
      if (!counts_[c].constant()) continue;
      const double reach = std::log1p(2 * (counts_[c].zeros + counts_[c].ones));
      const double from = start.biases()[c];
      machine.biases()[c] = std::clamp(machine.biases()[c], from - reach, from + reach);
    }
  }

 private:
  void Show(const StepWatcher& watcher, size_t step, const BoltzmannMachine& machine,
            std::optional<double> log_z) const {
    Learned wide{machine};
    Widen(wide);
    for (size_t c = 0; log_z && c < places_.size(); ++c)
      *log_z += places_[c] == kLeftOut ? Softplus(wide.machine.biases()[c]) : 0;
    watcher(step, wide.machine, log_z);
  }

  std::vector<ColumnWeights> counts_;
  std::vector<size_t> columns_;   // Those that vary.
  std::vector<uint32_t> places_;  // Each column's index in columns_, or kLeftOut.
};

// Calls choose(options). The fits that serve a choice are not watched, and are no model to keep.
auto Choosing(FitOptions options, const auto& choose) {
  options.on_step = nullptr;
  try {
    return choose(options);
  } catch (const InterruptedFit&) {
    throw Interrupted();
  }
}

// With the hidden units of the options, and no edges.
BoltzmannMachine Unjoined(size_t variables, const FitOptions& options) {
  if (options.layers.empty()) return {variables, options.hidden.value_or(0), {}};
  return BoltzmannMachine::Deep(variables, {options.layers.begin(), options.layers.end()}, {});
}

// The options, with the choice of the selector "auto" made unless it was made before.
FitOptions Settled(const Context& context, std::span<const Observations> tables,
                   FitOptions options) {
  if (options.density || options.tune || SelectorFor(options).name != "auto") return options;
  options.density = Choosing(options, [&](const FitOptions& how) {
    return ChooseDensity(context, tables, how, Rng(how.seed).Fork("density"));
  });
  return options;
}

Learned SelectAndLearn(const Context& context, const Observations& data, FitOptions options,
                       Rng rng) {
  options = WithChosenDensity(std::move(options));
  RequireMemoryToLearn(data.columns(), 0, options);
  if (SelectsLayerEdges(options)) {
    return Learn(context, data, {}, options, rng.Fork("fit"),
                 options.select == "cif-htest" ? SignificantLayerEdges(options.alpha) : nullptr);
  }
  Selection selection = Choosing(options, [&](const FitOptions& how) {
    return SelectorFor(how).select(context, data, how, rng.Fork("select"));
  });
  if (KeepsSelectorEstimates(options)) return {std::move(selection.machine), {{selection.reason}}};
  return Learn(context, data, selection.machine.edges(), options, rng.Fork("fit"));
}

// The options, with the graph of the dense model given. That holds the edges of the `sparse` one,
// which would otherwise be selected a second time.
FitOptions WithDenseGraph(const Context& context, const Observations& data,
                          const BoltzmannMachine& sparse, FitOptions options) {
  const VaryingColumns varying(data, options.start.get());
  const BoltzmannMachine narrow = varying.Narrow(sparse);
  Learned dense{{narrow.visible(), 0, DenseGraph(context, varying.Narrow(data), narrow.edges())}};
  varying.Widen(dense);
  options.graph = dense.machine.edges();
  return options;
}

// A learner has shown its own steps. Those of a search are the trials that took the lead.
void ShowEnd(const FitOptions& options, const Learned& fit, const Tuning& tuning) {
  if (!options.on_step || StoppedEarly(fit, options)) return;
  double best = -HUGE_VAL;
  for (size_t k = 0; k < tuning.trials.size(); ++k) {
    const TuningTrial& trial = tuning.trials[k];
    if (!trial.verified || trial.likelihood <= best) continue;
    best = trial.likelihood;
    options.on_step(k + 1, trial.machine, {});
  }
  options.on_step(options.tune ? tuning.trials.size() + 1 : fit.summary.iterations, fit.machine,
                  {});
}

// Learning begins with long steps, so a continued fit gets worse before it gets better.
bool IsBehindItsStart(const Learned& fit, const Observations& data, const FitOptions& options) {
  if (!options.start || StoppedEarly(fit, options)) return false;
  const Context unstopped(Kernels::Best());
  LearningCurve both(unstopped, data, options);
  both.Add(0, *options.start, {});
  both.Add(1, fit.machine, {});
  const std::vector<double>& means =
      NumbersIn(both.table(), options.validation ? "validation" : "training");
  return means.back() < means.front();
}

// The best model that a fit had when it was stopped.
Learned KeptFrom(const Interrupted& stop, const Observations& data, const FitOptions& options) {
  if (const auto* learning = dynamic_cast<const InterruptedFit*>(&stop)) {
    Learned fit = *learning->so_far;
    if (IsBehindItsStart(fit, data, options)) fit.machine = *options.start;
    return fit;
  }
  if (options.start) return {*options.start};
  Learned independent{Unjoined(data.columns(), options)};
  std::ranges::copy(LogOdds(data), independent.machine.biases().begin());
  return independent;
}

}  // namespace

Learned FitMachine(const Context& context, const Observations& data, const FitOptions& options,
                   Rng rng) {
  if (options.tune) return Search(context, data, options, rng).fit;
  const VaryingColumns varying(data, options.start.get());
  const auto is_sane = [](double value) { return std::abs(value) <= kLargestParameter; };
  Learned fit{Unjoined(data.columns(), options)};
  try {
    if (!varying.empty()) {
      fit = SelectAndLearn(context, varying.Narrow(data),
                           varying.Narrow(Settled(context, {&data, 1}, options)), rng);
    }
  } catch (const InterruptedFit& stop) {
    if (!std::ranges::all_of(stop.so_far->machine.parameters(), is_sane)) throw Interrupted();
    varying.Widen(*stop.so_far);
    throw;
  }
  if (fit.summary.reason == StopReason::kDiverged ||
      !std::ranges::all_of(fit.machine.parameters(), is_sane)) {
    throw DiagnosedError(
        {.code = "diverged",
         .message = "the fit diverged",
         .remedies = {{"rate", "", "for smaller steps"}, {"l2", "", "for a penalty"}}});
  }
  varying.Widen(fit);
  if (options.start) varying.HoldBack(*options.start, fit.machine);
  return fit;
}

std::optional<MomentCheck> CheckFit(const Context& context, const Observations& data,
                                    const Learned& fit, Rng rng) {
  const VaryingColumns varying(data, &fit.machine);
  if (fit.summary.check || varying.empty()) return fit.summary.check;
  const Observations rows = varying.Narrow(data);
  const BoltzmannMachine machine = varying.Narrow(fit.machine);
  TrainedChains chains = fit.summary.chains;
  if (chains.work > 0) chains.samples = varying.Narrow(Observations{chains.samples}).values;
  MomentCheck check = chains.work > 0 ? CheckTraining(context, rows, machine, fit.l2, chains, rng)
                                      : CheckMoments(context, rows, machine, fit.l2, rng);
  varying.Widen(check);
  return check;
}

std::vector<FitResult> FitAlike(const Context& context, std::span<const Variable> variables,
                                std::span<const Observations> tables, FitOptions options) {
  Validate(options);
  options = Settled(context, tables, options);
  const bool may_turn_dense =
      options.density && !options.density->dense && DenseIsNoWorse(*options.density);
  const Rng rng(options.seed);
  std::vector<FitResult> results;
  for (const Observations& rows : tables) {
    // Validation rows that say nothing are refused before a search begins.
    if (const VaryingColumns varying(rows, nullptr); options.tune && !varying.empty())
      varying.Narrow(options);
    FitOptions unwatched = options;
    unwatched.on_step = nullptr;
    auto [fit, tuning] = options.tune ? Search(context, rows, unwatched, rng)
                                      : Tuned{FitMachine(context, rows, options, rng)};
    try {
      ShowEnd(options, fit, tuning);
      fit.summary.check = CheckFit(context, rows, fit, rng.Fork("check"));
      if (may_turn_dense && fit.summary.check && fit.summary.check->missed.too_much()) {
        options.density.value().dense = true;
        if (tables.size() > 1 || options.density.value().hidden > 0)
          return FitAlike(context, variables, tables, options);
        fit = FitMachine(context, rows, WithDenseGraph(context, rows, fit.machine, options), rng);
        ShowEnd(options, fit, tuning);
        fit.summary.check = CheckFit(context, rows, fit, rng.Fork("check"));
      }
      results.push_back(
          DescribeFit(context, {{variables.begin(), variables.end()}, rows}, options, fit, tuning));
    } catch (const Interrupted&) {
      throw InterruptedFit(fit);
    }
  }
  return results;
}

FitResult Fit(const Context& context, const DataTable& data, const FitOptions& options) {
  LearningCurve curve(context, data.cells, options);
  FitOptions watched = options;
  if (options.curve) watched.on_step = std::bind_front(&LearningCurve::Add, &curve);
  FitResult result;
  try {
    result = std::move(FitAlike(context, data.variables, {&data.cells, 1}, watched)[0]);
  } catch (const Interrupted& stop) {
    if (!options.keep_when_stopped) throw;
    result = DescribeStopped(data, options, KeptFrom(stop, data.cells, options));
  }
  if (options.curve) result.curve = curve.table();
  // Refits start afresh, since the start may have seen the rows that they hold out.
  result.options.start = nullptr;
  result.options.on_step = nullptr;
  return result;
}

}  // namespace boltzlab
