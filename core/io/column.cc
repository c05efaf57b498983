#include "core/io/column.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/io/polarity.h"

namespace boltzlab {
namespace {

bool Skips(const Label& a, const Label& b) {
  return b.value.number != a.value.number.value_or(0) + 1;
}

std::optional<double> CodeOf(const Column& column, const Label& label) {
  const auto found = column.codes.find(label.value.key);
  return found != column.codes.end() ? std::optional(found->second) : std::nullopt;
}

[[noreturn]] void RefuseSides(const Column& column, const std::string& problem) {
  throw InputError(Diagnostic{.code = "bad-option",
                              .place = "column " + Quote(column.chosen.variable.name),
                              .message = problem,
                              .remedies = {{"one", "NAME=LABEL", "to speak of one column"}}});
}

}  // namespace

void Column::Sample(std::string_view text) {
  const bool digit = text.size() == 1 && text[0] >= '0' && text[0] <= '9';
  const Value value = digit ? Value{std::string(text), text[0] - '0'} : ValueOf(text);
  double number = value.number.value_or(NAN);
  if (const auto truth = value.number ? std::nullopt : value.truth()) number = *truth ? 1 : 0;
  sampled.push_back(std::ranges::count(chosen.rules.missing_keys, value.key) > 0 ? NAN : number);
}

bool Column::IsCalled(const Label& label, const std::string& text) const {
  const Value value = ValueOf(text);
  return value.key == label.value.key || (value.number && value.number == CodeOf(*this, label));
}

std::optional<bool> Column::SideOf(const Label& label, const Sides& sides) const {
  if (label.marker) return label.side;
  const auto is_it = [&](const std::string& text) { return IsCalled(label, text); };
  const bool zero = std::ranges::any_of(sides.zero, is_it);
  const bool one = std::ranges::any_of(sides.one, is_it);
  if (zero && one) RefuseSides(*this, Quote(label.text) + " is said to be both 0 and 1");
  return zero || one ? std::optional(one) : std::nullopt;
}

bool Column::IdentifiesRows() const {
  const std::vector<Label>& labels = tally.labels();
  const bool different = tally.all_different();
  if (NamedLikeAnIdentifier(chosen) && (labels.size() > 2 || different)) return true;
  if (labels.size() <= 2 || !different) return false;
  const auto is_free_text = [&](const Label& label) {
    if (HasDoubtfulComma(label.value)) return !tally.threshold();
    return !label.value.number && !label.value.truth();
  };
  if (std::ranges::all_of(labels, is_free_text)) return true;
  bool rising = true;
  for (size_t i = 0; i < labels.size(); ++i) {
    const double number = labels[i].value.number.value_or(0.5);
    if (number != std::floor(number)) return false;
    rising = rising && (i == 0 || labels[i - 1].value.number < number);
  }
  if (HasManyValues() && std::ranges::adjacent_find(labels, Skips) == labels.end()) return true;
  return chosen.position == 0 && (rising || labels.size() == Tally::kMostLabels);
}

bool Column::MayBeMeasured() const {
  const std::vector<Label>& labels = tally.labels();
  if (!tally.threshold() || !labels[0].value.number) return false;
  const auto falls = [](const Label& a, const Label& b) { return b.value.number < a.value.number; };
  if (HasManyValues() && std::ranges::adjacent_find(labels, falls) == labels.end()) return false;
  return !chosen.padding && !NamedLikeAnIdentifier(chosen, true) &&
         std::ranges::adjacent_find(labels, Skips) != labels.end();
}

bool Column::HasManyValues() const {
  constexpr size_t kLongestScale = 11;  // From 0 to 10.
  return tally.labels().size() > kLongestScale;
}

bool Column::IdentifiesGroups() const {
  const std::vector<Label>& labels = tally.labels();
  const auto is_fraction = [](const Label& label) {
    return label.value.number && *label.value.number != std::floor(*label.value.number);
  };
  if (!HasManyValues() || std::ranges::any_of(labels, is_fraction)) return false;
  if (NamedLikeAnIdentifier(chosen, true)) return true;
  const auto is_apart = [](const Label& a, const Label& b) {
    return b.first.line + b.first.column != a.first.line + a.first.column + a.count;
  };
  const auto differ = [](const Label& a, const Label& b) { return a.count != b.count; };
  // Each has as many rows as the others; or the first column has the rows of each together.
  return (labels[0].count > 1 && std::ranges::adjacent_find(labels, differ) == labels.end()) ||
         (chosen.position == 0 && !tally.all_different() &&
          std::ranges::adjacent_find(labels, is_apart) == labels.end());
}

LabelOrder OrderOf(const Column& column, const Label& a, const Label& b, const Sides& sides) {
  const auto with_one = [&](bool second) { return second ? LabelPair{&a, &b} : LabelPair{&b, &a}; };
  const std::optional<bool> side_a = column.SideOf(a, sides);
  const std::optional<bool> side_b = column.SideOf(b, sides);
  if (side_a && side_a == side_b) {
    RefuseSides(column, fmt::format("{} and {} are both said to be {:d}", Quote(a.text),
                                    Quote(b.text), *side_a));
  }
  if (side_a || side_b) return {with_one(side_a == false || side_b == true), true, true};

  const auto [second_is_one, sure] = PolarityOf(a.value, b.value);
  const std::optional<double> code_a = CodeOf(column, a);
  const std::optional<double> code_b = CodeOf(column, b);
  if (sure || !code_a || !code_b) return {with_one(second_is_one), sure};
  const bool bits = std::min(*code_a, *code_b) == 0 && std::max(*code_a, *code_b) == 1;
  const bool by_meaning = !bits && MeansNo(a.value) != MeansNo(b.value);
  return {with_one(by_meaning ? second_is_one : *code_a < *code_b), bits};
}

}  // namespace boltzlab
