#include "core/io/tally.h"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "core/io/polarity.h"

namespace boltzlab {

Tally::Tally(std::optional<double> threshold, const CellRules& rules)
    : threshold_(threshold),
      rules_{rules.missing_keys,
             {KeysOf(rules.sides.zero), KeysOf(rules.sides.one)},
             rules.may_be_ids} {
  label_of_digit_.fill(kUnseen);
}

double Tally::RepeatedShare() const {
  size_t cells = 0;
  for (const Label& label : labels_) cells += label.count;
  for (const auto& [hash, count] : later_counts_) cells += count;
  return 1 -
         static_cast<double>(labels_.size() + later_counts_.size()) / static_cast<double>(cells);
}

bool Tally::all_different() const {
  return filled_without_repeats_ ||
         std::ranges::all_of(labels_, [](const Label& label) { return label.count == 1; });
}

Tally::Cell Tally::AddRepeated(std::string_view text, Place first, size_t count) {
  const Cell cell = Add(text, first);
  if (count == 1) return cell;
  if (const uint8_t label = LabelOf(text); label < kMostLabels) {
    labels_[label].count += count - 1;
  } else if (label != kMissingLabel) {
    for (size_t i = 1; i < count; ++i) Add(text, first);
  }
  return cell;
}

uint8_t Tally::LabelOf(std::string_view text) const {
  if (IsDigit(text) && label_of_digit_[text[0] - '0'] != kUnseen)
    return label_of_digit_[text[0] - '0'];
  for (const auto& [spelling, label] : label_of_spelling_) {
    if (spelling == text) return label;
  }
  return kUnseen;
}

Tally::Cell Tally::AddKnown(uint8_t label) {
  if (label == kMissingLabel) return Cell::kMissing;
  if (label != kBlankLabel) return Again(labels_[label]);
  ++blanks_;
  return Cell::kBlank;
}

std::optional<bool> Tally::SideOf(const std::string& key) const {
  for (const bool side : {false, true}) {
    if (!key.empty() && std::ranges::count(rules_.sides[side], key) > 0) return side;
  }
  return std::nullopt;
}

bool Tally::BitOf(const Label& label) const {
  const auto is_placed = [](const Label& seen) { return seen.side || seen.value.number; };
  if (threshold_ && label.side && OverrulesThreshold(label.value) &&
      (label.value.number || std::ranges::all_of(labels_, is_placed))) {
    return *label.side;
  }
  if (threshold_ && label.value.number) return *label.value.number >= *threshold_;
  return !labels_.empty() && !labels_[0].bit;
}

// Labels that were put on one side are one, unless they are opposite words. A marker also joins a
// label that means its side, as NA joins 0. Once any label is placed, so do two words for no, or
// for yes.
bool Tally::AreOne(const Label& a, const Label& b) const {
  if (threshold_ && (a.value.number || b.value.number)) return false;
  if (a.side && b.side) {
    const bool opposite = !a.value.number && !b.value.number && a.value.truth() &&
                          b.value.truth() && a.value.truth() != b.value.truth();
    return a.side == b.side && !opposite;
  }
  if (!a.marker && !b.marker) {
    const std::optional<bool> truth = a.value.truth();
    return !a.value.number && !b.value.number && truth && truth == b.value.truth() &&
           a.side.value_or(*truth) == *truth && b.side.value_or(*truth) == *truth;
  }
  const Value& other = a.marker ? b.value : a.value;
  return (a.marker ? a.side : b.side) == true ? other.truth() == true : MeansNo(other);
}

Tally::Cell Tally::AddBeyondLabels(const Label& label) {
  constexpr size_t kSampled = 1000;
  const std::optional<double> number = label.value.number;
  if (label.side && threshold_) return static_cast<Cell>(label.bit);
  Label& others = number ? other_numbers_ : other_words_;
  if (others.count == 0) others = label;
  ++others.count;
  if (rules_.may_be_ids || (filled_without_repeats_ && !number)) {
    ++later_counts_[std::hash<std::string>()(label.text)];
    if (later_counts_.size() > kSampled) later_counts_.erase(std::prev(later_counts_.end()));
  }
  return static_cast<Cell>(label.bit);
}

Tally::Cell Tally::AddSpelling(std::string_view text, Place place) {
  if (const uint8_t label = LabelOf(text); label != kUnseen) return AddKnown(label);
  Label label{.value = ValueOf(text), .text = CleanText(text), .first = place};
  Value& value = label.value;
  label.marker = value.missing();
  if (label.marker) value.key = Folded(label.text);
  label.side = SideOf(value.key);
  const bool declared = std::ranges::count(rules_.missing_keys, value.key) > 0;
  if (declared || label.side) seen_keys_.insert(value.key);
  if (declared || (label.marker && !label.side)) {
    const uint8_t kind = label.text.empty() ? kBlankLabel : kMissingLabel;
    Remember(text, kind);
    return AddKnown(kind);
  }
  if (threshold_ && value.number) {
    if (!label.side || !OverrulesThreshold(value)) missing_codes_.Add(*value.number);
    if (commas_.Add(text, value)) first_doubtful_ = label;
  }
  label.bit = BitOf(label);
  auto same =
      std::ranges::find_if(labels_, [&](const Label& seen) { return seen.value.key == value.key; });
  if (same == labels_.end() && !rules_.sides.empty()) {
    same = std::ranges::find_if(labels_, [&](const Label& seen) { return AreOne(seen, label); });
  }
  const size_t index = same - labels_.begin();
  if (index == kMostLabels) return AddBeyondLabels(label);
  if (index == labels_.size()) {
    if (index + 1 == kMostLabels) filled_without_repeats_ = all_different();
    labels_.push_back(label);
  } else if (label.marker) {
    same->joined_marker = label.side;
  } else if (same->marker) {  // A real label names the two.
    *same = {same->count, same->bit, value, label.text, place, label.side, false, same->side};
  } else if (same->value.key != value.key && !(same->side && label.side)) {
    synonyms_.insert(label.side ? same->text : label.text);
    if (label.side)
      std::tie(same->value, same->text, same->side) = std::tie(value, label.text, label.side);
  }
  Remember(text, index);
  return Again(labels_[index]);
}

void Tally::Remember(std::string_view text, uint8_t label) {
  if (IsDigit(text) && label != kMissingLabel) {
    label_of_digit_[text[0] - '0'] = label;
  } else if (label_of_spelling_.size() < kMostLabels) {
    label_of_spelling_.emplace_back(text, label);
  }
}

}  // namespace boltzlab
