// Finds columns that total a run of others, in the rows that were sampled.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/check.h"
#include "core/io/doubts.h"

namespace boltzlab {
namespace {

// A total must differ from each of its parts in this many rows, or chance could explain it.
constexpr size_t kFewestTellingRows = 8;
// A total that was typed by hand may have one wrong cell for this many telling rows that agree.
constexpr size_t kTellingRowsPerSlip = 10;
// A formula is given up once the rows against it outnumber those for it by this many.
constexpr size_t kHopelessLead = 3;
// Up to this width every run is tried. In a wider table, a run starts and ends within kNearEnd
// columns of the total or of an end of the table.
constexpr size_t kWidestFullSearch = 300;
constexpr size_t kNearEnd = 6;

// The ways in which people total a row that may have missing cells.
enum class Formula : uint8_t { kSum, kMeanOfKnown, kMeanOfAll, kProratedSum, kNonzero };
constexpr auto kFormulas = std::to_array<std::pair<Formula, const char*>>(
    {{Formula::kSum, "sum"},
     {Formula::kMeanOfKnown, "mean"},
     {Formula::kMeanOfAll, "mean"},
     {Formula::kProratedSum, "sum"},
     {Formula::kNonzero, "count of the nonzero cells"}});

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
        sums_(columns[0].sample.size(), std::vector<RunningSum>(columns.size() + 1)) {
    for (size_t r = 0; r < sums_.size(); ++r) {
      for (size_t c = 0; c < columns.size(); ++c) {
        const double number = columns[c].sample[r];
        RunningSum& next = sums_[r][c + 1] = sums_[r][c];
        if (std::isnan(number)) continue;
        next = {next.sum + number, next.known + 1, next.nonzero + (number != 0 ? 1 : 0)};
      }
    }
  }

  std::optional<std::string> RelationOf(size_t total) {
    const std::vector<double>& numbers = columns_[total].sample;
    total_ = total;
    rounding_ = RoundingOf(numbers);
    rows_.clear();
    for (size_t r = 0; r < numbers.size(); ++r) {
      if (!std::isnan(numbers[r])) rows_.push_back(r);
    }
    const size_t nonzero = std::ranges::count_if(rows_, [&](size_t r) { return numbers[r] != 0; });
    if (nonzero < kFewestTellingRows) return std::nullopt;
    // Large totals come first, because they rule out the most runs. The very largest may be slips.
    std::ranges::stable_sort(rows_, std::greater(), [&](size_t r) { return std::abs(numbers[r]); });
    median_ = numbers[rows_[rows_.size() / 2]];
    slips_to_beat_ = nonzero / kTellingRowsPerSlip + 1;
    const std::span<size_t> leading(rows_.data(), nonzero);
    std::ranges::rotate(leading, leading.begin() + static_cast<ptrdiff_t>(slips_to_beat_));
    std::optional<std::string> best;
    const std::vector<size_t> ends = Ends();
    // Short runs first, so that columns which add nothing are not named.
    for (size_t length = 1; length < ends.size() && slips_to_beat_ > 0; ++length) {
      for (size_t i = 0; i + length < ends.size(); ++i) {
        if (auto relation = BetterRelationTo(ends[i], ends[i + length])) best = std::move(relation);
      }
    }
    return best;
  }

 private:
  struct RunningSum {
    double sum = 0;
    double known = 0;
    double nonzero = 0;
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

  // One with fewer slips than any so far. The run may have the total in it, which is then no part.
  std::optional<std::string> BetterRelationTo(size_t first, size_t last) {
    const std::vector<double>& totals = columns_[total_].sample;
    const double inside = first < total_ && total_ < last ? 1 : 0;
    const double parts = static_cast<double>(last + 1 - first) - inside;
    std::optional<std::string> best;
    for (const auto& [formula, words] : kFormulas) {
      const auto fits = [&](size_t r) {
        const double total = totals[r];
        const RunningSum& to = sums_[r][last + 1];
        const RunningSum& from = sums_[r][first];
        if (formula == Formula::kNonzero)
          return total == to.nonzero - from.nonzero - (total != 0 ? inside : 0);
        const double sum = to.sum - from.sum - inside * total;
        const double known = to.known - from.known - inside;
        const double divisor = formula == Formula::kSum           ? 1
                               : formula == Formula::kMeanOfKnown ? known
                               : formula == Formula::kMeanOfAll   ? parts
                                                                  : known / parts;
        return known == 0 ? total == 0 : std::abs(sum - total * divisor) <= rounding_ * divisor;
      };
      agreeing_.clear();
      size_t slips = 0;
      for (const size_t r : rows_) {
        if (fits(r)) {
          agreeing_.push_back(r);
        } else if (++slips >= std::min(slips_to_beat_, agreeing_.size() + kHopelessLead)) {
          break;
        }
      }
      if (slips >= std::min(slips_to_beat_, agreeing_.size() + kHopelessLead)) continue;
      const size_t needed = std::max(kFewestTellingRows, slips * kTellingRowsPerSlip);
      // A column that is nearly always 5 would pass for the count of any five ratings.
      const size_t unusual =
          std::ranges::count_if(agreeing_, [&](size_t r) { return totals[r] != median_; });
      if ((slips > 0 || formula == Formula::kNonzero) && unusual < needed) continue;
      if (TellingRows(first, last) < needed) continue;
      slips_to_beat_ = slips;
      best = fmt::format("the {} of {}{} to {}{}", words, inside > 0 ? "the others from " : "",
                         Quote(columns_[first].name), Quote(columns_[last].name),
                         slips > 0 ? " in nearly every row" : "");
    }
    return best;
  }

  // The agreeing rows in which the total is not 0 and differs from the part that it most resembles.
  // They are no more than those with a known part that differs: any tick is the mean of its row's
  // other ticks.
  size_t TellingRows(size_t first, size_t last) const {
    const std::vector<double>& totals = columns_[total_].sample;
    size_t fewest = std::ranges::count_if(agreeing_, [&](size_t r) {
      return std::ranges::any_of(
          columns_.subspan(first, last + 1 - first),
          [&](const Column& part) { return std::abs(totals[r] - part.sample[r]) > 2 * rounding_; });
    });
    for (size_t c = first; c <= last; ++c) {
      if (c == total_) continue;
      const auto differs = [&](size_t r) {
        return totals[r] != 0 && !(std::abs(totals[r] - columns_[c].sample[r]) <= 2 * rounding_);
      };
      fewest = std::min<size_t>(fewest, std::ranges::count_if(agreeing_, differs));
    }
    return fewest;
  }

  std::span<const Column> columns_;
  std::vector<std::vector<RunningSum>> sums_;  // By row, of the columns before each.
  size_t total_ = 0;
  double rounding_ = 0;
  double median_ = 0;
  size_t slips_to_beat_ = 0;
  std::vector<size_t> rows_;      // Those in which the total is known.
  std::vector<size_t> agreeing_;  // Those of them that fit the formula at hand.
};

}  // namespace

std::map<size_t, std::string> FindTotals(std::span<const Column> columns) {
  std::map<size_t, std::string> totals;
  if (columns.empty() || columns[0].sample.empty()) return totals;
  TotalSearch search(columns);
  for (size_t c = 0; c < columns.size(); ++c) {
    if (!IsRating(columns[c].tally)) continue;
    if (const std::optional<std::string> relation = search.RelationOf(c))
      totals[columns[c].position] = *relation;
  }
  return totals;
}

}  // namespace boltzlab
