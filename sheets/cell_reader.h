// What the cells of a workbook say, as text.
#ifndef BOLTZLAB_SHEETS_CELL_READER_H_
#define BOLTZLAB_SHEETS_CELL_READER_H_

#include <cstddef>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace boltzlab {

class CellReader {
 public:
  // The roots of three parts, of which the last two may be null.
  CellReader(pugi::xml_node workbook, pugi::xml_node shared_strings, pugi::xml_node styles);

  // On one line. "NA" for an error or a formula whose value is not stored, and none if the cell is
  // damaged.
  std::optional<std::string> TextOf(pugi::xml_node cell) const;
  // Without the work of TextOf.
  bool IsEmpty(pugi::xml_node cell) const;

 private:
  const std::string* SharedText(pugi::xml_node cell) const;

  std::vector<std::string> shared_;
  std::vector<bool> is_date_style_;
  double day_of_1970_;
};

// With each _xHHHH_ replaced by the character that it stands for.
std::string Unescaped(std::string_view text);

// Such as #DIV/0!.
bool IsErrorCell(pugi::xml_node cell);
bool LacksStoredValue(pugi::xml_node cell);

}  // namespace boltzlab

#endif  // BOLTZLAB_SHEETS_CELL_READER_H_
