#include "core/io/footer.h"

#include <algorithm>
#include <array>

#include "core/io/value.h"

namespace boltzlab {

void FooterWatch::Add(std::span<const std::string_view> cells, size_t line, bool set_apart) {
  constexpr auto kSummaries = std::to_array<std::string_view>(
      {"total", "totals", "grand total", "sum", "mean", "average", "median"});
  const std::string start = Folded(std::string(cells[0].substr(0, 12)));
  if (summary_line_) ++rows_below_summary_;
  if (std::ranges::count(kSummaries, start) > 0) {
    if (!summary_line_) summary_line_ = line;
    if (!summary_words_.insert(start).second) word_recurs_ = true;
  }
  if (cells[0].find(' ') == std::string_view::npos ||
      !std::ranges::all_of(cells.subspan(1), &std::string_view::empty)) {
    note_line_.reset();
  } else if (!note_line_ && (set_apart || start.starts_with("note") ||
                             start.starts_with("source") || start.starts_with('*'))) {
    note_line_ = line;
  }
}

std::optional<size_t> FooterWatch::summary_line() const {
  constexpr size_t kMostBelow = 3;  // Such as the SD, the least and the most.
  return !word_recurs_ && rows_below_summary_ <= kMostBelow ? summary_line_ : std::nullopt;
}

}  // namespace boltzlab
