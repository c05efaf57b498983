#include "core/io/model_file.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/fit_record.h"
#include "core/io/read.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kFormat = "boltzlab-model";
constexpr int kPlainVersion = 1;
constexpr int kDeepVersion = 2;
constexpr size_t kMaxFileBytes = size_t{1} << 30;

// A value of the file, with the path to it for messages.
class Node {
 public:
  Node(const Json& json, const std::string& source, std::string path)
      : json_(json), source_(source), path_(std::move(path)) {}

  const Json& json() const { return json_; }

  [[noreturn]] void Refuse(const std::string& problem) const {
    throw InputError("{}: {} {}", source_, path_.empty() ? "the model" : path_, problem);
  }

  bool Has(const std::string& key) const {
    if (!json_.is_object()) Refuse("must be an object");
    return json_.contains(key) && !json_[key].is_null();
  }

  Node operator[](const std::string& key) const {
    if (!Has(key)) Refuse(fmt::format("lacks \"{}\"", key));
    return {json_[key], source_, path_.empty() ? key : path_ + "." + key};
  }

  Node operator[](size_t index) const {
    return {json_[index], source_, fmt::format("{}[{}]", path_, index)};
  }

  size_t Size(size_t least, size_t most) const {
    if (!json_.is_array()) Refuse("must be a list");
    if (json_.size() < least || json_.size() > most) {
      Refuse(fmt::format(
          "has {}, and needs {}", Count(json_.size(), "item"),
          least == most ? fmt::format("{}", most) : fmt::format("{} to {}", least, most)));
    }
    return json_.size();
  }

  const std::string& Text() const {
    if (!json_.is_string()) Refuse("must be text in quotes");
    return json_.get_ref<const std::string&>();
  }

  double Number(double largest = kLargestParameter) const {
    if (!json_.is_number()) Refuse("must be a number");
    const auto number = json_.get<double>();
    if (std::abs(number) > largest) Refuse(fmt::format("is {}, beyond ±{}", number, largest));
    return number;
  }

  std::vector<double> Numbers(size_t least, size_t most) const {
    std::vector<double> numbers(Size(least, most));
    for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = (*this)[i].Number();
    return numbers;
  }

 private:
  const Json& json_;
  const std::string& source_;
  std::string path_;
};

Json Parse(Input& input) {
  const std::string_view text = input.Peek(kMaxFileBytes + 1);
  if (text.size() > kMaxFileBytes) {
    throw InputError("{} is larger than the limit of {} for a model", input.name(),
                     FormatBytes(kMaxFileBytes));
  }
  try {
    return Json::parse(ToUtf8(text), nullptr, true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find("] ") + 2);
    throw InputError("{} is not a model in JSON: {}", input.name(),
                     reason.substr(0, reason.find("; last read")));
  }
}

constexpr auto kCodingLists =
    std::to_array<std::pair<const char*, std::vector<std::string> Coding::*>>(
        {{"also_zero", &Coding::also_zero},
         {"also_one", &Coding::also_one},
         {"missing", &Coding::missing}});

std::string LabelFrom(const Node& node) {
  const Json& json = node.json();
  return json.is_number() || json.is_boolean() ? json.dump() : node.Text();
}

Coding LabelsOrThresholdFrom(const Node& node) {
  if (node.Has("threshold") == node.Has("labels")) {
    node.Refuse(R"(needs either "labels" or "threshold")");
  }
  if (node.Has("threshold")) {
    const bool blank = node.Has("blank");
    if (blank && node["blank"].Number() != 0) node["blank"].Refuse("can only be 0");
    return {.zero = blank ? "" : "0", .threshold = node["threshold"].Number(HUGE_VAL)};
  }
  const Node labels = node["labels"];
  labels.Size(2, 2);
  Coding coding{LabelFrom(labels[0]), LabelFrom(labels[1])};
  const Value zero = ValueOf(coding.zero);
  const Value one = ValueOf(coding.one);
  if ((zero.missing() && !coding.zero.empty()) || one.missing() || zero.key == one.key) {
    labels.Refuse("must be two different values, of which neither means missing");
  }
  return coding;
}

Coding CodingFrom(const Node& node) {
  constexpr size_t kMostValues = 10'000;
  Coding coding = LabelsOrThresholdFrom(node);
  for (const auto& [key, list] : kCodingLists) {
    const size_t size = node.Has(key) ? node[key].Size(0, kMostValues) : 0;
    for (size_t i = 0; i < size; ++i) (coding.*list).push_back(LabelFrom(node[key][i]));
  }
  return coding;
}

std::vector<size_t> LayersFrom(const Node& list) {
  std::vector<size_t> layers(list.Size(1, kMaxHiddenUnits));
  size_t total = 0;
  for (size_t l = 0; l < layers.size(); ++l) {
    const double units = list[l].Number();
    if (units < 1 || units != std::floor(units)) list[l].Refuse("must be a whole number above 0");
    total += layers[l] = static_cast<size_t>(units);
  }
  if (total > kMaxHiddenUnits)
    list.Refuse(fmt::format("has {} units in all, and the limit is {}", total, kMaxHiddenUnits));
  return layers;
}

class Loader {
 public:
  explicit Loader(const Node& root) : root_(root) {}

  NamedModel Load() && {
    ReadVariables();
    const size_t visible = model_.variables.size();
    std::vector<double> biases = root_["visible_bias"].Numbers(visible, visible);
    ReadEdges(root_["edges"], [&](const Node& end) { return IndexOf(end, end.Text()); });
    if (root_.Has("hidden_bias") || root_.Has("hidden_weights") || root_.Has("hidden_edges")) {
      ReadHiddenLayer(biases);
    }
    std::vector<Edge> edges;
    for (const auto& [edge, weight] : weights_) edges.push_back(edge);
    model_.machine = BoltzmannMachine(visible, biases.size() - visible, edges);
    std::ranges::copy(biases, model_.machine.biases().begin());
    for (size_t e = 0; e < edges.size(); ++e) model_.machine.weights()[e] = weights_[edges[e]];
    return std::move(model_);
  }

  NamedModel LoadDeep() && {
    ReadVariables();
    for (const char* key : {"edges", "hidden_weights", "hidden_edges"}) {
      if (root_.Has(key) && !root_[key].json().empty())
        root_[key].Refuse(R"(is not for version 2, whose weights are all in "layer_weights")");
    }
    const size_t visible = model_.variables.size();
    const std::vector<size_t> layers = LayersFrom(root_["layers"]);
    const std::vector<size_t> starts = BoltzmannMachine::Deep(visible, layers, {}).LayerStarts();
    std::vector<double> parameters = root_["visible_bias"].Numbers(visible, visible);
    const size_t hidden = starts.back() - visible;
    std::ranges::copy(root_["hidden_bias"].Numbers(hidden, hidden), std::back_inserter(parameters));
    const Node matrices = root_["layer_weights"];
    matrices.Size(layers.size(), layers.size());
    std::vector<Edge> edges;
    for (size_t l = 0; l < layers.size(); ++l) {
      const Node rows = matrices[l];
      rows.Size(starts[l + 1] - starts[l], starts[l + 1] - starts[l]);
      for (uint32_t a = starts[l]; a < starts[l + 1]; ++a) {
        const Node row = rows[a - starts[l]];
        row.Size(layers[l], layers[l]);
        for (size_t j = 0; j < layers[l]; ++j) {
          if (row.json()[j].is_null()) continue;
          edges.push_back({a, static_cast<uint32_t>(starts[l + 1] + j)});
          parameters.push_back(row[j].Number());
        }
      }
    }
    model_.machine = BoltzmannMachine::Deep(visible, layers, edges);
    std::ranges::copy(parameters, model_.machine.parameters().begin());
    return std::move(model_);
  }

 private:
  void ReadVariables() {
    const Node names = root_["variables"];
    const size_t count = names.Size(1, Limits().variables);
    for (size_t i = 0; i < count; ++i) {
      const std::string& name = names[i].Text();
      if (Trim(name).empty()) names[i].Refuse("is empty");
      if (!index_.emplace(name, i).second) names[i].Refuse("repeats " + Quote(name));
      model_.variables.push_back({name});
    }
    if (!root_.Has("coding")) return;
    const Node codings = root_["coding"];
    if (!codings.json().is_object()) codings.Refuse("must be an object, keyed by variable");
    for (const auto& item : codings.json().items()) {
      const uint32_t index = IndexOf(codings, item.key());
      if (codings.Has(item.key())) model_.variables[index].coding = CodingFrom(codings[item.key()]);
    }
  }

  uint32_t IndexOf(const Node& where, const std::string& name) const {
    const auto found = index_.find(name);
    if (found == index_.end())
      where.Refuse(fmt::format("names {}, which is no variable", Quote(name)));
    return found->second;
  }

  void ReadHiddenLayer(std::vector<double>& biases) {
    const auto visible = static_cast<uint32_t>(biases.size());
    const std::vector<double> hidden_biases = root_["hidden_bias"].Numbers(0, kMaxHiddenUnits);
    const size_t hidden = hidden_biases.size();
    biases.insert(biases.end(), hidden_biases.begin(), hidden_biases.end());
    if (hidden > 0 || (root_.Has("hidden_weights") && !root_["hidden_weights"].json().empty())) {
      const Node rows = root_["hidden_weights"];
      rows.Size(visible, visible);
      for (uint32_t i = 0; i < visible; ++i) {
        const std::vector<double> row = rows[i].Numbers(hidden, hidden);
        for (uint32_t j = 0; j < hidden; ++j) weights_[{i, visible + j}] = row[j];
      }
    }
    if (!root_.Has("hidden_edges")) return;
    ReadEdges(root_["hidden_edges"], [&](const Node& end) {
      if (!end.json().is_number_unsigned() || end.json().get<size_t>() >= hidden) {
        end.Refuse(
            fmt::format("must be the index, from 0, of one of {}", Count(hidden, "hidden unit")));
      }
      return visible + end.json().get<uint32_t>();
    });
  }

  template <class UnitOf>
  void ReadEdges(const Node& list, UnitOf unit_of) {
    const size_t count = list.Size(0, SIZE_MAX);
    for (size_t e = 0; e < count; ++e) {
      const Node item = list[e];
      const uint32_t a = unit_of(item["a"]);
      const uint32_t b = unit_of(item["b"]);
      if (a == b) item.Refuse("joins a unit to itself");
      const Edge edge{std::min(a, b), std::max(a, b)};
      if (!weights_.emplace(edge, item["weight"].Number()).second) {
        item.Refuse("repeats an earlier edge");
      }
      if (item.Has("low") && item.Has("high") && item.Has("kept")) {
        model_.intervals[edge] = {item["low"].Number(), item["high"].Number(),
                                  item["kept"].Number()};
      }
    }
  }

  const Node& root_;
  NamedModel model_;
  std::map<std::string, uint32_t> index_;
  std::map<Edge, double> weights_;
};

std::string Quoted(const std::string& text) { return Json(text).dump(); }

std::string List(std::span<const double> numbers) {
  return Json(std::vector(numbers.begin(), numbers.end())).dump();
}

std::string CodingAsJson(const Coding& coding) {
  std::string text =
      coding.threshold
          ? fmt::format(R"("threshold": {}{})", Json(*coding.threshold).dump(),
                        coding.zero.empty() ? R"(, "blank": 0)" : "")
          : fmt::format(R"("labels": [{}, {}])", Quoted(coding.zero), Quoted(coding.one));
  for (const auto& [key, list] : kCodingLists) {
    if (!(coding.*list).empty())
      text += fmt::format(R"(, "{}": {})", key, Json(coding.*list).dump());
  }
  return "{" + text + "}";
}

// One item a line.
std::string Block(char open, std::span<const std::string> items, char close) {
  if (items.empty()) return {open, close};
  return fmt::format("{}\n    {}\n  {}", open, Join(items, ",\n    "), close);
}

// A matrix for each layer, with a line for each unit below it, and null where there is no edge.
std::vector<std::string> LayerWeightsAsJson(const BoltzmannMachine& machine) {
  const std::vector<size_t> starts = machine.LayerStarts();
  std::vector<std::string> matrices;
  for (size_t l = 0, e = 0; l < machine.layers().size(); ++l) {
    std::vector<std::string> rows;
    for (size_t a = starts[l]; a < starts[l + 1]; ++a) {
      Json::array_t row(machine.layers()[l]);
      for (; e < machine.edges().size() && machine.edges()[e].a == a; ++e)
        row[machine.edges()[e].b - starts[l + 1]] = machine.weights()[e];
      rows.push_back(Json(row).dump());
    }
    matrices.push_back("[" + Join(rows, ",\n     ") + "]");
  }
  return matrices;
}

}  // namespace

NamedModel ReadModel(Input input, Diagnostics& diagnostics) {
  input = Decoded(std::move(input));
  const Json json = Parse(input);
  const Node root(json, input.name(), "");
  if (root["format"].Text() != kFormat)
    root["format"].Refuse(fmt::format("must be \"{}\"", kFormat));
  const double version = root["version"].Number();
  if (version != kPlainVersion && version != kDeepVersion) {
    root["version"].Refuse(fmt::format("is {}, and this boltzlab reads versions {} and {}", version,
                                       kPlainVersion, kDeepVersion));
  }
  std::vector<std::string> known = {"format",       "version",        "variables",
                                    "visible_bias", "edges",          "coding",
                                    "hidden_bias",  "hidden_weights", "hidden_edges"};
  if (version == kDeepVersion) known.insert(known.end(), {"layers", "layer_weights"});
  const std::optional<FitRecord> fit =
      json.contains("fit") ? FitRecordFrom(json["fit"]) : std::nullopt;
  for (const auto& item : json.items()) {
    if (std::ranges::count(known, item.key()) > 0 || (fit && item.key() == "fit")) continue;
    diagnostics.push_back(
        Warning("unknown-key",
                fmt::format("{}: the unknown key {} is ignored; the nearest is {}", input.name(),
                            Quote(item.key()), Quote(Nearest(item.key(), known)))));
  }
  NamedModel model = version == kDeepVersion ? Loader(root).LoadDeep() : Loader(root).Load();
  model.fit = fit;
  return model;
}

std::string ToJson(const NamedModel& model) {
  const BoltzmannMachine& machine = model.machine;
  const size_t visible = machine.visible();
  std::vector<std::string> names;
  std::vector<std::string> codings;
  for (const auto& [name, coding] : model.variables) {
    names.push_back(Quoted(name));
    if (coding) codings.push_back(names.back() + ": " + CodingAsJson(*coding));
  }
  std::vector<std::string> edges;
  std::vector<std::string> hidden_edges;
  const bool deep = !machine.layers().empty();
  for (size_t e = 0; !deep && e < machine.edges().size(); ++e) {
    const auto [a, b] = machine.edges()[e];
    if (a < visible && b >= visible) continue;
    std::string values = fmt::format(R"("weight": {})", machine.weights()[e]);
    if (const auto found = model.intervals.find({a, b}); found != model.intervals.end()) {
      const auto [low, high, kept] = found->second;
      values += fmt::format(R"(, "low": {}, "high": {}, "kept": {})", low, high, kept);
    }
    const auto end = [&](size_t unit) {
      return unit < visible ? names[unit] : std::to_string(unit - visible);
    };
    (b < visible ? edges : hidden_edges)
        .push_back(fmt::format(R"({{"a": {}, "b": {}, {}}})", end(a), end(b), values));
  }

  std::vector<std::string> members;
  const auto add = [&](std::string_view key, const std::string& value) {
    members.push_back(fmt::format("  \"{}\": {}", key, value));
  };
  add("format", fmt::format("\"{}\"", kFormat));
  add("version", std::to_string(deep ? kDeepVersion : kPlainVersion));
  add("variables", "[" + Join(names, ", ") + "]");
  add("visible_bias", List(machine.biases().first(visible)));
  if (!deep) add("edges", Block('[', edges, ']'));
  if (deep) {
    add("layers", Json(machine.layers()).dump());
    add("hidden_bias", List(machine.biases().subspan(visible)));
    add("layer_weights", Block('[', LayerWeightsAsJson(machine), ']'));
  } else if (machine.hidden() > 0) {
    std::vector<std::string> rows;
    std::vector<double> row(machine.hidden());
    for (size_t i = 0; i < visible; ++i) {
      for (size_t j = 0; j < row.size(); ++j) row[j] = machine.Weight(i, visible + j);
      rows.push_back(List(row));
    }
    add("hidden_bias", List(machine.biases().subspan(visible)));
    add("hidden_weights", Block('[', rows, ']'));
  }
  if (!hidden_edges.empty()) add("hidden_edges", Block('[', hidden_edges, ']'));
  if (!codings.empty()) add("coding", Block('{', codings, '}'));
  if (model.fit) add("fit", ToJson(*model.fit));
  return "{\n" + Join(members, ",\n") + "\n}\n";
}

}  // namespace boltzlab
