#include "experiments/harness/gross_changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/statistics.h"

namespace boltzlab {
namespace {

// A mean change may be this many standard errors over the rows, for what each row draws by itself,
// plus an allowance for what the rows of a replicate share.
constexpr double kErrorsOverRows = 3;
constexpr double kShareAllowance = 0.2;
// A share with this mean in the reference may not be 0 in every row, however few the rows are.
constexpr double kCommonShare = 1.0 / 3;

double NumberOrZero(const Cell& cell) { return IsFinite(cell) ? cell.number() : 0; }

double SignOf(double value) { return value > 0 ? 1 : value < 0 ? -1 : 0; }

}  // namespace

void FindGrossChange(const RoughColumn& rough, const Table& run, const Table& reference,
                     std::span<const RowPair> pairs, double tolerance, TableCheck& check) {
  const bool is_size = rough.factor > 0;
  std::vector<double> differences;  // For a size, of the signs: it must not vanish.
  std::vector<double> log_ratios;
  bool all_zero = true;
  for (const RowPair pair : pairs) {
    const double ours = NumberOrZero(run.At(pair.run, rough.column));
    const double theirs = NumberOrZero(reference.At(pair.reference, rough.column));
    all_zero = all_zero && ours == 0;
    differences.push_back(is_size ? SignOf(ours) - SignOf(theirs) : ours - theirs);
    if (is_size && SignOf(ours) * SignOf(theirs) > 0) log_ratios.push_back(std::log(ours / theirs));
  }
  const auto test = [&](const std::vector<double>& changes, double allowance, auto describe) {
    if (changes.empty()) return;
    const Moments change = MomentsOf(changes);
    double limit = allowance + tolerance + kErrorsOverRows * change.se();
    if (all_zero) limit = std::min(limit, kCommonShare + tolerance);
    ++check.comparisons;
    if (std::isfinite(limit) && std::abs(change.mean) <= limit) return;
    check.failures.push_back({"all rows: " + describe(change.mean, limit), rough.column,
                              std::isfinite(limit) ? std::abs(change.mean) / limit : HUGE_VAL});
  };
  test(differences, kShareAllowance, [&](double change, double limit) {
    return fmt::format("the mean {}of {} has moved by {:+.3g}, tolerance {:.3g}",
                       is_size ? "sign " : "", rough.column, change, limit);
  });
  if (!is_size) return;
  test(log_ratios, std::log(rough.factor), [&](double change, double limit) {
    return fmt::format("{} is {:.3g} times the reference's, tolerance {:.3g} times", rough.column,
                       std::exp(change), std::exp(limit));
  });
}

}  // namespace boltzlab
