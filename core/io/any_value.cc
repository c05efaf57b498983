#include "core/io/any_value.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace boltzlab {
namespace {

struct JsonOfValue {
  using Json = nlohmann::ordered_json;

  Json operator()(const auto& plain) const { return plain; }
  Json operator()(std::monostate /*nothing*/) const { return nullptr; }
  Json operator()(const Opaque& /*object*/) const { return nullptr; }
  Json operator()(const AnyValue& value) const { return std::visit(*this, value.content()); }
  // Tables hold counts as doubles, and a reader of JSON expects integers.
  Json operator()(double number) const {
    const bool whole = number == std::floor(number) && std::abs(number) < 0x1p53;
    return whole ? Json(static_cast<int64_t>(number)) : Json(number);
  }
  Json operator()(const AnyList& list) const {
    Json json = Json::array();
    for (const AnyValue& value : list) json.push_back((*this)(value));
    return json;
  }
  Json operator()(const AnyRecord& record) const {
    Json json = Json::object();
    for (const auto& [name, value] : record) json[name] = (*this)(value);
    return json;
  }
  Json operator()(const ResultTable& table) const {
    Json json = Json::array();
    for (const ResultColumn& column : table) {
      for (size_t r = 0; r < RowsOf(table); ++r)
        json[r][column.name] = std::visit([&](auto& all) { return (*this)(all[r]); }, column.cells);
    }
    return json;
  }
};

}  // namespace

const AnyValue* FindMember(const AnyRecord& record, std::string_view name) {
  const auto found = std::ranges::find(record, name, &NamedValue::name);
  if (found == record.end() || std::holds_alternative<std::monostate>(found->value)) return nullptr;
  return &found->value;
}

std::optional<std::string> ScalarText(const AnyValue& value) {
  const auto text = []<class Type>(const Type& content) -> std::optional<std::string> {
    if constexpr (std::is_scalar_v<Type> || std::is_same_v<Type, std::string>)
      return fmt::format("{}", content);
    return std::nullopt;
  };
  return std::visit(text, value.content());
}

std::string ToLines(const AnyRecord& record) {
  std::string lines;
  for (const auto& [name, value] : record) {
    if (const auto text = ScalarText(value)) lines += fmt::format("{}: {}\n", name, *text);
  }
  return lines;
}

std::string ToJsonLine(const AnyValue& value) {
  return JsonOfValue()(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace boltzlab
