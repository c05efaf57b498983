#include "core/io/tally.h"

#include <algorithm>
#include <iterator>

#include "core/io/refusal.h"
#include "core/io/vocabulary.h"

namespace boltzlab {
namespace {

// Once the rules name any label, these count as one: labels of one side, unless they are opposite
// words; two words for no, or for yes; and a marker with a label that means its side, as NA with 0.
bool CountAsOne(const Label& a, const Label& b) {
  const auto truth_of_word = [](const Label& label) {
    return label.is_number() ? std::nullopt : label.value.truth();
  };
  const std::optional<bool> truth = truth_of_word(a);
  const std::optional<bool> other = truth_of_word(b);
  if (a.side && b.side) return a.side == b.side && (!truth || !other || truth == other);
  if (!a.marker && !b.marker)
    return truth && truth == other && (a.side ? a.side : b.side).value_or(*truth) == *truth;
  const Value& plain = a.marker ? b.value : a.value;
  return (a.marker ? a.side : b.side) == true ? plain.truth() == true : MeansNo(plain);
}

// A label that the rules name stands for both, and a marker does only if there is nothing else.
void Merge(Label added, Label& label) {
  if (!added.marker && (label.marker || (added.side && !label.side))) {
    added.count = label.count;
    added.category = label.category;
    added.merged = std::move(label.merged);
    std::swap(added, label);
  }
  if (std::ranges::count(label.merged, added.value.key, KeyOf) == 0)
    label.merged.push_back(added.text);
}

}  // namespace

size_t Tally::known_cells() const {
  size_t cells = unlisted_;
  for (const Label& label : labels_) cells += label.count;
  return cells;
}

bool Tally::all_different() const {
  return filled_without_repeats_ || known_cells() == labels_.size();
}

double Tally::RepeatedShare() const {
  size_t cells = known_cells() - unlisted_;
  for (const auto& [hash, count] : unlisted_sample_) cells += count;
  return 1 -
         static_cast<double>(labels_.size() + unlisted_sample_.size()) / static_cast<double>(cells);
}

// Sets the alias and the side of a label. Returns whether it means that the cell is missing.
bool Tally::ApplyRules(Label& label) {
  if (const auto found = rules.aliases.find(label.value.key); found != rules.aliases.end())
    label.alias = found->second;
  const auto is_among = [&](const auto& keys) {
    if (keys.empty()) return false;
    const std::string key = label.alias.empty() || keys.contains(label.value.key)
                                ? label.value.key
                                : KeyOf(label.alias);
    if (keys.contains(key)) seen_.insert(key);
    return keys.contains(key);
  };
  const bool zero = is_among(rules.sides[0]);
  const bool one = is_among(rules.sides[1]);
  if (zero || one) label.side = one;
  if (is_among(rules.missing)) return true;
  if (zero && one) {
    RefuseAt("", "bad-option", Quote(label.text) + " is said to be both 0 and 1",
             {{"one", "NAME=LABEL", "to speak of one column"}});
  }
  return label.marker && !label.side;
}

uint8_t Tally::CategoryOf(const Label& label) const {
  if (const std::optional<double> threshold = rules.threshold) {
    // In a column of words alone the threshold does not apply.
    if (label.overrules_threshold() && (label.is_number() || !word_))
      return label.side == true ? 1 : 0;
    if (label.value.number) return *label.value.number >= *threshold ? 1 : 0;
  }
  return labels_.size() == 1 ? 1 - labels_[0].category : std::min(labels_.size(), kMostLabels);
}

// Of the label that a new spelling belongs to, which may be a new one. Past the end if it has none.
size_t Tally::IndexOf(const Label& label) {
  const bool merges = !rules.sides[0].empty() || !rules.sides[1].empty();
  auto same = std::ranges::find_if(
      labels_, [&](const Label& seen) { return seen.value.key == label.value.key; });
  if (same == labels_.end() && merges && !full() && !(threshold() && label.is_number())) {
    same = std::ranges::find_if(labels_, [&](const Label& seen) {
      return !(threshold() && seen.is_number()) && CountAsOne(seen, label);
    });
    if (same != labels_.end()) Merge(label, *same);
  }
  const size_t index = same - labels_.begin();
  const bool notable = threshold() && (label.side || !label.alias.empty() ||
                                       IsUsualCode(label.value.number.value_or(0)));
  if (same != labels_.end() || (full() && !notable)) return index;
  if (index + 1 == kMostLabels) filled_without_repeats_ = all_different();
  labels_.push_back(label);
  return index;
}

uint8_t Tally::AddSpelling(std::string_view text, Place place, size_t count) {
  const auto remember = [&](uint8_t index) {
    if (IsDigit(text) && index < kMostLabels) {
      label_of_digit_[text[0] - '0'] = index + 1;
    } else if (label_of_spelling_.size() < kMostLabels) {
      label_of_spelling_.emplace_back(text, index);
    }
    return index;
  };
  Label label{.value = ValueOf(text), .text = CleanText(text), .first = place};
  if (label.text.empty()) return Add("", place, count);
  label.marker = label.value.missing();
  if (label.marker) label.value.key = Folded(label.text);
  if (ApplyRules(label)) return remember(kMissing);

  const std::optional<double> number = label.value.number;
  constexpr double kRounding = 1e-6;  // Of a scaling to 0 and 1 in single precision.
  has_fraction_ = has_fraction_ || (number > 0 && number < 1);
  has_other_ = has_other_ || !(number >= -kRounding && number <= 1 + kRounding) || threshold() ||
               rules.sides[0].contains("1") || rules.sides[1].contains("0");
  label.category = CategoryOf(label);
  if (!number && !label.side && !word_) word_ = label;
  if (label.value.has_doubtful_comma() && !comma_) comma_ = label;
  if (number && text.find(',') != std::string_view::npos && !label.value.has_doubtful_comma())
    comma_is_decimal_ = true;
  if (number && threshold() && !IsUsualCode(*number) && !label.overrules_threshold()) {
    low_ = std::min(low_, *number);
    high_ = std::max(high_, *number);
  }
  const size_t index = IndexOf(label);
  if (index < kMostLabels) remember(index);
  if (index < labels_.size()) return AddTo(index, count);
  unlisted_ += count;
  if (rules.may_be_ids || (filled_without_repeats_ && !number)) {
    constexpr size_t kSampled = 1000;
    unlisted_sample_[std::hash<std::string>()(label.text)] += count;
    if (unlisted_sample_.size() > kSampled)
      unlisted_sample_.erase(std::prev(unlisted_sample_.end()));
  }
  return label.category;
}

}  // namespace boltzlab
