// Text as lines, lines as records, and records as cells; and a cell as CSV again.
#ifndef BOLTZLAB_CORE_IO_RECORDS_H_
#define BOLTZLAB_CORE_IO_RECORDS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/input.h"

namespace boltzlab {

// A line, or several if a quoted cell runs across them.
struct Record {
  size_t line = 0;  // The first, counted from 1.
  std::string text;

  // Tabs alone may be a row of empty cells.
  bool blank() const { return text.find_first_not_of(' ') == std::string::npos; }
  size_t line_after() const { return line + std::ranges::count(text, '\n') + 1; }
};

// Tidying trims each cell, and makes every line end inside quotes an LF.
enum class Whitespace : uint8_t { kTidy, kKeep };

class Lines {
 public:
  Lines(Input& input, size_t longest, Whitespace whitespace = Whitespace::kTidy)
      : input_(input), longest_(longest), whitespace_(whitespace) {}

  // Without its LF, CRLF or CR, and valid until the next call. Refuses what is not UTF-8 text.
  std::optional<std::string_view> Next();
  // Returns false at the end.
  bool NextRecord(Record& record);
  // Of the last line returned.
  size_t number() const { return number_; }

 private:
  Input& input_;
  size_t longest_;
  Whitespace whitespace_;
  size_t number_ = 0;
  std::string_view ending_ = "\n";  // Of the last line returned.
};

enum class Separator : char {
  kTab = '\t',
  kSemicolon = ';',
  kComma = ',',
  kBar = '|',
  kSpaces = ' ',  // Any run of spaces and tabs.
  kNone = '\0',   // Each character is a cell.
};

// Replaces `cells` by views into `text`, unquoted. Unquoting rewrites `text`.
void SplitCells(std::string& text, Separator separator, std::vector<std::string_view>& cells,
                Whitespace whitespace = Whitespace::kTidy);

// Reads a format of words and numbers between spaces, in which line breaks have no meaning. Errors
// name the line, and say `what` was wanted. Lines that start with % are remarks, and so is whatever
// follows #.
class WordReader {
 public:
  WordReader(Input& input, size_t longest_line)
      : source_(input.name()), lines_(input, longest_line) {}

  // The next line whole, at the start of the input only.
  std::string FirstLine() { return std::string(lines_.Next().value_or("")); }
  bool AtEnd();
  // For a format of lines: the unread words of the line that AtEnd has reached.
  std::span<const std::string_view> RestOfLine() const { return std::span(words_).subspan(next_); }
  void SkipLine() { next_ = words_.size(); }
  std::string_view Word(std::string_view what);
  double Number(std::string_view what);
  size_t Whole(std::string_view what, size_t least, size_t most);
  [[noreturn]] void Refuse(const std::string& problem) const;

 private:
  std::string source_;
  Lines lines_;
  std::string line_;
  std::vector<std::string_view> words_;
  size_t next_ = 0;
};

// `text` as a cell of a CSV file. What a spreadsheet would run as a formula gets an apostrophe in
// front, which WithoutFormulaGuard takes off again.
std::string CsvCell(std::string_view text);
std::string_view WithoutFormulaGuard(std::string_view cell);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_RECORDS_H_
