#include "core/io/builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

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

CellName WithColumnName(const PlaceName& place_name) {
  return [place_name](Place place, const std::string& column) {
    return fmt::format("{} ({})", place_name(place), Quote(column));
  };
}

}  // namespace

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
    : shape_(std::move(shape)),
      options_(options),
      draft_(shape_.source, WithColumnName(shape_.place_name), options) {
  if (!shape_.by_variable) {
    CheckSize(shape_.source, 0, shape_.width, options.limits);
    shape_.names.resize(shape_.width);
    for (const ChosenColumn& chosen : draft_.Choose(shape_.names).variables) {
      columns_.push_back({chosen, Tally(draft_.ThresholdOf(chosen), chosen.rules)});
    }
  }
  const size_t width = shape_.by_variable ? shape_.width : columns_.size();
  cells_.values = BitMatrix(0, width);
  record_ = {BitMatrix(1, width), BitMatrix(1, width)};
}

void TableBuilder::Add(std::span<const std::string_view> cells, Place first,
                       std::string_view name) {
  if (shape_.by_variable) {
    AddVariable(cells, first, name);
  } else {
    AddObservation(cells, first);
  }
  if (!cells_.complete() || record_.MissingIn(0) > 0) {
    if (cells_.complete()) cells_.missing = BitMatrix(cells_.rows(), cells_.columns());
    cells_.missing.Append(record_.missing.view());
  }
  cells_.values.Append(record_.values.view());
}

void TableBuilder::AddObservation(std::span<const std::string_view> cells, Place first) {
  CheckSize(shape_.source, cells_.rows() + 1, columns_.size(), options_.limits);
  Pack(record_, [&](size_t c) {
    const size_t position = columns_[c].chosen.position;
    return columns_[c].tally.Add(cells[position], {first.line, first.column + position});
  });
  if (draft_.wants_sample() && cells_.rows() == next_sampled_) {
    for (Column& column : columns_) column.Sample(cells[column.chosen.position]);
    next_sampled_ = NextSampledRow(next_sampled_);
  }
  const ColumnChoice& choice = draft_.choice();
  if (choice.weights) {
    const size_t position = choice.weights->position;
    draft_.AddWeight(cells[position], {first.line, first.column + position});
  }
  for (size_t i = 0; i < choice.labels.size(); ++i)
    draft_.AddLabel(i, cells[choice.labels[i].position]);
  draft_.AddRowNumber(first.line);
}

// The names are not all known yet, but a variable's threshold must be before its cells are read.
void TableBuilder::AddVariable(std::span<const std::string_view> cells, Place first,
                               std::string_view name) {
  const size_t position = columns_.size();
  CheckSize(shape_.source, shape_.width, position + 1, options_.limits);
  draft_.CheckVariables(position + 1);
  shape_.names.push_back(CleanText(name));
  const ChosenColumn chosen = ChooseAlone(position, shape_.names.back(), options_);
  const std::string key = Folded(chosen.variable.name);
  columns_.push_back({chosen, Tally(draft_.ThresholdOf(chosen), chosen.rules)});
  for (size_t r = 0; draft_.wants_sample() && r < cells.size(); r = NextSampledRow(r))
    columns_.back().Sample(cells[r]);
  Tally& tally = columns_.back().tally;
  Pack(record_, [&](size_t r) { return tally.Add(cells[r], {first.line, first.column + r}); });

  const auto means_it = [&](const std::string& item) {
    return Folded(std::string(Trim(item))) == key ||
           ParseNumber(Trim(item)) == static_cast<double>(position + 1);
  };
  if (means_it(options_.weights) || means_it(options_.cluster) ||
      std::ranges::any_of(options_.label_columns, means_it)) {
    texts_[position] = {first, {cells.begin(), cells.end()}};
  }
  if (position > 0) return;
  for (size_t r = 0; r < cells.size(); ++r) draft_.AddRowNumber(first.column + r);
}

const TableBuilder::RecordText& TableBuilder::TextOf(const ChosenColumn& column) const {
  const auto found = texts_.find(column.position);
  if (found != texts_.end()) return found->second;
  throw InputError("{}: give the position of {}, as its name is repeated", shape_.source,
                   Quote(column.variable.name));
}

void TableBuilder::ChooseAndTranspose() {
  const ColumnChoice& choice = draft_.Choose(shape_.names);
  std::vector<Column> columns;
  std::vector<size_t> positions;
  for (const ChosenColumn& chosen : choice.variables) {
    Column& column = columns.emplace_back(std::move(columns_[chosen.position]));
    const CellRules& rules = column.chosen.rules;
    if ((chosen.variable.coding && chosen.variable.coding->threshold != column.tally.threshold()) ||
        chosen.rules.missing_keys.size() > rules.missing_keys.size()) {
      throw InputError("{}: to get its coding, the variable {} must have exactly that name",
                       shape_.source, Quote(chosen.variable.name));
    }
    column.chosen = chosen;
    positions.push_back(chosen.position);
  }
  columns_ = std::move(columns);
  cells_ = cells_.Rows(positions);
  cells_.values = TransposedBits(cells_.values);
  cells_.missing = TransposedBits(cells_.missing);

  if (choice.weights) {
    const auto& [first, cells] = TextOf(*choice.weights);
    for (size_t r = 0; r < cells.size(); ++r)
      draft_.AddWeight(cells[r], {first.line, first.column + r});
  }
  for (size_t i = 0; i < choice.labels.size(); ++i) {
    for (const std::string& cell : TextOf(choice.labels[i]).cells) draft_.AddLabel(i, cell);
  }
}

LabelledTable TableBuilder::Finish(Provenance provenance) && {
  if (cells_.rows() == 0 || shape_.width == 0) {
    throw InputError("{} has no rows of data", shape_.source);
  }
  if (shape_.by_variable) ChooseAndTranspose();
  if (options_.transpose) provenance.row_word = "column";
  return std::move(draft_).Finish(columns_, std::move(cells_), provenance);
}

}  // namespace boltzlab
