#include "core/io/analysis_tables.h"

#include <cmath>
#include <utility>

#include "core/io/export.h"

namespace boltzlab {
namespace {

std::vector<std::string> FamilyTestColumns(const GroupComparison& comparison) {
  std::vector<std::string> names;
  for (const ComparedGroup& group : comparison.groups) names.push_back("in_" + group.label);
  names.insert(names.end(), {"statistic", "p_value", "p_adjusted"});
  return names;
}

std::vector<double> FamilyTestCells(const FamilyTest& test) {
  std::vector<double> cells = test.values;
  cells.insert(cells.end(), {test.statistic, test.p_value, test.p_adjusted});
  return cells;
}

}  // namespace

ResultTable CentralityTable(std::span<const Variable> variables, const Centralities& indices) {
  ResultTable table = {{"variable", NamesOf(variables)}};
  for (const auto& [index, values] : indices) table.push_back({index, values});
  return WithLabelsOfOne(std::move(table), variables);
}

ResultTable PairIntervalTable(std::span<const Variable> variables, const Uncertainty& uncertainty) {
  ResultTable table = EmptyTable({"a", "b"}, {"weight", "low", "high", "kept"});
  for (const auto& [pair, weight, kept] : uncertainty.pairs) {
    AddRow(table, {variables[pair.a].name, variables[pair.b].name},
           {weight.value, weight.low, weight.high, kept});
  }
  return WithLabelsOfOne(std::move(table), variables);
}

ResultTable CentralityIntervalTable(std::span<const Variable> variables,
                                    const Uncertainty& uncertainty) {
  ResultTable table = EmptyTable({"index", "variable"}, {"value", "low", "high"});
  for (const auto& [index, values] : uncertainty.centralities) {
    for (size_t i = 0; const auto [value, low, high] : values)
      AddRow(table, {index, variables[i++].name}, {value, low, high});
  }
  return WithLabelsOfOne(std::move(table), variables);
}

ResultTable DifferenceTable(const NamedModel& model, std::span<const DifferenceTests> differences) {
  ResultTable table =
      EmptyTable({"of", "a1", "b1", "a2", "b2"}, {"difference", "low", "high", "significant"});
  for (const DifferenceTests& family : differences) {
    const auto ends = [&](size_t member) -> std::pair<std::string, std::string> {
      if (family.of != "weight") return {model.variables[member].name, ""};
      const Edge edge = model.machine.edges()[member];
      return {model.variables[edge.a].name, model.variables[edge.b].name};
    };
    for (const DifferenceTest& test : family.tests) {
      const auto [a1, b1] = ends(test.first);
      const auto [a2, b2] = ends(test.second);
      const auto [value, low, high] = test.difference;
      const double significant = test.significant() ? 1 : 0;
      AddRow(table, {family.of, a1, b1, a2, b2},
             {value, low, high, std::isnan(value) ? NAN : significant});
    }
  }
  return WithLabelsOfOne(std::move(table), model.variables);
}

ResultTable DrawTable(std::span<const Variable> variables,
                      std::span<const BoltzmannMachine> draws) {
  ResultTable table = EmptyTable({"a", "b"}, {"resample", "weight"});
  for (size_t r = 0; r < draws.size(); ++r) {
    for (size_t e = 0; const auto [a, b] : draws[r].edges()) {
      AddRow(table, {variables[a].name, variables[b].name},
             {static_cast<double>(r + 1), draws[r].weights()[e++]});
    }
  }
  return WithLabelsOfOne(std::move(table), variables);
}

ResultTable CsTable(const Stability& stability) {
  ResultTable table = EmptyTable({"index"}, {"cs"});
  for (const IndexStability& index : stability.indices) AddRow(table, {index.index}, {index.cs});
  return table;
}

ResultTable StabilityLevelTable(const Stability& stability) {
  ResultTable table = EmptyTable({"index"}, {"dropped", "rows", "mean", "low", "high", "agreeing"});
  for (const IndexStability& index : stability.indices) {
    for (const StabilityLevel& level : index.levels) {
      const auto [mean, low, high] = level.correlation;
      AddRow(table, {index.index},
             {level.dropped, static_cast<double>(level.rows), mean, low, high, level.agreeing});
    }
  }
  return table;
}

ResultTable GroupTable(const GroupComparison& comparison) {
  ResultTable table = EmptyTable({"group"}, {"rows", "strength"});
  for (const auto& [label, rows, strength] : comparison.groups)
    AddRow(table, {label}, {static_cast<double>(rows), strength});
  return table;
}

ResultTable OverallTestTable(const GroupComparison& comparison) {
  ResultTable table = EmptyTable({"test"}, {"statistic", "p_value"});
  AddRow(table, {"structure"}, {comparison.structure.statistic, comparison.structure.p_value});
  AddRow(table, {"strength"}, {comparison.strength.statistic, comparison.strength.p_value});
  return table;
}

ResultTable EdgeTestTable(std::span<const Variable> variables, const GroupComparison& comparison) {
  ResultTable table = EmptyTable({"a", "b"}, FamilyTestColumns(comparison));
  for (const auto& [pair, test] : comparison.edges)
    AddRow(table, {variables[pair.a].name, variables[pair.b].name}, FamilyTestCells(test));
  return WithLabelsOfOne(std::move(table), variables);
}

ResultTable CentralityTestTable(std::span<const Variable> variables,
                                const GroupComparison& comparison) {
  ResultTable table = EmptyTable({"index", "variable"}, FamilyTestColumns(comparison));
  for (const auto& [index, tests] : comparison.centralities) {
    for (size_t i = 0; const FamilyTest& test : tests)
      AddRow(table, {index, variables[i++].name}, FamilyTestCells(test));
  }
  return WithLabelsOfOne(std::move(table), variables);
}

}  // namespace boltzlab
