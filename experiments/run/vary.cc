#include "experiments/run/vary.h"

#include <algorithm>

#include "core/base/check.h"
#include "core/base/text.h"
#include "experiments/harness/plan.h"

namespace boltzlab {
namespace {

constexpr size_t kMostCombinations = 256;

// Split at the commas that are outside brackets.
std::vector<std::string> ValuesIn(std::string_view list) {
  std::vector<std::string> values(1);
  bool in_brackets = false;
  for (const char letter : list) {
    if (letter == '[' || letter == ']') in_brackets = letter == '[';
    if (letter == ',' && !in_brackets) {
      values.emplace_back();
    } else {
      values.back() += letter;
    }
  }
  return values;
}

}  // namespace

std::vector<Variant> AskedVariants(std::span<const std::string> variations, Settings settings,
                                   std::span<const std::string> studies) {
  if (variations.empty()) return {};
  std::vector<Variant> variants(1);
  for (const std::string& variation : variations) {
    const size_t equals = variation.find('=');
    if (equals == std::string::npos)
      throw InputError("--vary takes KEY=V1,V2, not '{}'", variation);
    const std::string key(Trim(variation.substr(0, equals)));
    std::vector<std::string> values;
    for (const std::string& value : ValuesIn(variation.substr(equals + 1))) {
      settings.Set(key, value);
      values.push_back(settings.Text(key));
      if (std::ranges::count(values, values.back()) > 1) {
        throw InputError("--vary {} has {} twice", key, values.back());
      }
      if (variants.size() * values.size() > kMostCombinations) {
        throw InputError("--vary asks for more than {} combinations, the limit", kMostCombinations);
      }
    }
    const std::string study = key.substr(0, key.find('.'));
    if (study == kVariantsStudy) throw InputError("--vary cannot vary {}; use --set", key);
    if (std::ranges::count(studies, study) == 0) {
      throw InputError("--vary {}: this run does not have the experiment {}", key, study);
    }
    if (variants[0].settings.contains(key)) throw InputError("--vary names {} twice", key);

    std::vector<Variant> combined;
    for (Variant variant : variants) {
      if (std::ranges::count(variant.studies, study) == 0) variant.studies.push_back(study);
      for (const std::string& value : values) {
        variant.name = fmt::format("vary{}", combined.size() + 1);
        variant.settings[key] = value;
        combined.push_back(variant);
      }
    }
    variants = std::move(combined);
  }
  return variants;
}

}  // namespace boltzlab
