#include "core/data/data_table.h"

#include <cmath>

namespace boltzlab {
namespace {

void ForgetIfEmpty(BitMatrix& missing) {
  for (size_t r = 0; r < missing.rows(); ++r) {
    if (missing.RowSum(r) > 0) return;
  }
  missing = {};
}

}  // namespace

std::vector<std::string> NamesOf(std::span<const Variable> variables) {
  std::vector<std::string> names;
  for (const Variable& variable : variables) names.push_back(variable.name);
  return names;
}

Observations Observations::Rows(std::span<const size_t> indices) const {
  Observations picked{values.Rows(indices), complete() ? BitMatrix() : missing.Rows(indices)};
  ForgetIfEmpty(picked.missing);
  for (const size_t row : indices) {
    if (weighted()) picked.weights.push_back(weights[row]);
    if (clustered()) picked.clusters.push_back(clusters[row]);
  }
  return picked;
}

void Observations::KeepColumns(std::span<const size_t> indices) {
  values.KeepColumns(indices);
  if (!complete()) missing.KeepColumns(indices);
  ForgetIfEmpty(missing);
}

Observations Observations::CompleteRows() const {
  std::vector<size_t> kept;
  for (size_t r = 0; r < rows(); ++r) {
    if (MissingIn(r) == 0) kept.push_back(r);
  }
  return Rows(kept);
}

Observations Observations::WithoutBlankRows() const {
  std::vector<size_t> kept;
  for (size_t r = 0; r < rows(); ++r) {
    if (MissingIn(r) < columns()) kept.push_back(r);
  }
  return Rows(kept);
}

double ColumnCounts::log_odds() const {
  return std::log((static_cast<double>(ones) + 0.5) / (static_cast<double>(zeros) + 0.5));
}

std::vector<ColumnCounts> CountColumns(const Observations& cells) {
  std::vector<ColumnCounts> counts(cells.columns(), {.zeros = cells.rows()});
  for (size_t r = 0; r < cells.rows(); ++r) {
    ForEachOne(cells.values.view().row(r), [&](size_t c) { ++counts[c].ones; });
  }
  for (size_t r = 0; r < cells.missing.rows(); ++r) {
    ForEachOne(cells.missing.view().row(r), [&](size_t c) { --counts[c].zeros; });
  }
  for (ColumnCounts& column : counts) column.zeros -= column.ones;
  return counts;
}

}  // namespace boltzlab
