#include "experiments/run/verdict_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "experiments/harness/regression.h"
#include "experiments/harness/row_match.h"

namespace boltzlab {
namespace {

Table WithColumns(const Table& table, const Names& keys, const Names& others) {
  Names columns = keys;
  columns.insert(columns.end(), others.begin(), others.end());
  Table narrow(Among(columns, table.columns()));
  for (size_t r = 0; r < table.size(); ++r) {
    Table::Row row;
    for (const std::string& column : narrow.columns()) row.push_back(table.At(r, column));
    narrow.Add(std::move(row));
  }
  return narrow;
}

// The words are those of the stored tables, which no release changes.
bool AreOpposite(const std::string& a, const std::string& b) {
  const Names both = {a, b};
  return Among({"reproduced", "not reproduced"}, both).size() == 2 ||
         Among({"holds", "does not hold"}, both).size() == 2;
}

// With no estimates, the statistical check finds what is missing, new or NaN.
TableCheck CheckShape(const TableSchema& schema, const Table& run, const Table& reference) {
  const Names columns = {"verdict", "grade", "our_value", "low", "high"};
  return CheckStatistically({.name = schema.name, .keys = schema.keys},
                            WithColumns(run, schema.keys, columns),
                            WithColumns(reference, schema.keys, columns), 0);
}

}  // namespace

TableCheck CheckVerdictsExactly(const TableSchema& schema, const Table& run, const Table& reference,
                                double tolerance) {
  const Names findings = {"verdict", "grade",        "admissible",       "our_value",     "low",
                          "high",    "settings_for", "settings_against", "settings_tried"};
  return CheckExactly(schema, WithColumns(run, schema.keys, findings),
                      WithColumns(reference, schema.keys, findings), tolerance);
}

TableCheck CheckVerdictsStatistically(const TableSchema& schema, const Table& run,
                                      const Table& reference, bool few_replicates) {
  const Names outcomes = {"verdict", "grade"};
  TableCheck check = CheckShape(schema, run, reference);
  const Names columns = Among(Among(outcomes, reference.columns()), run.columns());
  for (const auto [ours, theirs] : MatchRows(run, reference, schema.keys).pairs) {
    const bool identity = reference.Has("role") && reference.Text(theirs, "role") == "identity";
    const bool by_chance = few_replicates && !identity &&
                           run.At(ours, "our_value") != reference.At(theirs, "our_value");
    for (const std::string& column : columns) {
      ++check.comparisons;
      const std::string now = run.Text(ours, column);
      const std::string before = reference.Text(theirs, column);
      if (now == before) continue;
      const std::string text = fmt::format("row ({}): the {} is '{}', reference '{}'",
                                           RowLabel(run, ours, schema.keys), column, now, before);
      if (now == "not tested" || before == "not tested" ||
          (AreOpposite(now, before) && !by_chance)) {
        check.failures.push_back({text, column});
      } else {
        check.notes.push_back(text);
      }
    }
  }
  check.weak = check.comparisons == 0;
  if (!check.weak) {
    check.power = few_replicates ? "sees a reversed identity, and a claim that is no longer tested"
                                 : "sees a reversal, and a claim that is no longer tested";
  }
  return check;
}

TableCheck CheckShareReversed(const TableSchema& schema, const Table& run, const Table& reference) {
  constexpr size_t kFewest = 20;
  TableCheck check = CheckShape(schema, run, reference);
  size_t reversed = 0;
  for (const auto [ours, theirs] : MatchRows(run, reference, schema.keys).pairs) {
    const std::string before = reference.Text(theirs, "verdict");
    if (before != "reproduced" && before != "not reproduced") continue;
    const std::string now = run.Text(ours, "verdict");
    ++check.comparisons;
    reversed += AreOpposite(now, before) || now == "not tested" ? 1 : 0;
  }
  check.weak = check.comparisons < kFewest;
  check.power = check.weak ? "too few verdicts are decided" : "sees a quarter of them reversed";
  if (!check.weak && 4 * reversed >= check.comparisons) {
    check.failures.push_back({fmt::format("{} of {} verdicts are reversed or no longer tested",
                                          reversed, check.comparisons),
                              "verdict"});
  }
  return check;
}

}  // namespace boltzlab
