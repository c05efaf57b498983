// What the text of one cell means: nothing, a number or a word.
#ifndef BOLTZLAB_CORE_IO_VALUE_H_
#define BOLTZLAB_CORE_IO_VALUE_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace boltzlab {

struct Value {
  // Equal for the spellings of one value: 1, +1, 1.0 and 1,0; or yes, YES and y. Empty if missing.
  std::string key;
  std::optional<double> number;

  bool missing() const { return key.empty(); }
  // The comma of 1,234 is a decimal mark in one country, and sets off thousands in another. Such a
  // value has the decimal reading for its number, and keeps the comma in its key.
  bool has_doubtful_comma() const { return number && key.find(',') != std::string::npos; }
  // For 0, -1 and 1, and for words such as no and yes, the side that they stand for.
  std::optional<bool> truth() const;
  // The usual partner of a value that has a truth.
  std::string opposite() const;
};

Value ValueOf(std::string_view cell);
// Its key; but the markers of a missing cell, such as NA and ?, each have one of their own.
std::string KeyOf(std::string_view cell);
// Whether it is such a marker. The empty cell is none.
bool IsMarker(std::string_view cell);
// The key of an ID or a group. It keeps apart long numbers that one double would stand for.
std::string LabelKey(std::string_view cell);

// Whether `word` is an item of a list such as "no,none,never".
bool IsListed(std::string_view word, std::string_view list);

// A cell without padding or the guard that CsvCell adds.
std::string CleanText(std::string_view cell);

// Equal for texts that differ only in letter case or in how Unicode composes them.
std::string Folded(std::string text);

// Equal also for "low mood" and "Low.Mood", as programs rewrite names.
std::string LettersOf(const std::string& name);

// For messages: 'text', cut short if it is long.
std::string Quote(std::string_view text);
// For messages: 'a', 'b', 'c' and 5 more.
std::string QuoteSome(std::span<const std::string> texts, size_t most = 6);
// For messages: "1 row", "2 rows".
std::string Count(size_t count, std::string_view noun);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_VALUE_H_
