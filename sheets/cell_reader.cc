#include "sheets/cell_reader.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "core/base/text.h"
#include "sheets/dates.h"
#include "sheets/xml_package.h"

namespace boltzlab {
namespace {

std::string OnOneLine(std::string text) {
  text = Join(Split(text, '\r'), "");
  std::ranges::replace(text, '\n', ' ');
  return std::string(Trim(text));
}

// A string is one piece or several runs, each in its own font. Phonetic guides are no part of it.
std::string TextOfRuns(pugi::xml_node string) {
  std::string text = ChildNamed(string, "t").text().get();
  for (const pugi::xml_node run : string) {
    if (HasLocalName(run, "r")) text += ChildNamed(run, "t").text().get();
  }
  return OnOneLine(ReplaceAll(text, "_x000D_", ""));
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
  if (type == "b") return value == "0" || value == "false" ? "FALSE" : "TRUE";
  if (type == "s") {
    const std::string* shared = SharedText(cell);
    return shared != nullptr ? std::optional(*shared) : std::nullopt;
  }
  const std::optional<double> number =
      type.empty() || type == "n" ? ParseNumber(value) : std::nullopt;
  if (!number) return OnOneLine(std::string(value));
  const size_t style = cell.attribute("s").as_uint();
  const bool is_date = style < is_date_style_.size() && is_date_style_[style];
  return is_date ? DateText(*number - day_of_1970_) : std::string(value);
}

bool LacksStoredValue(pugi::xml_node cell) {
  // A formula may well give empty text.
  const bool gives_text = TypeOfCell(cell) == "str" && !ChildNamed(cell, "v").empty();
  return !ChildNamed(cell, "f").empty() && StoredValue(cell).empty() && !gives_text;
}

}  // namespace boltzlab
