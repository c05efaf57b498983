#include "core/io/sample.h"

#include <algorithm>

#include "core/base/text.h"

namespace boltzlab {

std::vector<Record> ReadSample(Lines& lines) {
  constexpr size_t kFewest = 8;  // Once they have kEnoughBytes.
  constexpr size_t kMost = 200;
  constexpr size_t kEnoughBytes = size_t{1} << 20;
  constexpr size_t kMostOtherBytes = size_t{16} << 20;
  std::vector<Record> sample;
  size_t rows = 0;
  size_t bytes = 0;
  size_t other_bytes = 0;
  for (Record record; rows < (bytes < kEnoughBytes ? kMost : kFewest) &&
                      other_bytes < kMostOtherBytes && lines.NextRecord(record);) {
    if (record.blank()) continue;
    const bool is_row =
        !IsRemark(record.text) && record.text.find_first_not_of(",;\t ") != std::string::npos;
    rows += is_row ? 1 : 0;
    (is_row ? bytes : other_bytes) += sizeof record + record.text.size();
    sample.push_back(record);
  }
  return sample;
}

bool IsRemark(std::string_view line) {
  if (line.empty() || (line[0] >= '0' && line[0] <= '9')) return false;  // Most rows start so.
  if (line.starts_with("|") && line.find("---") != std::string::npos) {
    return line.find_first_not_of("|-: ") == std::string::npos;
  }
  if (line.starts_with("```")) return line.find_first_of("`,;|\t ", 3) == std::string::npos;
  if (line.starts_with("# of ") && line.find_first_of(",;|\t") != std::string::npos) return false;
  return line.starts_with("# ") || line.starts_with("##") || line == "#" ||
         (line.starts_with("sep=") && line.size() == 5);
}

bool MayBeRow(std::string_view line) {
  return line.starts_with('#') && IsRemark(line) &&
         line.find_first_of(",;|\t") != std::string::npos;
}

Separator SniffSeparator(std::span<const Record> sample) {
  const auto is_clean = [](const Value& value) {
    return value.number ||
           (!value.missing() && value.key.find_first_of("\t;,|") == std::string::npos);
  };
  Separator best = Separator::kSpaces;
  size_t most = 0;
  for (const Separator separator :
       {Separator::kTab, Separator::kSemicolon, Separator::kComma, Separator::kBar}) {
    const std::vector<SampleRow> rows = RowsOfSample(sample, separator);
    if (CommonestWidth(rows) < 2) continue;
    size_t clean = 0;
    for (const SampleRow& row : LaterHalf(rows))
      clean += std::ranges::count_if(row.values, is_clean);
    if (clean > most || best == Separator::kSpaces)
      std::tie(best, most) = std::pair(separator, clean);
  }
  if (best != Separator::kSpaces) return best;
  const std::span<const Record> later = sample.subspan(sample.size() / 2);
  const size_t runs = std::ranges::count_if(later, [](const Record& record) {
    const std::string_view text = Trim(record.text);
    return text.size() > 1 && text.find_first_not_of("0123456789?") == std::string::npos;
  });
  return runs > 0 && 2 * runs >= later.size() ? Separator::kNone : Separator::kSpaces;
}

SampleRow::SampleRow(size_t sample_index, std::string text, Separator separator)
    : index(sample_index) {
  std::vector<std::string_view> cells;
  SplitCells(text, separator, cells);
  std::set<std::string> keys;
  for (const std::string_view cell : cells) {
    ++width;
    if (!cell.empty()) used = width;
    if (width > kWeighedColumns || values.emplace_back(ValueOf(cell)).missing()) continue;
    ++filled;
    keys.insert(values.back().key);
  }
  distinct = keys.size();
}

std::vector<SampleRow> RowsOfSample(std::span<const Record> sample, Separator separator,
                                    size_t enough) {
  constexpr size_t kMostRemarks = 200;  // The last ones.
  std::vector<SampleRow> rows;
  for (size_t i = 0; i < sample.size(); ++i) {
    if (!IsRemark(sample[i].text) && rows.emplace_back(i, sample[i].text, separator).used == 0)
      rows.pop_back();
  }
  if (rows.size() >= enough) return rows;
  for (size_t i = sample.size() - std::min(sample.size(), kMostRemarks); i < sample.size(); ++i) {
    if (MayBeRow(sample[i].text)) rows.emplace_back(i, sample[i].text, separator);
  }
  std::ranges::sort(rows, {}, &SampleRow::index);
  return rows;
}

size_t CommonestWidth(std::span<const SampleRow> rows) {
  std::map<size_t, size_t> votes;
  for (const SampleRow& row : rows) ++votes[row.width];
  // Short lines above a short table are no rival to it.
  size_t best = 0;
  for (const SampleRow& row : LaterHalf(rows)) {
    if (std::pair(votes[row.width], row.width) > std::pair(votes[best], best)) best = row.width;
  }
  return best;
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
      ++(value.number && (Uses(value) > 1 || value.truth() || !binary) ? votes.data : votes.names);
    } else if (Uses(value) > 1 || (value.truth() && truth_words_ > 1)) {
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

bool SampleProfile::AllDifferent(size_t c) const {
  return columns_[c].keys.size() > 2 &&
         columns_[c].keys.size() == columns_[c].numbers + columns_[c].words;
}

bool SampleProfile::StartsWithNames(std::span<const SampleRow> rows) const {
  return std::ranges::all_of(rows, [&](const SampleRow& row) {
    const Value& first = row.values[0];
    return Uses(first) == 1 && !first.number && (!first.truth() || truth_words_ <= 1);
  });
}

}  // namespace boltzlab
