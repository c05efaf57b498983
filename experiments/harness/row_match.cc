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

RowMatch MatchRows(const Table& run, const Table& reference, const Names& keys) {
  RowMatch match;
  TableRow::Index unmatched;
  for (size_t r = 0; r < run.size(); ++r) {
    if (!unmatched.emplace(KeyTexts(run, r, keys), r).second) match.repeated.push_back(r);
  }
  for (size_t r = 0; r < reference.size(); ++r) {
    if (const auto found = unmatched.extract(KeyTexts(reference, r, keys))) {
      match.pairs.push_back({found.mapped(), r});
    } else {
      match.only_in_reference.push_back(r);
    }
  }
  for (const auto& [texts, row] : unmatched) match.only_in_run.push_back(row);
  std::ranges::sort(match.only_in_run);
  return match;
}

Table WithCompanion(const Table& table, const Table& companion, const Names& keys) {
  const Names shared = Among(keys, companion.columns());
  const Names added = Without(companion.columns(), table.columns());
  const TableRow::Index index = IndexRows(companion, shared);
  Names columns = table.columns();
  columns.insert(columns.end(), added.begin(), added.end());
  Table joined(columns);
  for (size_t r = 0; r < table.size(); ++r) {
    const auto found = index.find(KeyTexts(table, r, shared));
    Table::Row row = table.rows()[r];
    for (const std::string& column : added) {
      row.push_back(found == index.end() ? Cell() : companion.At(found->second, column));
    }
    joined.Add(std::move(row));
  }
  return joined;
}

}  // namespace boltzlab
