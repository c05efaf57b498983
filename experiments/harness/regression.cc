#include "experiments/harness/regression.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/check.h"
#include "core/base/text.h"
#include "experiments/harness/gross_changes.h"
#include "experiments/harness/row_match.h"
#include "experiments/harness/shifts.h"

namespace boltzlab {
namespace {

bool IsNan(const Cell& cell) { return cell.is_number() && std::isnan(cell.number()); }

// By row; empty where the invariant does not apply, or the table lacks what it reads.
std::vector<std::optional<double>> MeasuresOf(const Invariant& invariant, const Table& table,
                                              const Names& keys, const TableRow::Index& index) {
  std::vector<std::optional<double>> measures(table.size());
  for (size_t r = 0; r < table.size(); ++r) {
    try {
      measures[r] = invariant.measure(TableRow(table, keys, index, r));
    } catch (const InputError&) {
      measures[r].reset();
    }
  }
  return measures;
}

class Comparison {
 public:
  Comparison(const TableSchema& schema, const Table& run, const Table& reference, double tolerance)
      : schema_(schema),
        run_(run),
        reference_(reference),
        keys_(Among(schema.keys, reference.columns())),
        tolerance_(tolerance),
        check_{schema.name} {
    for (const std::string& column : Without(reference.columns(), run.columns())) {
      check_.failures.push_back({"the column " + column + " is missing", column});
    }
    for (const std::string& column : Without(run.columns(), reference.columns())) {
      check_.unguarded.push_back("the column " + column);
    }
    if (Without(keys_, run.columns()).empty()) PairRows();
  }

  void CompareCells(const Names& columns) {
    const Names shared = Shared(columns);
    for (const RowPair pair : pairs_) {
      for (const std::string& column : shared) CompareCell(pair, column);
    }
  }

  // Returns whether any estimate would have failed, had its values been wholly wrong.
  bool CompareEstimates(double false_alarm) {
    TableSchema schema = schema_;
    schema.keys = keys_;
    std::erase_if(schema.estimates, [&](const Estimate& estimate) {
      const Names needed = Without(
          {estimate.column, estimate.baseline, estimate.se_column, estimate.count_column}, {""});
      return Shared(needed) != needed;
    });
    std::set<std::string> columns;
    for (const Estimate& estimate : schema.estimates) columns.insert(estimate.column);
    for (const std::string& column : columns) {
      for (const RowPair pair : pairs_) {
        if (!IsFinite(run_.At(pair.run, column)) ||
            !IsFinite(reference_.At(pair.reference, column))) {
          CompareCell(pair, column);
        }
      }
    }
    return FindShifts({schema, run_, reference_, pairs_, false_alarm, tolerance_}, check_);
  }

  // Returns the columns that it compared.
  Names CompareRoughly() {
    Names compared;
    for (const RoughColumn& rough : schema_.rough) {
      if (pairs_.empty() || Shared({rough.column}).empty()) continue;
      FindGrossChange(rough, run_, reference_, pairs_, tolerance_, check_);
      compared.push_back(rough.column);
    }
    return compared;
  }

  // Returns whether any applied.
  bool HoldToInvariants() {
    if (pairs_.empty() || schema_.invariants.empty()) return false;
    const TableRow::Index ours = IndexRows(run_, keys_);
    const TableRow::Index theirs = IndexRows(reference_, keys_);
    const size_t before = check_.comparisons;
    for (const Invariant& invariant : schema_.invariants) {
      const double limit = LimitOf(invariant, MeasuresOf(invariant, reference_, keys_, theirs));
      const auto measures = MeasuresOf(invariant, run_, keys_, ours);
      for (const RowPair pair : pairs_) {
        const std::optional<double> measure = measures[pair.run];
        check_.comparisons += measure ? 1 : 0;
        if (!measure || !(*measure > limit)) continue;
        Fail(run_, pair.run,
             {fmt::format("{} is {:.3g}, and on any seed at most {:.3g}", invariant.what, *measure,
                          limit),
              invariant.column, *measure / limit});
      }
    }
    return check_.comparisons > before;
  }

  TableCheck Result() {
    check_.SortWorstFirst();
    return std::move(check_);
  }

 private:
  Names Shared(const Names& columns) const {
    return Among(Among(columns, reference_.columns()), run_.columns());
  }

  void Fail(const Table& table, size_t row, Failure failure) {
    failure.text = fmt::format("row ({}): {}", RowLabel(table, row, keys_), failure.text);
    check_.failures.push_back(std::move(failure));
  }

  void PairRows() {
    const RowMatch match = MatchRows(run_, reference_, keys_);
    for (const size_t row : match.repeated) Fail(run_, row, {"appears twice"});
    for (const size_t row : match.only_in_reference) Fail(reference_, row, {"is missing"});
    JudgeExtraRows(match.only_in_run);
    const Names columns = Shared(reference_.columns());
    for (const RowPair pair : match.pairs) {
      if (!FailOnNan(pair, columns)) pairs_.push_back(pair);
    }
  }

  // Equal settings give equal sizes and replicates, but a later program may have a further method.
  void JudgeExtraRows(const std::vector<size_t>& rows) {
    if (rows.empty()) return;
    std::map<std::string, std::set<std::string>> known;
    for (size_t r = 0; r < reference_.size(); ++r) {
      for (const std::string& key : keys_) known[key].insert(reference_.Text(r, key));
    }
    std::set<std::string> additions;
    for (const size_t row : rows) {
      const auto added = std::ranges::find_if(keys_, [&](const std::string& key) {
        return !run_.At(row, key).is_number() && !known[key].contains(run_.Text(row, key));
      });
      if (added == keys_.end()) {
        Fail(run_, row, {"is not in the reference"});
      } else {
        additions.insert(RowLabel(run_, row, {*added}));
      }
    }
    if (additions.empty()) return;
    check_.unguarded.push_back("the rows with " +
                               Join(Names(additions.begin(), additions.end()), ", "));
  }

  bool FailOnNan(RowPair pair, const Names& columns) {
    for (const std::string& column : columns) {
      const Cell& ours = run_.At(pair.run, column);
      const Cell& theirs = reference_.At(pair.reference, column);
      if (!IsNan(ours) && !IsNan(theirs)) continue;
      Fail(run_, pair.run,
           {fmt::format("{} is {}, reference {}; a NaN never passes", column, ours.text(),
                        theirs.text()),
            column});
      return true;
    }
    return false;
  }

  void CompareCell(RowPair pair, const std::string& column) {
    const Cell& ours = run_.At(pair.run, column);
    const Cell& theirs = reference_.At(pair.reference, column);
    ++check_.comparisons;
    if (ours == theirs) return;
    Failure failure{fmt::format("{} is {}, reference {}", column, ours.text(), theirs.text()),
                    column};
    if (IsFinite(ours) && IsFinite(theirs)) {
      const double size = std::abs(theirs.number()) + 0.01;
      const double gap = std::abs(ours.number() - theirs.number());
      if (gap <= tolerance_ * size) return;
      failure.text += fmt::format(", tolerance {:.3g}", tolerance_ * size);
      failure.excess = gap / (size * (tolerance_ > 0 ? tolerance_ : kRoundingTolerance));
    }
    Fail(run_, pair.run, std::move(failure));
  }

  // The limits are meant for the profiles' settings. Under others, such as very few steps, the
  // reference shows what is normal.
  double LimitOf(const Invariant& invariant, const std::vector<std::optional<double>>& reference) {
    constexpr double kRoom = 3;
    double worst = 0;
    for (const std::optional<double>& measure : reference) {
      worst = std::max(worst, measure.value_or(0));
    }
    if (worst > invariant.limit) {
      check_.notes.push_back(fmt::format("{} reaches {:.3g} in the reference, beyond the usual {}",
                                         invariant.what, worst, invariant.limit));
    }
    return std::max(invariant.limit * (1 + tolerance_), kRoom * worst);
  }

  const TableSchema& schema_;
  const Table& run_;
  const Table& reference_;
  Names keys_;
  double tolerance_;
  TableCheck check_;
  std::vector<RowPair> pairs_;
};

}  // namespace

TableCheck CheckExactly(const TableSchema& schema, const Table& run, const Table& reference,
                        double tolerance) {
  Comparison comparison(schema, run, reference, tolerance);
  comparison.CompareCells(reference.columns());
  TableCheck check = comparison.Result();
  check.weak = check.comparisons == 0 || tolerance >= 1;
  if (check.comparisons > 0) check.power = fmt::format("sees {:g} of any value", tolerance);
  return check;
}

Names UndeclaredColumns(const TableSchema& schema) {
  Names columns = schema.columns;
  for (const Names& declared : {schema.keys, schema.constants, schema.findings})
    columns = Without(columns, declared);
  for (const Estimate& estimate : schema.estimates) columns = Without(columns, {estimate.column});
  for (const RoughColumn& rough : schema.rough) columns = Without(columns, {rough.column});
  for (const Exemption& exemption : schema.exempt) columns = Without(columns, exemption.columns);
  return columns;
}

TableCheck CheckStatistically(const TableSchema& schema, const Table& run, const Table& reference,
                              double false_alarm, double tolerance) {
  Comparison comparison(schema, run, reference, tolerance);
  comparison.CompareCells(schema.constants);
  const bool sees_shifts = comparison.CompareEstimates(false_alarm);
  const bool has_invariants = comparison.HoldToInvariants();
  const Names rough = comparison.CompareRoughly();
  TableCheck check = comparison.Result();
  const bool needs_no_draws = schema.estimates.empty() && check.comparisons > 0 && tolerance < 1;
  check.weak = !sees_shifts && !has_invariants && !needs_no_draws;
  if (check.power.empty()) {
    check.power = has_invariants   ? "sees a broken invariant, and no smaller shift"
                  : !rough.empty() ? "sees no small shift"
                  : needs_no_draws ? fmt::format("sees {:g} of any value", tolerance)
                                   : "no value could have failed";
  }
  if (!rough.empty()) check.power += "; sees a gross change in " + Join(rough, ", ");
  for (const auto& [columns, reason] : schema.exempt) {
    check.power += fmt::format("; does not compare {} ({})", Join(columns, ", "), reason);
  }
  if (const Names columns = UndeclaredColumns(schema); !columns.empty()) {
    check.power += "; does not compare " + Join(columns, ", ");
  }
  return check;
}

}  // namespace boltzlab
