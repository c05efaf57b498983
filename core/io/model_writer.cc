#include <nlohmann/json.hpp>

#include "core/io/model_file.h"

namespace boltzlab {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson CodingAsJson(const Coding& coding) {
  OrderedJson json;
  if (coding.threshold) json["threshold"] = *coding.threshold;
  if (coding.threshold && coding.zero.empty()) json["blank"] = 0;
  if (!coding.threshold) json["labels"] = std::vector{coding.zero, coding.one};
  if (!coding.also_zero.empty()) json["also_zero"] = coding.also_zero;
  if (!coding.also_one.empty()) json["also_one"] = coding.also_one;
  if (!coding.missing.empty()) json["missing"] = coding.missing;
  return json;
}

OrderedJson ValuesAsJson(const RecordedValues& values) {
  OrderedJson object = OrderedJson::object();
  for (const auto& [key, recorded] : values) {
    OrderedJson& json = object[key];
    std::visit(
        [&]<class Value>(const Value& value) {
          if constexpr (!std::is_same_v<Value, std::monostate>) json = value;
        },
        recorded);
  }
  return object;
}

// Those between variables, or else those between hidden units.
OrderedJson EdgesAsJson(const NamedModel& model, bool hidden) {
  const size_t visible = model.variables.size();
  const auto end = [&](size_t unit) {
    return hidden ? OrderedJson(unit - visible) : OrderedJson(model.variables[unit].name);
  };
  OrderedJson edges = OrderedJson::array();
  for (size_t e = 0; const Edge edge : model.machine.edges()) {
    const double weight = model.machine.weights()[e++];
    if (hidden ? edge.a < visible : edge.b >= visible) continue;
    OrderedJson& json =
        edges.emplace_back(OrderedJson{{"a", end(edge.a)}, {"b", end(edge.b)}, {"weight", weight}});
    if (const auto found = model.intervals.find(edge); found != model.intervals.end())
      json.update(
          {{"low", found->second.low}, {"high", found->second.high}, {"kept", found->second.kept}});
  }
  return edges;
}

// A row for each unit from `first` up to `above`, with its weights to the `size` units from there.
OrderedJson WeightsAsJson(const BoltzmannMachine& machine, size_t first, size_t above, size_t size,
                          const OrderedJson& no_edge) {
  OrderedJson rows(above - first, OrderedJson(size, no_edge));
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    if (first <= a && a < above && above <= b) rows[a - first][b - above] = machine.weights()[e];
    ++e;
  }
  return rows;
}

}  // namespace

std::string ToJson(const NamedModel& model) {
  const BoltzmannMachine& machine = model.machine;
  const size_t visible = machine.visible();
  const std::vector<size_t>& layers = machine.layers();
  const std::span<const double> biases = machine.biases();
  const int version = layers.empty() ? kPlainModelVersion : kDeepModelVersion;
  OrderedJson json = {{"format", kModelFormat},
                      {"version", model.constant == 0 ? version : kConstantModelVersion},
                      {"variables", NamesOf(model.variables)},
                      {"visible_bias", biases.first(visible)}};
  // An object copies its members as it grows, so it gets room for all of them first.
  json.get_ref<OrderedJson::object_t&>().reserve(12);
  if (model.constant != 0) json["constant"] = model.constant;
  if (layers.empty() || machine.HasVisibleEdges()) json["edges"] = EdgesAsJson(model, false);
  if (!layers.empty()) json["layers"] = layers;
  if (machine.hidden() > 0) json["hidden_bias"] = biases.subspan(visible);
  if (machine.hidden() > 0 && layers.empty()) {
    json["hidden_weights"] = WeightsAsJson(machine, 0, visible, machine.hidden(), 0.0);
    if (OrderedJson edges = EdgesAsJson(model, true); !edges.empty())
      json["hidden_edges"] = std::move(edges);
  }
  for (size_t first = 0, above = visible; const size_t size : layers) {
    json["layer_weights"].push_back(WeightsAsJson(machine, first, above, size, nullptr));
    first = std::exchange(above, above + size);
  }
  OrderedJson::object_t codings;  // Adding by key would search all the earlier ones.
  for (const auto& [name, coding] : model.variables) {
    if (coding) codings.emplace_back(name, CodingAsJson(*coding));
  }
  if (!codings.empty()) json["coding"] = std::move(codings);
  if (const std::optional<FitRecord>& fit = model.fit) {
    json["fit"] = {{"version", fit->version},
                   {"converged", fit->converged},
                   {"options", ValuesAsJson(fit->options)},
                   {"outcome", ValuesAsJson(fit->outcome)}};
  }
  return json.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + "\n";
}

}  // namespace boltzlab
