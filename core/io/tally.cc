#include "core/io/tally.h"

#include <algorithm>

namespace boltzlab {

bool Tally::all_different() const {
  return filled_without_repeats_ ||
         std::ranges::all_of(labels_, [](const Label& label) { return label.count == 1; });
}

Tally::Cell Tally::AddSpelling(std::string_view text, Place place) {
  for (const auto& [spelling, label] : label_of_spelling_) {
    if (spelling == text) return label == kMissingLabel ? Cell::kMissing : Again(labels_[label]);
  }
  const Value value = ValueOf(text);
  if (value.missing() || std::ranges::count(missing_keys_, value.key) > 0) {
    Remember(text, kMissingLabel);
    return Cell::kMissing;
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
