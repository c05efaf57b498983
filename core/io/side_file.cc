#include "core/io/side_file.h"

#include <algorithm>

#include "core/io/read.h"
#include "core/io/sample.h"

namespace boltzlab {

std::vector<TextRow> ReadSideFile(Input input, const std::string& encoding,
                                  const std::function<bool(const std::string&)>& is_name) {
  input = Decoded(std::move(input), encoding);
  Lines lines(input, Limits().line_bytes);
  std::vector<Record> records = ReadSample(lines);
  const Separator separator = SniffSeparator(records);
  for (Record record; lines.NextRecord(record);) records.push_back(record);
  std::vector<TextRow> rows;
  size_t width = 0;
  std::vector<std::string_view> cells;
  for (Record& record : records) {
    const bool remark = IsRemark(record.text) || record.text.starts_with('#');
    SplitCells(record.text, separator, cells);
    TextRow row{record.line};
    for (const std::string_view cell : cells) {
      if (!row.cells.emplace_back(CleanText(cell)).empty()) row.used = row.cells.size();
    }
    if (row.used == 0 || (remark && !is_name(row.cells[0]))) continue;
    width = std::max(width, row.used);
    rows.push_back(std::move(row));
  }
  // Separators at either end, as in Markdown, make columns that are empty throughout.
  const bool padded =
      std::ranges::all_of(rows, [](const TextRow& row) { return row.cells[0].empty(); });
  for (TextRow& row : rows) {
    row.cells.resize(std::min(row.cells.size(), width));
    if (padded) row.cells.erase(row.cells.begin());
    if (padded) --row.used;
  }
  // A title names no variable, and has one cell, or a header below it that names none either.
  const auto named = std::ranges::find_if(
      rows, [&](const TextRow& row) { return std::ranges::any_of(row.cells, is_name); });
  if (named == rows.end()) return rows;
  auto first = rows.begin();
  while (first != named &&
         (first->used == 1 || (first + 1 != named &&
                               (first->used != first[1].used || first->line + 1 < first[1].line))))
    ++first;
  rows.erase(rows.begin(), first);
  return rows;
}

}  // namespace boltzlab
