#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/base/check.h"
#include "core/data/weight_kinds.h"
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

// `bits` has the shape of `cells`, or no rows.
std::vector<uint8_t> Unpacked(const BitMatrix& bits, const Observations& cells) {
  std::vector<uint8_t> bytes(cells.rows() * cells.columns());
  for (size_t r = 0; r < bits.rows(); ++r) {
    ForEachOne(bits.view().row(r), [&](size_t c) { bytes[r * cells.columns() + c] = 1; });
  }
  return bytes;
}

// The kind of the table's weights. Real counts nearly always have a row that was seen once, and
// population weights have none, so taking those for counts gets a warning.
WeightOptions KindOfWeights(DataTable& table, const Data::Options& options) {
  WeightOptions how;
  const std::vector<double>& weights = table.cells.weights;
  const auto is_whole = [](double weight) { return weight == std::floor(weight); };
  if (options.weight_kind && *options.weight_kind != how.kind) return {*options.weight_kind};
  if (!options.whole_weights_count || weights.empty() || !std::ranges::all_of(weights, is_whole))
    return how;
  if (std::ranges::count(weights, 1.0) == 0) {
    table.diagnostics.push_back(
        Warning("count-weights", "the weights are taken for counts of rows, though none is 1",
                {{"weight-kind", "survey", "if they are population weights"}}));
  }
  return {"counts"};
}

}  // namespace

std::shared_ptr<const Data::State> Data::State::Of(LabelledTable table, const Options& options) {
  auto state = std::make_shared<State>(State{std::move(table.data)});
  const std::vector<size_t> source_rows = ApplyWeights(*state, KindOfWeights(*state, options));
  if (options.by.empty()) return state;
  state->by = table.labels[0].name;
  GroupLabels labels{std::move(table.labels[0].cells)};
  if (!options.paired.empty()) labels.paired = std::move(table.labels[1].cells);
  state->groups = ForCopiedRows(labels, source_rows);
  return state;
}

Data::Data(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Data Data::Read(const std::string& path) { return Read(path, {}); }

Data Data::Read(const std::string& path, const Options& options) {
  return Data(State::Of(ReadLabelled(Input::FromFile(path), ReadOptionsOf(options)), options));
}

Data Data::FromColumns(const std::vector<Column>& columns, size_t rows, const Options& options) {
  return Data(State::Of(ReadFrame(FrameOf(columns, rows), ReadOptionsOf(options)), options));
}

Data::Data(const std::vector<std::string>& variables, const std::vector<std::optional<bool>>& cells)
    : Data(std::make_shared<State>(
          State{TableOf(variables, cells.size(), [&](size_t i) { return cells[i]; })})) {}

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
  return Data(std::make_shared<State>(State{TableOf(variables, rows * n, cell_at)}));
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

std::vector<uint8_t> Data::values() const { return Unpacked(state_->cells.values, state_->cells); }

std::vector<uint8_t> Data::missing() const {
  return Unpacked(state_->cells.missing, state_->cells);
}

std::vector<std::string> Data::notices() const { return Notices(state_->diagnostics); }

std::vector<Data::Diagnostic> Data::diagnostics() const { return Published(state_->diagnostics); }

std::string Data::ToCsv(bool labels) const {
  return CsvHeader(state_->variables) + CsvRows(state_->variables, state_->cells, labels);
}

}  // namespace boltzlab
