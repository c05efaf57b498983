#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/model_file.h"
#include "core/io/model_formats.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

using Json = nlohmann::json;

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

  size_t Size(size_t needed) const { return Size(needed, needed); }

 private:
  const Json& json_;
  const std::string& source_;
  std::string path_;
};

Json Parse(std::string_view text, const std::string& name) {
  try {
    return Json::parse(text, nullptr, true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find("] ") + 2);
    throw InputError("{} is not a model in JSON: {}", name,
                     reason.substr(0, reason.find("; last read")));
  }
}

std::vector<std::string> LabelsFrom(const Node& list, size_t least, size_t most) {
  std::vector<std::string> labels(list.Size(least, most));
  for (size_t i = 0; i < labels.size(); ++i) {
    const Json& json = list.json()[i];
    labels[i] = json.is_number() || json.is_boolean() ? json.dump() : list[i].Text();
  }
  return labels;
}

Coding CodingFrom(const Node& node) {
  constexpr size_t kMostValues = 10'000;
  if (node.Has("threshold") == node.Has("labels"))
    node.Refuse(R"(needs either "labels" or "threshold")");
  const auto values = [&](const char* key) {
    return node.Has(key) ? LabelsFrom(node[key], 0, kMostValues) : std::vector<std::string>();
  };
  Coding coding{.also_zero = values("also_zero"),
                .also_one = values("also_one"),
                .missing = values("missing")};
  if (node.Has("threshold")) {
    if (node.Has("blank") && node["blank"].Number() != 0) node["blank"].Refuse("can only be 0");
    if (node.Has("blank")) coding.zero.clear();
    coding.threshold = node["threshold"].Number(HUGE_VAL);
    return coding;
  }
  const std::vector<std::string> labels = LabelsFrom(node["labels"], 2, 2);
  coding.zero = labels[0];
  coding.one = labels[1];
  const Value zero = ValueOf(coding.zero);
  const Value one = ValueOf(coding.one);
  if ((zero.missing() && !coding.zero.empty()) || one.missing() || zero.key == one.key)
    node["labels"].Refuse("must be two different values, of which neither means missing");
  return coding;
}

RecordedValues ValuesFrom(const Json& object) {
  RecordedValues values;
  for (const auto& [key, json] : object.items()) {
    RecordedValue& value = values[key];
    if (json.is_boolean()) value = json.get<bool>();
    if (json.is_number()) value = json.get<double>();
    if (json.is_number_unsigned()) value = json.get<uint64_t>();
    if (json.is_string()) value = json.get<std::string>();
  }
  return values;
}

// Nothing if `json` has another shape: earlier files were free to use its key for anything.
std::optional<FitRecord> FitRecordFrom(const Json& json) {
  const auto member = [&](const char* key) { return json.contains(key) ? json[key] : Json(); };
  if (!member("version").is_string() || !member("converged").is_boolean() ||
      !member("options").is_object() || !member("outcome").is_object())
    return std::nullopt;
  return FitRecord{json["version"], json["converged"], ValuesFrom(json["options"]),
                   ValuesFrom(json["outcome"])};
}

class Loader {
 public:
  explicit Loader(const Node& root) : root_(root) {}

  NamedModel Load(bool deep) && {
    ReadVariables();
    const size_t visible = model_.variables.size();
    ReadBiases(root_["visible_bias"], visible, visible);
    if (!deep || HasItems("edges"))
      ReadEdges(root_["edges"], [&](const Node& end) { return IndexOf(end, end.Text()); });
    deep ? ReadLayers() : ReadPlain();
    std::vector<Edge> edges;
    for (const auto& [edge, weight] : weights_) edges.push_back(edge);
    model_.machine = deep ? BoltzmannMachine::Deep(visible, layers_, edges)
                          : BoltzmannMachine(visible, biases_.size() - visible, edges);
    std::ranges::copy(biases_, model_.machine.biases().begin());
    for (size_t e = 0; const auto& [edge, weight] : weights_)
      model_.machine.weights()[e++] = weight;
    return std::move(model_);
  }

 private:
  bool HasItems(const char* key) const { return root_.Has(key) && !root_[key].json().empty(); }

  void ReadVariables() {
    const Node names = root_["variables"];
    const size_t count = names.Size(1, kMaxModelVariables);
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

  // Returns how many there were.
  size_t ReadBiases(const Node& list, size_t least, size_t most) {
    const size_t count = list.Size(least, most);
    for (size_t i = 0; i < count; ++i) biases_.push_back(list[i].Number());
    return count;
  }

  // A row for each unit from `first` up to `above`, with its weights to the `size` units from
  // there. Between layers, null is no edge.
  void ReadWeights(const Node& rows, uint32_t first, uint32_t above, size_t size) {
    rows.Size(above - first);
    for (uint32_t a = first; a < above; ++a) {
      const Node row = rows[a - first];
      row.Size(size);
      for (uint32_t j = 0; j < size; ++j) {
        if (layers_.empty() || !row.json()[j].is_null()) weights_[{a, above + j}] = row[j].Number();
      }
    }
  }

  void ReadPlain() {
    const auto visible = static_cast<uint32_t>(biases_.size());
    if (!root_.Has("hidden_bias") && !root_.Has("hidden_weights") && !root_.Has("hidden_edges"))
      return;
    const size_t hidden = ReadBiases(root_["hidden_bias"], 0, kMaxHiddenUnits);
    if (hidden > 0 || HasItems("hidden_weights"))
      ReadWeights(root_["hidden_weights"], 0, visible, hidden);
    if (!root_.Has("hidden_edges")) return;
    ReadEdges(root_["hidden_edges"], [&](const Node& end) {
      if (!end.json().is_number_unsigned() || end.json().get<size_t>() >= hidden) {
        end.Refuse(
            fmt::format("must be the index, from 0, of one of {}", Count(hidden, "hidden unit")));
      }
      return visible + end.json().get<uint32_t>();
    });
  }

  void ReadLayers() {
    for (const char* key : {"hidden_weights", "hidden_edges"}) {
      if (HasItems(key))
        root_[key].Refuse(R"(is not for version 2, which has those weights in "layer_weights")");
    }
    const Node list = root_["layers"];
    layers_.resize(list.Size(1, kMaxHiddenUnits));
    size_t hidden = 0;
    for (size_t l = 0; l < layers_.size(); ++l) {
      const double units = list[l].Number();
      if (units < 1 || units != std::floor(units)) list[l].Refuse("must be a whole number above 0");
      hidden += layers_[l] = static_cast<size_t>(units);
    }
    if (hidden > kMaxHiddenUnits)
      list.Refuse(fmt::format("has {} units in all, and the limit is {}", hidden, kMaxHiddenUnits));
    ReadBiases(root_["hidden_bias"], hidden, hidden);
    const Node matrices = root_["layer_weights"];
    matrices.Size(layers_.size());
    for (size_t l = 0, first = 0, above = model_.variables.size(); l < layers_.size(); ++l) {
      ReadWeights(matrices[l], first, above, layers_[l]);
      first = std::exchange(above, above + layers_[l]);
    }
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
  std::vector<size_t> layers_;
  std::vector<double> biases_;
  std::map<Edge, double> weights_;
};

NamedModel ParseModelFile(std::string_view text, const std::string& name,
                          Diagnostics& diagnostics) {
  const Json json = Parse(text, name);
  const Node root(json, name, "");
  if (root["format"].Text() != kModelFormat)
    root["format"].Refuse(fmt::format("must be \"{}\"", kModelFormat));
  const double version = root["version"].Number();
  const bool has_constant = version == kConstantModelVersion;
  if (version != kPlainModelVersion && version != kDeepModelVersion && !has_constant) {
    root["version"].Refuse(fmt::format("is {}, and this boltzlab reads versions {} to {}", version,
                                       kPlainModelVersion, kConstantModelVersion));
  }
  const bool deep = has_constant ? root.Has("layers") : version == kDeepModelVersion;
  std::vector<std::string> known = Split(
      "format version variables visible_bias edges coding hidden_bias hidden_weights hidden_edges",
      ' ');
  if (deep) known.insert(known.end(), {"layers", "layer_weights"});
  if (has_constant) known.emplace_back("constant");
  const std::optional<FitRecord> fit =
      json.contains("fit") ? FitRecordFrom(json["fit"]) : std::nullopt;
  for (const auto& item : json.items()) {
    if (std::ranges::count(known, item.key()) > 0 || (fit && item.key() == "fit")) continue;
    diagnostics.push_back(Warning(
        "unknown-key", fmt::format("{}: the unknown key {} is ignored; the nearest is {}", name,
                                   Quote(item.key()), Quote(Nearest(item.key(), known)))));
  }
  NamedModel model = Loader(root).Load(deep);
  model.fit = fit;
  if (has_constant) model.constant = root["constant"].Number(HUGE_VAL);
  return model;
}

// By the start of the file, so that a large table is refused before it is read.
auto ParserFor(Input& input) {
  constexpr size_t kEnoughBytes = size_t{1} << 16;
  const std::string start =
      Folded(DecodeText(Trim(input.Peek(kEnoughBytes).substr(0, kEnoughBytes)), "UTF-8"));
  std::string_view rest = start;
  while (rest.starts_with('#'))
    rest = Trim(rest.substr(std::min(rest.find_first_of("\r\n"), rest.size())));
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n#"));
  if (start.find_first_of("{[/") == 0) return ParseModelFile;
  if (IsListed(word, "markov,bayes")) return ParseUai;
  if (IsListed(word, "c,p") || (word.starts_with('c') && start.find("qubo") != std::string::npos))
    return ParseQubo;
  if (start.find("kind") != std::string::npos && start.find("value") != std::string::npos)
    return ParseSpins;
  throw InputError(
      "{} is not a model in JSON, a UAI file (MARKOV ...), a QUBO file (p qubo ...) or a CSV file "
      "of spins (kind,a,b,value)",
      input.name());
}

}  // namespace

NamedModel ReadModel(Input input, Diagnostics& diagnostics) {
  input = Decoded(std::move(input));
  const auto parse = ParserFor(input);
  const std::string_view text = input.Peek(kMaxFileBytes + 1);
  if (text.size() > kMaxFileBytes) {
    throw InputError("{} is larger than the limit of {} for a model", input.name(),
                     FormatBytes(kMaxFileBytes));
  }
  return parse(text, input.name(), diagnostics);
}

}  // namespace boltzlab
