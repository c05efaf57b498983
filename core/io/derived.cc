#include "core/io/derived.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "core/base/check.h"
#include "core/io/customs.h"

namespace boltzlab {
namespace {

// A total must differ from each of its parts in this many rows, or chance could explain it.
constexpr size_t kFewestTellingRows = 8;
// Up to this width every run is tried. In a wider table, a run starts and ends within kNearEnd
// columns of the total or of an end of the table.
constexpr size_t kWidestFullSearch = 300;
constexpr size_t kNearEnd = 6;

// The ways in which people total a row that may have missing cells.
enum class Formula : uint8_t { kSum, kMeanOfKnown, kMeanOfAll, kProratedSum };

// Half a unit of the last decimal that the numbers have. Whole numbers are taken to be exact.
double RoundingOf(std::span<const double> numbers) {
  constexpr double kExact = 1e-7;
  double scale = 1;
  const auto is_round = [&](double number) {
    return std::isnan(number) || std::abs(number * scale - std::round(number * scale)) < kExact;
  };
  while (scale < 1e6 && !std::ranges::all_of(numbers, is_round)) scale *= 10;
  return kExact + (scale == 1 ? 0 : 0.5 / scale);
}

class TotalSearch {
 public:
  explicit TotalSearch(std::span<const Column> columns)
      : columns_(columns),
        sums_(columns[0].sampled.size(), std::vector<RunningSum>(columns.size() + 1)) {
    for (size_t r = 0; r < sums_.size(); ++r) {
      for (size_t c = 0; c < columns.size(); ++c) {
        const double number = columns[c].sampled[r];
        const auto [sum, known] = sums_[r][c];
        sums_[r][c + 1] =
            std::isnan(number) ? RunningSum{sum, known} : RunningSum{sum + number, known + 1};
      }
    }
  }

  std::optional<std::string> RelationOf(size_t total) {
    const std::vector<double>& numbers = columns_[total].sampled;
    total_ = total;
    rounding_ = RoundingOf(numbers);
    rows_.clear();
    for (size_t r = 0; r < numbers.size(); ++r) {
      if (!std::isnan(numbers[r])) rows_.push_back(r);
    }
    // The largest come first, because they rule out the most runs.
    std::ranges::stable_sort(rows_, std::greater(), [&](size_t r) { return std::abs(numbers[r]); });
    if (rows_.size() < kFewestTellingRows || numbers[rows_[kFewestTellingRows - 1]] == 0)
      return std::nullopt;
    const std::vector<size_t> ends = Ends();
    // Short runs first, so that columns which add nothing are not named.
    for (size_t length = 1; length < ends.size(); ++length) {
      for (size_t i = 0; i + length < ends.size(); ++i) {
        if (auto relation = RelationTo(ends[i], ends[i + length])) return relation;
      }
    }
    return std::nullopt;
  }

 private:
  struct RunningSum {
    double sum = 0;
    double known = 0;
  };

  std::vector<size_t> Ends() const {
    std::vector<size_t> ends;
    const size_t width = columns_.size();
    for (size_t c = 0; c < width; ++c) {
      const bool near =
          c < kNearEnd || c + kNearEnd >= width || (c + kNearEnd > total_ && c < total_ + kNearEnd);
      if (c != total_ && (near || width <= kWidestFullSearch)) ends.push_back(c);
    }
    return ends;
  }

  // The run may have the total in it, which is then no part.
  std::optional<std::string> RelationTo(size_t first, size_t last) const {
    const double inside = first < total_ && total_ < last ? 1 : 0;
    const double parts = static_cast<double>(last + 1 - first) - inside;
    for (const Formula formula :
         {Formula::kSum, Formula::kMeanOfKnown, Formula::kMeanOfAll, Formula::kProratedSum}) {
      const auto fits = [&](size_t r) {
        const double total = columns_[total_].sampled[r];
        const double sum = sums_[r][last + 1].sum - sums_[r][first].sum - inside * total;
        const double known = sums_[r][last + 1].known - sums_[r][first].known - inside;
        const double divisor = formula == Formula::kSum           ? 1
                               : formula == Formula::kMeanOfKnown ? known
                               : formula == Formula::kMeanOfAll   ? parts
                                                                  : known / parts;
        return known == 0 ? total == 0 : std::abs(sum - total * divisor) <= rounding_ * divisor;
      };
      if (!std::ranges::all_of(rows_, fits) || TellingRows(first, last) < kFewestTellingRows)
        continue;
      return fmt::format(
          "the {} of {}{} to {}",
          formula == Formula::kSum || formula == Formula::kProratedSum ? "sum" : "mean",
          inside > 0 ? "the others from " : "", Quote(columns_[first].chosen.variable.name),
          Quote(columns_[last].chosen.variable.name));
    }
    return std::nullopt;
  }

  // Those in which the total is not 0 and differs from the part that it most resembles. They are
  // no more than those with a known part that differs: any tick is the mean of its row's other
  // ticks.
  size_t TellingRows(size_t first, size_t last) const {
    const std::vector<double>& totals = columns_[total_].sampled;
    size_t fewest = std::ranges::count_if(rows_, [&](size_t r) {
      return std::ranges::any_of(columns_.subspan(first, last + 1 - first),
                                 [&](const Column& part) {
                                   return std::abs(totals[r] - part.sampled[r]) > 2 * rounding_;
                                 });
    });
    for (size_t c = first; c <= last; ++c) {
      if (c == total_) continue;
      const auto differs = [&](size_t r) {
        return totals[r] != 0 && !(std::abs(totals[r] - columns_[c].sampled[r]) <= 2 * rounding_);
      };
      fewest = std::min<size_t>(fewest, std::ranges::count_if(rows_, differs));
    }
    return fewest;
  }

  std::span<const Column> columns_;
  std::vector<std::vector<RunningSum>> sums_;  // By row, of the columns before each.
  size_t total_ = 0;
  double rounding_ = 0;
  std::vector<size_t> rows_;  // Those in which the total is known.
};

bool IsSymmetric(const Observations& cells) {
  for (size_t r = 0; r < cells.rows(); ++r) {
    for (size_t c = 0; c < r; ++c) {
      if (cells.values.Get(r, c) != cells.values.Get(c, r)) return false;
    }
  }
  return true;
}

}  // namespace

std::map<size_t, std::string> FindTotals(std::span<const Column> columns) {
  std::map<size_t, std::string> totals;
  if (columns.empty() || columns[0].sampled.empty()) return totals;
  TotalSearch search(columns);
  for (size_t c = 0; c < columns.size(); ++c) {
    if (!IsRating(columns[c].tally)) continue;
    if (const std::optional<std::string> relation = search.RelationOf(c)) totals[c] = *relation;
  }
  return totals;
}

void RefuseAdjacencyMatrix(const std::string& source, std::span<const Column> columns,
                           std::span<const Variable> variables, const Observations& cells) {
  constexpr size_t kLargestSymmetricByChance = 5;
  if (cells.rows() != cells.columns() || cells.rows() < 2) return;
  // R writes the column of the row "low mood" as low.mood.
  std::set<std::string> names;
  for (const Variable& variable : variables) names.insert(LettersOf(variable.name));
  const std::vector<Label>& labels = columns[0].tally.labels();
  const bool named = columns[0].chosen.variable.name != variables[0].name && labels.size() > 1 &&
                     std::ranges::all_of(labels, [&](const Label& label) {
                       return !label.value.number && names.contains(LettersOf(label.text));
                     });
  bool has_edge = false;
  for (size_t r = 0; r < cells.rows(); ++r)
    has_edge = has_edge || cells.values.RowSum(r) > (cells.values.Get(r, r) ? 1U : 0U);
  if (!named && !(cells.rows() > kLargestSymmetricByChance && has_edge && IsSymmetric(cells)))
    return;
  throw InputError(Diagnostic{
      .code = "adjacency-matrix",
      .place = source,
      .message = fmt::format(
          "{}, so it is an adjacency matrix, and no table of observations",
          named ? "its rows have the names of its columns" : "it is square and symmetric"),
      .remedies = {{"graph", "", "to fit its edges to such a table"},
                   {"columns", "FIRST:LAST", "if its rows are observations"}}});
}

}  // namespace boltzlab
