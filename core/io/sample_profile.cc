#include "core/io/sample_profile.h"

#include <algorithm>

namespace boltzlab {

SampleRow::SampleRow(size_t sample_index, std::string text, Separator separator)
    : index(sample_index) {
  std::vector<std::string_view> cells;
  SplitCells(text, separator, cells);
  width = cells.size();
  for (size_t c = 0; c < width; ++c) {
    if (!cells[c].empty()) used = c + 1;
    if (c < kWeighedColumns) values.push_back(ValueOf(cells[c]));
  }
}

size_t SampleRow::Filled() const {
  return values.size() - std::ranges::count_if(values, &Value::missing);
}

size_t SampleRow::Distinct() const {
  std::set<std::string_view> keys;
  for (const Value& value : values) {
    if (!value.missing()) keys.insert(value.key);
  }
  return keys.size();
}

SampleProfile::SampleProfile(std::span<const SampleRow> rows, size_t width)
    : columns_(std::min(width, kWeighedColumns)) {
  for (const SampleRow& row : rows) {
    if (row.width != width) continue;
    ++rows_;
    for (size_t c = 0; c < columns_.size(); ++c) {
      const Value& value = row.values[c];
      if (value.missing()) continue;
      columns_[c].keys.insert(value.key);
      ++(value.number ? columns_[c].numbers : columns_[c].words);
      ++uses_[value.key];
      if (!value.number && value.truth()) ++truth_words_;
    }
  }
}

SampleProfile::Votes SampleProfile::Weigh(const SampleRow& row, size_t shift) const {
  Votes votes;
  for (size_t c = 0; c < row.values.size() && c + shift < columns_.size(); ++c) {
    const Value& value = row.values[c];
    if (value.missing()) continue;
    const Seen& column = columns_[c + shift];
    if (column.numbers > 0 && column.numbers >= column.words) {
      const bool binary = column.keys.size() <= 3 && column.numbers > 3;
      ++(value.number && (Recurs(value) || value.truth() || !binary) ? votes.data : votes.names);
    } else if (Recurs(value) || (value.truth() && truth_words_ > 1)) {
      ++votes.data;
    } else if (!AllDifferent(c + shift)) {
      ++votes.names;
    }
  }
  return votes;
}

bool SampleProfile::IsForeign(const SampleRow& row) const {
  size_t foreign = 0;
  for (size_t c = 0; c < std::min(row.values.size(), columns_.size()); ++c) {
    const Value& value = row.values[c];
    if (value.missing()) continue;
    if (value.number || value.truth() || Has(c, value)) return false;
    // Free text takes any word, and a column with one label in every row may have room for another.
    const auto& [keys, numbers, words] = columns_[c];
    const bool has_room = keys.size() == 1 && words == rows_ && !Value{*keys.begin()}.truth();
    if (numbers > 0 || (words > keys.size() && !has_room)) ++foreign;
  }
  return foreign >= 2;
}

bool SampleProfile::Recurs(const Value& value) const {
  const auto found = uses_.find(value.key);
  return found != uses_.end() && found->second > 1;
}

bool SampleProfile::AllDifferent(size_t c) const {
  return columns_[c].keys.size() > 2 &&
         columns_[c].keys.size() == columns_[c].numbers + columns_[c].words;
}

bool SampleProfile::StartsWithNames(std::span<const SampleRow> rows) const {
  return std::ranges::all_of(rows, [&](const SampleRow& row) {
    const Value& first = row.values[0];
    const auto found = uses_.find(first.key);
    const bool is_label = first.number || (first.truth() && truth_words_ > 1);
    return found != uses_.end() && found->second == 1 && !is_label;
  });
}

std::span<const SampleRow> LaterHalf(std::span<const SampleRow> rows) {
  return rows.subspan(rows.size() / 2);
}

}  // namespace boltzlab
