// The doubts that are about a table as a whole.
#include <algorithm>

#include "core/base/text.h"
#include "core/io/doubts.h"
#include "core/io/refusal.h"
#include "core/io/vocabulary.h"

namespace boltzlab {

std::string CommaList(const std::set<double>& numbers) {
  std::vector<std::string> texts;
  for (const double number : numbers) texts.push_back(fmt::format("{}", number));
  return Join(texts, ",");
}

void DoubtValueLabels(const RawTable& table) {
  std::vector<std::string> columns;
  std::set<double> numbers;
  std::set<std::string> texts;
  std::set<double> answers;
  for (const Column& column : table.choice.variables) {
    for (const Label& label : column.tally.labels()) {
      const std::optional<double> number =
          label.is_number() ? label.value.number : ValueOf(label.alias).number;
      const std::string& text = label.is_number() ? label.alias : label.text;
      if (!number) continue;
      const bool doubted = column.screens_aliases && !label.side && MeansNoAnswer(text);
      (doubted ? numbers : answers).insert(*number);
      if (doubted) texts.insert(text);
      if (doubted && (columns.empty() || columns.back() != column.name))
        columns.push_back(column.name);
    }
  }
  if (columns.empty()) return;
  const auto is_answer = [&](double number) {
    return answers.contains(number) ||
           std::ranges::any_of(table.choice.variables, [&](const Column& column) {
             return column.tally.full() && column.tally.low() <= number &&
                    number <= column.tally.high();
           });
  };
  RefuseAt(fmt::format("{}, column {}", table.origin.name, QuoteSome(columns)), "no-answer",
           fmt::format("{}, labelled {}, would count as an answer though it means none",
                       CommaList(numbers), QuoteSome(std::vector(texts.begin(), texts.end()))),
           {std::ranges::any_of(numbers, is_answer)
                ? Remedy{"na", "", "with the labels, since other columns answer with these numbers"}
                : Remedy{"na", CommaList(numbers), "for missing cells"},
            {"zero", "", "with a number that is to count as 0"}});
}

void DoubtDeclaredValue(const DeclaredValue& value, RawTable& table) {
  const std::string key = KeyOf(value.text);
  const auto is_meant = [&](const Column& column) {
    return value.position.value_or(column.position) == column.position;
  };
  std::vector<const Column*> meant;
  for (const Column& column : table.choice.variables) {
    if (!is_meant(column)) continue;
    meant.push_back(&column);
    // The label of a constant column may be the other one.
    const bool constant =
        value.position && value.is_label() && !key.empty() && column.tally.labels().size() < 2;
    const auto has_key = [&](const Label& label) { return label.value.key == key; };
    if (constant || column.tally.Saw(key) || std::ranges::any_of(column.tally.labels(), has_key))
      return;
  }
  if (!value.is_label()) {
    for (size_t i = 0; i < table.options.label_columns.size(); ++i) {
      if (is_meant(table.choice.labels[i]) &&
          std::ranges::count(table.labels[i].cells, key, KeyOf) > 0)
        return;
    }
    return table.choice.diagnostics.push_back(UnusedReadOption(
        value.option, fmt::format("names {}, which matches no cell{}", Quote(value.text),
                                  value.position ? " of its column" : "")));
  }
  if (table.for_model() || meant.empty()) return;
  if (!value.position)
    RefuseReadOption(value.option,
                     fmt::format("names {}, which is neither a label of any column nor NAME=LABEL",
                                 Quote(value.text)));
  std::vector<std::string> labels;
  for (const Label& label : meant[0]->tally.labels()) labels.push_back(label.shown());
  RefuseReadOption(value.option, fmt::format("names {}, but column {} has {}", Quote(value.text),
                                             Quote(meant[0]->name), QuoteSome(labels)));
}

void DoubtAdjacencyMatrix(const RawTable& table, const DataTable& data) {
  constexpr size_t kLargestSymmetricByChance = 5;
  const BitMatrix& bits = data.cells.values;
  const bool chosen =
      table.for_model() || !table.options.columns.empty() || !table.options.drop.empty();
  if (chosen || bits.rows() != bits.columns() || bits.rows() < 2) return;
  // R writes the column of the row "low mood" as low.mood.
  std::set<std::string> names;
  for (const Variable& variable : data.variables) names.insert(LettersOf(variable.name));
  const auto is_name = [&](const Label& label) {
    return !label.is_number() && names.contains(LettersOf(label.text));
  };
  const Column& first = table.choice.variables[0];
  const bool named = !first.coding && first.tally.labels().size() > 1 &&
                     std::ranges::all_of(first.tally.labels(), is_name);
  bool has_edge = false;
  for (size_t r = 0; r < bits.rows(); ++r)
    has_edge = has_edge || bits.RowSum(r) > (bits.Get(r, r) ? 1U : 0U);
  Observations transposed{bits};
  TransposeCells(transposed);
  if (!named &&
      (bits.rows() <= kLargestSymmetricByChance || !has_edge || transposed.values != bits))
    return;
  RefuseAt(
      table.origin.name, "adjacency-matrix",
      fmt::format("{}, so it is an adjacency matrix, and no table of observations",
                  named ? "its rows have the names of its columns" : "it is square and symmetric"),
      {{"graph", "", "to fit its edges to such a table"},
       {"columns", "FIRST:LAST", "if its rows are observations"}});
}

}  // namespace boltzlab
