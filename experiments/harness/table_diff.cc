#include "experiments/harness/table_diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "experiments/harness/row_match.h"

namespace boltzlab {
namespace {

// Of the numbers among the cells, or else the first text.
Cell MeanCell(const Table& table, const std::vector<size_t>& rows, const std::string& column) {
  const Cell& first = table.At(rows[0], column);
  double sum = 0;
  double count = 0;
  bool constant = true;
  for (const size_t row : rows) {
    const Cell& cell = table.At(row, column);
    constant = constant && cell == first;
    sum += cell.is_number() ? cell.number() : 0;
    count += cell.is_number() ? 1 : 0;
  }
  return constant || count == 0 ? first : Cell(sum / count);
}

Table MeansOverReplicates(const Table& table, const Names& keys) {
  std::map<Names, std::vector<size_t>> groups;
  for (size_t r = 0; r < table.size(); ++r) groups[KeyTexts(table, r, keys)].push_back(r);
  Table means(Without(table.columns(), {kReplicateKey}));
  for (const auto& [texts, rows] : groups) {
    Table::Row row;
    for (const std::string& column : means.columns()) row.push_back(MeanCell(table, rows, column));
    means.Add(std::move(row));
  }
  return means;
}

Names LevelsOf(const Table& table, const std::string& key) {
  std::set<std::string> levels;
  for (size_t r = 0; r < table.size(); ++r) levels.insert(table.Text(r, key));
  return {levels.begin(), levels.end()};
}

void RenameReplacedLevels(const Names& keys, Table& before, const Table& after, TableDiff& diff) {
  for (const std::string& key : keys) {
    const Names gone = Without(LevelsOf(before, key), LevelsOf(after, key));
    const Names come = Without(LevelsOf(after, key), LevelsOf(before, key));
    if (gone.size() != 1 || come.size() != 1) continue;
    diff.renamed.push_back(fmt::format("{0}={1} is set beside {0}={2}", key, gone[0], come[0]));
    for (size_t r = 0; r < before.size(); ++r) {
      if (before.Text(r, key) == gone[0]) before.At(r, key) = come[0];
    }
  }
}

RowMatch MatchByPlace(const Table& after, const Table& before) {
  RowMatch match;
  for (size_t r = 0; r < std::max(after.size(), before.size()); ++r) {
    if (r < std::min(after.size(), before.size())) {
      match.pairs.push_back({r, r});
    } else {
      (r < after.size() ? match.only_in_run : match.only_in_reference).push_back(r);
    }
  }
  return match;
}

ColumnChange ChangeIn(const std::string& column, const Table& before, const Table& after,
                      const std::vector<RowPair>& pairs, const Names& keys) {
  double scale = 0;
  for (const RowPair pair : pairs) {
    for (const Cell* cell : {&before.At(pair.reference, column), &after.At(pair.run, column)}) {
      if (IsFinite(*cell)) scale = std::max(scale, std::abs(cell->number()));
    }
  }
  ColumnChange change{column};
  for (const RowPair pair : pairs) {
    const Cell& was = before.At(pair.reference, column);
    const Cell& now = after.At(pair.run, column);
    if (was == now || was.text() == now.text()) continue;
    // The constant keeps a column of rounding errors from heading the list.
    const double size =
        IsFinite(was) && IsFinite(now) ? std::abs(now.number() - was.number()) / (scale + 1e-6) : 1;
    if (change.rows++ > 0 && size <= change.size) continue;
    const std::string row =
        keys.empty() ? fmt::format("row {}", pair.run + 1) : RowLabel(after, pair.run, keys);
    change = {column, change.rows, row, was, now, size};
  }
  return change;
}

}  // namespace

bool TableDiff::empty() const {
  return rows_removed + rows_added == 0 && columns_removed.empty() && columns_added.empty() &&
         renamed.empty() && changes.empty();
}

TableDiff DiffTables(const TableSchema& schema, const Table& before, const Table& after,
                     bool means) {
  const Names shared = Among(before.columns(), after.columns());
  Names keys = Among(schema.keys, shared);
  const Names levels = Without(keys, {kReplicateKey});
  TableDiff diff{.table = schema.name,
                 .means = means && levels != keys,
                 .columns_removed = Without(before.columns(), shared),
                 .columns_added = Without(after.columns(), shared)};
  const Names values = Without(shared, keys);
  if (diff.means) keys = levels;
  Table was = diff.means ? MeansOverReplicates(before, keys) : before;
  const Table now = diff.means ? MeansOverReplicates(after, keys) : after;
  RenameReplacedLevels(levels, was, now, diff);

  const RowMatch match = keys.empty() ? MatchByPlace(now, was) : MatchRows(now, was, keys);
  diff.rows_in_both = match.pairs.size();
  diff.rows_removed = match.only_in_reference.size();
  diff.rows_added = match.only_in_run.size() + match.repeated.size();
  for (const std::string& column : values) {
    ColumnChange change = ChangeIn(column, was, now, match.pairs, keys);
    if (change.rows > 0) diff.changes.push_back(std::move(change));
  }
  std::ranges::stable_sort(diff.changes, std::greater(), &ColumnChange::size);
  return diff;
}

}  // namespace boltzlab
