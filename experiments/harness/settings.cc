#include "experiments/harness/settings.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/base/text.h"

namespace boltzlab {
namespace {

constexpr size_t kLongestList = 64;

std::vector<std::string> Elements(std::string_view list) {
  if (list.starts_with('[') && list.ends_with(']')) list = list.substr(1, list.size() - 2);
  return Split(list, ',');
}

std::string CheckedElement(const Setting& setting, std::string_view text) {
  const auto& [range, choices, resources, list] = setting.domain;
  double number = 0;
  std::string word;
  try {
    const OptionTarget target = choices.empty() ? OptionTarget(&number) : &word;
    boltzlab::Assign({setting.key, target, setting.help, range, choices}, text);
  } catch (const InputError& error) {
    if (number <= range.high || !resources) throw InputError("{}", error.what());  // It is no flag.
    throw InputError("{} = {} would need about {}; the limit is {}", setting.key, text,
                     resources(number), range.high);
  }
  return choices.empty() ? fmt::format("{}", number + 0.0) : word;
}

std::string Checked(const Setting& setting, std::string_view text) {
  if (!setting.domain.list) return CheckedElement(setting, text);
  const std::vector<std::string> given = Elements(text);
  if (given.size() > kLongestList) {
    throw InputError("{} has {} values; the limit is {}", setting.key, given.size(), kLongestList);
  }
  std::vector<std::string> elements;
  for (const std::string& element : given) {
    elements.push_back(CheckedElement(setting, Trim(element)));
    if (std::ranges::count(elements, elements.back()) > 1) {
      throw InputError("{} has {} twice", setting.key, elements.back());
    }
  }
  std::ranges::sort(elements, {}, [](const std::string& element) { return ParseNumber(element); });
  return "[" + Join(elements, ",") + "]";
}

}  // namespace

Profile ParseProfile(std::string_view name) {
  if (name == "smoke") return Profile::kSmoke;
  if (name == "paper") return Profile::kPaper;
  if (name == "deep") return Profile::kDeep;
  throw InputError("the profile is smoke, paper or deep, not '{}'", name);
}

ResourceEstimate CpuSecondsEach(double seconds) {
  return [=](double value) { return FormatDuration(value * seconds) + " of CPU time"; };
}

ResourceEstimate BytesPerState(double bytes) {
  return [=](double value) {
    return fmt::format("{} of memory for 2^{} states", FormatBytes(std::exp2(value) * bytes),
                       value);
  };
}

std::string Domain::Describe() const {
  double number = 0;
  return (list ? "a list, each " : "") + AllowedValues({"", &number, "", range, choices});
}

Domain Whole(double low, double high, ResourceEstimate resources) {
  return {{.low = low, .high = high, .whole = true}, {}, std::move(resources)};
}

Domain Real(double low, double high) { return {{low, high}}; }

Domain OneOf(std::vector<std::string> choices) { return {.choices = std::move(choices)}; }

Domain ListOf(Domain element) {
  element.list = true;
  return element;
}

Settings::Settings(std::vector<Setting> declared, Profile profile)
    : declared_(std::move(declared)) {
  const size_t own = profile == Profile::kPaper ? 0 : profile == Profile::kSmoke ? 1 : 2;
  for (const Setting& setting : declared_) {
    const bool has_own = own < setting.defaults.size() && !setting.defaults[own].empty();
    Require(!values_.contains(setting.key), "the setting {} is declared twice", setting.key);
    values_[setting.key] = Checked(setting, setting.defaults.at(has_own ? own : 0));
  }
}

void Settings::Set(const std::string& key, std::string_view value) {
  const auto found = std::ranges::find(declared_, key, &Setting::key);
  if (found == declared_.end()) {
    std::vector<std::string> keys;
    for (const Setting& setting : declared_) keys.push_back(setting.key);
    throw InputError("unknown setting '{}'; the nearest is '{}'", key, Nearest(key, keys));
  }
  values_[key] = Checked(*found, Trim(value));
}

void Settings::Assign(std::string_view assignment) {
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw InputError("--set takes KEY=VALUE, not '{}'", assignment);
  }
  Set(std::string(Trim(assignment.substr(0, equals))), assignment.substr(equals + 1));
}

const std::string& Settings::Text(const std::string& key) const {
  const auto found = values_.find(key);
  Require(found != values_.end(), "the setting {} was never declared", key);
  return found->second;
}

double Settings::Number(const std::string& key) const { return Numbers(key).at(0); }

size_t Settings::Count(const std::string& key) const { return Counts(key).at(0); }

std::vector<double> Settings::Numbers(const std::string& key) const {
  std::vector<double> numbers;
  for (const std::string& element : Elements(Text(key))) {
    const std::optional<double> number = ParseNumber(element);
    Require(number.has_value(), "the setting {} is not a number", key);
    numbers.push_back(number.value_or(0));
  }
  return numbers;
}

std::vector<size_t> Settings::Counts(const std::string& key) const {
  const std::vector<double> numbers = Numbers(key);
  return {numbers.begin(), numbers.end()};
}

}  // namespace boltzlab
