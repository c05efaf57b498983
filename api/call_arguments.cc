#include "call_arguments.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <set>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/model_formats.h"
#include "state.h"

namespace boltzlab::binding {
namespace {

bool IsAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool IsForFiles(std::string_view option) {
  return IsAmong(option, {"encoding", "header", "header-rows", "sheet", "skip", "transpose"});
}

std::string ArgumentFor(const std::string& option) { return ReplaceAll(option, "-", "_"); }

std::string_view KindOf(const Option& option) {
  // In the order of OptionTarget.
  constexpr std::string_view kKinds[] = {"switch", "text",   "count", "number",
                                         "count",  "number", "texts", "counts"};
  static_assert(std::size(kKinds) == std::variant_size_v<OptionTarget>);
  return kKinds[option.target.index()];
}

AnyRecord Described(const std::vector<Option>& options) {
  AnyRecord described;
  for (const Option& option : options) {
    if (IsForFiles(option.name)) continue;
    described.push_back({ArgumentFor(option.name), AnyRecord{{"kind", std::string(KindOf(option))},
                                                             {"default", ValueText(option.target)},
                                                             {"help", option.help},
                                                             {"allowed", AllowedValues(option)}}});
  }
  return described;
}

// The members of a record, those of a list without names, or else the value itself.
AnyRecord ItemsOf(const AnyValue* value) {
  if (value == nullptr) return {};
  if (const auto* record = std::get_if<AnyRecord>(value)) return *record;
  const auto* list = std::get_if<AnyList>(value);
  if (list == nullptr) return {{"", *value}};
  AnyRecord items;
  for (const AnyValue& item : *list) items.push_back({"", item});
  return items;
}

[[noreturn]] void RefuseArgument(const std::string& name, std::string message) {
  throw InputError({.code = "bad-option", .option = name, .message = std::move(message)});
}

// One value as it would be typed after the flag. NA arrives as a number that is not finite.
std::string TextFor(const Option& option, const AnyValue& value, const Language& language) {
  const std::string_view kind = KindOf(option);
  std::string text = ScalarText(value).value_or("");
  const auto* number = std::get_if<double>(&value);
  const bool is_text = std::holds_alternative<std::string>(value);
  const bool is_truth = std::holds_alternative<bool>(value);
  const bool is_number = !text.empty() && !is_text && !is_truth && !(number && std::isnan(*number));
  if (kind == "switch") {
    if (is_truth) return text;
    RefuseArgument(option.name, fmt::format("must be {} or {}", language.yes, language.no));
  }
  if (kind == "texts") {
    if (is_truth) return std::get<bool>(value) ? language.yes : language.no;
    if (is_text || is_number) return std::string(Trim(text));
    RefuseArgument(option.name, "must be strings or numbers, none of them missing");
  }
  if (kind == "text") {
    if (is_text ? !text.empty() : std::ranges::count(option.choices, text) > 0) return text;
    RefuseArgument(option.name, "must be a string that is not empty");
  }
  if (!is_number) RefuseArgument(option.name, "must be " + AllowedValues(option));
  return text;
}

void SetOption(const Option& option, const AnyValue& value, const Language& language) {
  const AnyRecord items = ItemsOf(&value);
  if (KindOf(option) != "texts") {
    const bool counted = items.size() == 1 || (KindOf(option) == "counts" && !items.empty());
    if (!counted) TextFor(option, {}, language);  // Refuses it as any wrong type.
    for (const NamedValue& item : items) Assign(option, TextFor(option, item.value, language));
    return;
  }
  if (items.empty() && IsAmong(option.name, {"columns", "target"}))
    RefuseArgument(option.name, "must be left out, or have at least one column");
  // The values of a named member are for the column of that name.
  const bool by_column = !IsAmong(option.name, {"columns", "drop", "target"});
  std::set<std::string> prefixes;
  for (const auto& [name, values] : items) {
    const std::string prefix = by_column && !name.empty() ? std::string(Trim(name)) + "=" : "";
    for (const NamedValue& item : ItemsOf(&values)) {
      const std::string text = TextFor(option, item.value, language);
      Assign(option, prefix + text);
      if (option.name == "threshold" && !prefixes.insert(prefix).second)
        RefuseArgument(option.name,
                       "must be a number for all columns, or one for each named column");
    }
  }
}

std::vector<double> NumbersOf(const AnyValue* value) {
  std::vector<double> numbers;
  for (const NamedValue& item : ItemsOf(value)) {
    const auto* count = std::get_if<uint64_t>(&item.value);
    numbers.push_back(count != nullptr ? static_cast<double>(*count)
                                       : std::get<double>(item.value));
  }
  return numbers;
}

// Of two ordered words the later is 1, as the larger code of a labelled column is. So the column
// gets such codes, in `storage`: numbers that `na`, `one` and `zero` will not name by chance.
void UseOrder(std::vector<std::string> order, size_t rows, Data::Column& column,
              std::vector<double>& storage) {
  constexpr double kLowerCode = 0.0625;
  std::set<std::string> used;
  for (const auto& [code, label] : column.labels) used.insert(label);
  if (order.size() > 2)
    std::erase_if(order, [&](const auto& word) { return !used.contains(word); });
  if (order.size() != 2 || used.empty() || (ParseNumber(order[0]) && ParseNumber(order[1]))) return;
  storage.assign(rows, NAN);
  for (ptrdiff_t r = 0; r < std::ssize(storage); ++r) {
    const auto code_of = [&](const auto* cells) -> double { return cells[r * column.stride]; };
    const auto found = column.labels.find(std::visit(code_of, column.cells));
    if (found == column.labels.end() || std::ranges::count(order, found->second) == 0) continue;
    storage[r] = kLowerCode + (found->second == order[1] ? 1 : 0);
  }
  column = {column.name, storage.data(), 1, {{kLowerCode, order[0]}, {kLowerCode + 1, order[1]}}};
}

std::string Literal(const std::string& value, const Language& language) {
  if (IsAmong(value, {"T", "LABEL", "LIST", "N"}))
    return fmt::format(fmt::runtime(language.placeholder), value);
  if (std::isfinite(ParseNumber(value).value_or(NAN))) return value;
  const std::string quote(1, language.quote);
  return quote + ReplaceAll(ReplaceAll(value, "\\", "\\\\"), quote, "\\" + quote) + quote;
}

std::string Spelled(const std::string& option, const std::string& value, const Language& language) {
  const auto renamed = language.renamed.find(option);
  const std::string name =
      renamed == language.renamed.end() ? ArgumentFor(option) : renamed->second;
  if (value.empty()) return fmt::format(fmt::runtime(language.name), name);
  const size_t equals = value.rfind('=');
  const std::string values = equals == std::string::npos ? value : value.substr(equals + 1);
  std::vector<std::string> items = {values};
  if (IsAmong(option, {"columns", "drop", "na"})) items = Split(values, ',');
  for (std::string& item : items) item = item == language.yes ? item : Literal(item, language);
  std::string text = Join(items, ", ");
  if (items.size() > 1) text = fmt::format(fmt::runtime(language.list), text);
  if (equals != std::string::npos) {
    text = fmt::format(fmt::runtime(language.by_column), Literal(value.substr(0, equals), language),
                       text);
  }
  return fmt::format(fmt::runtime(language.assignment), name, text);
}

bool IsSwitch(const std::string& name) {
  services::Request request;
  const auto is_it = [&](const Option& one) { return one.name == name && KindOf(one) == "switch"; };
  return std::ranges::any_of(services::Operations(), [&](const services::Operation& operation) {
    return std::ranges::any_of(WorkOptions(operation, request), is_it) ||
           std::ranges::any_of(ReadingOptions(operation.takes, request), is_it);
  });
}

}  // namespace

AnyRecord Declarations() {
  AnyRecord all;
  for (const services::Operation& operation : services::Operations()) {
    services::Request request;
    const std::vector<std::string> figures(operation.figures.begin(), operation.figures.end());
    all.push_back({std::string(operation.name),
                   AnyRecord{{"options", Described(WorkOptions(operation, request))},
                             {"reading", Described(ReadingOptions(operation.takes, request))},
                             {"figures", figures}}});
  }
  return all;
}

void SetOptions(const services::Operation& operation, const AnyRecord& given,
                const Language& language, services::Request& request) {
  std::vector<Option> options = WorkOptions(operation, request);
  for (const Option& option : ReadingOptions(operation.takes, request)) {
    if (!IsForFiles(option.name)) options.push_back(option);
  }
  options.push_back({"whole-weights-count", &request.whole_weights_count});
  std::set<std::string> seen;
  for (const auto& [name, value] : given) {
    const auto option = std::ranges::find(options, ReplaceAll(name, "_", "-"), &Option::name);
    if (name.empty()) RefuseArgument("...", "has an argument without a name");
    if (option == options.end()) RefuseArgument(name, "is not an argument of this function");
    if (!seen.insert(name).second) RefuseArgument(name, "is given twice");
    if (!std::holds_alternative<std::monostate>(value)) SetOption(*option, value, language);
  }
}

std::vector<std::string> TextsOf(const AnyValue* value) {
  std::vector<std::string> texts;
  for (const NamedValue& item : ItemsOf(value)) texts.push_back(std::get<std::string>(item.value));
  return texts;
}

NamedModel ModelOfEnergy(const AnyRecord& energy) {
  const auto numbers = [&](const char* name) { return NumbersOf(FindMember(energy, name)); };
  const std::vector<double> a = numbers("a");
  const std::vector<double> b = numbers("b");
  std::vector<Coefficient> entries;
  for (size_t k = 0; const double value : numbers("values")) {
    entries.push_back({static_cast<size_t>(a.at(k)), static_cast<size_t>(b.at(k)), value});
    ++k;
  }
  const std::vector<std::string> names = TextsOf(FindMember(energy, "variables"));
  if (FindMember(energy, "h") == nullptr) return QuboModel(names, entries, numbers("offset").at(0));
  return IsingModel(names, numbers("h"), entries, numbers("offset").at(0));
}

TableSource SourceOf(const AnyRecord& table, bool has_codings) {
  const auto rows = static_cast<size_t>(NumbersOf(FindMember(table, "rows")).at(0));
  const auto storage = std::make_shared<std::list<std::vector<double>>>();
  std::vector<Data::Column> columns;
  for (const AnyValue& value : Member<AnyList>(table, "columns")) {
    const auto& given = std::get<AnyRecord>(value);
    const auto cells = std::any_cast<Cells>(Member<Opaque>(given, "cells").object);
    Data::Column column{Member<std::string>(given, "name"), cells.first, cells.stride};
    Require(cells.size >= rows, "the column '{}' is shorter than its table", column.name);
    const std::vector<std::string> labels = TextsOf(FindMember(given, "labels"));
    for (size_t k = 0; const double code : NumbersOf(FindMember(given, "codes")))
      column.labels[code] = labels.at(k++);
    column.categorical = FindMember(given, "categorical") && Member<bool>(given, "categorical");
    const std::vector<double> highs = NumbersOf(FindMember(given, "highs"));
    for (size_t k = 0; const double low : NumbersOf(FindMember(given, "lows")))
      column.missing.emplace_back(low, highs.at(k++));
    if (!has_codings && FindMember(given, "order") != nullptr)
      UseOrder(TextsOf(FindMember(given, "order")), rows, column, storage->emplace_back());
    columns.push_back(std::move(column));
  }
  return [storage, read = FrameSource(columns, rows)](const ReadOptions& how) { return read(how); };
}

AnyRecord Worded(Diagnostic diagnostic, const Language& language) {
  std::erase_if(diagnostic.remedies, [&](const Remedy& remedy) {
    return IsForFiles(remedy.option) && !language.renamed.contains(remedy.option);
  });
  std::vector<std::string> arguments;
  if (diagnostic.code == "bad-option" && diagnostic.remedies.empty())
    arguments.push_back(ArgumentFor(diagnostic.option));
  for (auto& [option, value, purpose] : diagnostic.remedies) {
    if (std::ranges::count(arguments, ArgumentFor(option)) == 0)
      arguments.push_back(ArgumentFor(option));
    option =
        Spelled(option, IsSwitch(option) && !IsForFiles(option) ? language.yes : value, language);
  }
  if (!diagnostic.option.empty()) diagnostic.option = Spelled(diagnostic.option, "", language);
  const auto as_spelled = [](std::string_view option, std::string_view /*value*/) {
    return std::string(option);
  };
  return {{"code", diagnostic.code},
          {"warning", diagnostic.severity != Severity::kNote},
          {"message", ToText(diagnostic, as_spelled)},
          {"arguments", arguments}};
}

}  // namespace boltzlab::binding
