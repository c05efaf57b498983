// The operations that fit a model, afresh or from an earlier one.
#include <algorithm>
#include <bit>

#include "api/services/services.h"
#include "core/analyze/centrality.h"
#include "core/base/check.h"
#include "core/io/probabilities.h"
#include "core/workflow/continued_fit.h"
#include "core/workflow/fit_options.h"
#include "report/findings.h"

namespace boltzlab::services {
namespace {

std::vector<Option> WatchingOptions(Request& request) {
  return {{"curve", &request.fit.curve, "Record the likelihood as the model learns"},
          {"max-seconds",
           &request.max_seconds,
           "Stop after so many seconds on the clock, and keep the best model so far",
           {.low = 0, .open = true}}};
}

// The model's codings hold. The thresholds that made them may be given again.
void KeepThresholds(Request& request) {
  const std::vector<Variable>& variables = request.named_model().variables;
  if (!variables[0].coding) return;
  const ReadOptions given = Parsed(request.reading);
  bool contradicted = false;
  bool unused = given.threshold && given.thresholds.empty();
  for (const auto& [name, coding] : variables) {
    const std::optional<double> own = coding.value_or(Coding()).threshold;
    const bool named = given.thresholds.contains(name);
    contradicted = contradicted || (named ? own != given.thresholds.at(name)
                                          : own && given.threshold && own != given.threshold);
    unused = unused && !own;
  }
  if (contradicted || unused)
    RefuseOption("threshold", "contradicts the model, whose codings a continued fit keeps");
  request.reading.threshold.clear();
}

void PrepareFit(Request& request) {
  if (request.max_seconds) request.fit.keep_when_stopped = true;
  if (request.model) KeepThresholds(request);
  if (HiddenUnitsOf(request.fit) > 0 || request.fit.tune ||
      (request.model && request.named_model().machine.hidden() > 0))
    request.auto_fractions = Fractions::kProbabilitiesIfPlain;
}

// The record keeps what was asked for, and that later tables may hold probabilities too.
Result ResultOf(const Request& request, Fitted fitted) {
  FitRecord& record = fitted.fit.model.fit.value();
  if (request.fit.epochs) record.options["epochs"] = *request.fit.epochs;
  if (!request.tables[0]->probabilities.empty() ||
      request.auto_fractions == Fractions::kProbabilities)
    record.outcome["probabilities"] = true;
  if (fitted.draws.empty()) fitted.options.bootstrap = 0;
  Result result{.diagnostics = fitted.fit.diagnostics};
  result.models.push_back(std::move(fitted));
  return result;
}

// The learners take bits. So a table of probabilities becomes several draws of each row, and an
// epoch passes over one draw.
std::shared_ptr<const DataTable> RowsToFit(const Request& request, size_t most_copies, Rng rng,
                                           FitOptions& options) {
  constexpr size_t kEnoughRows = 10'000;
  const std::shared_ptr<const Dataset>& table = request.tables.at(0);
  if (table->probabilities.empty()) return table;
  const size_t copies = std::min({most_copies, DivideUp(kEnoughRows, table->cells.rows()),
                                  static_cast<size_t>(options.epochs.value_or(most_copies))});
  if (options.epochs && options.learner != "ml") options.epochs = DivideUp(*options.epochs, copies);
  return std::make_shared<DataTable>(table->variables,
                                     DrawnCopies(table->cells, table->probabilities, copies, rng),
                                     table->diagnostics);
}

Result RunFit(const Context& context, const Request& request) {
  constexpr size_t kMostCopies = 16;
  FitOptions options = request.fit;
  const auto data = RowsToFit(request, kMostCopies, Rng(options.seed).Fork("copies"), options);
  if (request.model) options = ContinuedFrom(request.named_model(), options, data->cells);
  if (!request.communities.empty()) {
    RefuseTuning(options);
    options = ForNetwork(options);
  }
  RequireNetwork(data->variables.size(), 0, request.communities);
  return ResultOf(request,
                  {Bootstrap(context, *data, options), data, options, request.communities});
}

Result RunPartialFit(const Context& context, const Request& request) {
  FitOptions options = request.fit;
  const NamedModel* model = request.model ? &request.named_model() : nullptr;
  // Rows that come again are drawn anew, since the model has moved.
  const double place = model != nullptr ? model->machine.biases().back() : 0;
  const auto data =
      RowsToFit(request, 1, Rng(options.seed).Fork(std::bit_cast<uint64_t>(place)), options);
  return ResultOf(request, {{PartialFit(context, *data, options, model)}, data, options});
}

}  // namespace

std::vector<Operation> FitOperations() {
  constexpr unsigned kTakes = kTable | kWeights | kCommunities | kFit | kProbabilities;
  return {{"fit", RunFit, kTakes, WatchingOptions, PrepareFit, FitFindings::kFigures},
          {"partial_fit", RunPartialFit, kTakes, WatchingOptions, PrepareFit}};
}

}  // namespace boltzlab::services
