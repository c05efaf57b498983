// A table whose cells are tallied, but not yet coded. Every format fills one, so that all have the
// same rules and messages. It keeps one bit a cell, or two if any cell is missing.
#ifndef BOLTZLAB_CORE_IO_RAW_TABLE_H_
#define BOLTZLAB_CORE_IO_RAW_TABLE_H_

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/io/column_choice.h"

namespace boltzlab {

// What only the reader of a format knows.
struct TableOrigin {
  std::string name;              // Of the file.
  std::string format;            // For the first notice.
  std::string row_word = "row";  // What a record is called in the file.
  bool swapped = false;          // Whether the places of cells have the file's column first.
  size_t line_below_header = 0;  // 0 if there is none.
  // If the format has its own way to name a cell. It is given the name of the column.
  std::function<std::string(Place, const std::string&)> cell_name;
};

struct RawTable {
  // The text and the place of a row's cell in the column at some position.
  using CellAt = std::function<std::pair<std::string_view, Place>(size_t position)>;

  // A table that comes row by row: Choose, and then AddRow. `first` is the place of row[0].
  void Choose(std::vector<std::string> header);
  void AddRow(std::span<const std::string_view> row, Place first);
  // The part of AddRow that keeps more than a category: weights, labels and samples.
  void AddExtras(size_t row, size_t row_number, const CellAt& cell_at);

  // A table that comes variable by variable: AddColumn, and then ChooseAmongColumns.
  void AddColumn(std::string_view name, std::span<const std::string_view> texts, Place first);
  void ChooseAmongColumns();

  bool for_model() const { return !options.expected.empty(); }
  // "data.csv, line 3, column 2 ('age')".
  std::string CellName(Place place, const std::string& column) const;
  // Adds a remedy for a word that only the first row has, as that may belong to the header.
  std::vector<Remedy> OrAsHeader(const Label& label, std::vector<Remedy> remedies) const;
  // Throws InputError at the first cell of a label.
  [[noreturn]] void Refuse(const Column& column, const Label& label, std::string code,
                           std::string message, std::vector<Remedy> remedies) const;

  TableOrigin origin;
  const ReadOptions& options;
  ColumnChoice choice;
  // The low bit of what Tally::Add gave for each cell of the variables, and whether it is missing.
  Observations cells;
  std::vector<double> weights;
  std::vector<LabelColumn> labels;
  std::vector<size_t> row_numbers;  // Only with clusters.
  Diagnostics diagnostics;

  // Working state. Of the columns that are read before the choice, `held` has the cells of those
  // that it may need.
  size_t next_sampled = 0;
  std::vector<uint64_t> packed;  // The low bits of a record, and then those of its missing cells.
  std::vector<std::string> names;
  std::map<size_t, std::pair<std::vector<std::string>, Place>> held;
};

// The rest of the way: codes the columns, raises the doubts, and turns the cells into bits.
LabelledTable Finished(RawTable table);

// Refuses a table of this many rows and columns if it is past the limits.
void CheckSize(const std::string& source, size_t rows, size_t columns, const Limits& limits);

// Makes the rows of both matrices their columns.
void TransposeCells(Observations& cells);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_RAW_TABLE_H_
