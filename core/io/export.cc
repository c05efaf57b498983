#include "core/io/export.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>
#include <variant>

#include "core/base/text.h"
#include "core/io/read.h"
#include "core/io/records.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

// Each passed through `escape`.
std::vector<std::string> UnitNames(const NamedModel& model,
                                   std::string (*escape)(std::string_view)) {
  std::vector<std::string> names = NamesOf(model.variables);
  const std::set<std::string> taken(names.begin(), names.end());
  for (size_t j = 1; j <= model.machine.hidden(); ++j) {
    names.push_back(fmt::format("hidden{}", j));
    while (taken.contains(names.back())) names.back() += '_';
  }
  std::ranges::transform(names, names.begin(), escape);
  return names;
}

std::string LabelOfOne(const Variable& variable) {
  const Coding coding = variable.coding.value_or(Coding());
  if (coding.threshold || BlankIsZero(coding)) return "";
  const bool plain = ValueOf(coding.zero).truth() == false && ValueOf(coding.one).truth() == true;
  return plain ? "" : coding.one;
}

bool HasLabelOfOne(const Variable& variable) { return !LabelOfOne(variable).empty(); }

// The cells that WithLabelsOfOne would add to a line of CSV, for each unit and for one past them.
std::vector<std::string> CellsOfOne(const NamedModel& model) {
  if (std::ranges::none_of(model.variables, HasLabelOfOne))
    return std::vector<std::string>(model.machine.units() + 1);
  std::vector<std::string> cells(model.machine.units() + 1, ",");
  for (size_t i = 0; i < model.variables.size(); ++i)
    cells[i] += CsvCell(LabelOfOne(model.variables[i]));
  return cells;
}

}  // namespace

std::vector<std::string> LabelsOfOne(std::span<const Variable> variables) {
  std::vector<std::string> labels(variables.size());
  std::ranges::transform(variables, labels.begin(), LabelOfOne);
  return labels;
}

std::string ShownName(const Variable& variable) {
  const std::string label = LabelOfOne(variable);
  return label.empty() ? variable.name : variable.name + " = " + label;
}

std::vector<std::string> ShownNames(std::span<const Variable> variables) {
  std::vector<std::string> names(variables.size());
  std::ranges::transform(variables, names.begin(), ShownName);
  return names;
}

ResultTable WithLabelsOfOne(ResultTable table, std::span<const Variable> variables) {
  if (std::ranges::none_of(variables, HasLabelOfOne)) return table;
  std::map<std::string, std::string> labels;
  for (const Variable& variable : variables) labels[variable.name] = LabelOfOne(variable);
  for (const std::string name : {"variable", "a", "b", "c", "a1", "b1", "a2", "b2"}) {
    const auto column = std::ranges::find(table, name, &ResultColumn::name);
    if (column == table.end()) continue;
    auto cells = std::get<std::vector<std::string>>(column->cells);
    for (std::string& cell : cells) cell = labels[cell];
    table.push_back({name + "_one", std::move(cells)});
  }
  return table;
}

BoltzmannMachine InSpinCoding(BoltzmannMachine machine) {
  for (double& bias : machine.biases()) bias /= 2;
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    const double coupling = machine.weights()[e] /= 4;
    machine.biases()[machine.edges()[e].a] += coupling;
    machine.biases()[machine.edges()[e].b] += coupling;
  }
  return machine;
}

std::string EdgesAsCsv(const NamedModel& model) {
  const std::vector<std::string> names = UnitNames(model, CsvCell);
  const std::vector<std::string> ones = CellsOfOne(model);
  std::string csv = model.intervals.empty() ? "a,b,weight" : "a,b,weight,low,high,kept";
  csv += ones.back().empty() ? "\n" : ",a_one,b_one\n";
  for (size_t e = 0; const Edge edge : model.machine.edges()) {
    csv += fmt::format("{},{},{}", names[edge.a], names[edge.b], model.machine.weights()[e++]);
    if (const auto found = model.intervals.find(edge); found != model.intervals.end()) {
      csv += fmt::format(",{},{},{}", found->second.low, found->second.high, found->second.kept);
    } else if (!model.intervals.empty()) {
      csv += ",,,";
    }
    csv += ones[edge.a] + ones[edge.b] + '\n';
  }
  return csv;
}

std::string SpinsAsCsv(const NamedModel& model, bool with_constant) {
  const std::vector<std::string> names = UnitNames(model, CsvCell);
  const BoltzmannMachine spins = InSpinCoding(model.machine);
  const std::vector<std::string> ones = CellsOfOne(model);
  std::string csv = ones.back().empty() ? "kind,a,b,value\n" : "kind,a,b,value,a_one,b_one\n";
  for (size_t i = 0; i < names.size(); ++i) {
    csv += fmt::format("field,{},,{}{}\n", names[i], spins.biases()[i], ones[i] + ones.back());
  }
  for (size_t e = 0; const auto [a, b] : spins.edges()) {
    csv += fmt::format("coupling,{},{},{}{}\n", names[a], names[b], spins.weights()[e++],
                       ones[a] + ones[b]);
  }
  // Where all spins are -1, the machine's own exponent is 0.
  double constant = model.constant;
  double rounding = 0;
  for (size_t k = 0; const double parameter : spins.parameters()) {
    constant += k++ < spins.units() ? parameter : -parameter;
    rounding += 1e-14 * std::abs(parameter);
  }
  if (with_constant && std::abs(constant) > rounding)
    csv += fmt::format("constant,,,{}{}\n", constant, ones.back() + ones.back());
  return csv;
}

std::string CsvHeader(std::span<const Variable> variables) {
  std::vector<std::string> names = NamesOf(variables);
  std::ranges::transform(names, names.begin(), CsvCell);
  return Join(names, ",") + "\n";
}

std::string CsvRows(std::span<const Variable> variables, const Observations& rows, bool labels) {
  std::vector<std::array<std::string, 3>> cells;  // Each with the separator after it.
  for (const Variable& variable : variables) {
    const Coding coding =
        labels && variable.coding && !variable.coding->threshold ? *variable.coding : Coding();
    const std::string after = cells.size() + 1 < variables.size() ? "," : "\n";
    cells.push_back({CsvCell(coding.zero) + after, CsvCell(coding.one) + after, "NA" + after});
  }
  std::string csv;
  for (size_t r = 0; r < rows.rows(); ++r) {
    for (size_t c = 0; c < cells.size(); ++c) {
      csv += cells[c][rows.IsMissing(r, c) ? 2 : (rows.values.Get(r, c) ? 1 : 0)];
    }
  }
  return csv;
}

std::string ToGraphMl(const NamedModel& model) {
  const BoltzmannMachine& machine = model.machine;
  std::string xml =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
  const auto declare = [&](std::string_view key, std::string_view owner, std::string_view type) {
    xml += fmt::format("  <key id=\"{0}\" for=\"{1}\" attr.name=\"{0}\" attr.type=\"{2}\"/>\n", key,
                       owner, type);
  };
  const auto data = [](std::string_view key, const auto& value) {
    return fmt::format("<data key=\"{}\">{}</data>", key, value);
  };
  declare("label", "node", "string");
  declare("bias", "node", "double");
  declare("hidden", "node", "boolean");
  if (std::ranges::any_of(model.variables, HasLabelOfOne)) declare("one", "node", "string");
  for (const char* key : {"weight", "low", "high", "kept"}) declare(key, "edge", "double");
  xml += "  <graph edgedefault=\"undirected\">\n";
  const std::vector<std::string> names = UnitNames(model, EscapeMarkup);
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string one = i < machine.visible() ? LabelOfOne(model.variables[i]) : "";
    xml += fmt::format("    <node id=\"n{}\">{}{}{}{}</node>\n", i, data("label", names[i]),
                       data("bias", machine.biases()[i]), data("hidden", i >= machine.visible()),
                       one.empty() ? "" : data("one", EscapeMarkup(one)));
  }
  for (size_t e = 0; const Edge edge : machine.edges()) {
    std::string values = data("weight", machine.weights()[e++]);
    if (const auto found = model.intervals.find(edge); found != model.intervals.end()) {
      const auto [low, high, kept] = found->second;
      values += data("low", low) + data("high", high) + data("kept", kept);
    }
    xml +=
        fmt::format("    <edge source=\"n{}\" target=\"n{}\">{}</edge>\n", edge.a, edge.b, values);
  }
  return xml + "  </graph>\n</graphml>\n";
}

}  // namespace boltzlab
