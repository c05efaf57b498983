#include "core/io/records.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/io/refusal.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool IsBlank(char letter) { return letter == ' ' || letter == '\t'; }

// The first quote from `from` on that is not doubled.
size_t ClosingQuote(std::string_view text, size_t from) {
  size_t at = text.find('"', from);
  while (at != kNowhere && text.substr(at + 1).starts_with('"')) at = text.find('"', at + 2);
  return at;
}

// R writes a quote inside quotes as \". This is the closing quote of such a cell, and kNowhere if
// the cell reads well without escapes, as "C:\" does.
size_t ClosingQuoteAfterEscapes(std::string_view text, size_t from) {
  size_t at = text.find('"', from);
  if (at == kNowhere || at == from || text[at - 1] != '\\') return kNowhere;
  const auto ends_cell = [&](size_t quote) {
    const std::string_view rest = text.substr(quote + 1);
    const size_t next = rest.find_first_not_of(' ');
    return next == kNowhere || rest.substr(next, 1).find_first_of(",;|\t") == 0 ||
           (next > 0 && rest.substr(next, 1).find_first_of("\"0123456789") == 0);
  };
  const size_t plain = ClosingQuote(text, from);
  if (plain != kNowhere && ends_cell(plain)) return kNowhere;
  while (at != kNowhere && text[at - 1] == '\\') at = text.find('"', at + 1);
  return at != kNowhere && ends_cell(at) ? at : kNowhere;
}

struct Closing {
  size_t at = kNowhere;
  char escape = '"';  // What stands before a quote inside the cell.
};

Closing ClosingOf(std::string_view text, size_t from, Whitespace whitespace) {
  const size_t at =
      whitespace == Whitespace::kTidy ? ClosingQuoteAfterEscapes(text, from) : kNowhere;
  return at != kNowhere ? Closing{at, '\\'} : Closing{ClosingQuote(text, from)};
}

// Whether a quoted cell is open at the end of `line`, given whether one was at its start.
bool EndsInQuotes(std::string_view line, bool open, Whitespace whitespace) {
  for (size_t at = 0;; ++at) {
    at = open ? ClosingOf(line, at, whitespace).at : line.find('"', at);
    if (at == kNowhere) return open;
    open = !open && (at == 0 || std::string_view(",;|\t ").find(line[at - 1]) != kNowhere);
  }
}

// The inside of the quotes at `open` and `close`, with escaped quotes made plain in place.
std::string_view Unquoted(std::string& text, size_t open, Closing close) {
  size_t end = open;
  for (size_t at = open + 1; at < close.at; ++at) {
    if (text[at] == close.escape && text[at + 1] == '"') ++at;
    text[end++] = text[at];
  }
  return std::string_view(text).substr(open, end - open);
}

void SplitDelimited(std::string& text, Separator separator, Whitespace whitespace,
                    std::vector<std::string_view>& cells) {
  const bool tidy = whitespace == Whitespace::kTidy;
  const auto tidied = [&](std::string_view cell) { return tidy ? Trim(cell) : cell; };
  const bool by_spaces = separator == Separator::kSpaces;
  const auto mark = static_cast<char>(separator);
  const auto ends_cell = [&](char letter) {
    return letter == mark || (by_spaces && letter == '\t');
  };
  const char* const letters = text.data();
  const size_t size = text.size();
  for (size_t at = 0; at <= size; ++at) {
    // Nearly every cell of a large file is one character long.
    while (at + 1 < size && letters[at + 1] == mark && letters[at] >= '0' && letters[at] <= '9') {
      cells.emplace_back(letters + at, 1);
      at += 2;
    }
    while (at < size && IsBlank(letters[at]) && (by_spaces || (tidy && letters[at] != mark))) ++at;
    if (by_spaces && at == size) return;
    const size_t first = at;
    const Closing close =
        at < size && letters[at] == '"' ? ClosingOf(text, at + 1, whitespace) : Closing();
    if (close.at != kNowhere) at = close.at;
    while (at < size && !ends_cell(letters[at])) ++at;
    const std::string_view cell = tidied({letters + first, at - first});
    cells.push_back(close.at == first + cell.size() - 1 && close.at != kNowhere
                        ? tidied(Unquoted(text, first, close))
                        : cell);
  }
}

bool LooksLikeFormula(std::string_view text) {
  if (text.size() < 2 || ParseNumber(text.substr(text.starts_with('+') ? 1 : 0))) return false;
  return std::string_view("=+-@\t\r").find(text[0]) != kNowhere;
}

}  // namespace

std::optional<std::string_view> Lines::Next() {
  for (size_t wanted = 256;; wanted *= 4) {
    const std::string_view bytes = input_.Peek(wanted);
    if (bytes.empty()) return std::nullopt;
    std::string_view line = bytes.substr(0, wanted);
    line = line.substr(0, line.find('\n'));
    line = line.substr(0, line.find('\r'));
    if (line.size() > longest_) {
      throw InputError("{}, line {}: longer than the limit of {}", input_.name(), number_ + 1,
                       FormatBytes(static_cast<double>(longest_)));
    }
    if (line.size() + 2 > wanted && bytes.size() >= wanted) continue;  // A CRLF must be seen whole.
    if (const size_t valid = std::min(line.find('\0'), Utf8Length(line)); valid < line.size()) {
      RefuseEncoding(fmt::format("{}, line {}, byte {}", input_.name(), number_ + 1, valid + 1),
                     input_.encoding());
    }
    const std::string_view rest = bytes.substr(line.size());
    ending_ = rest.starts_with("\r\n") ? "\r\n" : rest.starts_with('\r') ? "\r" : "\n";
    input_.Skip(std::min(line.size() + ending_.size(), bytes.size()));
    ++number_;
    return line;
  }
}

bool Lines::NextRecord(Record& record) {
  std::optional<std::string_view> line = Next();
  if (!line) return false;
  record.line = number_;
  record.text = *line;
  for (bool open = EndsInQuotes(*line, false, whitespace_); open;
       open = EndsInQuotes(*line, true, whitespace_)) {
    record.text.append(whitespace_ == Whitespace::kKeep ? ending_ : "\n");
    line = Next();
    if (!line || record.text.size() > longest_) {
      throw InputError("{}, line {}: a quote is opened and never closed", input_.name(),
                       record.line);
    }
    record.text.append(*line);
  }
  return true;
}

void SplitCells(std::string& text, Separator separator, std::vector<std::string_view>& cells,
                Whitespace whitespace) {
  cells.clear();
  if (separator != Separator::kNone) return SplitDelimited(text, separator, whitespace, cells);
  const std::string_view letters = Trim(text);
  // Names above unseparated digits have separators of their own.
  for (const Separator other : {Separator::kComma, Separator::kTab, Separator::kSpaces}) {
    if (letters.find(static_cast<char>(other)) != kNowhere) {
      return SplitDelimited(text, other, whitespace, cells);
    }
  }
  for (const char& letter : letters) cells.emplace_back(&letter, 1);
}

bool WordReader::AtEnd() {
  while (next_ == words_.size()) {
    const std::optional<std::string_view> line = lines_.Next();
    if (!line) return true;
    line_ = Trim(*line).starts_with('%') ? "" : line->substr(0, line->find('#'));
    SplitCells(line_, Separator::kSpaces, words_);
    next_ = 0;
  }
  return false;
}

std::string_view WordReader::Word(std::string_view what) {
  if (AtEnd()) Refuse(fmt::format("the file ends before {}, and may be cut short", what));
  return words_[next_++];
}

double WordReader::Number(std::string_view what) {
  const std::string_view word = Word(what);
  const bool plus = word.starts_with('+') && !word.starts_with("+-");
  if (const std::optional<double> number = ParseNumber(word.substr(plus ? 1 : 0))) return *number;
  Refuse(fmt::format("{} is {}, and must be a number", what, Quote(word)));
}

size_t WordReader::Whole(std::string_view what, size_t least, size_t most) {
  const std::string_view word = Word(what);
  const double number = ParseNumber(word).value_or(-1);
  if (number == std::floor(number) && number >= static_cast<double>(least) &&
      number <= static_cast<double>(most))
    return static_cast<size_t>(number);
  Refuse(fmt::format("{} is {}, and must be {}", what, Quote(word),
                     least == most ? std::to_string(least)
                                   : fmt::format("a whole number from {} to {}", least, most)));
}

void WordReader::Refuse(const std::string& problem) const {
  throw InputError("{}, line {}: {}", source_, lines_.number(), problem);
}

std::string CsvCell(std::string_view text) {
  std::string cell = (LooksLikeFormula(text) ? "'" : "") + std::string(text);
  if (cell.find_first_of(",;|\"\t\r\n #") == kNowhere) return cell;
  return '"' + ReplaceAll(cell, "\"", "\"\"") + '"';
}

std::string_view WithoutFormulaGuard(std::string_view cell) {
  return cell.starts_with('\'') && LooksLikeFormula(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace boltzlab
