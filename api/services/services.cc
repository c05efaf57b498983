// The table of operations, the options that they share, and the reading of their inputs.
#include "api/services/services.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "core/base/check.h"
#include "core/base/registry.h"
#include "core/base/text.h"
#include "core/workflow/fit_options.h"

namespace boltzlab::services {
namespace {

void Append(std::vector<Option>& options, const std::vector<Option>& more) {
  options.insert(options.end(), more.begin(), more.end());
}

ReadOptions ReadOptionsOf(const Request& request) {
  if (!request.paired.empty() && (request.by.empty() || request.by == request.paired)) {
    throw InputError({.code = "bad-input",
                      .option = "paired",
                      .message = "needs another column that names the groups",
                      .remedies = {{"by"}}});
  }
  ReadOptions options = Parsed(request.reading);
  if (request.keep_blank_rows && options.drop_incomplete) {
    throw InputError({.code = "bad-input",
                      .option = "missing",
                      .message = "cannot drop rows where the result has a row for each"});
  }
  for (const std::string& column : {request.by, request.paired}) {
    if (!column.empty()) options.label_columns.push_back(column);
  }
  options.keep_blank_rows = request.keep_blank_rows;
  options.partial = request.partial;
  options.may_lack = request.may_lack;
  if (request.probabilities == "auto") options.fractions = request.auto_fractions;
  if (request.probabilities == "yes") options.fractions = Fractions::kProbabilities;
  return options;
}

// Real counts nearly always have a row that was seen once, and population weights have none, so
// taking those for counts gets a warning.
WeightOptions KindOfWeights(DataTable& table, const Request& request) {
  const std::vector<double>& weights = table.cells.weights;
  const auto is_whole = [](double weight) { return weight == std::floor(weight); };
  if (request.weights.kind != WeightOptions().kind || !request.whole_weights_count ||
      weights.empty() || !std::ranges::all_of(weights, is_whole))
    return request.weights;
  if (std::ranges::count(weights, 1.0) == 0) {
    table.diagnostics.push_back(
        Warning("count-weights", "the weights are taken for counts of rows, though none is 1",
                {{"weight-kind", "survey", "if they are population weights"}}));
  }
  return {"counts"};
}

}  // namespace

std::span<const Operation> Operations() {
  static const std::vector<Operation> table = [] {
    std::vector<Operation> all = FitOperations();
    for (const std::vector<Operation>& more :
         {NetworkOperations(), QueryOperations(), ModelOperations()})
      all.insert(all.end(), more.begin(), more.end());
    return all;
  }();
  return table;
}

const Operation& OperationNamed(std::string_view name) { return RowNamed(Operations(), name); }

std::vector<Option> WorkOptions(const Operation& operation, Request& request) {
  std::vector<Option> options;
  if (operation.takes & (kFit | kRefits)) options = Declare(request.fit);
  if (operation.takes & kRefits) {
    for (const char* name : {"bootstrap", "hidden", "layers", "tune", "budget"})
      std::erase_if(options, [&](const Option& option) { return option.name == name; });
  }
  if (operation.takes & kInference) Append(options, Declare(request.inference));
  if (operation.declare != nullptr) Append(options, operation.declare(request));
  options.push_back({"threads", &request.threads,
                     "The most threads to use, or 0 for all. It never changes a result"});
  return options;
}

std::vector<Option> ReadingOptions(unsigned takes, Request& request) {
  if (!(takes & kAnyTable)) return {};
  std::vector<Option> options = Declare(request.reading);
  if (takes & kModel) {
    options.push_back(
        {"coded", &request.coded, "The table holds 0 and 1 rather than the model's labels"});
  }
  if (takes & kProbabilities) {
    options.push_back(
        {"probabilities",
         &request.probabilities,
         "Whether values between 0 and 1 are probabilities; auto takes them so for hidden "
         "units, if most columns have them",
         {},
         {"auto", "yes", "no"}});
  }
  if (takes & kWeights) {
    Append(options, DeclareWeights(request.reading));
    Append(options, Declare(request.weights));
  }
  return options;
}

void Prepare(const Operation& operation, Request& request) {
  CheckValues(WorkOptions(operation, request));
  if (operation.takes & (kFit | kRefits)) Validate(request.fit);
  if (operation.prepare != nullptr) operation.prepare(request);
  if ((operation.takes & kProbabilities) && request.model) {
    const std::optional<FitRecord>& record = request.named_model().fit;
    if (record && record->outcome.contains("probabilities"))
      request.auto_fractions = Fractions::kProbabilities;
  }
}

std::function<bool()> WithTimeLimit(const Request& request, std::function<bool()> should_stop) {
  if (!request.max_seconds) return should_stop;
  using Clock = std::chrono::steady_clock;
  return [limit = std::chrono::duration<double>(*request.max_seconds),
          also = std::move(should_stop), start = std::optional<Clock::time_point>()]() mutable {
    const Clock::time_point now = Clock::now();
    if (!start) start = now;
    return now - *start > limit || (also && also());
  };
}

Dataset ReadTable(const Request& request, const TableSource& source) {
  const ReadOptions options = ReadOptionsOf(request);
  LabelledTable table = request.model
                            ? ReadFor(request.named_model(), source, options, request.coded)
                            : source(options);
  Dataset data{std::move(table.data)};
  const std::vector<size_t> source_rows = ApplyWeights(data, KindOfWeights(data, request));
  for (const std::vector<double>& column : table.probabilities) {
    std::vector<double>& kept = data.probabilities.emplace_back();
    for (size_t r = 0; r < source_rows.size() && !column.empty(); ++r)
      kept.push_back(column[source_rows[r]]);
  }
  if (request.by.empty()) return data;
  data.by = table.labels[0].name;
  GroupLabels labels{std::move(table.labels[0].cells)};
  if (!request.paired.empty()) labels.paired = std::move(table.labels[1].cells);
  data.groups = ForCopiedRows(labels, source_rows);
  return data;
}

Dataset ReadValidation(Request request, const TableSource& source) {
  auto codings = std::make_shared<Fitted>();
  codings->fit.model.variables = request.tables.at(0)->variables;
  request.model = std::move(codings);
  request.reading.threshold.clear();
  if (!request.tables[0]->probabilities.empty()) request.probabilities = "yes";
  return ReadTable(request, source);
}

Fitted ReadFitted(Input input) {
  Fitted model;
  model.fit.model = ReadModel(std::move(input), model.fit.diagnostics);
  return model;
}

std::string ProgressText(double share, double left_s, std::string_view what) {
  std::string text = fmt::format("{:3.0f}%, {}", 100 * share, what);
  return left_s > 0 ? fmt::format("{}, about {} left", text, FormatDuration(left_s)) : text;
}

}  // namespace boltzlab::services
