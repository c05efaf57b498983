#include "experiments/harness/regression.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/check.h"
#include "core/base/statistics.h"
#include "core/base/text.h"
#include "experiments/harness/shifts.h"

namespace boltzlab {
namespace {

// The mean change in a rough column may be this many standard errors over the rows, for what each
// row draws by itself, plus an allowance for what the rows of a replicate share.
constexpr double kErrorsOverRows = 3;
constexpr double kShareAllowance = 0.2;
// A share with this mean in the reference may not be 0 in every row, however few the rows are.
constexpr double kCommonShare = 1.0 / 3;
// The invariants' limits are meant for the profiles' settings. Under others, such as very few
// steps, a measure may be this many times the reference's worst.
constexpr double kInvariantRoom = 3;

// By row; NaN where the invariant does not apply, or the table lacks what it reads.
std::vector<double> MeasuresOf(const Invariant& invariant, const Table& table, const Names& keys,
                               const TableRow::Index& index) {
  std::vector<double> measures;
  for (size_t r = 0; r < table.size(); ++r) {
    try {
      measures.push_back(invariant.measure(TableRow(table, keys, index, r)).value_or(NAN));
    } catch (const InputError&) {
      measures.push_back(NAN);
    }
  }
  return measures;
}

class Comparison {
 public:
  // It fails on any difference of shape.
  Comparison(const TableSchema& schema, const Table& run, const Table& reference, double tolerance)
      : schema_(schema), tolerance_(tolerance), check_{schema.name} {
    schema_.keys = Among(schema.keys, reference.columns());
    for (const std::string& column : Without(reference.columns(), run.columns())) {
      check_.failures.push_back({"the column " + column + " is missing", column});
    }
    for (const std::string& column : Without(run.columns(), reference.columns())) {
      check_.unguarded.push_back("the column " + column);
    }
    if (!Without(schema_.keys, run.columns()).empty()) return;
    shared_ = Among(reference.columns(), run.columns());
    rows_ = MatchRows(run, reference, schema_.keys);
    for (size_t r = 0; r < rows_.repeated.size(); ++r) Fail(rows_.repeated, r, {"appears twice"});
    for (size_t r = 0; r < rows_.only_in_reference.size(); ++r) {
      Fail(rows_.only_in_reference, r, {"is missing"});
    }
    JudgeExtraRows(reference);
  }

  // Cells of the `exact` columns must agree. Elsewhere two numbers may differ, but a number and a
  // blank may not in the column of an estimate. A NaN fails in any column.
  void CompareCells(const Names& exact) {
    for (const std::string& column : shared_) {
      const bool is_exact = std::ranges::count(exact, column) > 0;
      const bool is_estimate = std::ranges::count(schema_.estimates, column, &Estimate::column) > 0;
      for (size_t r = 0; r < rows_.run.size(); ++r) {
        const Cell& ours = rows_.run.At(r, column);
        const Cell& theirs = rows_.reference.At(r, column);
        const bool finite = IsFinite(ours) && IsFinite(theirs);
        const bool nan = !finite && (IsNan(ours) || IsNan(theirs));
        if (!is_exact && !nan && (finite || !is_estimate)) continue;
        ++check_.comparisons;
        if (ours == theirs) continue;
        Failure failure{fmt::format("{} is {}, reference {}{}", column, ours.text(), theirs.text(),
                                    nan ? "; a NaN never passes" : ""),
                        column};
        if (finite) {
          const double size = std::abs(theirs.number()) + 0.01;
          const double gap = std::abs(ours.number() - theirs.number());
          if (gap <= tolerance_ * size) continue;
          failure.text += fmt::format(", tolerance {:.3g}", tolerance_ * size);
          failure.excess = gap / (size * (tolerance_ > 0 ? tolerance_ : kRoundingTolerance));
        }
        Fail(rows_.run, r, std::move(failure));
      }
    }
  }

  // Returns whether any estimate would have failed, had its values been wholly wrong.
  bool CompareEstimates(double false_alarm) {
    std::erase_if(schema_.estimates, [&](const Estimate& estimate) {
      const Names needed = {estimate.column, estimate.baseline, estimate.se_column,
                            estimate.count_column};
      return !Without(Without(needed, {""}), shared_).empty();
    });
    return FindShifts(schema_, rows_, false_alarm, tolerance_, check_);
  }

  // Flags and error bars are too coarse, or their replicates too few, for a t test to see even a
  // change beyond recognition. Returns the columns that it compared.
  Names CompareRoughly() {
    Names compared;
    for (const RoughColumn& rough : schema_.rough) {
      if (rows_.run.empty() || Among({rough.column}, shared_).empty()) continue;
      FindGrossChange(rough);
      compared.push_back(rough.column);
    }
    return compared;
  }

  // Returns whether any applied.
  bool HoldToInvariants() {
    const TableRow::Index ours = IndexRows(rows_.run, schema_.keys);
    const TableRow::Index theirs = IndexRows(rows_.reference, schema_.keys);
    const size_t before = check_.comparisons;
    for (const Invariant& invariant : schema_.invariants) {
      double worst = 0;
      for (const double measure : MeasuresOf(invariant, rows_.reference, schema_.keys, theirs)) {
        worst = std::fmax(worst, measure);
      }
      if (worst > invariant.limit) {
        check_.notes.push_back(
            fmt::format("{} reaches {:.3g} in the reference, beyond the usual {}", invariant.what,
                        worst, invariant.limit));
      }
      const double limit = std::max(invariant.limit * (1 + tolerance_), kInvariantRoom * worst);
      const std::vector<double> measures = MeasuresOf(invariant, rows_.run, schema_.keys, ours);
      for (size_t r = 0; r < measures.size(); ++r) {
        check_.comparisons += std::isnan(measures[r]) ? 0 : 1;
        if (!(measures[r] > limit)) continue;
        Fail(rows_.run, r,
             {fmt::format("{} is {:.3g}, and on any seed at most {:.3g}", invariant.what,
                          measures[r], limit),
              invariant.column, measures[r] / limit});
      }
    }
    return check_.comparisons > before;
  }

  TableCheck Result() {
    check_.SortWorstFirst();
    return std::move(check_);
  }

 private:
  static bool IsNan(const Cell& cell) { return cell.is_number() && std::isnan(cell.number()); }

  void Fail(const Table& table, size_t row, Failure failure) {
    failure.text = fmt::format("row ({}): {}", RowLabel(table, row, schema_.keys), failure.text);
    check_.failures.push_back(std::move(failure));
  }

  // Equal settings give equal sizes and replicates, but a later program may have a further method.
  void JudgeExtraRows(const Table& reference) {
    const Table& extra = rows_.only_in_run;
    if (extra.empty()) return;
    std::map<std::string, TableRow::Index> known;
    for (const std::string& key : schema_.keys) known[key] = IndexRows(reference, {key});
    std::set<std::string> additions;
    for (size_t r = 0; r < extra.size(); ++r) {
      const auto added = std::ranges::find_if(schema_.keys, [&](const std::string& key) {
        return !extra.At(r, key).is_number() && !known[key].contains({extra.Text(r, key)});
      });
      if (added == schema_.keys.end()) {
        Fail(extra, r, {"is not in the reference"});
      } else {
        additions.insert(RowLabel(extra, r, {*added}));
      }
    }
    if (additions.empty()) return;
    check_.unguarded.push_back("the rows with " +
                               Join(Names(additions.begin(), additions.end()), ", "));
  }

  void FindGrossChange(const RoughColumn& rough) {
    const bool is_size = rough.factor > 0;
    const auto number = [&](const Table& table, size_t r) {
      return IsFinite(table.At(r, rough.column)) ? table.Number(r, rough.column) : 0;
    };
    const auto sign = [](double value) { return value > 0 ? 1.0 : value < 0 ? -1.0 : 0.0; };
    std::vector<double> differences;  // For a size, of the signs: it must not vanish.
    std::vector<double> log_ratios;
    bool all_zero = true;
    for (size_t r = 0; r < rows_.run.size(); ++r) {
      const double ours = number(rows_.run, r);
      const double theirs = number(rows_.reference, r);
      all_zero = all_zero && ours == 0;
      differences.push_back(is_size ? sign(ours) - sign(theirs) : ours - theirs);
      if (is_size && sign(ours) * sign(theirs) > 0) log_ratios.push_back(std::log(ours / theirs));
    }
    for (const bool of_ratios : {false, true}) {
      if (of_ratios && log_ratios.empty()) return;
      const Moments change = MomentsOf(of_ratios ? log_ratios : differences);
      double limit = (of_ratios ? std::log(rough.factor) : kShareAllowance) + tolerance_ +
                     kErrorsOverRows * change.se();
      if (all_zero) limit = std::min(limit, kCommonShare + tolerance_);
      ++check_.comparisons;
      if (std::isfinite(limit) && std::abs(change.mean) <= limit) continue;
      check_.failures.push_back(
          {of_ratios
               ? fmt::format("all rows: {} is {:.3g} times the reference's, tolerance {:.3g} times",
                             rough.column, std::exp(change.mean), std::exp(limit))
               : fmt::format("all rows: the mean {}of {} has moved by {:+.3g}, tolerance {:.3g}",
                             is_size ? "sign " : "", rough.column, change.mean, limit),
           rough.column, std::isfinite(limit) ? std::abs(change.mean) / limit : HUGE_VAL});
    }
  }

  TableSchema schema_;  // With the keys that the reference has.
  double tolerance_;
  TableCheck check_;
  Names shared_;  // The columns that both have.
  MatchedRows rows_;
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
