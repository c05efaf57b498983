#include "sheets/cell_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <set>
#include <string_view>

#include "core/base/text.h"
#include "sheets/office_formats.h"
#include "sheets/xml_package.h"

namespace boltzlab {
namespace {

std::string OnOneLine(std::string text) {
  std::erase_if(text, [](char letter) { return letter == '\r' || letter == '\0'; });
  std::ranges::replace(text, '\n', ' ');
  return std::string(Trim(text));
}

// If the text starts with _xHHHH_, takes that off and returns the code unit of UTF-16.
std::optional<uint16_t> TakeEscape(std::string_view& text) {
  constexpr size_t kLength = 7;
  if (!text.starts_with("_x") || text.size() < kLength || text[kLength - 1] != '_') return {};
  uint16_t unit = 0;
  const char* end = &text[kLength - 1];
  if (std::from_chars(&text[2], end, unit, 16).ptr != end) return {};
  text.remove_prefix(kLength);
  return unit;
}

// A string is one piece or several runs, each in its own font. Phonetic guides are no part of it.
std::string TextOfRuns(pugi::xml_node string) {
  std::string text = Unescaped(ChildNamed(string, "t").text().get());
  for (const pugi::xml_node run : string) {
    if (HasLocalName(run, "r")) text += Unescaped(ChildNamed(run, "t").text().get());
  }
  return OnOneLine(text);
}

// By its letters for year, day and hour, other than in quotes, in brackets or after an escape.
bool IsDateFormat(std::string_view code) {
  for (size_t at = 0; at < code.size(); ++at) {
    if (std::string_view("ydhYDH").find(code[at]) != std::string_view::npos) return true;
    if (code[at] == '\\' || code[at] == '_' || code[at] == '*') {
      ++at;
    } else if (code[at] == '"' || code[at] == '[') {
      at = std::min(code.find(code[at] == '[' ? ']' : '"', at + 1), code.size());
    }
  }
  return false;
}

std::vector<bool> DateStyles(pugi::xml_node styles) {
  std::set<unsigned> formats = {14, 15, 16, 17, 18, 19, 20, 21, 22};  // Those that are built in.
  for (const pugi::xml_node format : ChildNamed(styles, "numFmts")) {
    if (IsDateFormat(format.attribute("formatCode").value()))
      formats.insert(format.attribute("numFmtId").as_uint());
  }
  std::vector<bool> is_date;
  for (const pugi::xml_node style : ChildNamed(styles, "cellXfs")) {
    is_date.push_back(formats.contains(style.attribute("numFmtId").as_uint()));
  }
  return is_date;
}

std::string_view TypeOfCell(pugi::xml_node cell) { return cell.attribute("t").value(); }

std::string_view StoredValue(pugi::xml_node cell) {
  return Trim(ChildNamed(cell, "v").text().get());
}

}  // namespace

CellReader::CellReader(pugi::xml_node workbook, pugi::xml_node shared_strings,
                       pugi::xml_node styles)
    : is_date_style_(DateStyles(styles)),
      day_of_1970_(ChildNamed(workbook, "workbookPr").attribute("date1904").as_bool() ? 24'107
                                                                                      : 25'569) {
  for (const pugi::xml_node string : shared_strings) {
    if (HasLocalName(string, "si")) shared_.push_back(TextOfRuns(string));
  }
}

const std::string* CellReader::SharedText(pugi::xml_node cell) const {
  const size_t index = ChildNamed(cell, "v").text().as_ullong(shared_.size());
  return index < shared_.size() ? &shared_[index] : nullptr;
}

bool CellReader::IsEmpty(pugi::xml_node cell) const {
  if (TypeOfCell(cell) == "inlineStr") return TextOfRuns(ChildNamed(cell, "is")).empty();
  if (StoredValue(cell).empty()) return !LacksStoredValue(cell);
  const std::string* shared = TypeOfCell(cell) == "s" ? SharedText(cell) : nullptr;
  return shared != nullptr && shared->empty();
}

std::optional<std::string> CellReader::TextOf(pugi::xml_node cell) const {
  const std::string_view type = TypeOfCell(cell);
  if (type == "inlineStr") return TextOfRuns(ChildNamed(cell, "is"));
  const std::string_view value = StoredValue(cell);
  if (value.empty()) return LacksStoredValue(cell) ? "NA" : "";
  if (IsErrorCell(cell)) return "NA";
  if (type == "b") return value == "0" || value == "false" ? "FALSE" : "TRUE";
  if (type == "s") {
    const std::string* shared = SharedText(cell);
    return shared != nullptr ? std::optional(*shared) : std::nullopt;
  }
  const std::optional<double> number =
      type.empty() || type == "n" ? ParseNumber(value) : std::nullopt;
  if (!number) return OnOneLine(Unescaped(value));
  const size_t style = cell.attribute("s").as_uint();
  const bool is_date = style < is_date_style_.size() && is_date_style_[style];
  if (is_date) return DateText(*number - day_of_1970_);
  // Excel shows and compares 15 digits, so 0.7 + 0.1 is 0.8. A longer whole number may be an ID.
  return *number == std::floor(*number) ? std::string(value) : fmt::format("{:.15g}", *number);
}

std::string Unescaped(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    std::string units;  // Two in a row may be one character.
    while (const std::optional<uint16_t> unit = TakeEscape(text))
      units += {static_cast<char>(*unit >> 8), static_cast<char>(*unit & 0xFF)};
    if (!units.empty()) plain += DecodeText(units, "UTF-16BE");
    const std::string_view literal = text.substr(0, text.find("_x", 1));
    plain += literal;
    text.remove_prefix(literal.size());
  }
  return plain;
}

bool IsErrorCell(pugi::xml_node cell) { return TypeOfCell(cell) == "e"; }

bool LacksStoredValue(pugi::xml_node cell) {
  // A formula may well give empty text.
  const bool gives_text = TypeOfCell(cell) == "str" && !ChildNamed(cell, "v").empty();
  return !ChildNamed(cell, "f").empty() && StoredValue(cell).empty() && !gives_text;
}

}  // namespace boltzlab
