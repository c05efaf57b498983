#include "core/io/annotations.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/base/text.h"
#include "core/io/column_choice.h"

namespace boltzlab {
namespace {

constexpr size_t kMostAnnotations = 32;  // At each end.

struct Contents {
  size_t plain = 0;  // Numbers, and words such as no and yes.
  size_t words = 0;

  bool annotates() const { return plain == 0 && words >= 2; }
};

// Only the columns near the ends are looked at.
std::vector<Contents> ContentsOf(std::span<const Record> rows, const Dialect& dialect,
                                 std::span<const std::string> missing_keys) {
  std::vector<Contents> columns(dialect.width);
  std::vector<std::string_view> cells;
  for (Record row : rows) {
    if (dialect.KindOf(row.text) != LineKind::kRow) continue;
    SplitCells(row.text, dialect.separator, cells);
    for (size_t c = 0; c < std::min(cells.size(), dialect.width); ++c) {
      if (c > kMostAnnotations && c + kMostAnnotations < dialect.width) continue;
      const Value value = ValueOf(cells[c]);
      if (value.missing() || std::ranges::count(missing_keys, value.key) > 0) continue;
      ++(value.number || value.truth() ? columns[c].plain : columns[c].words);
    }
  }
  return columns;
}

// Returns whether it was there.
bool TakeOffLists(const std::string& name, std::vector<std::string>& lists) {
  const auto is_it = [&](const std::string& item) {
    return Folded(std::string(Trim(item))) == Folded(name);
  };
  bool found = std::erase_if(lists, is_it) > 0;
  for (std::string& list : lists) {
    std::vector<std::string> items = Split(list, ',');
    if (std::erase_if(items, is_it) == 0) continue;
    list = Join(items, ",");
    found = true;
  }
  return found;
}

}  // namespace

ObservedColumns SetAnnotationsAside(std::span<const Record> sample, const Dialect& dialect,
                                    ReadOptions& options, Diagnostics& diagnostics) {
  const ObservedColumns all{dialect.row_names ? size_t{1} : 0, dialect.width};
  const std::vector<Contents> columns =
      ContentsOf(sample.subspan(dialect.first_row), dialect, MissingKeysOf(options));
  // Among labels that are all words, text does not stand out.
  const auto has_plain = [](const Contents& column) { return column.plain > column.words; };
  if (std::ranges::none_of(std::span(columns).subspan(all.first), has_plain)) return all;
  ObservedColumns observed = all;
  for (size_t c = all.first; columns[c].plain == 0; ++c) {
    if (columns[c].annotates()) observed.first = c + 1;
  }
  for (size_t c = all.end - 1; columns[c].plain == 0; --c) {
    if (columns[c].annotates()) observed.end = c;
  }
  std::vector<std::string> guessed;
  for (size_t c = all.first; c < all.end; ++c) {
    if (c >= observed.first && c < observed.end) continue;
    const bool named = dialect.header && !dialect.names[c].empty();
    if (named && TakeOffLists(dialect.names[c], options.drop)) continue;
    guessed.push_back(named ? dialect.names[c] : std::to_string(c + 1));
  }
  if (guessed.empty()) return observed;
  diagnostics.push_back(Warning(
      "annotation-column",
      fmt::format("the file's column {} holds only text, and is set aside as no observation",
                  QuoteSome(guessed)),
      {{"drop", "", "to say so"}, {"na", "", "if that text means missing"}}));
  return observed;
}

}  // namespace boltzlab
