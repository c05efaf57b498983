#include "core/io/header_search.h"

#include <algorithm>
#include <vector>

#include "core/base/text.h"
#include "core/io/column_choice.h"

namespace boltzlab {

HeaderSearch::HeaderSearch(std::span<const Record> sample, std::span<const SampleRow> rows,
                           size_t width, const ReadOptions& options)
    : sample_(sample), rows_(rows), width_(width), options_(options), profile_(rows, width) {
  for (const SampleRow& row : LaterHalf(rows)) used_ = std::max(used_, std::min(row.used, width));
  for (const Variable& variable : options.expected) expected_.insert(ValueOf(variable.name).key);
  for (const auto& lists : {options.columns, options.drop, options.label_columns,
                            std::vector{options.weights, options.cluster}}) {
    const std::string list = Join(lists, ",");
    for (const std::string& key : KeysOf(Split(list + "," + ReplaceAll(list, ":", ","), ',')))
      mentioned_.insert(key);
  }
  mentioned_.insert(expected_.begin(), expected_.end());
}

std::optional<size_t> HeaderSearch::ShiftOf(const SampleRow& row) const {
  if (row.used <= width_ && row.width >= used_) return 0;
  const bool row_names = profile_.AllDifferent(0) || profile_.StartsWithNames(LaterHalf(rows_));
  return row.width + 1 == width_ && row_names ? std::optional<size_t>(1) : std::nullopt;
}

bool HeaderSearch::IsTitle(const SampleRow& row) const {
  return row.used == 1 && used_ > 1 && !row.values[0].missing() && ShiftOf(row) != 1 &&
         profile_.Weigh(row).data == 0;
}

bool HeaderSearch::IsNames(const SampleRow& row) const {
  const std::optional<size_t> shift = ShiftOf(row);
  if (!shift || IsTitle(row) || 2 * row.Filled() < std::min(used_, kWeighedColumns)) return false;
  // Each row of a transposed table has labels of its own, but only a header never repeats one.
  if (options_.transpose && row.Distinct() < row.Filled()) return false;
  if (row.values[0].key.starts_with(R"({"importid")")) return false;  // The third row of Qualtrics.
  const auto [data, names] = profile_.Weigh(row, *shift);
  return names > data || HasExpectedNames(row) || HasMentionedName(row) || IsNumbering(row, names);
}

bool HeaderSearch::FollowsAtOnce(size_t row) const {
  const Record& above = sample_[rows_[row - 1].index];
  return sample_[rows_[row].index].line == above.line + std::ranges::count(above.text, '\n') + 1;
}

std::optional<size_t> HeaderSearch::Find(bool by_spaces) const {
  std::optional<size_t> best;
  size_t most = 0;
  for (size_t r = 0; r < rows_.size(); ++r) {
    const SampleRow& row = rows_[r];
    if (IsNames(row)) {
      const bool under_title =
          best && row.Distinct() == most && ((by_spaces && width_ > 1) || !FollowsAtOnce(r));
      if (!best || row.Distinct() > most || under_title) {
        best = r;
        most = row.Distinct();
      }
      if (HasExpectedNames(row)) break;
    } else if (row.width == width_ && profile_.Weigh(row).data > 0 &&
               (best || !sample_[row.index].text.starts_with("# "))) {
      break;
    }
  }
  return best;
}

size_t HeaderSearch::RowsInHeader(size_t header) const {
  constexpr size_t kMost = 5;
  const std::vector<std::string> missing_keys = MissingKeysOf(options_);
  const auto is_declared_missing = [&](const Value& value) {
    return !value.missing() && std::ranges::count(missing_keys, value.key) > 0;
  };
  size_t count = 1;
  for (size_t r = header + 1; !options_.transpose && count < kMost && r + 2 < rows_.size(); ++r) {
    if (ShiftOf(rows_[r]) != 0 || std::ranges::any_of(rows_[r].values, is_declared_missing) ||
        !SampleProfile(rows_.subspan(r + 1), width_).IsForeign(rows_[r])) {
      break;
    }
    ++count;
  }
  return count;
}

bool HeaderSearch::HasExpectedNames(const SampleRow& row) const {
  return !expected_.empty() && !options_.transpose && row.Distinct() == expected_.size() &&
         std::ranges::all_of(row.values,
                             [&](const Value& value) { return expected_.contains(value.key); });
}

bool HeaderSearch::HasMentionedName(const SampleRow& row) const {
  return !options_.transpose && row.Distinct() == row.Filled() &&
         std::ranges::any_of(row.values, [&](const Value& value) {
           return !value.missing() && !value.number && !value.truth() &&
                  mentioned_.contains(value.key) && !profile_.Recurs(value);
         });
}

// 0, 1, 2, ... or 1, 2, 3, ..., as data frames name their columns; perhaps after a corner cell, and
// perhaps before columns with real names. `names` cells of the row look like names.
bool HeaderSearch::IsNumbering(const SampleRow& row, size_t names) const {
  const std::span<const Value> values = std::span(row.values)
                                            .first(std::min(row.used, row.values.size()))
                                            .subspan(row.values[0].number ? 0 : 1);
  if (values.empty()) return false;
  const double start = values[0].number == 1 ? 1 : 0;
  size_t run = 0;
  while (run < values.size() && values[run].number == start + static_cast<double>(run)) ++run;
  const size_t rest = values.size() - run;
  const bool corner = row.values[0].missing();
  // pandas leaves the corner above its index empty.
  if (corner && profile_.AllDifferent(0) && row.Distinct() == values.size() &&
      (names > 0 || (start == 0 && rest == 0))) {
    return true;
  }
  if (rest == 0) return run >= 3 && (names > 0 || corner);
  const auto is_word = [](const Value& value) { return !value.missing() && !value.number; };
  return run >= 2 && run + rest >= 4 && names >= rest &&
         std::ranges::all_of(values.subspan(run), is_word);
}

}  // namespace boltzlab
