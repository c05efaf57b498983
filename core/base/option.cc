#include "core/base/option.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/check.h"
#include "core/base/text.h"

namespace boltzlab {
namespace {

template <class Value>
std::string TextOf(const Value& value) {
  return fmt::format("{}", value);
}
template <class Number>
std::string TextOf(const std::optional<Number>& number) {
  return number ? TextOf(*number) : "";
}
std::string TextOf(const std::vector<std::string>& list) { return Join(list, ","); }
std::string TextOf(const std::vector<uint64_t>& list) {
  return fmt::format("{}", fmt::join(list, ","));
}

std::string RangeInWords(const NumberRange& range) {
  const auto [low, high, open] = range;
  if (high == HUGE_VAL) return fmt::format("a number {} {}", open ? "above" : "of at least", low);
  return open ? fmt::format("between {} and {}", low, high)
              : fmt::format("from {} to {}", low, high);
}

// What is wrong with the option's value; empty if nothing is.
std::string FaultOf(const Option& option) {
  const std::string text = ValueText(option.target);
  if (text.empty()) return "";
  if (!option.choices.empty() && std::ranges::count(option.choices, text) == 0) {
    return fmt::format("is one of {}, not '{}'", Join(option.choices, ", "), text);
  }
  const auto [low, high, open] = option.range;
  if (low == -HUGE_VAL) return "";
  const std::vector<std::string> parts = Split(text, ',');
  for (const std::string& part : parts) {
    const double value = ParseNumber(part).value_or(NAN);
    const bool within = open ? value > low && value < high : value >= low && value <= high;
    if (within && std::isfinite(value)) continue;
    return fmt::format("is {}, and {}must be {}", text, parts.size() > 1 ? "each " : "",
                       RangeInWords(option.range));
  }
  return "";
}

}  // namespace

std::string ValueText(const OptionTarget& target) {
  return std::visit([](const auto* value) { return TextOf(*value); }, target);
}

void CheckValues(std::span<const Option> options) {
  for (const Option& option : options) {
    const std::string fault = FaultOf(option);
    if (fault.empty()) continue;
    throw InputError(Diagnostic{.code = "bad-option", .option = option.name, .message = fault});
  }
}

}  // namespace boltzlab
