// The last step of reading: the categories of a raw table become bits, its rows get their weights
// and clusters, and notices say what was done.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "core/data/clusters.h"
#include "core/io/coding.h"
#include "core/io/doubts.h"
#include "core/io/probabilities.h"
#include "core/io/refusal.h"

namespace boltzlab {
namespace {

// In place, and without the columns that are set aside.
DataTable ToBits(std::span<const Column> columns, Observations cells) {
  DataTable data;
  std::vector<size_t> kept;
  BitMatrix masks(3, columns.size());  // The levels of both categories, and whether blanks are 0.
  for (size_t c = 0; c < columns.size(); ++c) {
    if (!columns[c].coding) continue;
    kept.push_back(c);
    data.variables.push_back({columns[c].name, columns[c].coding});
    for (const size_t category : {0, 1}) masks.Set(category, c, columns[c].levels[category] == 1);
    masks.Set(2, c, columns[c].blank_is_zero);
  }
  const BitRows mask = masks.view();
  for (size_t r = 0; r < cells.rows(); ++r) {
    const std::span<uint64_t> row = cells.values.mutable_view().row(r);
    for (size_t w = 0; w < row.size(); ++w) {
      const uint64_t category = row[w];
      row[w] = (~category & mask.row(0)[w]) | (category & mask.row(1)[w]);
      if (cells.complete()) continue;
      uint64_t& missing = cells.missing.mutable_view().row(r)[w];
      row[w] &= ~missing;
      missing &= ~(category & mask.row(2)[w]);
    }
  }
  if (!kept.empty()) cells.KeepColumns(kept);
  data.cells = std::move(cells);
  return data;
}

// Columns with the same remark share one diagnostic.
Diagnostics SharedRemarks(std::span<const Column> columns) {
  std::map<std::string, std::pair<Diagnostic, std::vector<std::string>>> remarks;
  for (const Column& column : columns) {
    for (const Diagnostic& remark : column.remarks) {
      auto& [diagnostic, names] = remarks[ToText(remark)];
      diagnostic = remark;
      names.push_back(column.name);
    }
  }
  Diagnostics shared;
  for (const auto& [text, remark] : remarks)
    shared.emplace_back(remark.first).place = "column " + QuoteSome(remark.second);
  return shared;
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
  std::vector<std::string> rules;  // In the order of their first variables.
  std::map<std::string, std::vector<std::string>> names;
  for (const Variable& variable : data.variables) {
    const std::string rule = RuleOf(variable.coding.value_or(Coding()));
    if (!names.contains(rule)) rules.push_back(rule);
    names[rule].push_back(variable.name);
  }
  for (const std::string& rule : rules) {
    data.diagnostics.push_back(
        Note("coding", fmt::format("coding: {} in {}", rule,
                                   rules.size() == 1 ? "every column" : QuoteSome(names[rule]))));
  }
}

// A code for a missing answer, such as 99, is still somebody's ID; so it is emptied only in a
// column of few groups.
void EmptyMissingLabels(const ValueRules& rules, std::vector<std::string>& cells) {
  std::set<std::string> missing(cells.begin(), cells.end());
  const bool groups = missing.size() <= std::max<size_t>(3, cells.size() / 10);
  std::erase_if(missing, [&](const std::string& text) {
    const Value value = ValueOf(text);
    return !value.missing() && !(groups && rules.missing.contains(value.key));
  });
  for (std::string& cell : cells) {
    if (missing.contains(cell)) cell.clear();
  }
}

template <class Keeps>
void KeepRows(RawTable& table, DataTable& data, Keeps keeps) {
  std::vector<size_t> kept;
  for (size_t r = 0; r < data.cells.rows(); ++r) {
    if (keeps(r)) kept.push_back(r);
  }
  const auto pick = [&]<class Item>(std::vector<Item>& items) {
    std::vector<Item> picked;
    for (const size_t r : kept) picked.push_back(std::move(items[r]));
    items = std::move(picked);
  };
  data.cells = data.cells.Rows(kept);
  for (LabelColumn& column : table.labels) pick(column.cells);
  for (Column& column : table.choice.variables) {
    if (!column.probabilities.empty()) pick(column.probabilities);
  }
  if (!table.row_numbers.empty()) pick(table.row_numbers);
}

void ApplyRowWeights(RawTable& table, const Column& column, DataTable& data) {
  CheckCommas(table, column, "bad-weight");
  std::vector<double>& weights = data.cells.weights = std::move(table.weights);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (total == 0 || !std::isfinite(total)) {
    RefuseAt(fmt::format("{}, column {}", table.origin.name, Quote(column.name)), "bad-weight",
             total == 0 ? "every weight is 0" : "the weights are too large to add up");
  }
  data.diagnostics.push_back(Note("row-weights", fmt::format("the weights in {} add up to {:.10g}",
                                                             Quote(column.name), total)));
  const size_t zeros = std::ranges::count(weights, 0.0);
  if (zeros == 0) return;
  KeepRows(table, data, [&](size_t r) { return weights[r] > 0; });
  data.diagnostics.push_back(Note("zero-weight", Count(zeros, "row") + " of weight 0 dropped"));
}

void UseOrDropIncompleteRows(RawTable& table, DataTable& data) {
  const Observations& cells = data.cells;
  const bool drop = table.options.drop_incomplete;
  size_t missing = 0;
  size_t rows = 0;
  for (size_t r = 0; r < cells.rows(); ++r) {
    missing += cells.MissingIn(r);
    rows += cells.MissingIn(r) > 0 ? 1 : 0;
  }
  data.diagnostics.push_back(Note(
      "missing-cells",
      fmt::format("{} in {}; {}", Count(missing, "missing cell"), Count(rows, "row"),
                  drop ? "those rows are dropped" : "the other cells of those rows are used")));
  if (drop && rows == cells.rows()) {
    RefuseAt(table.origin.name, "no-complete-row",
             "every row has a missing cell, so dropping those leaves none",
             {{"missing", "use", "to keep their known cells"}});
  }
  if (drop) KeepRows(table, data, [&](size_t r) { return cells.MissingIn(r) == 0; });
}

// Gives each expected variable that the file lacks a column of missing cells.
void AddAbsentColumns(std::vector<Variable> expected, DataTable& data) {
  const size_t rows = data.cells.rows();
  Observations wide{BitMatrix(rows, expected.size()), BitMatrix(rows, expected.size()),
                    data.cells.weights};
  std::vector<std::string> absent;
  for (size_t c = 0; c < expected.size(); ++c) {
    const size_t from = c - absent.size();
    const bool present =
        from < data.variables.size() && data.variables[from].name == expected[c].name;
    if (present) expected[c] = data.variables[from];
    if (!present) absent.push_back(expected[c].name);
    for (size_t r = 0; r < rows; ++r) {
      wide.values.Set(r, c, present && data.cells.values.Get(r, from));
      wide.missing.Set(r, c, !present || data.cells.IsMissing(r, from));
    }
  }
  data.variables = std::move(expected);
  data.cells = std::move(wide);
  data.diagnostics.push_back(
      Note("absent-column", "not in the table, and so missing in every row: " + QuoteSome(absent)));
}

void ApplyClusters(RawTable& table, DataTable& data) {
  const LabelColumn column = std::move(table.labels.back());
  table.labels.pop_back();
  const TableOrigin& origin = table.origin;
  Observations& cells = data.cells;
  std::unordered_map<std::string, uint32_t> numbers;
  for (size_t r = 0; r < cells.rows(); ++r) {
    // A row without a known cell says nothing, and may join any cluster.
    const bool blank = cells.MissingIn(r) == cells.columns();
    const std::string key = LabelKey(column.cells[r]);
    if (key.empty() && !blank) {
      RefuseAt(fmt::format("{}, {} {}, column {}", origin.name,
                           table.options.transpose ? "column" : origin.row_word,
                           table.row_numbers[r], Quote(column.name)),
               "bad-cluster", "the cluster is missing, and every row needs one");
    }
    cells.clusters.push_back(blank ? 0 : numbers.try_emplace(key, numbers.size()).first->second);
  }
  if (numbers.size() < kFewestClusters) {
    std::vector<Remedy> remedies = {{"drop", column.name, "instead, if the rows are independent"}};
    if (numbers.size() > 1)
      remedies.push_back({"by", column.name, "in compare, to test whether these groups differ"});
    RefuseAt(fmt::format("{}, column {}", origin.name, Quote(column.name)), "bad-cluster",
             fmt::format("it makes {}, and tests and folds need at least {}",
                         Count(numbers.size(), "cluster"), kFewestClusters),
             remedies);
  }
  data.diagnostics.push_back(Note(
      "clusters", fmt::format("{} puts the {} into {} independent clusters", Quote(column.name),
                              Count(cells.rows(), "row"), numbers.size())));
}

}  // namespace

LabelledTable Finished(RawTable table) {
  const std::string& source = table.origin.name;
  const ReadOptions& options = table.options;
  const ColumnChoice& choice = table.choice;
  if (table.cells.rows() == 0) throw InputError("{} has no rows of data", source);
  DoubtValueLabels(table);
  for (const DeclaredValue& value : choice.named) DoubtDeclaredValue(value, table);
  TakeProbabilities(table);
  CodeAndQuestion(table);
  DataTable data = ToBits(choice.variables, std::move(table.cells));
  const Diagnostics remarks = SharedRemarks(choice.variables);
  if (data.variables.empty()) {
    if (remarks.empty()) throw InputError("{} has no binary column", source);
    const Diagnostic cause = std::ranges::max(remarks, {}, &Diagnostic::severity);
    RefuseAt("", "bad-input",
             fmt::format("{} has no binary column; {}: {}", source, cause.place, cause.message),
             cause.remedies);
  }
  DoubtAdjacencyMatrix(table, data);

  data.diagnostics = {Note(
      "table-read", fmt::format("{}: {} of {} ({})", source, Count(data.cells.rows(), "row"),
                                Count(data.variables.size(), "variable"), table.origin.format))};
  for (const Diagnostics& more : {table.diagnostics, choice.diagnostics, remarks})
    std::ranges::copy(more, std::back_inserter(data.diagnostics));
  if (std::ranges::any_of(choice.variables, &Column::contradicted)) {
    data.diagnostics.push_back(
        UnusedReadOption(options.one.empty() ? "zero" : "one",
                         "is ignored for the variables whose coding the model holds"));
  }
  DescribeCodings(data);
  for (size_t i = 0; i < options.label_columns.size(); ++i)
    EmptyMissingLabels(choice.labels[i].tally.rules, table.labels[i].cells);
  if (choice.weights) ApplyRowWeights(table, *choice.weights, data);
  if (!data.cells.complete()) UseOrDropIncompleteRows(table, data);
  if (options.expected.size() > data.variables.size()) AddAbsentColumns(options.expected, data);
  if (!options.cluster.empty()) ApplyClusters(table, data);
  Probabilities probabilities;
  for (Column& column : table.choice.variables) {
    if (column.probabilities.empty()) continue;
    probabilities.resize(data.variables.size());
    const auto variable = std::ranges::find(data.variables, column.name, &Variable::name);
    probabilities.at(variable - data.variables.begin()) = std::move(column.probabilities);
  }
  if (!probabilities.empty()) data.cells = DrawnCopies(data.cells, probabilities, 1, Rng(0));
  return {std::move(data), std::move(table.labels), std::move(probabilities)};
}

}  // namespace boltzlab
