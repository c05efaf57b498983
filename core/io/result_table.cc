#include "core/io/result_table.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/check.h"
#include "core/base/registry.h"
#include "core/io/records.h"

namespace boltzlab {
namespace {

using ResultNumbers = std::vector<double>;
using ResultTexts = std::vector<std::string>;

void AppendCell(const ResultColumn& column, size_t row, std::string& csv) {
  if (const auto* texts = std::get_if<ResultTexts>(&column.cells)) {
    csv += CsvCell((*texts)[row]);
  } else if (const double number = std::get<ResultNumbers>(column.cells)[row]; std::isnan(number)) {
    csv += "NA";
  } else {
    std::array<char, 32> digits{};
    csv.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
  }
}

// The name, and then the cells. A terminal would obey a control character.
ResultTexts ShownCells(const ResultColumn& column) {
  ResultTexts shown = {column.name};
  if (const auto* texts = std::get_if<ResultTexts>(&column.cells)) {
    shown.insert(shown.end(), texts->begin(), texts->end());
  } else {
    for (const double number : std::get<ResultNumbers>(column.cells))
      shown.push_back(std::isnan(number)       ? "NA"
                      : std::abs(number) < 100 ? fmt::format("{:.3g}", number)
                                               : fmt::format("{:.0f}", number));
  }
  for (std::string& cell : shown)
    std::ranges::replace_if(cell, [](unsigned char letter) { return letter < ' '; }, ' ');
  return shown;
}

}  // namespace

ResultTable EmptyTable(const ResultTexts& texts, const ResultTexts& numbers) {
  ResultTable table;
  for (const std::string& name : texts) table.push_back({name, ResultTexts()});
  for (const std::string& name : numbers) table.push_back({name, ResultNumbers()});
  return table;
}

void AddRow(ResultTable& table, const ResultTexts& texts, const ResultNumbers& numbers) {
  Require(texts.size() + numbers.size() == table.size(), "AddRow: {} cells for {} columns",
          texts.size() + numbers.size(), table.size());
  auto column = table.begin();
  for (const std::string& text : texts) std::get<ResultTexts>(column++->cells).push_back(text);
  for (const double number : numbers) std::get<ResultNumbers>(column++->cells).push_back(number);
}

size_t RowsOf(const ResultTable& table) {
  if (table.empty()) return 0;
  return std::visit([](const auto& cells) { return cells.size(); }, table[0].cells);
}

const ResultNumbers& NumbersIn(const ResultTable& table, const std::string& column) {
  return std::get<ResultNumbers>(RowNamed(std::span(table), column).cells);
}

const ResultTexts& TextsIn(const ResultTable& table, const std::string& column) {
  return std::get<ResultTexts>(RowNamed(std::span(table), column).cells);
}

ResultTable LowestRows(ResultTable table, const ResultNumbers& keys, size_t count) {
  std::vector<size_t> rows(keys.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, [&](size_t r) { return keys[r]; });
  rows.resize(std::min(count, rows.size()));
  const auto pick = [&](auto& cells) {
    const auto all = std::exchange(cells, {});
    for (const size_t r : rows) cells.push_back(all.at(r));
  };
  for (ResultColumn& column : table) std::visit(pick, column.cells);
  return table;
}

std::string ToCsv(const ResultTable& table, bool header) {
  const auto after = [&](const ResultColumn& column) {
    return &column == &table.back() ? '\n' : ',';
  };
  std::string csv;
  for (const ResultColumn& column : table)
    csv += header ? CsvCell(column.name) + after(column) : "";
  for (size_t r = 0, rows = RowsOf(table); r < rows; ++r) {
    for (const ResultColumn& column : table) {
      AppendCell(column, r, csv);
      csv += after(column);
    }
  }
  return csv;
}

std::string ToAlignedText(const ResultTable& table) {
  ResultTexts lines(RowsOf(table) + 1);
  for (const ResultColumn& column : table) {
    const ResultTexts shown = ShownCells(column);
    const size_t width = std::ranges::max(shown, {}, &std::string::size).size();
    for (size_t r = 0; r < lines.size(); ++r)
      lines[r] += &column == &table.back() ? shown[r] : fmt::format("{:<{}}  ", shown[r], width);
  }
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

}  // namespace boltzlab
