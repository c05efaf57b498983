// The values that one column has, and how often. A column's coding is known only at the end of the
// file, so each cell gets the number of a category at once, and the coding later gives each
// category its level.
#ifndef BOLTZLAB_CORE_IO_TALLY_H_
#define BOLTZLAB_CORE_IO_TALLY_H_

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/io/value.h"

namespace boltzlab {

// Of a cell in its file, counted from 1.
struct Place {
  size_t line = 0;
  size_t column = 0;

  auto operator<=>(const Place&) const = default;
};

// What is known of a column's values before they are read.
struct ValueRules {
  using Spellings = std::map<std::string, std::string>;  // Texts by their keys.

  std::optional<double> threshold;
  std::set<std::string> missing;   // Keys.
  std::array<Spellings, 2> sides;  // The values that are named as 0, and as 1.
  // With value labels, a value has a second spelling: the label of a number, or the reverse.
  Spellings aliases;
  bool may_be_ids = false;  // Even if they are numbers.
};

// One value of a column, or several that count as one.
struct Label {
  size_t count = 0;
  // Under a threshold, a number's side of it. Otherwise the labels are numbered as they appear.
  uint8_t category = 0;
  Value value;
  std::string text;  // As first spelled.
  std::string alias;
  Place first;
  std::optional<bool> side;         // If the rules name it.
  bool marker = false;              // Whether it is a marker, such as NA, that was given a side.
  std::vector<std::string> merged;  // The other values that count as this one.

  bool is_number() const { return value.number.has_value(); }
  const std::string& shown() const { return is_number() ? value.key : text; }
  // Whether its side holds under a threshold. That of the numbers -1 to 2 does not, because naming
  // them is how the two-valued columns of the same table are coded.
  bool overrules_threshold() const {
    return side && (!value.number || *value.number < -1 || *value.number > 2);
  }
};

class Tally {
 public:
  // What Add returns in place of a category. Their low bits differ.
  static constexpr uint8_t kMissing = 254;
  static constexpr uint8_t kBlank = 255;  // The coding decides whether an empty cell is missing.
  // Enough to tell ratings from identifiers.
  static constexpr size_t kMostLabels = 32;

  // Counts equal cells, of which the first is at `place`, and returns their category.
  uint8_t Add(std::string_view text, Place place, size_t count = 1) {
    if (IsDigit(text) && label_of_digit_[text[0] - '0'] > 0) [[likely]]
      return AddTo(label_of_digit_[text[0] - '0'] - 1, count);
    if (text.empty()) {
      blanks_ += count;
      return kBlank;
    }
    for (const auto& [spelling, index] : label_of_spelling_) {
      if (spelling == text) return index == kMissing ? kMissing : AddTo(index, count);
    }
    return AddSpelling(text, place, count);
  }

  std::optional<double> threshold() const { return rules.threshold; }
  // The first kMostLabels in the order seen. Under a threshold, later ones follow if a doubt may
  // turn on them: usual codes for no answer, and those that the rules know.
  const std::vector<Label>& labels() const { return labels_; }
  std::span<const Label> first_labels() const {
    return {labels_.data(), full() ? kMostLabels : labels_.size()};
  }
  bool full() const { return labels_.size() >= kMostLabels; }
  size_t known_cells() const;
  size_t blanks() const { return blanks_; }
  // The least and the greatest number under a threshold, but for usual codes for no answer.
  double low() const { return low_; }
  double high() const { return high_; }
  // The first value that is no number, and has no side. Null if there is none.
  const Label* first_word() const { return word_ ? &*word_ : nullptr; }
  // The first number such as 1,234, unless another, such as 0,125 or 1,5, shows what a comma is.
  const Label* doubtful_comma() const { return comma_ && !comma_is_decimal_ ? &*comma_ : nullptr; }
  // Whether all values so far are numbers from 0 to 1, not all of them whole. A threshold, or a
  // rule that swaps 0 and 1, says that they mean something else.
  bool MayHoldProbabilities() const { return has_fraction_ && !has_other_; }
  // Whether no label came twice before the tally was full.
  bool all_different() const;
  // The share of cells that repeat an earlier one, from the labels and a sample of later values.
  double RepeatedShare() const;
  // Whether some cell had this key, which the rules name.
  bool Saw(const std::string& key) const { return seen_.contains(key); }

 private:
  static bool IsDigit(std::string_view text) {
    return text.size() == 1 && text[0] >= '0' && text[0] <= '9';
  }
  uint8_t AddTo(size_t index, size_t count) {
    labels_[index].count += count;
    return labels_[index].category;
  }
  uint8_t AddSpelling(std::string_view text, Place place, size_t count);
  bool ApplyRules(Label& label);
  uint8_t CategoryOf(const Label& label) const;
  size_t IndexOf(const Label& label);

  std::array<uint8_t, 10> label_of_digit_{};  // From 1; and 0 if there is none.
  bool has_fraction_ = false;
  bool has_other_ = false;  // Whether some value is no probability.
  std::vector<Label> labels_;
  std::vector<std::pair<std::string, uint8_t>> label_of_spelling_;  // Or kMissing.
  size_t blanks_ = 0;
  std::set<std::string> seen_;
  size_t unlisted_ = 0;                       // The cells whose values have no label.
  std::map<size_t, size_t> unlisted_sample_;  // The counts of those of lowest hash.
  double low_ = HUGE_VAL;
  double high_ = -HUGE_VAL;
  std::optional<Label> word_;
  std::optional<Label> comma_;
  bool comma_is_decimal_ = false;
  bool filled_without_repeats_ = false;

 public:
  ValueRules rules;  // Set before the first cell.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_TALLY_H_
