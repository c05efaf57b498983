#include "core/io/draft.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>
#include <utility>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/data/clusters.h"
#include "core/io/derived.h"
#include "core/io/value.h"
#include "core/kernels/cooccurrence.h"

namespace boltzlab {
namespace {

// Turns provisional bits into final ones. Each mask has one row.
void Recode(const BitMatrix& flips, const BitMatrix& blank_is_zero, Observations& cells) {
  for (size_t r = 0; r < cells.rows(); ++r) {
    const std::span<uint64_t> row = cells.values.mutable_view().row(r);
    for (size_t w = 0; w < row.size(); ++w) {
      const uint64_t provisional = row[w];
      row[w] ^= flips.view().data[w];
      if (cells.complete()) continue;
      uint64_t& missing = cells.missing.mutable_view().row(r)[w];
      row[w] &= ~missing;
      missing &= ~(provisional & blank_is_zero.view().data[w]);
    }
  }
}

// Columns with the same remark share one diagnostic.
Diagnostics SharedRemarks(std::span<const Column> columns,
                          std::span<const ColumnVerdict> verdicts) {
  std::map<std::string, std::pair<Diagnostic, std::vector<std::string>>> remarks;
  for (size_t c = 0; c < columns.size(); ++c) {
    for (const Diagnostic& remark : verdicts[c].remarks) {
      auto& [diagnostic, names] = remarks[ToText(remark)];
      diagnostic = remark;
      names.push_back(columns[c].chosen.variable.name);
    }
  }
  Diagnostics shared;
  for (const auto& [text, remark] : remarks) {
    shared.push_back(remark.first);
    shared.back().place = "column " + QuoteSome(remark.second);
  }
  return shared;
}

[[noreturn]] void RefuseWithoutVariables(const std::string& source, const Diagnostics& remarks) {
  Diagnostic refusal{.code = "bad-input", .message = source + " has no binary column"};
  if (remarks.empty()) throw InputError(refusal);
  const Diagnostic& cause = *std::ranges::max_element(remarks, {}, &Diagnostic::severity);
  refusal.message += fmt::format("; {}: {}", cause.place, cause.message);
  refusal.remedies = cause.remedies;
  throw InputError(refusal);
}

std::string RuleOf(const Coding& coding) {
  const auto and_also = [](const std::vector<std::string>& labels) {
    return labels.empty() ? "" : fmt::format(" (as is {})", QuoteSome(labels));
  };
  std::string zero = BlankIsZero(coding) ? "empty" : Quote(coding.zero);
  std::string one = Quote(coding.one);
  if (coding.threshold) {
    zero = fmt::format("{}below {}", BlankIsZero(coding) ? "empty or " : "", *coding.threshold);
    one = fmt::format("{} or more", *coding.threshold);
  }
  return fmt::format(
      "{} is 0{}, {} is 1{}{}", zero, and_also(coding.also_zero), one, and_also(coding.also_one),
      coding.missing.empty() ? "" : ", and missing are " + QuoteSome(coding.missing));
}

// One notice for each coding in use.
void DescribeCodings(DataTable& data) {
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  std::map<std::string, size_t> group_of;
  for (const Variable& variable : data.variables) {
    const std::string rule = RuleOf(variable.coding.value_or(Coding()));
    const auto [entry, is_new] = group_of.try_emplace(rule, groups.size());
    if (is_new) groups.emplace_back(rule, std::vector<std::string>());
    groups[entry->second].second.push_back(variable.name);
  }
  for (const auto& [rule, names] : groups) {
    data.diagnostics.push_back(
        Note("coding", fmt::format("coding: {} in {}", rule,
                                   groups.size() == 1 ? "every column" : QuoteSome(names))));
  }
}

// A code for a missing answer, such as 99, is still somebody's ID.
void BlankOutMissing(std::span<const std::string> missing_keys, LabelColumn& column) {
  const std::set<std::string> distinct(column.cells.begin(), column.cells.end());
  const bool groups = distinct.size() <= std::max<size_t>(3, column.cells.size() / 10);
  std::set<std::string> missing;
  for (const std::string& text : distinct) {
    const Value value = ValueOf(text);
    if (value.missing() || (groups && std::ranges::count(missing_keys, value.key) > 0)) {
      missing.insert(text);
    }
  }
  for (std::string& cell : column.cells) {
    if (missing.contains(cell)) cell.clear();
  }
}

template <class Keeps>
void KeepRows(LabelledTable& table, Keeps keeps) {
  std::vector<size_t> kept;
  for (size_t r = 0; r < table.data.cells.rows(); ++r) {
    if (keeps(r)) kept.push_back(r);
  }
  const auto pick = [&]<class Item>(std::vector<Item>& items) {
    std::vector<Item> picked;
    for (const size_t r : kept) picked.push_back(std::move(items[r]));
    items = std::move(picked);
  };
  table.data.cells = table.data.cells.Rows(kept);
  for (LabelColumn& column : table.labels) pick(column.cells);
  if (!table.places.numbers.empty()) pick(table.places.numbers);
}

void DropIncompleteIfAsked(const std::string& source, bool drop, LabelledTable& table) {
  const Observations& cells = table.data.cells;
  if (cells.complete()) return;
  size_t missing = 0;
  size_t rows = 0;
  for (size_t r = 0; r < cells.rows(); ++r) {
    missing += cells.MissingIn(r);
    rows += cells.MissingIn(r) > 0 ? 1 : 0;
  }
  table.data.diagnostics.push_back(Note(
      "missing-cells",
      fmt::format("{} in {}; {}", Count(missing, "missing cell"), Count(rows, "row"),
                  drop ? "those rows are dropped" : "the other cells of those rows are used")));
  if (!drop) return;
  if (rows == cells.rows()) {
    throw InputError(
        Diagnostic{.code = "no-complete-row",
                   .place = source,
                   .message = "every row has a missing cell, so dropping those leaves none",
                   .remedies = {{"missing", "use", "to keep their known cells"}}});
  }
  KeepRows(table, [&](size_t r) { return cells.MissingIn(r) == 0; });
}

// Gives each expected variable that the file lacks a column of missing cells.
void AddAbsentColumns(const std::vector<Variable>& expected, DataTable& data) {
  if (expected.size() <= data.variables.size()) return;
  const size_t rows = data.cells.rows();
  Observations wide{BitMatrix(rows, expected.size()), BitMatrix(rows, expected.size()),
                    data.cells.weights};
  std::vector<Variable> variables;
  std::vector<std::string> absent;
  for (size_t c = 0; c < expected.size(); ++c) {
    const size_t from = c - absent.size();
    const bool present =
        from < data.variables.size() && data.variables[from].name == expected[c].name;
    variables.push_back(present ? data.variables[from] : expected[c]);
    if (!present) absent.push_back(expected[c].name);
    for (size_t r = 0; r < rows; ++r) {
      wide.values.Set(r, c, present && data.cells.values.Get(r, from));
      wide.missing.Set(r, c, !present || data.cells.IsMissing(r, from));
    }
  }
  data.variables = std::move(variables);
  data.cells = std::move(wide);
  data.diagnostics.push_back(
      Note("absent-column", "not in the table, and so missing in every row: " + QuoteSome(absent)));
}

}  // namespace

BitMatrix TransposedBits(const BitMatrix& matrix) {
  BitMatrix transposed(matrix.columns(), matrix.rows());
  TransposeBits(matrix.view(), transposed.mutable_view().data, transposed.view().words());
  return transposed;
}

Diagnostic UnusedOption(std::string option, std::string message) {
  Diagnostic warning = Warning("unused-option", std::move(message));
  warning.option = std::move(option);
  return warning;
}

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

TableDraft::TableDraft(std::string source, CellName cell_name, const ReadOptions& options)
    : source_(std::move(source)),
      options_(options),
      wants_sample_(options.expected.empty() && HasThreshold(options)),
      judging_{.cell_name = std::move(cell_name),
               .blank_is_zero = options.blank_is_zero,
               .blank_is_missing = options.blank_is_missing,
               .for_model = !options.expected.empty(),
               .clustered = !options.cluster.empty(),
               .grouped = options.label_columns.size() == 1} {}

const ColumnChoice& TableDraft::Choose(std::vector<std::string> names) {
  choice_ = ChooseColumns(source_, std::move(names), options_, diagnostics_);
  CheckVariables(choice_.variables.size());
  judging_.sides = choice_.sides;
  for (const ChosenColumn& column : choice_.labels) table_.labels.push_back({column.variable.name});
  return choice_;
}

void TableDraft::CheckVariables(size_t count) const {
  if (count == 0) throw InputError("{}: no column is left", source_);
  if (count > options_.limits.variables) {
    throw InputError(
        Diagnostic{.code = "too-wide",
                   .message = fmt::format("{} has more variables than the limit of {}", source_,
                                          options_.limits.variables),
                   .remedies = {{"columns", "", "to choose some"},
                                {"transpose", "", "if, and only if, each row is a variable"}}});
  }
}

std::optional<double> TableDraft::ThresholdOf(const ChosenColumn& column) const {
  if (column.variable.coding) return column.variable.coding->threshold;
  return column.sides.empty() ? options_.threshold : std::nullopt;
}

void TableDraft::AddWeight(std::string_view text, Place place) {
  std::optional<double> weight = ParseNumber(text);
  if (!weight) {
    const Value value = ValueOf(text);
    weight = value.number;
    if (weight_commas_.Add(text, value))
      doubtful_weight_ = {1, false, value, CleanText(text), place};
  }
  if (weight && std::isfinite(*weight) && *weight >= 0) return weights_.push_back(*weight);
  throw InputError(Diagnostic{
      .code = "bad-weight",
      .place = judging_.cell_name(place, choice_.weights.value_or(ChosenColumn()).variable.name),
      .message = fmt::format("the weight is {}, and must be a finite number of at least 0",
                             ValueOf(text).missing() ? "missing" : Quote(CleanText(text)))});
}

void TableDraft::AddLabel(size_t which, std::string_view text) {
  table_.labels[which].cells.push_back(CleanText(text));
}

void TableDraft::AddRowNumber(size_t number) {
  if (options_.row_places || !options_.label_columns.empty() || !options_.cluster.empty())
    table_.places.numbers.push_back(number);
}

void TableDraft::WarnOfUnmatchedValues(std::span<const Column> columns) {
  for (const DeclaredValue& value : choice_.declared) {
    const std::string key = KeyOf(value.text);
    const auto is_meant = [&](const ChosenColumn& column) {
      return value.position.value_or(column.position) == column.position;
    };
    bool matched = std::ranges::any_of(columns, [&](const Column& column) {
      return is_meant(column.chosen) && column.tally.Saw(key);
    });
    for (size_t i = 0; !matched && i < options_.label_columns.size(); ++i) {
      matched =
          is_meant(choice_.labels[i]) && std::ranges::count(table_.labels[i].cells, key, KeyOf) > 0;
    }
    if (matched) continue;
    diagnostics_.push_back(UnusedOption(
        value.option, fmt::format("names {}, which matches no cell{}", Quote(value.text),
                                  value.position ? " of its column" : "")));
  }
}

void TableDraft::ApplyCodings(std::span<const Column> columns, Observations cells) {
  const std::vector<ColumnVerdict> verdicts = JudgeColumns(columns, judging_);
  const Diagnostics remarks = SharedRemarks(columns, verdicts);
  BitMatrix flips(1, columns.size());
  BitMatrix blank_is_zero(1, columns.size());
  std::vector<size_t> kept;
  for (size_t c = 0; c < columns.size(); ++c) {
    if (!verdicts[c].coding) continue;
    table_.data.variables.push_back({columns[c].chosen.variable.name, verdicts[c].coding});
    flips.Set(0, c, verdicts[c].flip);
    blank_is_zero.Set(0, c, verdicts[c].blank_is_zero);
    kept.push_back(c);
  }
  if (kept.empty()) RefuseWithoutVariables(source_, remarks);
  diagnostics_.insert(diagnostics_.end(), remarks.begin(), remarks.end());
  Recode(flips, blank_is_zero, cells);
  cells.KeepColumns(kept);
  if (!judging_.for_model && options_.columns.empty() && options_.drop.empty())
    RefuseAdjacencyMatrix(source_, columns, table_.data.variables, cells);
  WarnOfUnmatchedValues(columns);
  table_.data.cells = std::move(cells);
}

void TableDraft::ApplyWeights(const ChosenColumn& column) {
  if (weight_commas_.in_doubt()) {
    throw InputError(Diagnostic{
        .code = "bad-weight",
        .place = judging_.cell_name(doubtful_weight_.first, column.variable.name),
        .message = fmt::format("{} {}", Quote(doubtful_weight_.text), DecimalCommas::kProblem)});
  }
  const double total = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  if (total == 0 || !std::isfinite(total)) {
    throw InputError(Diagnostic{
        .code = "bad-weight",
        .place = fmt::format("{}, column {}", source_, Quote(column.variable.name)),
        .message = total == 0 ? "every weight is 0" : "the weights are too large to add up"});
  }
  const size_t zeros = std::ranges::count(weights_, 0.0);
  if (zeros > 0) KeepRows(table_, [&](size_t r) { return weights_[r] > 0; });
  std::erase(weights_, 0.0);
  table_.data.cells.weights = std::move(weights_);
  table_.data.diagnostics.push_back(
      Note("row-weights",
           fmt::format("the weights in {} add up to {:.10g}", Quote(column.variable.name), total)));
  if (zeros > 0) {
    table_.data.diagnostics.push_back(
        Note("zero-weight", Count(zeros, "row") + " of weight 0 dropped"));
  }
}

void TableDraft::ApplyClusters() {
  const LabelColumn column = std::move(table_.labels.back());
  table_.labels.pop_back();
  Observations& cells = table_.data.cells;
  std::unordered_map<std::string, uint32_t> numbers;
  for (size_t r = 0; r < cells.rows(); ++r) {
    // A row without a known cell says nothing, and may join any cluster.
    if (cells.MissingIn(r) == cells.columns()) {
      cells.clusters.push_back(0);
      continue;
    }
    const std::string key = LabelKey(column.cells[r]);
    if (key.empty()) {
      throw InputError(
          Diagnostic{.code = "bad-cluster",
                     .place = fmt::format("{}, column {}", table_.places.Of(r), Quote(column.name)),
                     .message = "the cluster is missing, and every row needs one"});
    }
    cells.clusters.push_back(numbers.try_emplace(key, numbers.size()).first->second);
  }
  if (numbers.size() < kFewestClusters) {
    std::vector<Remedy> remedies = {{"drop", column.name, "instead, if the rows are independent"}};
    if (numbers.size() > 1)
      remedies.push_back({"by", column.name, "in compare, to test whether these groups differ"});
    throw InputError(
        Diagnostic{.code = "bad-cluster",
                   .place = fmt::format("{}, column {}", source_, Quote(column.name)),
                   .message = fmt::format("it makes {}, and tests and folds need at least {}",
                                          Count(numbers.size(), "cluster"), kFewestClusters),
                   .remedies = std::move(remedies)});
  }
  table_.data.diagnostics.push_back(Note(
      "clusters", fmt::format("{} puts the {} into {} independent clusters", Quote(column.name),
                              Count(cells.rows(), "row"), numbers.size())));
}

LabelledTable TableDraft::Finish(std::span<const Column> columns, Observations cells,
                                 const Provenance& provenance) && {
  judging_.line_below_header = provenance.line_below_header;
  ApplyCodings(columns, std::move(cells));
  DataTable& data = table_.data;
  data.diagnostics = {
      Note("table-read", fmt::format("{}: {} of {} ({})", source_, Count(data.cells.rows(), "row"),
                                     Count(data.variables.size(), "variable"), provenance.format))};
  for (const Diagnostics& more : {provenance.diagnostics, diagnostics_}) {
    data.diagnostics.insert(data.diagnostics.end(), more.begin(), more.end());
  }
  if (std::ranges::any_of(choice_.variables, &ChosenColumn::contradicted)) {
    data.diagnostics.push_back(
        UnusedOption(options_.one.empty() ? "zero" : "one",
                     "is ignored for the variables whose coding the model holds"));
  }
  DescribeCodings(data);
  table_.places.prefix = fmt::format("{}, {} ", source_, provenance.row_word);
  for (size_t i = 0; i < options_.label_columns.size(); ++i)
    BlankOutMissing(choice_.labels[i].rules.missing_keys, table_.labels[i]);
  if (choice_.weights) ApplyWeights(*choice_.weights);
  DropIncompleteIfAsked(source_, options_.drop_incomplete, table_);
  AddAbsentColumns(options_.expected, data);
  if (!options_.cluster.empty()) ApplyClusters();
  return std::move(table_);
}

}  // namespace boltzlab
