#include "core/io/raw_table.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/io/refusal.h"
#include "core/kernels/cooccurrence.h"

namespace boltzlab {
namespace {

// The first rows are all sampled, and then ever fewer, which makes 600 of a billion.
size_t NextSampledRow(size_t row) { return row + 1 + row / 32; }

bool WantsSample(const RawTable& table) {
  return !table.for_model() && HasThreshold(table.options);
}

void AddToSample(std::string_view text, Column& column) {
  const Value value = ValueOf(text);
  double number = value.number.value_or(NAN);
  if (const auto truth = value.number ? std::nullopt : value.truth()) number = *truth ? 1 : 0;
  column.sample.push_back(column.tally.rules.missing.contains(value.key) ? NAN : number);
}

bool LacksProbability(const RawTable& table, const Column& column, size_t row) {
  return table.options.fractions != Fractions::kLabels && column.tally.MayHoldProbabilities() &&
         column.probabilities.size() <= row;
}

void AddProbability(std::string_view text, size_t row, Column& column) {
  std::optional<double> number = ParseNumber(text);
  if (!number) number = ValueOf(text).number;
  column.probabilities.resize(row, NAN);
  column.probabilities.push_back(std::clamp(number.value_or(0), 0.0, 1.0));
}

// Appends a row of `width` cells, with the categories category_at(0), category_at(1), ...
template <class CategoryAt>
void AppendCategories(RawTable& table, size_t width, CategoryAt category_at) {
  Observations& cells = table.cells;
  const size_t words = DivideUp(width, 64);
  std::vector<uint64_t>& bits = table.packed;
  bits.resize(2 * words);
  bool complete = cells.complete();
  for (size_t w = 0; w < words; ++w) {
    uint64_t low = 0;
    uint64_t missing = 0;
    for (size_t bit = 0; bit < std::min<size_t>(64, width - 64 * w); ++bit) {
      const uint64_t category = category_at(64 * w + bit);
      low |= (category & 1) << bit;
      missing |= static_cast<uint64_t>(category >= Tally::kMissing) << bit;
    }
    bits[w] = low;
    bits[words + w] = missing;
    complete = complete && missing == 0;
  }
  if (cells.rows() == 0) cells.values = BitMatrix(0, width);
  if (!complete && cells.complete()) cells.missing = BitMatrix(cells.rows(), width);
  cells.values.Append({bits.data(), 1, width});
  if (!complete) cells.missing.Append({bits.data() + words, 1, width});
}

double WeightIn(std::string_view text, Place place, const RawTable& table, Column& column) {
  std::optional<double> weight = ParseNumber(text);
  if (!weight) {
    weight = ValueOf(text).number;
    column.tally.Add(text, place);  // It finds out what a comma means.
  }
  if (weight && std::isfinite(*weight) && *weight >= 0) return *weight;
  RefuseAt(table.CellName(place, column.name), "bad-weight",
           fmt::format("the weight is {}, and must be a finite number of at least 0",
                       ValueOf(text).missing() ? "missing" : Quote(CleanText(text))));
}

}  // namespace

void RawTable::Choose(std::vector<std::string> header) {
  CheckSize(origin.name, 0, header.size(), options.limits);
  choice = ChooseColumns(origin.name, std::move(header), options);
  for (const Column& column : choice.labels) labels.push_back({column.name});
  if (!WantsSample(*this)) next_sampled = SIZE_MAX;
}

void RawTable::AddRow(std::span<const std::string_view> row, Place first) {
  const std::span<Column> columns = choice.variables;
  CheckSize(origin.name, cells.rows() + 1, columns.size(), options.limits);
  AppendCategories(*this, columns.size(), [columns, row, first](size_t c) {
    const size_t position = columns[c].position;
    return columns[c].tally.Add(row[position], {first.line, first.column + position});
  });
  const auto cell_at = [&](size_t c) {
    return std::pair(row[c], Place{first.line, first.column + c});
  };
  AddExtras(cells.rows() - 1, first.line, std::cref(cell_at));
}

void RawTable::AddExtras(size_t row, size_t row_number, const CellAt& cell_at) {
  if (row == next_sampled) {
    for (Column& column : choice.variables) AddToSample(cell_at(column.position).first, column);
    next_sampled = NextSampledRow(row);
  }
  for (Column& column : choice.variables) {
    if (LacksProbability(*this, column, row))
      AddProbability(cell_at(column.position).first, row, column);
  }
  if (choice.weights) {
    const auto [text, place] = cell_at(choice.weights->position);
    weights.push_back(WeightIn(text, place, *this, *choice.weights));
  }
  for (size_t i = 0; i < labels.size(); ++i)
    labels[i].cells.push_back(CleanText(cell_at(choice.labels[i].position).first));
  if (!options.cluster.empty()) row_numbers.push_back(row_number);
}

void RawTable::AddColumn(std::string_view name, std::span<const std::string_view> texts,
                         Place first) {
  const size_t position = names.size();
  CheckSize(origin.name, texts.size(), position + 1, options.limits);
  Column& column = choice.variables.emplace_back(
      ChooseAlone(origin.name, position, names.emplace_back(CleanText(name)), options));
  AppendCategories(*this, texts.size(), [&](size_t r) {
    return column.tally.Add(texts[r], {first.line, first.column + r});
  });
  for (size_t r = 0; WantsSample(*this) && r < texts.size(); r = NextSampledRow(r))
    AddToSample(texts[r], column);
  for (size_t r = 0; r < texts.size() && LacksProbability(*this, column, r); ++r)
    AddProbability(texts[r], r, column);
  const auto means_it = [&](const std::string& item) {
    return Folded(std::string(Trim(item))) == Folded(column.name) ||
           Trim(item) == std::to_string(position + 1);
  };
  if (means_it(options.weights) || means_it(options.cluster) ||
      std::ranges::any_of(options.label_columns, means_it))
    held[position] = {{texts.begin(), texts.end()}, first};
}

void RawTable::ChooseAmongColumns() {
  if (cells.rows() == 0 || cells.columns() == 0)
    throw InputError("{} has no rows of data", origin.name);
  std::vector<Column> read = std::move(choice.variables);
  Choose(names);
  std::vector<size_t> positions;
  for (Column& column : choice.variables) {
    Column& alone = read[positions.emplace_back(column.position)];
    ValueRules& used = alone.tally.rules;
    const ValueRules& due = column.tally.rules;
    if (used.threshold != due.threshold || !std::ranges::includes(used.missing, due.missing) ||
        !std::ranges::includes(used.sides[0], due.sides[0]) ||
        !std::ranges::includes(used.sides[1], due.sides[1])) {
      throw InputError("{}: to get its coding, the variable {} must have exactly that name",
                       origin.name, Quote(column.name));
    }
    used = due;
    column.tally = std::move(alone.tally);
    column.sample = std::move(alone.sample);
    column.probabilities = std::move(alone.probabilities);
  }
  cells = cells.Rows(positions);
  TransposeCells(cells);
  next_sampled = SIZE_MAX;
  for (size_t r = 0; r < cells.rows(); ++r) {
    AddExtras(r, held.empty() ? 0 : held.begin()->second.second.column + r, [&](size_t position) {
      if (!held.contains(position))
        throw InputError("{}: give the position of {}, as its name is repeated", origin.name,
                         Quote(names[position]));
      const auto& [texts, first] = held.at(position);
      return std::pair(std::string_view(texts[r]), Place{first.line, first.column + r});
    });
  }
}

std::string RawTable::CellName(Place place, const std::string& column) const {
  if (origin.cell_name) return origin.cell_name(place, column);
  if (origin.swapped) std::swap(place.line, place.column);
  return fmt::format("{}, {} {}, column {}{}", origin.name, origin.row_word, place.line,
                     place.column, column.empty() ? "" : " (" + Quote(column) + ")");
}

std::vector<Remedy> RawTable::OrAsHeader(const Label& label, std::vector<Remedy> remedies) const {
  if (label.count == 1 && !label.is_number() && label.first.line == origin.line_below_header)
    remedies.push_back({"header-rows", "N", "if the header has several rows"});
  return remedies;
}

void RawTable::Refuse(const Column& column, const Label& label, std::string code,
                      std::string message, std::vector<Remedy> remedies) const {
  if (options.fractions == Fractions::kProbabilitiesIfPlain && column.tally.MayHoldProbabilities())
    remedies.push_back({"probabilities", "yes", "if that is what the values are"});
  RefuseAt(CellName(label.first, column.name), std::move(code), std::move(message),
           OrAsHeader(label, std::move(remedies)));
}

void CheckSize(const std::string& source, size_t rows, size_t columns, const Limits& limits) {
  if (rows > limits.rows)
    throw InputError("{} has more rows than the limit of {}", source, limits.rows);
  if (columns > limits.columns) {
    RefuseAt("", "too-wide",
             fmt::format("{} has more columns than the limit of {}", source, limits.columns),
             {{"transpose", "", "if they are rows"}});
  }
  if (rows * columns > limits.cells)
    throw InputError("{} has more cells than the limit of {}", source, limits.cells);
}

void TransposeCells(Observations& cells) {
  for (BitMatrix* matrix : {&cells.values, &cells.missing}) {
    BitMatrix transposed(matrix->columns(), matrix->rows());
    TransposeBits(matrix->view(), transposed.mutable_view().data, transposed.view().words());
    *matrix = std::move(transposed);
  }
}

}  // namespace boltzlab
