#include "experiments/run/read_table.h"

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/read.h"
#include "core/io/records.h"

namespace boltzlab {

Table ReadTable(Input input) {
  Lines lines(input, Limits().line_bytes, Whitespace::kKeep);
  Record record;
  std::vector<std::string_view> cells;
  const auto next = [&] {
    if (!lines.NextRecord(record)) return false;
    SplitCells(record.text, Separator::kComma, cells, Whitespace::kKeep);
    return true;
  };
  if (!next()) throw InputError("{} is empty", input.name());
  Table table(std::vector<std::string>(cells.begin(), cells.end()));
  while (next()) {
    if (cells.size() != table.columns().size()) {
      throw InputError("{}, row {}: {} cells under {} columns", input.name(), table.size() + 1,
                       cells.size(), table.columns().size());
    }
    Table::Row row;
    for (const std::string_view cell : cells) {
      const std::optional<double> number = ParseNumber(cell);
      row.push_back(number ? Cell(*number) : Cell(cell));
    }
    table.Add(std::move(row));
  }
  return table;
}

Table ReadTable(const std::filesystem::path& file) {
  std::error_code ignored;
  const bool is_packed = !exists(file, ignored) && HasTable(file);
  return ReadTable(is_packed ? Decoded(Input::FromFile(file.string() + ".gz"))
                             : Input::FromFile(file));
}

bool HasTable(const std::filesystem::path& file) {
  std::error_code ignored;
  return exists(file, ignored) || std::filesystem::exists(file.string() + ".gz", ignored);
}

Table ReadRunTable(const std::filesystem::path& folder, const std::string& name) {
  return ReadTable(folder / "tables" / (name + ".csv"));
}

}  // namespace boltzlab
