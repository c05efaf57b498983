#include "core/io/dialect.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/text.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

// The columns whose cells are weighed. More would only take longer.
constexpr size_t kWeighedColumns = 200;

struct Row {
  Row(size_t sample_index, std::string text, Separator separator) : index(sample_index) {
    std::vector<std::string_view> cells;
    SplitCells(text, separator, cells);
    width = cells.size();
    for (size_t c = 0; c < width; ++c) {
      if (!cells[c].empty()) used = c + 1;
      if (c < kWeighedColumns) values.push_back(ValueOf(cells[c]));
    }
  }

  size_t Filled() const { return values.size() - std::ranges::count_if(values, &Value::missing); }

  size_t Distinct() const {
    std::set<std::string_view> keys;
    for (const Value& value : values) {
      if (!value.missing()) keys.insert(value.key);
    }
    return keys.size();
  }

  size_t index;
  size_t width = 0;
  size_t used = 0;  // Up to the last cell that is not empty.
  std::vector<Value> values;
};

std::vector<Row> RowsOf(std::span<const Record> sample, Separator separator) {
  std::vector<Row> rows;
  for (size_t i = 0; i < sample.size(); ++i) {
    if (IsRemark(sample[i].text)) continue;
    if (Row row(i, sample[i].text, separator); row.used > 0) rows.push_back(std::move(row));
  }
  return rows;
}

// Titles come first, so the later rows are those to go by.
std::span<const Row> LaterHalf(std::span<const Row> rows) { return rows.subspan(rows.size() / 2); }

size_t CommonestWidth(std::span<const Row> rows) {
  std::map<size_t, size_t> votes;
  for (const Row& row : rows) ++votes[row.width];
  // Short lines above a short table are no rival to it.
  size_t best = 0;
  for (const Row& row : LaterHalf(rows)) {
    if (std::pair(votes[row.width], row.width) > std::pair(votes[best], best)) best = row.width;
  }
  return best;
}

// The separator that leaves the most cells free of the other separators.
Separator SniffSeparator(std::span<const Record> sample) {
  Separator best = Separator::kSpaces;
  size_t most = 0;
  for (const Separator separator :
       {Separator::kTab, Separator::kSemicolon, Separator::kComma, Separator::kBar}) {
    const auto has_it = [&](const Record& record) {
      return record.text.find(static_cast<char>(separator)) != std::string::npos;
    };
    if (std::ranges::none_of(sample, has_it)) continue;
    const std::vector<Row> rows = RowsOf(sample, separator);
    if (CommonestWidth(rows) < 2) continue;
    size_t clean = 0;
    for (const Row& row : LaterHalf(rows)) {
      clean += std::ranges::count_if(row.values, [](const Value& value) {
        return !value.missing() && value.key.find_first_of("\t;,|") == std::string::npos;
      });
    }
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

// What the columns of the sample usually hold, by which a row of names stands out.
class Profile {
 public:
  struct Votes {
    size_t data = 0;
    size_t names = 0;
  };

  Profile(std::span<const Row> rows, size_t width) : columns_(std::min(width, kWeighedColumns)) {
    for (const Row& row : rows) {
      if (row.width != width) continue;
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

  // `shift` is the column under the row's first cell.
  Votes Weigh(const Row& row, size_t shift = 0) const {
    Votes votes;
    for (size_t c = 0; c < row.values.size() && c + shift < columns_.size(); ++c) {
      const Value& value = row.values[c];
      if (value.missing()) continue;
      const Seen& column = columns_[c + shift];
      const auto found = uses_.find(value.key);
      const bool recurs = found != uses_.end() && found->second > 1;
      if (column.numbers > 0 && column.numbers >= column.words) {
        const bool binary = column.keys.size() <= 3 && column.numbers > 3;
        ++(value.number && (recurs || value.truth() || !binary) ? votes.data : votes.names);
      } else if (recurs || (value.truth() && truth_words_ > 1)) {
        ++votes.data;
      } else if (!AllDifferent(c + shift)) {
        ++votes.names;
      }
    }
    return votes;
  }

  bool AllDifferent(size_t c) const {
    return columns_[c].keys.size() > 2 &&
           columns_[c].keys.size() == columns_[c].numbers + columns_[c].words;
  }

  // Whether the first column holds words that are found nowhere else.
  bool StartsWithNames(std::span<const Row> rows) const {
    return std::ranges::all_of(rows, [&](const Row& row) {
      const Value& first = row.values[0];
      const auto found = uses_.find(first.key);
      const bool is_label = first.number || (first.truth() && truth_words_ > 1);
      return found != uses_.end() && found->second == 1 && !is_label;
    });
  }

 private:
  struct Seen {
    std::set<std::string> keys;
    size_t numbers = 0;
    size_t words = 0;
  };

  std::vector<Seen> columns_;
  std::map<std::string, size_t> uses_;
  size_t truth_words_ = 0;
};

class HeaderSearch {
 public:
  HeaderSearch(std::span<const Row> rows, size_t width, const ReadOptions& options)
      : rows_(rows), width_(width), options_(options), profile_(rows, width) {
    for (const Row& row : LaterHalf(rows)) used_ = std::max(used_, std::min(row.used, width));
    for (const Variable& variable : options.expected) expected_.insert(ValueOf(variable.name).key);
  }

  const Profile& profile() const { return profile_; }

  // The column under the first name: 1 where R has left the column of row names without one.
  std::optional<size_t> ShiftOf(const Row& row) const {
    if (row.used <= width_ && row.width >= used_) return 0;
    const bool row_names = profile_.AllDifferent(0) || profile_.StartsWithNames(LaterHalf(rows_));
    return row.width + 1 == width_ && row_names ? std::optional<size_t>(1) : std::nullopt;
  }

  bool IsTitle(const Row& row) const {
    return row.used == 1 && used_ > 1 && !row.values[0].missing() && ShiftOf(row) != 1 &&
           profile_.Weigh(row).data == 0;
  }

  bool IsNames(const Row& row) const {
    const std::optional<size_t> shift = ShiftOf(row);
    if (!shift || IsTitle(row) || 2 * row.Filled() < std::min(used_, kWeighedColumns)) {
      return false;
    }
    // Each row of a transposed table has labels of its own, but only a header never repeats one.
    if (options_.transpose && row.Distinct() < row.Filled()) return false;
    const auto [data, names] = profile_.Weigh(row, *shift);
    return names > data || HasExpectedNames(row) ||
           (CountsUp(row) && (names > 0 || row.values[0].missing()));
  }

  // Of the rows of names above the data, the one with the most names. Of equals it is the first,
  // unless that could be a title: above a blank line, or words that only spaces make into cells.
  const Row* Find(std::span<const Record> sample, bool by_spaces) const {
    const Row* best = nullptr;
    for (const Row& row : rows_) {
      if (IsNames(row)) {
        const bool under_title =
            best != nullptr && row.Distinct() == best->Distinct() &&
            ((by_spaces && width_ > 1) || sample[row.index].line > sample[best->index].line + 1);
        if (best == nullptr || row.Distinct() > best->Distinct() || under_title) best = &row;
        if (HasExpectedNames(row)) break;
      } else if (row.width == width_ && profile_.Weigh(row).data > 0) {
        break;
      }
    }
    return best;
  }

 private:
  bool HasExpectedNames(const Row& row) const {
    return !expected_.empty() && !options_.transpose && row.Distinct() == expected_.size() &&
           std::ranges::all_of(row.values,
                               [&](const Value& value) { return expected_.contains(value.key); });
  }

  // 0, 1, 2, ... or 1, 2, 3, ..., as data frames name their columns; perhaps after a corner cell.
  static bool CountsUp(const Row& row) {
    const std::span<const Value> values =
        std::span(row.values).subspan(row.values[0].number ? 0 : 1);
    if (values.size() < 3 || (values[0].number != 0 && values[0].number != 1)) return false;
    for (size_t c = 1; c < values.size(); ++c) {
      if (values[c].number != values[c - 1].number.value_or(0) + 1) return false;
    }
    return true;
  }

  std::span<const Row> rows_;
  size_t width_;
  size_t used_ = 0;  // The width without the empty columns that trailing separators make.
  const ReadOptions& options_;
  Profile profile_;
  std::set<std::string> expected_;
};

std::vector<std::string> NamesIn(std::string text, const Dialect& dialect, size_t shift) {
  std::vector<std::string_view> cells;
  SplitCells(text, dialect.separator, cells);
  std::vector<std::string> names(shift);
  for (const std::string_view cell : cells) names.push_back(CleanText(cell));
  names.resize(dialect.width);
  return names;
}

}  // namespace

bool IsRemark(std::string_view line) {
  if (line.starts_with("|") && line.find("---") != std::string::npos) {
    return line.find_first_not_of("|-: ") == std::string::npos;
  }
  if (line.starts_with("```")) return line.find_first_of("`,;|\t ", 3) == std::string::npos;
  return line.starts_with("# ") || line.starts_with("##") || line == "#" ||
         (line.starts_with("sep=") && line.size() == 5);
}

Dialect SniffDialect(std::span<const Record> sample, const ReadOptions& options) {
  Dialect dialect{.separator = SniffSeparator(sample)};
  const std::vector<Row> rows = RowsOf(sample, dialect.separator);
  if (rows.empty()) return dialect;
  dialect.width = CommonestWidth(rows);
  const HeaderSearch search(rows, dialect.width, options);

  const bool loose =
      dialect.separator == Separator::kSpaces || dialect.separator == Separator::kNone;
  const Row* header = options.header == false ? nullptr : search.Find(sample, loose);
  // Without a header, only lines that cannot be rows of the table are passed over.
  const auto first = std::ranges::find_if_not(rows.begin(), rows.end() - 1, [&](const Row& row) {
    const bool prose = loose && row.width != dialect.width && !row.values[0].number &&
                       search.profile().Weigh(row).data == 0;
    return prose || search.IsTitle(row);
  });
  if (header == nullptr && options.header == true && search.ShiftOf(*first)) header = &*first;
  dialect.first_row = header != nullptr ? header->index + 1 : first->index;

  if (header != nullptr) {
    dialect.header = header->index;
    dialect.names =
        NamesIn(sample[header->index].text, dialect, search.ShiftOf(*header).value_or(0));
  } else if (options.header != false && first->index > 0) {
    // NumPy writes its header as a comment.
    const std::string& above = sample[first->index - 1].text;
    const std::string names = above.starts_with("# ") ? above.substr(2) : "";
    const Row row(0, names, dialect.separator);
    if (row.used == dialect.width && search.IsNames(row)) {
      dialect.header = first->index - 1;
      dialect.names = NamesIn(names, dialect, 0);
    }
  }
  const auto body = std::ranges::lower_bound(rows, dialect.first_row, {}, &Row::index);
  dialect.row_names =
      search.profile().StartsWithNames({body, rows.end()}) ||
      (header != nullptr && (dialect.names[0].empty() || search.profile().AllDifferent(0)));
  return dialect;
}

}  // namespace boltzlab
