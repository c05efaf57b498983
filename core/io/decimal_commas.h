// The comma of 1,234 is a decimal mark in one country, and sets off thousands in another. Only the
// other numbers of its column can say which.
#ifndef BOLTZLAB_CORE_IO_DECIMAL_COMMAS_H_
#define BOLTZLAB_CORE_IO_DECIMAL_COMMAS_H_

#include <string>
#include <string_view>
#include <utility>

#include "core/io/value.h"

namespace boltzlab {

// Such a value has the decimal reading for its number, and keeps the comma in its key.
inline bool HasDoubtfulComma(const Value& value) {
  return value.number && value.key.find(',') != std::string::npos;
}

// Watches the cells of a column for one, such as 0,125 or 1,5, that settles the doubt.
class DecimalCommas {
 public:
  static constexpr std::string_view kProblem =
      "has a comma that could be a decimal mark or set off thousands, and no other number of its "
      "column says which; save the file with decimal points, and no marks for thousands";

  // Returns whether this is the first doubtful cell.
  bool Add(std::string_view text, const Value& value) {
    if (HasDoubtfulComma(value)) return !std::exchange(doubted_, true);
    settled_ = settled_ || (value.number && text.find(',') != std::string_view::npos);
    return false;
  }

  bool in_doubt() const { return doubted_ && !settled_; }

 private:
  bool doubted_ = false;
  bool settled_ = false;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_DECIMAL_COMMAS_H_
