// A table of the public interface.
#include <set>
#include <utility>

#include "core/base/check.h"
#include "core/io/export.h"
#include "core/io/value.h"
#include "state.h"

namespace boltzlab {
namespace {

// cell_at(i) is cell i, counted row after row.
template <class CellAt>
DataTable TableOf(const std::vector<std::string>& variables, size_t cells, CellAt cell_at) {
  const size_t n = variables.size();
  Require(
      n > 0 && n <= Limits().variables && cells > 0 && cells <= Limits().cells && cells % n == 0,
      "Data: {} cells do not make rows of {} variables", cells, n);
  DataTable data;
  std::set<std::string> seen;
  for (const std::string& name : variables) {
    Require(!name.empty() && name == CleanText(name) && seen.insert(name).second,
            "Data: the name '{}' is empty, padded, repeated or not UTF-8", name);
    data.variables.push_back({name});
  }
  Observations& table = data.cells;
  table.values = BitMatrix(cells / n, n);
  for (size_t r = 0; r < table.rows(); ++r) {
    for (size_t c = 0; c < n; ++c) {
      const std::optional<bool> cell = cell_at(r * n + c);
      table.values.Set(r, c, cell.value_or(false));
      if (cell.has_value()) continue;
      if (table.complete()) table.missing = BitMatrix(table.rows(), n);
      table.missing.Set(r, c, true);
    }
  }
  return data;
}

}  // namespace

std::vector<uint8_t> Unpacked(const BitMatrix& bits) {
  std::vector<uint8_t> bytes(bits.rows() * bits.columns());
  for (size_t r = 0; r < bits.rows(); ++r)
    ForEachOne(bits.view().row(r), [&](size_t c) { bytes[r * bits.columns() + c] = 1; });
  return bytes;
}

Data::Data(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Data Data::Read(const std::string& path) { return Read(path, {}); }

Data Data::Read(const std::string& path, const Options& options) {
  return State::Of(ReadTable(RequestOf(options), FileSource(path)));
}

Data Data::FromColumns(const std::vector<Column>& columns, size_t rows, const Options& options) {
  return State::Of(ReadTable(RequestOf(options), FrameSource(columns, rows)));
}

Data::Data(const std::vector<std::string>& variables, const std::vector<std::optional<bool>>& cells)
    : Data(State::Of({TableOf(variables, cells.size(), [&](size_t i) { return cells[i]; })})) {}

Data Data::FromArray(const std::vector<std::string>& variables, size_t rows, const uint8_t* values,
                     const uint8_t* missing) {
  Require(values != nullptr && rows <= Limits().rows, "Data::FromArray: no values, or {} rows",
          rows);
  const size_t n = variables.size();
  const auto cell_at = [&](size_t i) -> std::optional<bool> {
    if (missing != nullptr && missing[i] != 0) return std::nullopt;
    Require(values[i] <= 1, "Data::FromArray: row {} of '{}' is {}, and must be 0 or 1", i / n,
            variables[i % n], values[i]);
    return values[i] == 1;
  };
  return State::Of({TableOf(variables, rows * n, cell_at)});
}

std::vector<std::string> Data::variables() const { return NamesOf(state_->variables); }

size_t Data::rows() const { return state_->cells.rows(); }

std::optional<bool> Data::at(size_t row, size_t variable) const {
  const Observations& cells = state_->cells;
  Require(row < cells.rows() && variable < cells.columns(), "Data::at: cell ({}, {}) of {} x {}",
          row, variable, cells.rows(), cells.columns());
  if (cells.IsMissing(row, variable)) return std::nullopt;
  return cells.values.Get(row, variable);
}

std::vector<uint8_t> Data::values() const { return Unpacked(state_->cells.values); }

std::vector<uint8_t> Data::missing() const {
  const Observations& cells = state_->cells;
  return cells.complete() ? std::vector<uint8_t>(rows() * cells.columns())
                          : Unpacked(cells.missing);
}

std::vector<std::string> Data::notices() const { return Notices(state_->diagnostics); }

std::vector<Data::Diagnostic> Data::diagnostics() const { return Published(state_->diagnostics); }

std::string Data::ToCsv(bool labels) const {
  return CsvHeader(state_->variables) + CsvRows(state_->variables, state_->cells, labels);
}

}  // namespace boltzlab
