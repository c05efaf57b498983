#include "core/io/analysis_json.h"

#include <nlohmann/json.hpp>

namespace boltzlab {
namespace {

nlohmann::json TestAsJson(const OverallTest& test) {
  return {{"statistic", test.statistic}, {"p_value", test.p_value}};
}

nlohmann::json TestAsJson(const FamilyTest& test) {
  return {{"values", test.values},
          {"statistic", test.statistic},
          {"p_value", test.p_value},
          {"p_adjusted", test.p_adjusted}};
}

std::string JsonLine(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string StabilityAsJson(const Stability& stability) {
  nlohmann::json json = {{"rows", stability.rows},
                         {"subsamples", stability.subsamples},
                         {"unconverged", stability.unconverged}};
  for (const auto& [index, cs, levels] : stability.indices) {
    json["cs"][index] = cs;
    for (const StabilityLevel& level : levels) {
      json["levels"][index].push_back({{"dropped", level.dropped},
                                       {"rows", level.rows},
                                       {"mean", level.correlation.value},
                                       {"low", level.correlation.low},
                                       {"high", level.correlation.high},
                                       {"agreeing", level.agreeing},
                                       {"correlations", level.correlations}});
    }
  }
  return JsonLine(json);
}

std::string ComparisonAsJson(std::span<const Variable> variables,
                             const GroupComparison& comparison) {
  nlohmann::json json = {{"null", comparison.null},
                         {"paired", comparison.paired},
                         {"gaps_fixed", comparison.gaps_fixed},
                         {"permutations", comparison.permutations},
                         {"unconverged", comparison.unconverged},
                         {"structure", TestAsJson(comparison.structure)},
                         {"strength", TestAsJson(comparison.strength)},
                         {"edges", nlohmann::json::array()}};
  for (const auto& [label, rows, strength] : comparison.groups)
    json["groups"].push_back({{"group", label}, {"rows", rows}, {"strength", strength}});
  for (const auto& [pair, test] : comparison.edges) {
    nlohmann::json& edge = json["edges"].emplace_back(TestAsJson(test));
    edge["a"] = variables[pair.a].name;
    edge["b"] = variables[pair.b].name;
  }
  for (const auto& [index, tests] : comparison.centralities) {
    for (size_t i = 0; i < tests.size(); ++i)
      json["centrality"][index].emplace_back(TestAsJson(tests[i]))["variable"] = variables[i].name;
  }
  return JsonLine(json);
}

}  // namespace boltzlab
