#include "core/workflow/cautions.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/io/value.h"
#include "core/learn/one_hot.h"

namespace boltzlab {
namespace {

// The first earlier column that `b` equals, or is the opposite of, in words; empty if none. The
// table has so many `rows` that are not blank.
std::string DuplicateOf(uint32_t b, std::span<const uint32_t> earlier, const DataTable& data,
                        const PairTables& tables, size_t rows) {
  // A few shared rows agree by chance, unless they are all the rows that there are.
  const PairCounts alone = tables.Unweighted({b, b});
  const double enough = std::min(20.0, static_cast<double>(rows));
  const double enough_rare = std::min({5.0, alone.n00, alone.n11});
  for (const uint32_t a : earlier) {
    const PairCounts counts = tables.Unweighted({a, b});
    const auto [n00, n01, n10, n11] = counts;
    const bool equal = n01 + n10 == 0 && n00 * n11 > 0;
    const bool opposite = n00 + n11 == 0 && n01 * n10 > 0;
    if ((equal || opposite) && counts.rows() >= enough &&
        std::min(n00 + n10, n01 + n11) >= enough_rare) {
      return fmt::format("{} {} {}", data.variables[a].name, equal ? "=" : "= not",
                         data.variables[b].name);
    }
  }
  return "";
}

// Pairs of columns that no row has both of.
std::vector<std::string> PairsNeverKnownTogether(const DataTable& data, const PairTables& tables,
                                                 std::span<const ColumnCounts> counts) {
  const auto known = [&](size_t c) { return counts[c].zeros + counts[c].ones; };
  std::vector<std::string> pairs;
  for (uint32_t a = 0; a < counts.size() && !data.cells.complete(); ++a) {
    for (uint32_t b = a + 1; b < counts.size(); ++b) {
      if (known(a) + known(b) > data.cells.rows() || tables.Unweighted({a, b}).rows() > 0) continue;
      pairs.push_back(data.variables[a].name + " and " + data.variables[b].name);
      break;  // One for each column is enough to name.
    }
  }
  return pairs;
}

// Whether two columns are never 1 together, where chance would often have them so.
bool HasExclusivePair(const PairTables& tables, uint32_t columns) {
  constexpr double kManyRows = 10;
  for (uint32_t a = 0; a < columns; ++a) {
    for (uint32_t b = a + 1; b < columns; ++b) {
      const PairCounts counts = tables.Unweighted({a, b});
      if (counts.n11 == 0 && counts.n01 * counts.n10 > kManyRows * counts.rows()) return true;
    }
  }
  return false;
}

// The least or the greatest sum of a row's ones, if the rows stop there as if cut off; else empty.
// Had they gone on, the next sum would be about as much rarer again as among independent columns.
std::string CutOffSum(const Observations& data, std::span<const ColumnCounts> counts, bool lowest) {
  constexpr double kFewestLost = 12;  // Rows at the next sum. Chance leaves none once in 160,000.
  constexpr double kNearlyAll = 0.9;
  std::vector<size_t> sums;
  for (size_t r = 0; r < data.rows(); ++r) sums.push_back(data.values.RowSum(r));
  const size_t last = lowest ? std::ranges::min(sums) : std::ranges::max(sums);
  std::vector<size_t> at_last;
  for (size_t r = 0; r < data.rows(); ++r) {
    if (sums[r] == last && data.MissingIn(r) < data.columns()) at_last.push_back(r);
  }
  if (at_last.empty()) return "";
  // Of such a row's cells, those that could change to take it past that sum, and the others.
  double outward = 0;
  double inward = 0;
  for (size_t c = 0; const double mean : data.values.Rows(at_last).ColumnMeans()) {
    const double share = lowest ? mean : 1 - mean;
    if (counts[c++].constant() || share > kNearlyAll) continue;
    outward += share;
    inward += 1 - share;
  }
  const auto rows = static_cast<double>(at_last.size());
  const auto next_inside =
      static_cast<double>(std::ranges::count(sums, lowest ? last + 1 : last - 1));
  const double lost = rows * std::min(1.0, rows / std::max(next_inside, 1.0)) * outward /
                      (outward + 1) * inward / (inward + 1);
  if (lost < kFewestLost) return "";
  return fmt::format("{} rows have the sum {}, and none has a {} one", at_last.size(), last,
                     lowest ? "lower" : "higher");
}

}  // namespace

Diagnostics Cautions(const DataTable& data, const PairTables& tables) {
  const std::vector<ColumnCounts> counts = CountColumns(data.cells);
  const size_t rows =
      data.cells.complete() ? data.cells.rows() : data.cells.WithoutBlankRows().rows();
  std::vector<std::string> constant;
  std::vector<std::string> fragile;
  std::vector<std::string> duplicates;
  // With every cell known, duplicate columns have as many of their rarer value.
  std::map<size_t, std::vector<uint32_t>> alike;
  for (uint32_t b = 0; b < counts.size(); ++b) {
    const size_t rarer = std::min(counts[b].zeros, counts[b].ones);
    if (rarer <= 1) (rarer == 0 ? constant : fragile).push_back(data.variables[b].name);
    if (rarer == 0) continue;
    std::vector<uint32_t>& earlier = alike[data.cells.complete() ? rarer : 0];
    if (std::string duplicate = DuplicateOf(b, earlier, data, tables, rows); !duplicate.empty())
      duplicates.push_back(std::move(duplicate));
    earlier.push_back(b);
  }
  Diagnostics warnings;
  const auto warn = [&](const char* code, const std::vector<std::string>& names,
                        std::string_view what) {
    if (!names.empty())
      warnings.push_back(Warning(code, fmt::format("{}: {}", what, QuoteSome(names))));
  };
  warn("constant-column", constant, "constant, so without edges");
  warn("nearly-constant-column", fragile,
       "constant but for a single row, and so constant in some folds and resamples");
  warn(
      "equal-columns", duplicates,
      fmt::format("equal or opposite in every row{}, so the likelihood alone has no finite maximum",
                  data.cells.complete() ? "" : " that has both"));
  warn("never-seen-together", PairsNeverKnownTogether(data, tables, counts),
       "never known in the same row, so the data says nothing of an edge between them");
  return warnings;
}

void WarnOfSelectionOnSums(const Observations& data, const PairTables& tables,
                           Diagnostics& diagnostics) {
  if (data.rows() == 0) return;
  const std::vector<ColumnCounts> counts = CountColumns(data);
  std::string sign = CutOffSum(data, counts, true);
  if (sign.empty()) sign = CutOffSum(data, counts, false);
  const auto tail = std::ranges::find(diagnostics, "false-tail", &Diagnostic::code);
  if (sign.empty() && tail == diagnostics.end()) return;
  if (HasExclusivePair(tables, counts.size()) || !OneHotGroups(data).empty()) return;
  if (sign.empty()) {
    tail->message += ". One likely cause is that the rows were selected on their sum score";
  } else {
    if (tail != diagnostics.end()) diagnostics.erase(tail);
    diagnostics.push_back(Warning(
        "selected-on-sum",
        sign + ". The likely cause is that the rows were selected on their sum score, as by a "
               "cut-off for a diagnosis. With any selector, that weakens positive edges and makes "
               "negative ones that the population lacks. Fit all rows if you have them"));
  }
  for (Diagnostic& line : diagnostics) std::erase(line.remedies, Remedy{"select", "full"});
}

}  // namespace boltzlab
