#include "experiments/harness/table.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/base/text.h"

namespace boltzlab {
namespace {

std::string Quoted(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  return '"' + ReplaceAll(text, "\"", "\"\"") + '"';
}

}  // namespace

double Cell::number() const {
  if (!is_number_) throw InputError("'{}' stands where a number should", text_);
  return number_;
}

std::string Cell::text() const { return is_number_ ? fmt::format("{}", number_) : text_; }

bool IsFinite(const Cell& cell) { return cell.is_number() && std::isfinite(cell.number()); }

std::string Table::ToCsv() const {
  std::string csv;
  const auto write = [&](const Row& row) {
    for (size_t c = 0; c < row.size(); ++c) {
      csv += Quoted(row[c].text());
      csv += c + 1 < row.size() ? ',' : '\n';
    }
  };
  write({columns_.begin(), columns_.end()});
  std::ranges::for_each(rows_, write);
  return csv;
}

bool Table::Has(std::string_view column) const { return std::ranges::count(columns_, column) > 0; }

size_t Table::Index(std::string_view column) const {
  const auto found = std::ranges::find(columns_, column);
  if (found == columns_.end()) {
    throw InputError("no column '{}' among {}", column, Join(columns_, ", "));
  }
  return found - columns_.begin();
}

void Table::Add(Row row) {
  Require(row.size() == columns_.size(), "a row of {} cells for the columns {}", row.size(),
          columns_.size());
  rows_.push_back(std::move(row));
}

void Table::Append(const Table& more) {
  Require(more.columns_ == columns_, "cannot append rows of {} to rows of {}",
          Join(more.columns_, ","), Join(columns_, ","));
  rows_.insert(rows_.end(), more.rows_.begin(), more.rows_.end());
}

Table Table::Where(std::initializer_list<Condition> conditions) const {
  std::vector<std::pair<size_t, const Cell*>> wanted;
  for (const auto& [column, value] : conditions) wanted.emplace_back(Index(column), &value);
  Table found(columns_);
  for (const Row& row : rows_) {
    const auto meets = [&](const auto& want) { return row[want.first] == *want.second; };
    if (std::ranges::all_of(wanted, meets)) found.rows_.push_back(row);
  }
  return found;
}

std::vector<double> Table::Numbers(std::string_view column) const {
  const size_t index = Index(column);
  std::vector<double> numbers;
  for (const Row& row : rows_) numbers.push_back(row[index].number());
  return numbers;
}

std::vector<Cell> Table::Distinct(std::string_view column) const {
  const size_t index = Index(column);
  std::vector<Cell> distinct;
  for (const Row& row : rows_) {
    if (std::ranges::find(distinct, row[index]) == distinct.end()) distinct.push_back(row[index]);
  }
  return distinct;
}

std::optional<TableRow> TableRow::With(std::initializer_list<Table::Condition> changes) const {
  std::vector<std::string> wanted;
  for (const std::string& key : *keys_) {
    const auto* change = std::ranges::find(changes, key, &Table::Condition::first);
    wanted.push_back(change == changes.end() ? table_->Text(row_, key) : change->second.text());
  }
  const auto found = index_->find(wanted);
  if (found == index_->end()) return std::nullopt;
  return TableRow(*table_, *keys_, *index_, found->second);
}

}  // namespace boltzlab
