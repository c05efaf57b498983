#include "experiments/harness/regression.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/statistics.h"
#include "core/base/text.h"

namespace boltzlab {
namespace {

constexpr std::string_view kReplicate = "replicate";

struct RowPair {
  size_t run;
  size_t reference;
};

// "n=3, samples=100".
std::string Label(const Table& table, size_t row, const std::vector<std::string>& keys,
                  std::string_view without = {}) {
  std::vector<std::string> parts;
  for (const std::string& key : keys) {
    if (key != without) parts.push_back(key + "=" + table.Text(row, key));
  }
  return Join(parts, ", ");
}

bool IsNan(const Cell& cell) { return cell.is_number() && std::isnan(cell.number()); }

double Tolerance(double reference) {
  return std::isfinite(reference) ? kAbsoluteTolerance + kRelativeTolerance * std::abs(reference)
                                  : 0;
}

class Comparison {
 public:
  Comparison(const TableSchema& schema, const Table& run, const Table& reference)
      : schema_(schema), run_(run), reference_(reference), check_{schema.name} {
    for (const std::string& column : reference.columns()) {
      if (!run.Has(column)) check_.failures.push_back("the column " + column + " is missing");
    }
    if (check_.failures.empty()) MatchRows();
  }

  void CompareCells(const std::vector<std::string>& columns) {
    for (const RowPair pair : pairs_) {
      for (const std::string& column : columns) {
        if (reference_.Has(column)) CompareCell(pair, column);
      }
    }
  }

  void CompareEstimates(double false_alarm) {
    std::map<std::string, std::vector<RowPair>> groups;
    for (const RowPair pair : pairs_) {
      groups[Label(run_, pair.run, schema_.keys, kReplicate)].push_back(pair);
    }
    const double level =
        false_alarm / static_cast<double>(groups.size() * schema_.estimates.size());
    for (const auto& [label, rows] : groups) {
      for (const Estimate& estimate : schema_.estimates) {
        if (reference_.Has(estimate.column)) CompareEstimate(label, rows, estimate, level);
      }
    }
    if (single_draws_ > 0) {
      check_.notes.push_back(
          fmt::format("{} values have one replicate, so no error to compare by", single_draws_));
    }
  }

  TableCheck Result() { return std::move(check_); }

 private:
  void Fail(const std::string& row, const std::string& what) {
    check_.failures.push_back(fmt::format("row ({}): {}", row, what));
  }

  void MatchRows() {
    std::map<std::string, size_t> unmatched;
    for (size_t r = 0; r < run_.size(); ++r) {
      const std::string label = Label(run_, r, schema_.keys);
      if (!unmatched.emplace(label, r).second) Fail(label, "appears twice");
    }
    for (size_t r = 0; r < reference_.size(); ++r) {
      const std::string label = Label(reference_, r, schema_.keys);
      const auto found = unmatched.extract(label);
      if (found.empty()) {
        Fail(label, "is missing");
      } else if (!FailOnNan({found.mapped(), r}, label)) {
        pairs_.push_back({found.mapped(), r});
      }
    }
    for (const auto& [label, row] : unmatched) Fail(label, "is not in the reference");
  }

  bool FailOnNan(RowPair pair, const std::string& label) {
    for (const std::string& column : reference_.columns()) {
      const Cell& ours = run_.At(pair.run, column);
      const Cell& theirs = reference_.At(pair.reference, column);
      if (!IsNan(ours) && !IsNan(theirs)) continue;
      Fail(label, fmt::format("{} is {}, reference {}; a NaN never passes", column, ours.text(),
                              theirs.text()));
      return true;
    }
    return false;
  }

  void CompareCell(RowPair pair, const std::string& column) {
    const Cell& ours = run_.At(pair.run, column);
    const Cell& theirs = reference_.At(pair.reference, column);
    ++check_.comparisons;
    if (ours == theirs) return;
    const bool numbers = ours.is_number() && theirs.is_number();
    const double tolerance = numbers ? Tolerance(theirs.number()) : 0;
    if (numbers && std::abs(ours.number() - theirs.number()) <= tolerance) return;
    Fail(Label(run_, pair.run, schema_.keys),
         fmt::format("{} is {}, reference {}, tolerance {:.3g}", column, ours.text(), theirs.text(),
                     tolerance));
  }

  static Moments MomentsIn(const Table& table, const std::vector<RowPair>& rows,
                           size_t RowPair::* side, const Estimate& estimate) {
    std::vector<double> values;
    for (const RowPair pair : rows) values.push_back(table.Number(pair.*side, estimate.column));
    Moments moments = MomentsOf(values);
    if (!estimate.se_column.empty()) {
      const double count = table.Number(rows[0].*side, estimate.count_column);
      moments.count = static_cast<size_t>(count);
      moments.sd = table.Number(rows[0].*side, estimate.se_column) * std::sqrt(count);
    }
    moments.sd = std::max(moments.sd, estimate.least_sd);
    return moments;
  }

  void CompareEstimate(const std::string& label, const std::vector<RowPair>& rows,
                       const Estimate& estimate, double level) {
    const auto both_numbers = [&](RowPair pair) {
      return run_.At(pair.run, estimate.column).is_number() &&
             reference_.At(pair.reference, estimate.column).is_number();
    };
    if (!std::ranges::all_of(rows, both_numbers)) {
      for (const RowPair pair : rows) {
        if (!both_numbers(pair)) CompareCell(pair, estimate.column);
      }
      return;
    }
    const Moments ours = MomentsIn(run_, rows, &RowPair::run, estimate);
    const Moments theirs = MomentsIn(reference_, rows, &RowPair::reference, estimate);
    if (std::min(ours.count, theirs.count) < 2) {
      ++single_draws_;
      return;
    }
    ++check_.comparisons;
    // The runs have equally many draws of what should be one distribution, so the variances pool.
    const double critical =
        StudentCritical(level, static_cast<double>(ours.count + theirs.count - 2));
    const double tolerance = critical * std::hypot(ours.se(), theirs.se()) + Tolerance(theirs.mean);
    if (std::isfinite(tolerance) && std::abs(ours.mean - theirs.mean) <= tolerance) return;
    Fail(label, fmt::format("the mean of {} is {:.6g}, reference {:.6g}, tolerance {:.3g} ({:.1f} "
                            "standard errors)",
                            estimate.column, ours.mean, theirs.mean, tolerance, critical));
  }

  const TableSchema& schema_;
  const Table& run_;
  const Table& reference_;
  TableCheck check_;
  std::vector<RowPair> pairs_;
  size_t single_draws_ = 0;
};

}  // namespace

TableCheck CheckExactly(const TableSchema& schema, const Table& run, const Table& reference) {
  Comparison comparison(schema, run, reference);
  comparison.CompareCells(reference.columns());
  return comparison.Result();
}

TableCheck CheckStatistically(const TableSchema& schema, const Table& run, const Table& reference,
                              double false_alarm) {
  Comparison comparison(schema, run, reference);
  comparison.CompareCells(schema.constants);
  comparison.CompareEstimates(false_alarm);
  return comparison.Result();
}

std::string ToJunit(const std::vector<TableCheck>& checks) {
  std::string cases;
  size_t failed = 0;
  for (const TableCheck& check : checks) {
    cases += fmt::format("  <testcase classname=\"boltzlab.check\" name=\"{}\">\n",
                         EscapeMarkup(check.table));
    if (!check.failures.empty()) {
      ++failed;
      cases +=
          fmt::format("    <failure message=\"{}\">{}</failure>\n", EscapeMarkup(check.failures[0]),
                      EscapeMarkup(Join(check.failures, "\n")));
    }
    if (!check.notes.empty()) {
      cases +=
          fmt::format("    <system-out>{}</system-out>\n", EscapeMarkup(Join(check.notes, "\n")));
    }
    cases += "  </testcase>\n";
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuite name=\"boltzlab check\" tests=\"{}\" failures=\"{}\">\n{}</testsuite>\n",
      checks.size(), failed, cases);
}

}  // namespace boltzlab
