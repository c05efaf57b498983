#include <algorithm>
#include <cmath>

#include "cli/session.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

std::string WithError(double value, double error) {
  if (std::isnan(value)) return "cannot be estimated";
  return error == 0 ? fmt::format("{:.6g}", value) : fmt::format("{:.6g} +- {:.2g}", value, error);
}

// Each column NAME that has a NAME_error after it becomes one column of text.
ResultTable WithErrorsBeside(ResultTable table) {
  for (size_t c = 0; c + 1 < table.size(); ++c) {
    if (table[c + 1].name != table[c].name + "_error") continue;
    std::vector<std::string> cells;
    const std::vector<double>& errors = NumbersIn(table, table[c + 1].name);
    for (const double value : NumbersIn(table, table[c].name))
      cells.push_back(WithError(value, errors[cells.size()]));
    table[c].cells = cells;
    table.erase(table.begin() + static_cast<ptrdiff_t>(c) + 1);
  }
  return table;
}

std::string FarthestTriplets(const ResultTable& triplets) {
  constexpr size_t kShown = 10;
  if (RowsOf(triplets) == 0) return "";
  std::vector<double> nearness;
  double squares = 0;
  for (size_t r = 0; r < RowsOf(triplets); ++r) {
    const auto cell = [&](const char* column) { return NumbersIn(triplets, column)[r]; };
    const double errors_apart = std::abs(cell("model") - cell("data")) /
                                std::hypot(cell("model_error"), cell("data_error"));
    squares += errors_apart * errors_apart;
    nearness.push_back(-errors_apart);
  }
  return fmt::format(
      "\nIn {}, model and data are {:.2f} standard errors apart (root mean square). The "
      "farthest:\n{}",
      Count(nearness.size(), "triplet"), std::sqrt(squares / static_cast<double>(nearness.size())),
      ToAlignedText(WithErrorsBeside(LowestRows(triplets, nearness, kShown))));
}

// At most a screenful, under a title.
std::string FirstRows(const std::string& title, const ResultTable& table,
                      const std::vector<double>& keys) {
  constexpr size_t kShown = 20;
  if (keys.empty()) return "";
  return fmt::format(
      "\n{}{}:\n{}", title,
      keys.size() > kShown ? fmt::format(" ({} of {}; --json has all)", kShown, keys.size()) : "",
      ToAlignedText(WithErrorsBeside(LowestRows(table, keys, kShown))));
}

// The rows of the table "information" become keys of their own, and the means two plain lists.
void PrintDescription(Session& session) {
  const AnyRecord values = session.Run().values;
  const bool has_data = !session.request.tables.empty();
  const auto& information = Member<ResultTable>(values, "information");
  const auto& means = Member<ResultTable>(values, "means");
  AnyRecord shown;
  for (size_t r = 0; const std::string& key : TextsIn(information, "figure")) {
    const double value = NumbersIn(information, "value")[r];
    const double error = NumbersIn(information, "error")[r++];
    shown.push_back({key, session.json ? AnyValue(value) : WithError(value, error)});
    if (session.json) shown.push_back({key + "_error", error});
  }
  for (NamedValue member : values) {
    if (member.name == "information" || (member.name == "triplets" && !has_data)) continue;
    if (member.name == "means") {
      shown.push_back({"variables", TextsIn(means, "variable")});
      shown.push_back({"means", NumbersIn(means, "mean")});
      member = {"means_error", NumbersIn(means, "mean_error")};
    }
    if (auto* table = std::get_if<ResultTable>(&member.value); table != nullptr && !has_data)
      std::erase_if(*table, [](const auto& column) { return column.name.starts_with("data"); });
    shown.push_back(std::move(member));
  }
  if (session.json) return session.Print(ToJsonLine(shown));
  const auto& pairs = Member<ResultTable>(values, "correlations");
  std::vector<double> weakness = NumbersIn(pairs, "correlation");
  for (double& key : weakness) key = std::isnan(key) ? 0 : -std::abs(key);
  ResultTable temperatures = Member<ResultTable>(values, "temperatures");
  std::vector<std::string> unrounded;
  for (const double one : NumbersIn(temperatures, "temperature"))
    unrounded.push_back(WithError(one, 0));
  temperatures[0].cells = unrounded;
  if (RowsOf(means) > 0) {
    session.Print(
        ToLines(shown) +
        FirstRows("The chance that each variable is 1", means, std::vector<double>(RowsOf(means))) +
        FirstRows("The strongest correlations", pairs, weakness) +
        "\nThe share of rows with each number of ones:\n" +
        ToAlignedText(WithErrorsBeside(Member<ResultTable>(shown, "row_sums"))) +
        FarthestTriplets(Member<ResultTable>(values, "triplets")) +
        (RowsOf(temperatures) > 0 ? "\n" : ""));
  }
  if (RowsOf(temperatures) > 0) session.Print(ToAlignedText(WithErrorsBeside(temperatures)));
}

}  // namespace

Command DescribeCommand(Session& session) {
  return session.Complete(
      {"describe",
       "A model's ln Z, moments, entropy and heat capacity, and how it compares with DATA",
       {"boltzlab describe model.json", "boltzlab describe model.json data.csv --json",
        "boltzlab describe spins.csv --temperature 1,2,3 --figure heat.svg"},
       {{"json", &session.json, "Print one JSON object"}}},
      PrintDescription);
}

}  // namespace boltzlab
