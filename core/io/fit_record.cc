#include "core/io/fit_record.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace boltzlab {
namespace {

RecordedValues ValuesFrom(const nlohmann::json& object) {
  RecordedValues values;
  for (const auto& item : object.items()) {
    const nlohmann::json& json = item.value();
    RecordedValue& value = values[item.key()];
    if (json.is_boolean()) value = json.get<bool>();
    if (json.is_number()) value = json.get<double>();
    if (json.is_number_unsigned()) value = json.get<uint64_t>();
    if (json.is_string()) value = json.get<std::string>();
  }
  return values;
}

std::string ObjectOf(const RecordedValues& values) {
  nlohmann::json object = nlohmann::json::object();
  for (const auto& entry : values) {
    nlohmann::json& json = object[entry.first];
    std::visit(
        [&]<class Value>(const Value& value) {
          if constexpr (!std::is_same_v<Value, std::monostate>) json = value;
        },
        entry.second);
  }
  return object.dump();
}

}  // namespace

std::optional<FitRecord> FitRecordFrom(const nlohmann::json& json) {
  using Type = nlohmann::json::value_t;
  const auto has = [&](const char* key, Type type) {
    return json.contains(key) && json[key].type() == type;
  };
  if (!has("version", Type::string) || !has("converged", Type::boolean) ||
      !has("options", Type::object) || !has("outcome", Type::object))
    return std::nullopt;
  return FitRecord{json["version"].get<std::string>(), json["converged"].get<bool>(),
                   ValuesFrom(json["options"]), ValuesFrom(json["outcome"])};
}

std::string ToJson(const FitRecord& record) {
  return fmt::format(
      "{{\n    \"version\": {},\n    \"converged\": {},\n    \"options\": {},\n    \"outcome\": "
      "{}\n  }}",
      nlohmann::json(record.version).dump(), record.converged, ObjectOf(record.options),
      ObjectOf(record.outcome));
}

}  // namespace boltzlab
