#include "core/io/tally.h"

#include <algorithm>

namespace boltzlab {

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

Tally::Cell Tally::AddSpelling(std::string_view text, Place place) {
  if (const uint8_t label = LabelOf(text); label != kUnseen) return AddKnown(label);
  const Value value = ValueOf(text);
  if (value.missing() || std::ranges::count(missing_keys_, value.key) > 0) {
    const uint8_t label = CleanText(text).empty() ? kBlankLabel : kMissingLabel;
    Remember(text, label);
    return AddKnown(label);
  }
  if (threshold_ && value.number) {
    missing_codes_.Add(*value.number);
    if (commas_.Add(text, value)) first_doubtful_ = {1, false, value, CleanText(text), place};
  }
  const bool bit = threshold_ && value.number ? *value.number >= *threshold_ : !labels_.empty();
  const size_t index =
      std::ranges::find_if(labels_,
                           [&](const Label& seen) { return seen.value.key == value.key; }) -
      labels_.begin();
  if (index == kMostLabels) {
    Label& others = value.number ? other_numbers_ : other_words_;
    if (others.count++ == 0) others = {1, bit, value, CleanText(text), place};
    return static_cast<Cell>(bit);
  }
  if (index == labels_.size()) {
    if (index + 1 == kMostLabels) filled_without_repeats_ = all_different();
    labels_.push_back({0, bit, value, CleanText(text), place});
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
