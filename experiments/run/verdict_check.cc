#include "experiments/run/verdict_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "experiments/claims/evidence.h"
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
  return CheckExactly(schema, WithColumns(run, schema.keys, schema.findings),
                      WithColumns(reference, schema.keys, schema.findings), tolerance);
}

TableCheck CheckVerdictsStatistically(const TableSchema& schema, const Table& run,
                                      const Table& reference, bool few_replicates) {
  TableCheck check = CheckShape(schema, run, reference);
  const MatchedRows rows = MatchRows(run, reference, schema.keys);
  const Table& theirs = rows.reference;
  for (size_t r = 0; r < theirs.size(); ++r) {
    const bool same_value = rows.run.At(r, "our_value") == theirs.At(r, "our_value");
    const bool exact = theirs.At(r, "low") == theirs.At(r, "high");
    // Among several settings, others than the one that is quoted may have moved.
    const bool alone = theirs.Text(r, "by_setting").empty();
    const bool fixed = theirs.Text(r, "role") == "identity" || (same_value && exact && alone);
    const bool by_chance = few_replicates && !same_value;
    for (const std::string column : {"verdict", "grade"}) {
      ++check.comparisons;
      const std::string now = rows.run.Text(r, column);
      const std::string before = theirs.Text(r, column);
      if (now == before) continue;
      const std::string text = fmt::format("row ({}): the {} is '{}', reference '{}'",
                                           RowLabel(theirs, r, schema.keys), column, now, before);
      if (fixed || now == "not tested" || before == "not tested" ||
          (AreOpposite(now, before) && !by_chance)) {
        check.failures.push_back({text, column});
      } else {
        check.notes.push_back(text);
      }
    }
  }
  check.weak = check.comparisons == 0;
  if (!check.weak) {
    check.power = fmt::format("sees {}a move of an identity, and a claim that is no longer tested",
                              few_replicates ? "" : "a reversal, ");
  }
  return check;
}

TableCheck CheckShareReversed(const TableSchema& schema, const Table& run, const Table& reference) {
  constexpr size_t kFewest = 20;
  TableCheck check = CheckShape(schema, run, reference);
  size_t reversed = 0;
  std::map<std::string, Share> lost;  // By the reference's verdict.
  const MatchedRows rows = MatchRows(run, reference, schema.keys);
  for (size_t r = 0; r < rows.run.size(); ++r) {
    const std::string before = rows.reference.Text(r, "verdict");
    if (before != "reproduced" && before != "not reproduced") continue;
    const std::string now = rows.run.Text(r, "verdict");
    ++check.comparisons;
    reversed += AreOpposite(now, before) || now == "not tested" ? 1 : 0;
    ++lost[before].total;
    lost[before].count += now != before ? 1 : 0;
  }
  check.weak = check.comparisons < kFewest;
  check.power = check.weak ? "too few verdicts are decided" : "sees a quarter of them reversed";
  if (!check.weak && 4 * reversed >= check.comparisons) {
    check.failures.push_back({fmt::format("{} of {} verdicts are reversed or no longer tested",
                                          reversed, check.comparisons),
                              "verdict"});
  }
  for (const auto& [verdict, share] : lost) {
    if (share.total < kFewest || 4 * share.count < 3 * share.total) continue;
    check.failures.push_back(
        {fmt::format("{} of {} verdicts are no longer '{}'", share.count, share.total, verdict),
         "verdict"});
  }
  return check;
}

void HoldToOwnTables(const TableSchema& schema, const Table& run, const Table& reference,
                     const Table& derived, TableCheck& check) {
  // Another platform's quantiles of Student's distribution may differ in their last digits.
  constexpr double kTolerance = 1e-6;
  const auto agree = [](const Cell& a, const Cell& b) {
    return a == b ||
           (IsFinite(a) && IsFinite(b) &&
            std::abs(a.number() - b.number()) <= kTolerance * (std::abs(b.number()) + kTolerance));
  };
  const TableRow::Index index = IndexRows(derived, schema.keys);
  const Names columns = Among(Among(schema.findings, reference.columns()), run.columns());
  const MatchedRows rows = MatchRows(run, reference, schema.keys);
  for (size_t r = 0; r < rows.run.size(); ++r) {
    const auto own = index.find(KeyTexts(rows.run, r, schema.keys));
    if (own == index.end() || derived.Text(own->second, "verdict") == "not tested") continue;
    for (const std::string& column : columns) {
      ++check.comparisons;
      const Cell& stored = rows.run.At(r, column);
      const Cell& due = derived.At(own->second, column);
      if (stored == rows.reference.At(r, column) || agree(stored, due)) continue;
      check.failures.push_back(
          {fmt::format("row ({}): {} is '{}', reference '{}', and the run's own tables give '{}'",
                       RowLabel(rows.run, r, schema.keys), column, stored.text(),
                       rows.reference.Text(r, column), due.text()),
           column});
    }
  }
  check.power += "; sees a finding that the run's tables do not give";
}

}  // namespace boltzlab
