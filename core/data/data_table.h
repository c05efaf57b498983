// A person's binary table: named variables, how their labels became bits, and which cells are
// missing.
#ifndef BOLTZLAB_CORE_DATA_DATA_TABLE_H_
#define BOLTZLAB_CORE_DATA_DATA_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/diagnostic.h"
#include "core/data/bit_matrix.h"

namespace boltzlab {

// Either two labels, or a threshold: a number at or above it is 1.
struct Coding {
  std::string zero = "0";
  std::string one = "1";
  std::optional<double> threshold;
  // Further values that the person declared to be 0, 1 or missing. They overrule the threshold.
  std::vector<std::string> also_zero;
  std::vector<std::string> also_one;
  std::vector<std::string> missing;

  // Whether the bits mean the same, however they were spelled.
  bool operator==(const Coding& other) const {
    return zero == other.zero && one == other.one && threshold == other.threshold;
  }
};

struct Variable {
  std::string name;
  std::optional<Coding> coding;  // A hand-written model may leave it open.

  bool operator==(const Variable&) const = default;
};

std::vector<std::string> NamesOf(std::span<const Variable> variables);

// Rows in which some cells may be unknown.
struct Observations {
  BitMatrix values;             // 0 where a cell is missing.
  BitMatrix missing;            // The same shape, or no rows at all if every cell is known.
  std::vector<double> weights;  // Positive, and one for each row; empty if all rows count alike.
  // Rows of one number, such as those of one person, may depend on each other. Empty if all rows
  // are independent.
  std::vector<uint32_t> clusters;

  size_t rows() const { return values.rows(); }
  size_t columns() const { return values.columns(); }
  bool complete() const { return missing.rows() == 0; }
  bool weighted() const { return !weights.empty(); }
  bool clustered() const { return !clusters.empty(); }
  bool IsMissing(size_t row, size_t column) const {
    return !complete() && missing.Get(row, column);
  }
  size_t MissingIn(size_t row) const { return complete() ? 0 : missing.RowSum(row); }

  // As BitMatrix::Rows and BitMatrix::KeepColumns.
  Observations Rows(std::span<const size_t> indices) const;
  void KeepColumns(std::span<const size_t> indices);
  Observations CompleteRows() const;
  // A row with no known cell says nothing, and must not count as a row.
  Observations WithoutBlankRows() const;

  bool operator==(const Observations&) const = default;
};

// The known cells of a column.
struct ColumnCounts {
  size_t zeros = 0;
  size_t ones = 0;

  bool constant() const { return zeros == 0 || ones == 0; }
  // With half a row added to both sides, so that it is finite.
  double log_odds() const;
};

std::vector<ColumnCounts> CountColumns(const Observations& cells);

struct DataTable {
  std::vector<Variable> variables;
  Observations cells;
  // Every choice that was made in reading it, for the person to check.
  Diagnostics diagnostics;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_DATA_DATA_TABLE_H_
