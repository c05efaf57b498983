#include "experiments/harness/row_match.h"

#include <algorithm>

#include "core/base/text.h"

namespace boltzlab {

Names Among(Names names, const Names& others) {
  std::erase_if(names, [&](const auto& name) { return std::ranges::count(others, name) == 0; });
  return names;
}

Names Without(Names names, const Names& others) {
  std::erase_if(names, [&](const auto& name) { return std::ranges::count(others, name) > 0; });
  return names;
}

Names KeyTexts(const Table& table, size_t row, const Names& keys) {
  Names texts;
  for (const std::string& key : keys) texts.push_back(table.Text(row, key));
  return texts;
}

std::string RowLabel(const Table& table, size_t row, const Names& keys) {
  Names parts;
  for (const std::string& key : keys) parts.push_back(key + "=" + table.Text(row, key));
  return Join(parts, ", ");
}

TableRow::Index IndexRows(const Table& table, const Names& keys) {
  TableRow::Index index;
  for (size_t r = 0; r < table.size(); ++r) index.emplace(KeyTexts(table, r, keys), r);
  return index;
}

std::vector<RowNumbers> GroupRows(const Table& table, const Names& keys) {
  std::map<Names, size_t> numbers;
  std::vector<RowNumbers> groups;
  for (size_t r = 0; r < table.size(); ++r) {
    const auto [entry, added] = numbers.try_emplace(KeyTexts(table, r, keys), groups.size());
    (added ? groups.emplace_back() : groups[entry->second]).push_back(r);
  }
  return groups;
}

Table WithColumn(Table table, const std::string& name,
                 const std::function<Cell(size_t row)>& cell) {
  if (table.Has(name)) return table;
  Names columns = table.columns();
  columns.push_back(name);
  Table wider(columns);
  for (Table::Row row : table.rows()) {
    row.push_back(cell(wider.size()));
    wider.Add(std::move(row));
  }
  return wider;
}

MatchedRows MatchRows(const Table& run, const Table& reference, const Names& keys) {
  const Table ours(run.columns());
  const Table theirs(reference.columns());
  MatchedRows match{ours, theirs, ours, theirs, ours};
  TableRow::Index unmatched;
  for (size_t r = 0; r < run.size(); ++r) {
    if (!unmatched.emplace(KeyTexts(run, r, keys), r).second) match.repeated.Add(run.rows()[r]);
  }
  for (size_t r = 0; r < reference.size(); ++r) {
    const auto found = unmatched.extract(KeyTexts(reference, r, keys));
    if (found) match.run.Add(run.rows()[found.mapped()]);
    (found ? match.reference : match.only_in_reference).Add(reference.rows()[r]);
  }
  for (const auto& [texts, row] : unmatched) match.only_in_run.Add(run.rows()[row]);
  return match;
}

}  // namespace boltzlab
