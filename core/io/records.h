// Text as lines, lines as records, and records as cells; and a cell as CSV again.
#ifndef BOLTZLAB_CORE_IO_RECORDS_H_
#define BOLTZLAB_CORE_IO_RECORDS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/input.h"

namespace boltzlab {

// A line, or several if a quoted cell runs across them.
struct Record {
  size_t line = 0;  // The first, counted from 1.
  std::string text;
};

// Tidying trims each cell, and makes every line end inside quotes an LF.
enum class Whitespace : uint8_t { kTidy, kKeep };

class Lines {
 public:
  Lines(Input& input, size_t longest, Whitespace whitespace = Whitespace::kTidy)
      : input_(input), longest_(longest), whitespace_(whitespace) {}

  // Without its LF, CRLF or CR. Valid until the next call.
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

// `text` as a cell of a CSV file. What a spreadsheet would run as a formula gets an apostrophe in
// front, which WithoutFormulaGuard takes off again.
std::string CsvCell(std::string_view text);
std::string_view WithoutFormulaGuard(std::string_view cell);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_RECORDS_H_
