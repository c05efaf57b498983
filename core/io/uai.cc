#include "core/io/uai.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

// The words of a file, in which line breaks have no meaning.
class UaiWords {
 public:
  UaiWords(std::string_view text, std::string_view name) : text_(text), name_(name) {}

  bool AtEnd() const { return text_.find_first_not_of(kSpaces, position_) == std::string::npos; }

  // `what` names the word in a message.
  std::string_view Word(std::string_view what) {
    if (AtEnd()) Refuse(fmt::format("the file ends before {}", what));
    const size_t start = text_.find_first_not_of(kSpaces, position_);
    position_ = std::min(text_.find_first_of(kSpaces, start), text_.size());
    return text_.substr(start, position_ - start);
  }

  size_t Whole(std::string_view what, size_t least, size_t most) {
    const std::string_view word = Word(what);
    const double number = ParseNumber(word).value_or(-1);
    if (number != std::floor(number) || number < static_cast<double>(least) ||
        number > static_cast<double>(most)) {
      Refuse(fmt::format("{} is {}, and must be {}", what, Quote(word),
                         least == most ? std::to_string(least)
                                       : fmt::format("a whole number from {} to {}", least, most)));
    }
    return static_cast<size_t>(number);
  }

  double LogOfEntry() {
    const std::string_view word = Word("an entry of a factor");
    const double logarithm = std::log(ParseNumber(word).value_or(0));
    if (!std::isfinite(logarithm)) {
      Refuse(fmt::format("an entry of a factor is {}, and must be a number above 0", Quote(word)));
    }
    return logarithm;
  }

  [[noreturn]] void Refuse(std::string message) const {
    const auto line = 1 + std::ranges::count(text_.substr(0, position_), '\n');
    throw InputError(Diagnostic{.code = "bad-model",
                                .place = fmt::format("{}, line {}", name_, line),
                                .message = std::move(message)});
  }

 private:
  static constexpr std::string_view kSpaces = " \t\r\n";

  std::string_view text_;
  std::string_view name_;
  size_t position_ = 0;
};

}  // namespace

UaiModel ParseUai(std::string_view text, std::string_view name) {
  UaiWords words(text, name);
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
    for (size_t s = 0; s < size; ++s) logs[s] = words.LogOfEntry();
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
