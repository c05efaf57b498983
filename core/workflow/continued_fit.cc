#include "core/workflow/continued_fit.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "core/base/check.h"
#include "core/base/registry.h"
#include "core/io/value.h"
#include "core/learn/trainer.h"
#include "core/select/selector.h"
#include "core/workflow/fit_options.h"
#include "core/workflow/fit_outcome.h"

namespace boltzlab {
namespace {

struct PartialFitOptions {
  size_t sweeps = 10;  // The k of CD-k.
  // Unless a rate is given, it is the usual one for batches of so many rows, and less for fewer.
  double full_batch = 32;
  // It falls with the root of the rows seen, from about this many on.
  double rows_at_full_rate = 50'000;
};

template <class Value>
Value OutcomeOr(const NamedModel* model, const char* key, Value otherwise) {
  if (model == nullptr || !model->fit || !model->fit->outcome.contains(key)) return otherwise;
  const auto* value = std::get_if<Value>(&model->fit->outcome.at(key));
  return value != nullptr ? *value : otherwise;
}

// A variable that was constant has no edges to the hidden units. If all others have all of theirs,
// it now gets them, with weights of 0.
BoltzmannMachine Rejoined(const BoltzmannMachine& machine) {
  const auto n = static_cast<uint32_t>(machine.visible());
  const size_t width = machine.layers().empty() ? machine.hidden() : machine.layers()[0];
  std::vector<size_t> counts(n);
  for (const auto [a, b] : machine.edges()) {
    if (a < n && b >= n) ++counts[a];
  }
  std::vector<Edge> edges = machine.edges();
  for (uint32_t i = 0; i < n; ++i) {
    if (counts[i] != 0 && counts[i] != width) return machine;
    for (uint32_t j = 0; counts[i] == 0 && j < width; ++j) edges.push_back({i, n + j});
  }
  if (edges.size() == machine.edges().size()) return machine;
  BoltzmannMachine joined = WithUnitsOf(machine, n, edges);
  std::ranges::copy(machine.biases(), joined.biases().begin());
  std::ranges::transform(joined.edges(), joined.weights().begin(),
                         [&](Edge edge) { return machine.Weight(edge.a, edge.b); });
  return joined;
}

// Options that made the model may be given again.
void KeepEdges(const NamedModel& model, FitOptions& options) {
  const size_t n = model.variables.size();
  std::vector<Edge> edges;
  std::ranges::copy_if(model.machine.edges(), std::back_inserter(edges),
                       [&](Edge edge) { return edge.b < n; });
  const std::string& select = options.select;
  const bool full = select == "full" && options.layers.empty();
  const bool as_before = model.fit && model.fit->options.contains("select") &&
                         model.fit->options.at("select") == RecordedValue(select);
  const bool agrees = full ? edges.size() == n * (n - 1) / 2
                           : (select == "none" || select == "full") && edges.empty();
  if (NamesSelector(options) && !as_before && !agrees)
    RefuseOption("select", "cannot choose edges anew: a continued fit keeps those of its model");
  // The edges of a column that was constant are missing from the model.
  const bool was_given = OutcomeOr<std::string>(&model, "selector", "") == "given";
  if (options.graph && *options.graph != edges &&
      !(was_given && std::ranges::includes(*options.graph, edges)))
    RefuseOption("graph", "differs from the edges of the model, which a continued fit keeps");
  if (!options.graph && !full) options.graph = edges;
}

BoltzmannMachine FirstMachine(const Observations& data, FitOptions& options, Rng rng) {
  const size_t n = data.columns();
  if (options.tune) RefuseOption("tune", "needs all rows, so make a whole fit first");
  if (NamesSelector(options) && options.select != "full" && options.select != "none")
    RefuseOption("select", "needs all rows unless it is full or none, so make a whole fit first");
  if (!options.graph && !NamesSelector(options))
    options.select = options.hidden > 0 ? "none" : "full";
  const bool full = !options.graph && options.select == "full" && options.layers.empty();
  RequireMemoryToLearn(n, full ? n * (n - 1) / 2 : 0, options);
  return UntrainedFor(options, data,
                      full ? AllEdges(n) : options.graph.value_or(std::vector<Edge>()), rng);
}

// The options, with the units, edges and parameters of `model`.
FitOptions StartingAt(const NamedModel& model, FitOptions options) {
  const BoltzmannMachine& machine = model.machine;
  std::vector<uint64_t> layers(machine.layers().begin(), machine.layers().end());
  const std::string has = fmt::format(
      "contradicts the model, which has {}",
      layers.empty() ? Count(machine.hidden(), "hidden unit") : "the layers " + ValueText(&layers));
  if (options.hidden && *options.hidden != (layers.empty() ? machine.hidden() : 0))
    RefuseOption("hidden", has);
  if (!options.layers.empty() && options.layers != layers) RefuseOption("layers", has);
  if (layers.empty() && machine.HasHiddenEdges())
    RefuseOption("init",
                 "has edges among hidden units that are not in layers, which no learner fits");
  options.layers = layers;
  if (layers.empty() && machine.hidden() > 0) options.hidden = machine.hidden();
  // It was stopped before its edges were chosen.
  if (OutcomeOr<std::string>(&model, "stopped", "") == "untrained") return options;
  if (options.tune) RefuseOption("tune", "searches for a new model, and cannot continue one");
  KeepEdges(model, options);
  options.start = std::make_shared<BoltzmannMachine>(Rejoined(machine));
  return options;
}

}  // namespace

FitOptions ContinuedFrom(const NamedModel& model, FitOptions options, const Observations& data) {
  options = StartingAt(model, std::move(options));
  const auto learner = OutcomeOr<std::string>(&model, "learner", "");
  // No other learner has the thresholds of cpcd, and the plain steps of pcd would spoil a model
  // that a better learner made.
  if (options.learner == "auto" && !options.rate &&
      (learner == "cpcd" ||
       (options.epochs && options.start && learner != "cd" && learner != "pcd")))
    options.learner = "cpcd";
  const double l2 = OutcomeOr(&model, "l2", -1.0);
  if (options.l2 || l2 < 0 || OutcomeOr<std::string>(&model, "stopped", "") == "partial")
    return options;
  // The prior stays as it is, so the penalty falls with the number of rows.
  const auto rows = static_cast<double>(OutcomeOr<uint64_t>(&model, "rows", data.rows()));
  const double share = rows / static_cast<double>(data.rows());
  options.l2 = share * l2;
  options.hidden_threshold = OutcomeOr(&model, "hidden_threshold", 0.0);
  if (const double threshold = OutcomeOr(&model, "edge_threshold", -1.0); threshold >= 0)
    options.edge_penalty = {share * OutcomeOr(&model, "edge_l2", l2), threshold};
  return options;
}

FitResult PartialFit(const Context& context, const DataTable& data, FitOptions options,
                     const NamedModel* model) {
  constexpr PartialFitOptions kRules;
  const Observations& rows = data.cells;
  // It does not keep the model's prior, since no batch says how many rows that is against.
  if (model != nullptr) options = StartingAt(*model, std::move(options));
  const auto seen = OutcomeOr<uint64_t>(model, "rows", 0);
  const Rng rng = Rng(options.seed).Fork(seen);
  Learned fit{options.start ? *options.start : FirstMachine(rows, options, rng.Fork("start")),
              {},
              &RowNamed(Learners(), "cd"),
              options.l2.value_or(0)};
  const size_t batch = DivideUp(rows.rows(), DivideUp(rows.rows(), options.batch));
  const double share = std::min(1.0, static_cast<double>(batch) / kRules.full_batch) /
                       (1 + static_cast<double>(seen) / kRules.rows_at_full_rate);
  const TrainingOptions training{
      .epochs = 1,
      .batch = batch,
      .rate = options.rate.value_or(std::sqrt(share) * UsualRate(rows, fit.machine)),
      .sweeps = kRules.sweeps,
      .l2 = fit.l2};
  if (Train(context, rows, training, rng, fit.machine).reason == StopReason::kDiverged) {
    throw DiagnosedError({.code = "diverged",
                          .message = "the fit diverged",
                          .remedies = {{"rate", "", "for smaller steps"}}});
  }
  FitRecord record = RecordOf(fit, options, rows, {});
  record.outcome["rows"] = seen + rows.rows();
  record.outcome["stopped"] = std::string("partial");
  const Diagnostic line = Note("unchecked", "made one pass over the rows; the model is unchecked");
  options.start = nullptr;
  return {{data.variables, std::move(fit.machine), {}, record}, false, {line}, options, {}, true};
}

}  // namespace boltzlab
