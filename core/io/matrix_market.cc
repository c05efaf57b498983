// Matrix Market, as coordinates or as an array. Entries come in any order, so those that are not
// zero are held until the end.
#include <algorithm>

#include "core/base/check.h"
#include "core/io/formats.h"
#include "core/io/records.h"

namespace boltzlab {
namespace {

struct SparseEntry {
  uint32_t row = 0;  // From 0.
  uint32_t column = 0;
  double value = 0;
};

struct SparseMatrix {
  size_t rows = 0;
  size_t columns = 0;
  std::vector<SparseEntry> entries;
};

// Transposed, if the options say so.
SparseMatrix ReadSparseMatrix(Input& text, const ReadOptions& options) {
  WordReader words(text, options.limits.line_bytes);
  std::string banner = Folded(words.FirstLine());
  std::vector<std::string_view> kind;
  SplitCells(banner, Separator::kSpaces, kind);
  kind.resize(5);
  const bool sparse = kind[2] == "coordinate";
  const bool pattern = sparse && kind[3] == "pattern";
  const bool symmetric = kind[4] == "symmetric";
  if (kind[1] != "matrix" || !(sparse || kind[2] == "array") ||
      !(symmetric || kind[4] == "general") ||
      !(pattern || IsListed(kind[3], "integer,unsigned-integer,real"))) {
    words.Refuse(
        "only general and symmetric matrices of integer, real or pattern entries are read");
  }
  constexpr size_t kLargest = size_t{1} << 53;
  const size_t rows = words.Whole("the number of rows", 1, kLargest);
  const size_t columns =
      words.Whole("the number of columns", symmetric ? rows : 1, symmetric ? rows : kLargest);
  SparseMatrix matrix{options.transpose ? columns : rows, options.transpose ? rows : columns};
  CheckSize(text.name(), matrix.rows, matrix.columns, options.limits);
  const size_t count = sparse      ? words.Whole("the number of entries", 0, kLargest)
                       : symmetric ? rows * (rows + 1) / 2
                                   : rows * columns;
  SparseEntry at;
  for (size_t i = 0; i < count; ++i) {
    if (sparse) {
      at.row = words.Whole("an entry's row", 1, rows) - 1;
      at.column = words.Whole("an entry's column", 1, columns) - 1;
    } else if (i > 0 && ++at.row == rows) {
      ++at.column;
      at.row = symmetric ? at.column : 0;
    }
    at.value = pattern ? 1 : words.Number("an entry");
    if (at.value == 0) continue;
    if (symmetric ? at.row != at.column : !options.transpose) matrix.entries.push_back(at);
    if (symmetric || options.transpose) matrix.entries.push_back({at.column, at.row, at.value});
  }
  if (!words.AtEnd())
    words.Refuse(fmt::format("more entries than the {} that were announced", count));
  return matrix;
}

}  // namespace

LabelledTable ReadMatrixMarket(Input& text, const ReadOptions& options) {
  auto [rows, columns, entries] = ReadSparseMatrix(text, options);
  std::ranges::sort(entries, {}, &SparseEntry::row);
  // Repeated entries add up. But a list of ones says only where they are, unless a threshold asks
  // how many there are.
  const bool adds =
      HasThreshold(options) ||
      std::ranges::any_of(entries, [](const SparseEntry& entry) { return entry.value != 1; });
  RawTable table{{text.name(), "Matrix Market", "row", options.transpose}, options};
  table.Choose(std::vector<std::string>(columns));
  size_t repeats = 0;
  std::vector<double> numbers;
  NumberCells cells;
  auto entry = entries.begin();
  for (size_t row = 0; row < rows; ++row) {
    numbers.assign(columns, 0);
    for (; entry != entries.end() && entry->row == row; ++entry) {
      double& number = numbers[entry->column];
      repeats += number != 0 ? 1 : 0;
      number = adds ? number + entry->value : 1;
    }
    table.AddRow(cells.Of(numbers), {row + 1, 1});
  }
  if (repeats > 0) table.origin.format += fmt::format("; repeated entries merged: {}", repeats);
  return Finished(std::move(table));
}

}  // namespace boltzlab
