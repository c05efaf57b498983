#include "core/io/polarity.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/io/decimal_commas.h"

namespace boltzlab {
namespace {

enum class Leaning : uint8_t { kNo, kLikelyNo, kNeither, kLikelyYes, kYes };

// "2. no" is "no", and "not_seen" is "not seen".
std::string WordsOf(const Value& value) {
  std::string_view words = value.key;
  const size_t digits = words.find_first_not_of("[(0123456789");
  const size_t start = words.find_first_not_of("]).:=- ", digits);
  if (!value.number && digits > 0 && start > digits && start != std::string_view::npos) {
    words.remove_prefix(start);
  }
  return ReplaceAll(std::string(words), "_", " ");
}

bool Negates(const Value& negation, const Value& other) {
  constexpr auto kPrefixes =
      std::to_array<std::string_view>({"un", "in", "im", "ir", "dis", "non", "non-", "non ", "not",
                                       "not-", "not ", "no ", "no-", "never "});
  if (negation.number || other.number || other.missing()) return false;
  const std::string longer = WordsOf(negation);
  const std::string shorter = WordsOf(other);
  if (longer.size() <= shorter.size()) return false;
  const std::string_view prefix =
      std::string_view(longer).substr(0, longer.size() - shorter.size());
  return (longer.ends_with(shorter) && std::ranges::count(kPrefixes, prefix) > 0) ||
         ReplaceAll(longer, " not ", " ") == shorter;
}

Leaning LeaningOf(const Value& value) {
  constexpr auto kBaselines = std::to_array<std::string_view>(
      {"wt", "wildtype", "wild type", "wild-type", "ref", "control", "ctrl", "healthy", "normal"});
  constexpr auto kDenials =
      std::to_array<std::string_view>({" no ", " not ", " never ", " none ", " without ", "n't "});
  const std::string words = WordsOf(value);
  // "Yes, often" is a yes.
  const Value opening{
      std::string(Trim(std::string_view(words).substr(0, words.find_first_of(",:("))))};
  if (const std::optional<bool> truth = value.number ? value.truth() : opening.truth()) {
    return *truth ? Leaning::kYes : Leaning::kNo;
  }
  const std::string padded = " " + words + " ";
  const auto is_there = [&](std::string_view denial) {
    return padded.find(denial) != std::string::npos;
  };
  if (words.starts_with("yes ")) return Leaning::kLikelyYes;
  return std::ranges::count(kBaselines, words) > 0 || std::ranges::any_of(kDenials, is_there)
             ? Leaning::kLikelyNo
             : Leaning::kNeither;
}

// Whether `high` is `low` with one word changed to its greater opposite: low risk and high risk.
bool RisesTo(const Value& low, const Value& high) {
  using Pair = std::pair<std::string, std::string>;
  static const std::set<Pair> kRising = {{"low", "high"},          {"lo", "hi"},
                                         {"lower", "higher"},      {"lower", "upper"},
                                         {"lowest", "highest"},    {"low", "medium"},
                                         {"medium", "high"},       {"moderate", "high"},
                                         {"bottom", "top"},        {"small", "large"},
                                         {"small", "big"},         {"short", "long"},
                                         {"short", "tall"},        {"narrow", "wide"},
                                         {"less", "more"},         {"fewer", "more"},
                                         {"few", "many"},          {"min", "max"},
                                         {"minor", "major"},       {"below", "above"},
                                         {"under", "over"},        {"down", "up"},
                                         {"decrease", "increase"}, {"decreased", "increased"},
                                         {"bad", "good"},          {"poor", "good"},
                                         {"worse", "better"},      {"fail", "pass"},
                                         {"failed", "passed"},     {"failure", "success"},
                                         {"loss", "win"},          {"lose", "win"},
                                         {"wrong", "right"},       {"wrong", "correct"},
                                         {"cold", "hot"},          {"slow", "fast"},
                                         {"weak", "strong"},       {"light", "heavy"},
                                         {"mild", "severe"},       {"young", "old"},
                                         {"younger", "older"},     {"early", "late"},
                                         {"before", "after"},      {"pre", "post"},
                                         {"rarely", "often"},      {"seldom", "often"},
                                         {"minus", "plus"},        {"against", "for"}};
  const std::vector<std::string> a = Split(ReplaceAll(WordsOf(low), "-", " "), ' ');
  const std::vector<std::string> b = Split(ReplaceAll(WordsOf(high), "-", " "), ' ');
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return a.size() == b.size() && in_a != a.end() && kRising.contains({*in_a, *in_b}) &&
         std::equal(in_a + 1, a.end(), in_b + 1);
}

}  // namespace

Polarity PolarityOf(const Value& first, const Value& second) {
  if (first.number && second.number) {
    // Surveys write 1 for yes and 2 for no as often as the other way round. Beside 0, -1 is true in
    // Access and Visual Basic.
    const auto [low, high] = std::minmax(*first.number, *second.number);
    const bool either_way = (low == 1 && high == 2) || (low == -1 && high == 0);
    return {*first.number < *second.number,
            !either_way && !HasDoubtfulComma(first) && !HasDoubtfulComma(second)};
  }
  if (Negates(first, second) || RisesTo(first, second)) return {true, true};
  if (Negates(second, first) || RisesTo(second, first)) return {false, true};
  const Leaning a = LeaningOf(first);
  const Leaning b = LeaningOf(second);
  return {std::tuple(a, !first.number, first.key) < std::tuple(b, !second.number, second.key),
          std::min(a, b) == Leaning::kNo && std::max(a, b) == Leaning::kYes};
}

bool MeansNo(const Value& label, const Value& other) {
  // F is false beside T, and not beside M.
  if (label.key == "false" && !other.missing() && other.truth() != true) return false;
  return LeaningOf(label) < Leaning::kNeither || Negates(label, other);
}

}  // namespace boltzlab
