// A tidy table: named columns, and rows in a fixed order. It is what studies produce, and all
// that claims, figures and checks read. As CSV, its numbers round-trip exactly.
#ifndef BOLTZLAB_EXPERIMENTS_HARNESS_TABLE_H_
#define BOLTZLAB_EXPERIMENTS_HARNESS_TABLE_H_

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace boltzlab {

// A number or a text. The empty text means "does not apply".
class Cell {
 public:
  Cell() = default;
  // NOLINTBEGIN(google-explicit-constructor): rows are written as lists of plain values.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Cell(Number number) : is_number_(true), number_(static_cast<double>(number)) {}
  Cell(std::string text) : text_(std::move(text)) {}
  Cell(std::string_view text) : text_(text) {}
  Cell(const char* text) : text_(text) {}
  // NOLINTEND(google-explicit-constructor)

  bool is_number() const { return is_number_; }
  double number() const;     // Throws if it is text.
  std::string text() const;  // A number in the fewest digits that read back as itself.

  bool operator==(const Cell&) const = default;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(is_number_);
    is_number_ ? archive(number_) : archive(text_);
  }

 private:
  bool is_number_ = false;
  double number_ = 0;
  std::string text_;
};

bool IsFinite(const Cell& cell);

class Table {
 public:
  using Row = std::vector<Cell>;
  using Condition = std::pair<std::string_view, Cell>;

  Table() = default;
  explicit Table(std::vector<std::string> columns) : columns_(std::move(columns)) {}

  // experiments/run/read_table.h reads it back.
  std::string ToCsv() const;

  const std::vector<std::string>& columns() const { return columns_; }
  const std::vector<Row>& rows() const { return rows_; }
  size_t size() const { return rows_.size(); }
  bool empty() const { return rows_.empty(); }
  bool Has(std::string_view column) const;

  void Add(Row row);
  void Append(const Table& more);

  const Cell& At(size_t row, std::string_view column) const { return rows_.at(row)[Index(column)]; }
  Cell& At(size_t row, std::string_view column) { return rows_.at(row)[Index(column)]; }
  double Number(size_t row, std::string_view column) const { return At(row, column).number(); }
  std::string Text(size_t row, std::string_view column) const { return At(row, column).text(); }

  // The rows that meet every condition.
  Table Where(std::initializer_list<Condition> conditions) const;
  std::vector<double> Numbers(std::string_view column) const;
  // In order of first appearance.
  std::vector<Cell> Distinct(std::string_view column) const;

  bool operator==(const Table&) const = default;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(columns_, rows_);
  }

 private:
  size_t Index(std::string_view column) const;

  std::vector<std::string> columns_;
  std::vector<Row> rows_;
};

// By name, without ".csv".
using Tables = std::map<std::string, Table>;

// A value that is a mean over random draws, which another seed reproduces only within its error.
struct Estimate {
  std::string column;
  // The columns with its standard error and its number of draws. Without them, the draws are the
  // rows that differ only in the key `replicate`.
  std::string se_column;
  std::string count_column;
  // The least spread to assume, for values so coarse that a few draws may all agree.
  double least_sd = 0;
  // A column to subtract first, which takes away the noise that the two share.
  std::string baseline;
  // If positive, values above this are compared by their ratios.
  double relative_above = 0;
};

// A row, from which an invariant can reach others of its table.
class TableRow {
 public:
  using Index = std::map<std::vector<std::string>, size_t>;  // Rows by the texts of their keys.

  TableRow(const Table& table, const std::vector<std::string>& keys, const Index& index, size_t row)
      : table_(&table), keys_(&keys), index_(&index), row_(row) {}

  double operator[](std::string_view column) const { return table_->Number(row_, column); }
  bool Is(std::string_view column, const Cell& value) const {
    return table_->At(row_, column) == value;
  }
  // The row with the same keys but for these, if there is one.
  std::optional<TableRow> With(std::initializer_list<Table::Condition> changes) const;

 private:
  const Table* table_;
  const std::vector<std::string>* keys_;
  const Index* index_;
  size_t row_;
};

// What holds on any seed: `measure` is at most `limit` in each row for which it has a value.
struct Invariant {
  std::string column;  // That which a failure is counted under.
  std::string what;    // Names the measure: "the gap between CD and exact likelihood".
  double limit = 0;    // Positive.
  std::function<std::optional<double>(const TableRow&)> measure;
};

// A column whose mean over the whole table is much the same on any seed.
struct RoughColumn {
  std::string column;
  double factor = 0;  // By which a size may differ; 0 for a share.
};

// A flag, or another value from 0 to 1.
inline RoughColumn AsShare(std::string column) { return {std::move(column)}; }
// A standard error, or another value that is compared by its ratios.
inline RoughColumn AsSize(std::string column, double factor = 3) {
  return {std::move(column), factor};
}

// Columns that only a run with the same seed is held to, and why.
struct Exemption {
  std::vector<std::string> columns;
  std::string reason;
};

// What a table holds, and so how two runs of it are compared. Each column is in `keys`,
// `estimates`, `constants`, `rough`, `findings` or `exempt`, and a test sees to that.
struct TableSchema {
  std::string name;
  std::vector<std::string> columns;
  std::vector<std::string> keys;  // They identify a row, and do not depend on the seed.
  std::vector<Estimate> estimates;
  std::vector<std::string> constants;  // Values that do not depend on the seed.
  // Rows of one replicate are taken to share their random draws, unless they differ in these keys.
  std::vector<std::string> independent;
  // Each entry lists the keys that name an arm, such as a method. Arms see the same data, so each
  // is also measured against the others.
  std::vector<std::vector<std::string>> arms;
  // A table with fewer keys, whose other columns the estimates and invariants may use as their own.
  std::string companion;
  std::vector<Invariant> invariants;
  std::vector<RoughColumn> rough;
  std::vector<std::string> findings;  // Values that follow from the run's other tables.
  std::vector<Exemption> exempt;
  // Whether a run may add replicates until it can decide, so that its rows depend on the seed.
  bool sequential = false;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_EXPERIMENTS_HARNESS_TABLE_H_
