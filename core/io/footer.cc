#include "core/io/footer.h"

#include <algorithm>
#include <array>

#include "core/io/value.h"

namespace boltzlab {

void FooterWatch::Add(std::string_view first_cell, size_t line) {
  constexpr auto kSummaries = std::to_array<std::string_view>(
      {"total", "totals", "grand total", "sum", "mean", "average", "median"});
  const std::string start = Folded(std::string(first_cell.substr(0, 12)));
  if (summary_line_) ++rows_below_summary_;
  if (std::ranges::count(kSummaries, start) > 0) {
    if (!summary_line_) summary_line_ = line;
    if (!summary_words_.insert(start).second) word_recurs_ = true;
  }
}

bool IsProse(std::span<const std::string_view> cells) {
  return cells.size() > 1 && cells[0].find(' ') != std::string_view::npos &&
         std::ranges::all_of(cells.subspan(1), &std::string_view::empty);
}

bool OpensNote(std::string_view words) {
  const std::string start = Folded(std::string(words.substr(0, 12)));
  return start.starts_with("note") || start.starts_with("source") || start.starts_with('*');
}

std::optional<size_t> FooterWatch::summary_line() const {
  constexpr size_t kMostBelow = 3;  // Such as the SD, the least and the most.
  return !word_recurs_ && rows_below_summary_ <= kMostBelow ? summary_line_ : std::nullopt;
}

}  // namespace boltzlab
