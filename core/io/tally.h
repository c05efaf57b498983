// What has been seen in one column so far. A column's coding is known only at the end of the file,
// so each cell gets a provisional bit at once, and the whole column is flipped later if need be.
#ifndef BOLTZLAB_CORE_IO_TALLY_H_
#define BOLTZLAB_CORE_IO_TALLY_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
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
};

class Tally {
 public:
  // The low bit is the provisional value, and the high bit says that the cell is missing. Whether
  // an empty cell stays so is decided with the coding.
  enum class Cell : uint8_t { kZero = 0, kOne = 1, kMissing = 2, kBlank = 3 };

  // Enough to tell ratings from identifiers.
  static constexpr size_t kMostLabels = 32;

  // `missing_keys` must outlive the tally.
  Tally(std::optional<double> threshold, std::span<const std::string> missing_keys)
      : threshold_(threshold), missing_keys_(missing_keys) {
    label_of_digit_.fill(kUnseen);
  }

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
  void Remember(std::string_view text, uint8_t label);

  std::array<uint8_t, 10> label_of_digit_{};
  std::vector<Label> labels_;
  std::vector<std::pair<std::string, uint8_t>> label_of_spelling_;
  std::optional<double> threshold_;
  std::span<const std::string> missing_keys_;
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
