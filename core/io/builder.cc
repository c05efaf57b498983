#include "core/io/builder.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/base/check.h"
#include "core/io/column_choice.h"
#include "core/io/value.h"
#include "core/kernels/cooccurrence.h"

namespace boltzlab {
namespace {

BitMatrix Transposed(const BitMatrix& matrix) {
  BitMatrix transposed(matrix.columns(), matrix.rows());
  TransposeBits(matrix.view(), transposed.mutable_view().data, transposed.view().words());
  return transposed;
}

// Packs cell_at(0), cell_at(1), ... into the single row of `record`.
template <class CellAt>
void Pack(Observations& record, CellAt cell_at) {
  for (size_t first = 0; first < record.columns(); first += 64) {
    uint64_t values = 0;
    uint64_t missing = 0;
    for (size_t c = first; c < std::min(first + 64, record.columns()); ++c) {
      const auto cell = static_cast<uint64_t>(cell_at(c));
      values |= (cell & 1) << (c - first);
      missing |= (cell >> 1) << (c - first);
    }
    record.values.mutable_view().data[first / 64] = values;
    record.missing.mutable_view().data[first / 64] = missing;
  }
}

void Flip(const BitMatrix& mask, Observations& cells) {
  for (size_t r = 0; r < cells.rows(); ++r) {
    const std::span<uint64_t> row = cells.values.mutable_view().row(r);
    for (size_t w = 0; w < row.size(); ++w) {
      row[w] ^= mask.view().data[w] & ~(cells.complete() ? 0 : cells.missing.view().row(r)[w]);
    }
  }
}

}  // namespace

void CheckSize(const std::string& source, size_t rows, size_t columns, const Limits& limits) {
  if (rows > limits.rows) {
    throw InputError("{} has more rows than the limit of {}", source, limits.rows);
  }
  if (columns > limits.columns) {
    throw InputError(Diagnostic{
        .code = "too-wide",
        .message = fmt::format("{} has more columns than the limit of {}", source, limits.columns),
        .remedies = {{"transpose", "", "if they are rows"}}});
  }
  if (rows * columns > limits.cells) {
    throw InputError("{} has more cells than the limit of {}", source, limits.cells);
  }
}

void NumberCells::Clear() {
  std::ranges::fill(cells_, "0");
  texts_.clear();
}

void NumberCells::Set(size_t column, double number) {
  if (number >= 0 && number <= 9 && number == static_cast<int>(number)) {
    cells_[column] = std::string_view("0123456789").substr(static_cast<size_t>(number), 1);
  } else {
    cells_[column] = texts_.emplace_back(std::isnan(number) ? "" : fmt::format("{}", number));
  }
}

TableBuilder::TableBuilder(TableShape shape, const ReadOptions& options)
    : shape_(std::move(shape)), options_(options) {
  for (const std::string& label : options.missing_labels)
    missing_keys_.push_back(ValueOf(label).key);
  if (!shape_.by_variable) {
    CheckSize(shape_.source, 0, shape_.width, options.limits);
    shape_.names.resize(shape_.width);
    const auto chosen = ChooseColumns(shape_.source, shape_.names, options, diagnostics_);
    CheckVariables(chosen.size());
    for (const auto& [position, variable, wanted] : chosen) {
      columns_.push_back(MakeColumn(variable, position, wanted));
    }
  }
  const size_t width = shape_.by_variable ? shape_.width : columns_.size();
  cells_.values = BitMatrix(0, width);
  record_ = {BitMatrix(1, width), BitMatrix(1, width)};
}

Column TableBuilder::MakeColumn(Variable variable, size_t position, bool wanted) const {
  const Tally tally(variable.coding ? variable.coding->threshold : options_.threshold,
                    missing_keys_);
  return {std::move(variable), position, shape_.names[position].empty(), wanted, tally};
}

// The names are not all known yet, but a variable's threshold must be before its cells are read.
Column TableBuilder::ColumnForRecord(std::string_view name) {
  const size_t position = columns_.size();
  CheckVariables(position + 1);
  shape_.names.push_back(CleanText(name));
  Variable variable{name.empty() ? DefaultName(position) : shape_.names.back()};
  const std::string key = Folded(variable.name);
  for (const auto& [other, threshold] : options_.thresholds) {
    if (Folded(other) == key) variable.coding = Coding{.threshold = threshold};
  }
  const auto expected = std::ranges::find(options_.expected, variable.name, &Variable::name);
  if (expected != options_.expected.end() && expected->coding) variable.coding = expected->coding;
  return MakeColumn(variable, position, false);
}

void TableBuilder::CheckVariables(size_t count) const {
  if (count == 0) throw InputError("{}: no column is left", shape_.source);
  if (count > options_.limits.variables) {
    throw InputError(
        Diagnostic{.code = "too-wide",
                   .message = fmt::format("{} has more variables than the limit of {}",
                                          shape_.source, options_.limits.variables),
                   .remedies = {{"columns", "", "to choose some"},
                                {"transpose", "", "if, and only if, each row is a variable"}}});
  }
}

void TableBuilder::Add(std::span<const std::string_view> cells, Place first,
                       std::string_view name) {
  if (shape_.by_variable) {
    CheckSize(shape_.source, shape_.width, columns_.size() + 1, options_.limits);
    Tally& tally = columns_.emplace_back(ColumnForRecord(name)).tally;
    Pack(record_, [&](size_t r) { return tally.Add(cells[r], {first.line, first.column + r}); });
  } else {
    CheckSize(shape_.source, cells_.rows() + 1, columns_.size(), options_.limits);
    Pack(record_, [&](size_t c) {
      Column& column = columns_[c];
      return column.tally.Add(cells[column.position], {first.line, first.column + column.position});
    });
  }
  if (!cells_.complete() || record_.MissingIn(0) > 0) {
    if (cells_.complete()) cells_.missing = BitMatrix(cells_.rows(), cells_.columns());
    cells_.missing.Append(record_.missing.view());
  }
  cells_.values.Append(record_.values.view());
}

void TableBuilder::ChooseAndTranspose() {
  std::vector<Column> chosen;
  std::vector<size_t> positions;
  for (const auto& [position, variable, wanted] :
       ChooseColumns(shape_.source, shape_.names, options_, diagnostics_)) {
    Column& column = chosen.emplace_back(std::move(columns_[position]));
    if (variable.coding && variable.coding->threshold != column.tally.threshold()) {
      throw InputError("{}: to get its threshold, the variable {} must have exactly that name",
                       shape_.source, Quote(variable.name));
    }
    column.variable = variable;
    column.wanted = wanted;
    positions.push_back(position);
  }
  CheckVariables(chosen.size());
  columns_ = std::move(chosen);
  cells_ = cells_.Rows(positions);
  cells_.values = Transposed(cells_.values);
  cells_.missing = Transposed(cells_.missing);
}

DataTable TableBuilder::Finish(std::string_view format) && {
  if (cells_.rows() == 0 || shape_.width == 0) {
    throw InputError("{} has no rows of data", shape_.source);
  }
  if (shape_.by_variable) ChooseAndTranspose();
  const std::vector<ColumnVerdict> verdicts = JudgeColumns(columns_, shape_.place_name);
  DataTable data;
  BitMatrix flips(1, columns_.size());
  std::vector<size_t> kept;
  // Columns with the same remark share one diagnostic.
  std::map<std::string, std::pair<Diagnostic, std::vector<std::string>>> remarks;
  for (size_t c = 0; c < columns_.size(); ++c) {
    const auto& [coding, flip, remark] = verdicts[c];
    const std::string& name = columns_[c].variable.name;
    const bool is_padding = columns_[c].unnamed && columns_[c].tally.labels().empty() &&
                            columns_[c].position + 1 == shape_.names.size();
    if (remark && !is_padding) {
      auto& [diagnostic, names] = remarks[ToText(*remark)];
      diagnostic = *remark;
      names.push_back(name);
    }
    if (!coding) continue;
    data.variables.push_back({name, coding});
    flips.Set(0, c, flip);
    kept.push_back(c);
  }
  for (const auto& [text, remark] : remarks) {
    diagnostics_.push_back(remark.first);
    diagnostics_.back().place = "column " + QuoteSome(remark.second);
  }
  if (kept.empty()) {
    throw InputError("{} has no binary column{}", shape_.source,
                     remarks.empty() ? "" : "; " + ToText(diagnostics_.back()));
  }
  Flip(flips, cells_);
  cells_.KeepColumns(kept);
  data.cells = std::move(cells_);
  data.diagnostics = std::move(diagnostics_);
  data.diagnostics.insert(data.diagnostics.begin(),
                          Note("table-read", fmt::format("{}: {} of {} ({})", shape_.source,
                                                         Count(data.cells.rows(), "row"),
                                                         Count(kept.size(), "variable"), format)));
  return data;
}

}  // namespace boltzlab
