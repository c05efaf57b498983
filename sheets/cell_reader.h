// What the cells of a workbook say, as text.
#ifndef BOLTZLAB_SHEETS_CELL_READER_H_
#define BOLTZLAB_SHEETS_CELL_READER_H_

#include <cstddef>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <vector>

namespace boltzlab {

class CellReader {
 public:
  // The roots of three parts, of which the last two may be null.
  CellReader(pugi::xml_node workbook, pugi::xml_node shared_strings, pugi::xml_node styles);

  // On one line. "NA" for a formula whose value is not stored, and none if the cell is damaged.
  std::optional<std::string> TextOf(pugi::xml_node cell) const;
  // Without the work of TextOf.
  bool IsEmpty(pugi::xml_node cell) const;

 private:
  const std::string* SharedText(pugi::xml_node cell) const;

  std::vector<std::string> shared_;
  std::vector<bool> is_date_style_;
  double day_of_1970_;
};

bool LacksStoredValue(pugi::xml_node cell);

}  // namespace boltzlab

#endif  // BOLTZLAB_SHEETS_CELL_READER_H_
