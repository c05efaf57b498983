// A result as named columns: what the program writes as CSV, and the bindings make a data frame of.
#ifndef BOLTZLAB_CORE_IO_RESULT_TABLE_H_
#define BOLTZLAB_CORE_IO_RESULT_TABLE_H_

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

namespace boltzlab {

struct ResultColumn {
  std::string name;
  std::variant<std::vector<double>, std::vector<std::string>> cells;
};
using ResultTable = std::vector<ResultColumn>;

// Without rows. The columns of text come first.
ResultTable EmptyTable(const std::vector<std::string>& texts,
                       const std::vector<std::string>& numbers);
// To such a table.
void AddRow(ResultTable& table, const std::vector<std::string>& texts,
            const std::vector<double>& numbers);
size_t RowsOf(const ResultTable& table);
// The cells of the column of that name, which must be of that type.
const std::vector<double>& NumbersIn(const ResultTable& table, const std::string& column);
const std::vector<std::string>& TextsIn(const ResultTable& table, const std::string& column);
// At most `count` rows: those with the lowest keys, in the order of their keys.
ResultTable LowestRows(ResultTable table, const std::vector<double>& keys, size_t count);

// Numbers read back exactly, and NaN is NA.
std::string ToCsv(const ResultTable& table, bool header = true);
// For a terminal: in aligned columns, with three digits.
std::string ToAlignedText(const ResultTable& table);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_RESULT_TABLE_H_
