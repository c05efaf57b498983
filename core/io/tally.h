// What has been seen in one column so far. A column's coding is known only at the end of the file,
// so each cell gets a provisional bit at once, and the whole column is flipped later if need be.
#ifndef BOLTZLAB_CORE_IO_TALLY_H_
#define BOLTZLAB_CORE_IO_TALLY_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/io/decimal_commas.h"
#include "core/io/missing_codes.h"
#include "core/io/value.h"

namespace boltzlab {

// Of a cell in its file, counted from 1.
struct Place {
  size_t line = 0;
  size_t column = 0;

  auto operator<=>(const Place&) const = default;
};

// "data.csv, line 3, column 2".
using PlaceName = std::function<std::string(Place)>;

struct Label {
  size_t count = 0;
  // With a threshold, a number's side of it. Otherwise 0 for the first label seen and 1 for others.
  bool bit = false;
  Value value;
  std::string text;  // As first spelled.
  Place first;
  std::optional<bool> side;  // If the column's rules put it on one.
  bool marker = false;       // Whether it is a marker of missing cells that was put on a side.
  std::optional<bool> joined_marker;  // The side of such a marker, if one is counted with it.
};

// The labels that a person has put on either side.
struct Sides {
  std::vector<std::string> zero;
  std::vector<std::string> one;

  bool empty() const { return zero.empty() && one.empty(); }
  std::vector<std::string>& operator[](bool side) { return side ? one : zero; }
  const std::vector<std::string>& operator[](bool side) const { return side ? one : zero; }
};

// What is known of a column's cells before they are read.
struct CellRules {
  std::vector<std::string> missing_keys;
  Sides sides;              // The labels of one side are counted as one.
  bool may_be_ids = false;  // Even if they are numbers.
};

// Whether a value that is put on a side stays there under a threshold. The numbers -1 to 2 do not,
// because naming them is how the two-valued columns of the same table are coded.
inline bool OverrulesThreshold(const Value& value) {
  return !value.number || *value.number < -1 || *value.number > 2;
}

class Tally {
 public:
  // The low bit is the provisional value, and the high bit says that the cell is missing. Whether
  // an empty cell stays so is decided with the coding.
  enum class Cell : uint8_t { kZero = 0, kOne = 1, kMissing = 2, kBlank = 3 };

  // Enough to tell ratings from identifiers.
  static constexpr size_t kMostLabels = 32;

  Tally(std::optional<double> threshold, const CellRules& rules);

  Cell Add(std::string_view text, Place place) {
    if (IsDigit(text) && label_of_digit_[text[0] - '0'] < kMostLabels) [[likely]] {
      return Again(labels_[label_of_digit_[text[0] - '0']]);
    }
    return AddSpelling(text, place);
  }

  // The same as `count` calls.
  Cell AddRepeated(std::string_view text, Place first, size_t count);

  std::optional<double> threshold() const { return threshold_; }
  // The first kMostLabels, in the order seen.
  const std::vector<Label>& labels() const { return labels_; }
  // The numbers and the words beyond those, each as one label with the text of the first.
  const Label& other_numbers() const { return other_numbers_; }
  const Label& other_words() const { return other_words_; }
  size_t blanks() const { return blanks_; }
  // Only under a threshold, where they would pass for ratings.
  const MissingCodes& missing_codes() const { return missing_codes_; }
  // Also only under a threshold: the first number such as 1,234, unless another settles its comma.
  const Label* doubtful_comma() const { return commas_.in_doubt() ? &first_doubtful_ : nullptr; }
  // Whether no label came twice before labels() was full.
  bool all_different() const;
  // The share of cells that repeat an earlier one, from labels() and a sample of the later ones.
  double RepeatedShare() const;
  // Whether some cell had this key of the rules.
  bool Saw(const std::string& key) const { return seen_keys_.contains(key); }
  // The words that the rules do not name, and that were counted with another of their meaning.
  const std::set<std::string>& synonyms() const { return synonyms_; }

 private:
  static constexpr uint8_t kUnseen = 255;
  static constexpr uint8_t kMissingLabel = 254;
  static constexpr uint8_t kBlankLabel = 253;

  static bool IsDigit(std::string_view text) {
    return text.size() == 1 && text[0] >= '0' && text[0] <= '9';
  }
  static Cell Again(Label& label) {
    ++label.count;
    return static_cast<Cell>(label.bit);
  }
  uint8_t LabelOf(std::string_view text) const;
  Cell AddKnown(uint8_t label);
  Cell AddSpelling(std::string_view text, Place place);
  std::optional<bool> SideOf(const std::string& key) const;
  bool BitOf(const Label& label) const;
  bool AreOne(const Label& a, const Label& b) const;
  Cell AddBeyondLabels(const Label& label);
  void Remember(std::string_view text, uint8_t label);

  std::array<uint8_t, 10> label_of_digit_{};
  std::vector<Label> labels_;
  std::vector<std::pair<std::string, uint8_t>> label_of_spelling_;
  std::optional<double> threshold_;
  CellRules rules_;  // With keys for the labels of its sides.
  std::set<std::string> seen_keys_;
  std::set<std::string> synonyms_;
  std::map<size_t, size_t> later_counts_;  // Of the values beyond labels(), those of lowest hash.
  Label other_numbers_;
  Label other_words_;
  size_t blanks_ = 0;
  MissingCodes missing_codes_;
  DecimalCommas commas_;
  Label first_doubtful_;
  bool filled_without_repeats_ = false;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_TALLY_H_
