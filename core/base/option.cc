#include "core/base/option.h"

#include <algorithm>
#include <charconv>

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
template <class Value>
std::string TextOf(const std::vector<Value>& list) {
  std::vector<std::string> texts;
  for (const Value& value : list) texts.push_back(TextOf(value));
  return Join(texts, ",");
}

// Each returns whether the text is of the value's type.
bool Parse(std::string_view text, std::string& value) {
  value = text;
  return true;
}
bool Parse(std::string_view text, bool& value) {
  value = text == "true";
  return value || text == "false";
}
bool Parse(std::string_view text, uint64_t& value) {
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && stop == text.data() + text.size();
}
bool Parse(std::string_view text, double& value) {
  const double number = ParseNumber(text).value_or(NAN);
  if (std::isfinite(number)) value = number;
  return std::isfinite(number);
}
template <class Number>
bool Parse(std::string_view text, std::optional<Number>& value) {
  return Parse(text, value.emplace());
}
bool Parse(std::string_view text, std::vector<std::string>& list) {
  return Parse(text, list.emplace_back());
}
bool Parse(std::string_view text, std::vector<uint64_t>& list) {
  return std::ranges::all_of(Split(text, ','), [&](const std::string& part) {
    return Parse(Trim(part), list.emplace_back());
  });
}

template <class... Types>
bool PointsTo(const OptionTarget& target) {
  return (std::holds_alternative<Types*>(target) || ...);
}

[[noreturn]] void RefuseOption(const Option& option, std::string fault) {
  throw InputError({.code = "bad-option", .option = option.name, .message = std::move(fault)});
}

void CheckValue(const Option& option, const std::string& text) {
  if (!option.choices.empty()) {
    if (std::ranges::count(option.choices, text) > 0) return;
    RefuseOption(option, fmt::format("is {}, not '{}'", AllowedValues(option), text));
  }
  const auto [low, high, open, whole] = option.range;
  if (low == -HUGE_VAL) return;
  const std::vector<std::string> parts = Split(text, ',');
  for (const std::string& part : parts) {
    const double value = ParseNumber(part).value_or(NAN);
    const bool within = open ? value > low && value < high : value >= low && value <= high;
    if (within && std::isfinite(value) && (!whole || value == std::floor(value))) continue;
    RefuseOption(option, fmt::format("is {}, and {}must be {}", text,
                                     parts.size() > 1 ? "each " : "", AllowedValues(option)));
  }
}

}  // namespace

std::string ValueText(const OptionTarget& target) {
  return std::visit([](const auto* value) { return TextOf(*value); }, target);
}

std::string AllowedValues(const Option& option) {
  if (!option.choices.empty()) return "one of " + Join(option.choices, ", ");
  if (PointsTo<bool>(option.target)) return "true or false";
  if (PointsTo<std::string, std::vector<std::string>>(option.target)) return "text";
  const bool count =
      PointsTo<uint64_t, std::optional<uint64_t>, std::vector<uint64_t>>(option.target);
  const auto [least, high, open, whole] = option.range;
  const double low = count ? std::max(least, 0.0) : least;
  std::string number = count || whole ? "a whole number" : "a number";
  if (low == -HUGE_VAL) return number;
  if (high == HUGE_VAL) return fmt::format("{} {} {}", number, open ? "above" : "of at least", low);
  return open ? fmt::format("{} between {} and {}", number, low, high)
              : fmt::format("{} from {} to {}", number, low, high);
}

void Assign(const Option& option, std::string_view text) {
  if (!std::visit([&](auto* value) { return Parse(text, *value); }, option.target))
    RefuseOption(option, fmt::format("takes {}, not '{}'", AllowedValues(option), text));
  if (!PointsTo<std::vector<std::string>>(option.target))
    CheckValue(option, ValueText(option.target));
}

void CheckValues(std::span<const Option> options) {
  for (const Option& option : options) {
    if (const std::string text = ValueText(option.target); !text.empty()) CheckValue(option, text);
  }
}

}  // namespace boltzlab
