#include "core/io/uai.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include "core/base/check.h"
#include "core/io/records.h"
#include "core/io/value.h"

namespace boltzlab {

UaiModel ParseUai(std::string_view text, std::string_view name) {
  Input input = Input::FromBytes(std::string(name), text);
  WordReader words(input, text.size());
  if (words.Word("the kind of network") != "MARKOV") words.Refuse("the first word must be MARKOV");
  // Each variable and each factor takes up some text, so no count can be larger than that.
  std::vector<double> biases(words.Whole("the number of variables", 1, text.size()));
  for (size_t i = 0; i < biases.size(); ++i) words.Whole("the number of a variable's levels", 2, 2);
  std::vector<std::vector<uint32_t>> scopes(words.Whole("the number of factors", 0, text.size()));
  for (std::vector<uint32_t>& scope : scopes) {
    scope.resize(words.Whole("the number of a factor's variables", 0, 2));
    for (uint32_t& unit : scope) unit = words.Whole("a factor's variable", 0, biases.size() - 1);
    if (scope.size() == 2 && scope[0] == scope[1]) words.Refuse("a factor has one variable twice");
  }

  double log_constant = 0;
  std::map<Edge, double> weights;
  for (const std::vector<uint32_t>& scope : scopes) {
    const size_t size = size_t{1} << scope.size();
    words.Whole("the number of a factor's entries", size, size);
    std::array<double, 4> logs{};  // The last variable of the scope changes fastest.
    for (size_t s = 0; s < size; ++s) {
      const double entry = words.Number("an entry of a factor");
      logs[s] = std::log(entry);
      if (!std::isfinite(logs[s]))
        words.Refuse(
            fmt::format("an entry of a factor is '{}', and must be a number above 0", entry));
    }
    log_constant += logs[0];
    if (!scope.empty()) biases[scope.back()] += logs[1] - logs[0];
    if (scope.size() < 2) continue;
    biases[scope[0]] += logs[2] - logs[0];
    const auto [a, b] = std::minmax(scope[0], scope[1]);
    weights[{a, b}] += logs[3] - logs[2] - logs[1] + logs[0];
  }
  if (!words.AtEnd()) words.Refuse(Quote(words.Word("")) + " follows the last factor");

  std::vector<Edge> edges;
  for (const auto& [edge, weight] : weights) edges.push_back(edge);
  BoltzmannMachine machine(biases.size(), 0, edges);
  std::ranges::copy(biases, machine.biases().begin());
  for (size_t e = 0; const auto& [edge, weight] : weights) machine.weights()[e++] = weight;
  return {std::move(machine), log_constant};
}

}  // namespace boltzlab
