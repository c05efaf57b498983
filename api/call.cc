#include "call.h"

#include <atomic>
#include <chrono>
#include <cmath>
#include <future>
#include <mutex>

#include "call_arguments.h"
#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/export.h"
#include "core/io/graph_file.h"
#include "state.h"

namespace boltzlab::binding {
namespace {

ResultTable EdgeTable(const NamedModel& model, size_t first,
                      const std::vector<std::string>& names) {
  ResultTable table = EmptyTable({"a", "b"}, {"weight", "low", "high", "kept"});
  bool any_interval = false;
  for (const auto& [a, b, weight, interval] : EdgesAmong(model, first, names.size())) {
    const auto [low, high, kept] = interval.value_or(Model::Interval{NAN, NAN, NAN});
    AddRow(table, {names[a], names[b]}, {weight, low, high, kept});
    any_interval = any_interval || interval;
  }
  if (!any_interval) table.resize(3);
  return table;
}

AnyList WordedAll(const Diagnostics& diagnostics, const Language& language) {
  AnyList list;
  for (const Diagnostic& diagnostic : diagnostics) list.emplace_back(Worded(diagnostic, language));
  return list;
}

// All that a binding shows of a model.
AnyRecord ViewOf(const ModelPointer& fitted, const Language& language, bool with_json) {
  const NamedModel& model = fitted->fit.model;
  const std::vector<std::string> names = NamesOf(model.variables);
  ResultTable coding = EmptyTable({"variable", "zero", "one"}, {"threshold"});
  for (const Variable& variable : model.variables) {
    const Coding one = variable.coding.value_or(Coding());
    AddRow(coding, {variable.name, one.zero, one.one}, {one.threshold.value_or(NAN)});
  }
  std::vector<std::string> units;
  while (units.size() < model.machine.hidden())
    units.push_back(fmt::format("(hidden {})", units.size() + 1));
  const std::span<const double> biases = model.machine.biases();
  const auto middle = biases.begin() + std::ssize(names);
  return {{"handle", Opaque{fitted}},
          {"json", with_json ? ToJson(model) : ""},
          {"variables", names},
          {"shown_names", ShownNames(model.variables)},
          {"coding", coding},
          {"biases", std::vector(biases.begin(), middle)},
          {"edges", WithLabelsOfOne(EdgeTable(model, 0, names), model.variables)},
          {"hidden_units", units},
          {"hidden_biases", std::vector(middle, biases.end())},
          {"hidden_weights", WeightsInto(model.machine, names.size(), units.size())},
          {"hidden_edges", EdgeTable(model, names.size(), units)},
          {"curve", fitted->fit.curve.empty() ? AnyValue() : fitted->fit.curve},
          {"converged", model.fit && model.fit->converged},
          {"check", VerdictOf(model)},
          {"diagnostics", WordedAll(fitted->fit.diagnostics, language)}};
}

template <class Object>
Object Unwrapped(const AnyValue& value) {
  return std::any_cast<Object>(std::get<Opaque>(value).object);
}

// Options that were given for a fit need not match any cell of other rows.
void KeepNotices(const Diagnostics& of_table, bool other_rows, Diagnostics& notices) {
  for (const Diagnostic& diagnostic : of_table) {
    if (!other_rows || diagnostic.code != "unused-option") notices.push_back(diagnostic);
  }
}

services::Request RequestFrom(const services::Operation& operation, const AnyRecord& inputs,
                              const Language& language, Diagnostics& notices) {
  services::Request request;
  if (const auto* options = std::get_if<AnyRecord>(FindMember(inputs, "options")))
    SetOptions(operation, *options, language, request);
  if (const AnyValue* model = FindMember(inputs, "model")) {
    const auto* json = std::get_if<std::string>(model);
    request.model = json == nullptr ? Unwrapped<ModelPointer>(*model)
                                    : std::make_shared<services::Fitted>(services::ReadFitted(
                                          Input::FromBytes("the model", *json)));
  }
  if (const auto* energy = std::get_if<AnyRecord>(FindMember(inputs, "energy")))
    request.model =
        std::make_shared<services::Fitted>(services::Fitted{{{ModelOfEnergy(*energy)}}});
  if (const AnyValue* pages = FindMember(inputs, "pages"))
    request.pages = Unwrapped<services::Pages>(*pages);
  if (FindMember(inputs, "file") != nullptr) request.file = Member<std::string>(inputs, "file");
  Require(request.file.find('\0') == std::string::npos, "the file must be a path without NUL");
  request.communities = TextsOf(FindMember(inputs, "communities"));
  request.fit.keep_when_stopped =
      operation.name == "fit" && FindMember(inputs, "keeper") != nullptr;
  Prepare(operation, request);

  const AnyValue* data = FindMember(inputs, "data");
  if (const auto* table = std::get_if<AnyRecord>(data)) {
    const bool has_model = request.model != nullptr;
    request.tables = {
        std::make_shared<services::Dataset>(ReadTable(request, SourceOf(*table, has_model)))};
    KeepNotices(request.tables[0]->diagnostics, has_model, notices);
  } else if (data != nullptr) {
    request.tables = {Unwrapped<DataPointer>(*data)};
  }
  if (const auto* table = std::get_if<AnyRecord>(FindMember(inputs, "validation"))) {
    services::Request by_name = request;
    by_name.reading.columns = by_name.reading.drop = {};
    by_name.reading.cluster.clear();
    services::Dataset rows = ReadValidation(by_name, SourceOf(*table, true));
    std::erase_if(rows.diagnostics,
                  [](const auto& one) { return one.severity == Severity::kNote; });
    KeepNotices(rows.diagnostics, true, notices);
    request.fit.validation = std::make_shared<Observations>(std::move(rows.cells));
  }
  if (const auto* graph = std::get_if<AnyRecord>(FindMember(inputs, "graph"))) {
    const std::vector<std::string> b = TextsOf(FindMember(*graph, "b"));
    std::vector<std::pair<std::string, std::string>> pairs;
    for (const std::string& a : TextsOf(FindMember(*graph, "a")))
      pairs.emplace_back(Trim(a), Trim(b.at(pairs.size())));
    request.fit.graph = EdgesNamed(pairs, request.tables.at(0)->variables);
  }
  return request;
}

AnyRecord Answer(const std::string& name, const AnyRecord& inputs, const Language& language,
                 const Model::Control& control, Diagnostics& notices) {
  services::Request request =
      RequestFrom(services::OperationNamed(name), inputs, language, notices);
  if (FindMember(inputs, "read_only") != nullptr) {
    const DataPointer& data = request.tables.at(0);
    return {{"data", Opaque{data}},
            {"keeper", Opaque{std::make_shared<AnyRecord>()}},
            {"variables", NamesOf(data->variables)},
            {"rows", uint64_t{data->cells.rows()}}};
  }
  services::Result result = Perform(name, request, control);
  KeepNotices(result.diagnostics, false, notices);
  AnyList models;
  for (services::Fitted& model : result.models)
    models.emplace_back(ViewOf(std::make_shared<services::Fitted>(std::move(model)), language,
                               FindMember(inputs, "no_json") == nullptr));
  AnyRecord answer = std::move(result.values);
  if (!models.empty()) answer.push_back({"models", std::move(models)});
  if (result.rows.rows() > 0) answer.push_back({"bits", Unpacked(result.rows)});
  if (!result.pages) return answer;
  std::vector<std::string> texts;
  for (const std::string& part : request.parts) texts.push_back(result.pages(part));
  answer.insert(answer.end(), {{"pages", Opaque{result.pages}}, {"texts", texts}});
  return answer;
}

AnyRecord AnswerOrFailure(const std::string& name, const AnyRecord& inputs,
                          const Language& language, const Model::Control& control) {
  Diagnostics notices;
  AnyRecord answer;
  try {
    answer = Answer(name, inputs, language, control, notices);
  } catch (const DiagnosedError& error) {
    answer = {{"failure", Worded(error.diagnostic(), language)}};
  } catch (const std::bad_alloc&) {
    throw;  // Each language has an error of its own for it.
  } catch (const std::exception& error) {
    answer = {{"failure", Worded(Warning("error", error.what()), language)}};
  }
  answer.push_back({"diagnostics", WordedAll(notices, language)});
  return answer;
}

}  // namespace

AnyRecord Call(const std::string& name, const AnyRecord& inputs, const Language& language,
               const std::function<void(const std::string&)>& watch) {
  if (name == "declarations") return Declarations();
  const AnyValue* handle = FindMember(inputs, "keeper");
  const auto keeper = handle != nullptr ? Unwrapped<std::shared_ptr<AnyRecord>>(*handle)
                                        : std::make_shared<AnyRecord>();
  if (name == "kept") return *keeper;
  std::atomic<bool> stop = false;
  std::mutex mutex;
  Model::Progress latest;
  const auto remember = [&](const Model::Progress& progress) {
    const std::scoped_lock lock(mutex);
    latest = progress;
  };
  const auto line = [&]() -> std::string {
    const std::scoped_lock lock(mutex);
    if (latest.stage.empty()) return "";
    return services::ProgressText(latest.share, latest.seconds_left, latest.stage);
  };
  const Model::Control control{0, remember, [&] { return stop.load(); }};
  // The future waits for the work when it is destroyed.
  std::future<AnyRecord> answer = std::async(
      std::launch::async, [&] { return AnswerOrFailure(name, inputs, language, control); });
  try {
    constexpr std::chrono::milliseconds kTick(50);
    while (answer.wait_for(kTick) != std::future_status::ready) watch(line());
  } catch (...) {
    stop = true;
    *keeper = answer.get();
    throw;
  }
  return answer.get();
}

}  // namespace boltzlab::binding
