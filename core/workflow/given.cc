#include "core/workflow/given.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

[[noreturn]] void RefuseGiven(std::string code, std::string message,
                              std::vector<Remedy> remedies = {}) {
  throw InputError(Diagnostic{.code = std::move(code),
                              .option = "given",
                              .message = std::move(message),
                              .remedies = std::move(remedies)});
}

// Letter case counts only where it tells two variables apart.
const Variable* VariableCalled(std::span<const Variable> variables, const std::string& name) {
  const auto exact = std::ranges::find(variables, name, &Variable::name);
  if (exact != variables.end()) return &*exact;
  const std::string folded = Folded(name);
  const auto alike = [&](const Variable& variable) { return Folded(variable.name) == folded; };
  return std::ranges::count_if(variables, alike) == 1 ? &*std::ranges::find_if(variables, alike)
                                                      : nullptr;
}

// What a value says of a variable, taken in each way.
struct Meanings {
  Meanings(const Variable& variable, const std::string& text) {
    const Value value = ValueOf(text);
    if (value.missing()) return;
    if (value.number == 0.0 || value.number == 1.0) as_bit = value.number == 1.0;
    if (!variable.coding || variable.coding->threshold) return;
    if (value.key == ValueOf(variable.coding->zero).key) as_label = false;
    if (value.key == ValueOf(variable.coding->one).key) as_label = true;
  }

  std::optional<bool> as_bit;
  std::optional<bool> as_label;
};

bool BitOf(const Variable& variable, const std::string& value, bool labels) {
  const auto [as_bit, as_label] = Meanings(variable, value);
  const Coding coding = variable.coding.value_or(Coding());
  const std::string own =
      fmt::format("{} for 0 and {} for 1", Quote(coding.zero), Quote(coding.one));
  if (as_label && as_bit && as_label != as_bit && !labels) {
    RefuseGiven("ambiguous-value",
                fmt::format("sets {} to {}, which could be the bit or the label: its labels are {}",
                            Quote(variable.name), Quote(value), own),
                {{"labels", "", "if the label is meant"}});
  }
  if (as_label) return *as_label;
  if (as_bit) return *as_bit;
  const bool labelled = !coding.threshold && coding != Coding();
  RefuseGiven("unknown-value",
              fmt::format("sets {} to {}, but it takes 0 or 1{}", Quote(variable.name),
                          Quote(value), labelled ? ", or its labels " + own : ""));
}

}  // namespace

Given ParseGiven(std::span<const Variable> variables, const std::string& text) {
  std::vector<Given> best;  // The ways to split it that make the most sense.
  int most_sense = 0;
  for (size_t equals = text.find('='); equals != std::string::npos;
       equals = text.find('=', equals + 1)) {
    Given given{text.substr(0, equals), text.substr(equals + 1)};
    int sense = 0;
    if (const Variable* variable = VariableCalled(variables, given.name)) {
      const Meanings meanings(*variable, given.value);
      sense = meanings.as_bit || meanings.as_label ? 2 : 1;
    }
    if (sense > most_sense) best.clear();
    if (sense >= most_sense) best.push_back(std::move(given));
    most_sense = std::max(most_sense, sense);
  }
  if (best.empty()) RefuseGiven("bad-option", "takes NAME=VALUE, not " + Quote(text));
  if (most_sense == 2 && best.size() > 1) {
    RefuseGiven("ambiguous-name",
                fmt::format("{} could be about {} or about {}; give the value as 0 or 1",
                            Quote(text), Quote(best[0].name), Quote(best[1].name)));
  }
  return best.back();
}

Observations EvidenceOf(std::span<const Variable> variables, std::span<const Given> given,
                        bool labels) {
  Observations row{BitMatrix(1, variables.size()), BitMatrix(1, variables.size())};
  for (size_t c = 0; c < variables.size(); ++c) row.missing.Set(0, c, true);
  for (const auto& [name, value] : given) {
    const Variable* variable = VariableCalled(variables, name);
    if (variable == nullptr) {
      constexpr size_t kEnoughLetters = 100;
      RefuseGiven(
          "unknown-variable",
          fmt::format("names {}, which is no variable of the model; the nearest is {}", Quote(name),
                      Quote(Nearest(name.substr(0, kEnoughLetters), NamesOf(variables)))));
    }
    const size_t c = variable - variables.data();
    const bool on = BitOf(*variable, value, labels);
    if (!row.IsMissing(0, c) && row.values.Get(0, c) != on) {
      RefuseGiven("impossible-evidence",
                  fmt::format("sets {} to both 0 and 1, and that evidence has probability zero",
                              Quote(variable->name)));
    }
    row.missing.Set(0, c, false);
    row.values.Set(0, c, on);
  }
  if (row.MissingIn(0) == 0) row.missing = {};
  return row;
}

}  // namespace boltzlab
