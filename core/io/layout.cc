#include "core/io/layout.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/io/column_choice.h"
#include "core/io/refusal.h"

namespace boltzlab {
namespace {

// Whether cells are told apart by nothing that a title would lack.
bool IsLoose(Separator separator) {
  return separator == Separator::kSpaces || separator == Separator::kNone;
}

// Whether the options give a row of empty cells a meaning.
bool WantsEmptyRows(const ReadOptions& options) {
  const auto ticks = [](const Variable& variable) {
    return variable.coding && BlankIsZero(*variable.coding);
  };
  return options.keep_blank_rows || options.blank_is_zero ||
         std::ranges::any_of(options.expected, ticks);
}

class HeaderSearch {
 public:
  // `rows` are those of `sample` that are neither empty nor remarks.
  HeaderSearch(std::span<const Record> sample, std::span<const SampleRow> rows,
               const ReadOptions& options, TextLayout& layout)
      : sample_(sample),
        rows_(rows),
        options_(options),
        layout_(layout),
        profile_(rows, layout.width) {
    for (const SampleRow& row : LaterHalf(rows))
      used_ = std::max(used_, std::min(row.used, layout.width));
    for (const Variable& variable : options.expected) expected_.insert(ValueOf(variable.name).key);
    mentioned_ = expected_;
    for (const auto& lists : {options.columns, options.drop, options.label_columns,
                              std::vector{options.weights, options.cluster}}) {
      const std::string list = Join(lists, ",");
      for (const std::string& name : Split(list + "," + ReplaceAll(list, ":", ","), ','))
        mentioned_.insert(KeyOf(name));
    }
  }

  // Sets the header, the names and the first row of the layout.
  void Run(const std::string& source) {
    const bool allowed = options_.header != false && options_.header_rows != 0;
    const size_t given = options_.header_rows.value_or(0);
    const size_t first =
        std::find_if_not(rows_.begin(), rows_.end() - 1,
                         [&](const SampleRow& row) { return IsTitle(row) || IsProse(row); }) -
        rows_.begin();
    std::optional<size_t> header = allowed ? BestRowOfNames() : std::nullopt;
    // A header of several rows may start with a single heading, which looks like a title.
    const bool heading =
        given > 1 && first > 0 && rows_[first - 1].width == layout_.width && FollowsAtOnce(first);
    if (given > 0 || (!header && options_.header == true && ShiftOf(rows_[first])))
      header = heading ? first - 1 : first;
    if (!header) return StartWithoutHeader(rows_[first].index, allowed);

    const SampleRow& names = rows_[*header];
    const std::optional<size_t> shift = ShiftOf(names);
    if (!shift) {
      RefuseAt(fmt::format("{}, line {}", source, sample_[names.index].line), "ragged-row",
               fmt::format("the header has {}, and the rows have {}", Count(names.width, "cell"),
                           layout_.width),
               {{"skip", "", "if it is a title"}});
    }
    if (given > rows_.size() - *header)
      RefuseReadOption("header-rows", fmt::format("is {}, but the start of {} has only {}", given,
                                                  source, Count(rows_.size() - *header, "row")));
    TakeHeader(rows_.subspan(*header, given > 0 ? given : RowsInHeader(*header)), *shift);
  }

  const SampleProfile& profile() const { return profile_; }

 private:
  // The column under the first name: 1 where R has left the column of row names without one.
  std::optional<size_t> ShiftOf(const SampleRow& row) const {
    if (row.used <= layout_.width && row.width >= used_) return 0;
    const bool row_names = profile_.AllDifferent(0) || profile_.StartsWithNames(LaterHalf(rows_));
    return row.width + 1 == layout_.width && row_names ? std::optional<size_t>(1) : std::nullopt;
  }

  bool FollowsAtOnce(size_t row) const {
    return sample_[rows_[row].index].line == sample_[rows_[row - 1].index].line_after();
  }

  bool IsTitle(const SampleRow& row) const {
    return row.used == 1 && used_ > 1 && !row.values[0].missing() && ShiftOf(row) != 1 &&
           profile_.Weigh(row).data == 0;
  }

  // A title that only its spaces make into cells.
  bool IsProse(const SampleRow& row) const {
    return IsLoose(layout_.separator) && row.width != layout_.width && !row.values[0].number &&
           profile_.Weigh(row).data == 0;
  }

  bool HasExpectedNames(const SampleRow& row) const {
    return !expected_.empty() && !options_.transpose && row.distinct == expected_.size() &&
           std::ranges::all_of(row.values,
                               [&](const Value& value) { return expected_.contains(value.key); });
  }

  // 0, 1, 2, ... or 1, 2, 3, ..., as data frames name their columns; perhaps after a corner cell,
  // and perhaps before columns with real names. `names` cells of the row look like names.
  bool IsNumbering(const SampleRow& row, size_t names) const {
    const auto values = std::span(row.values)
                            .first(std::min(row.used, row.values.size()))
                            .subspan(row.values[0].number ? 0 : 1);
    if (values.empty()) return false;
    const double start = values[0].number == 1 ? 1 : 0;
    size_t run = 0;
    while (run < values.size() && values[run].number == start + static_cast<double>(run)) ++run;
    const size_t rest = values.size() - run;
    const bool corner = row.values[0].missing();
    // pandas leaves the corner above its index empty.
    if (corner && profile_.AllDifferent(0) && row.distinct == values.size() &&
        (names > 0 || (start == 0 && rest == 0)))
      return true;
    if (rest == 0) return run >= 3 && (names > 0 || corner);
    const auto is_word = [](const Value& value) { return !value.missing() && !value.number; };
    return run >= 2 && run + rest >= 4 && names >= rest &&
           std::ranges::all_of(values.subspan(run), is_word);
  }

  bool IsNames(const SampleRow& row) const {
    const std::optional<size_t> shift = ShiftOf(row);
    if (!shift || IsTitle(row) || 2 * row.filled < std::min(used_, kWeighedColumns)) return false;
    // Each row of a transposed table has labels of its own, but only a header never repeats one.
    const bool repeats = row.distinct < row.filled;
    if (options_.transpose && repeats) return false;
    if (row.values[0].key.starts_with(R"({"importid")"))
      return false;  // The third row of Qualtrics.
    const auto is_mentioned = [&](const Value& value) {
      return !value.missing() && !value.number && !value.truth() &&
             mentioned_.contains(value.key) && profile_.Uses(value) < 2;
    };
    const auto [data, names] = profile_.Weigh(row, *shift);
    return names > data || HasExpectedNames(row) || IsNumbering(row, names) ||
           (!options_.transpose && !repeats && std::ranges::any_of(row.values, is_mentioned));
  }

  // Of the rows of names above the data, the one with the most names. Of equals it is the first,
  // unless that could be a title: above a blank line, or words that only spaces make into cells.
  std::optional<size_t> BestRowOfNames() const {
    std::optional<size_t> best;
    for (size_t r = 0; r < rows_.size(); ++r) {
      const SampleRow& row = rows_[r];
      if (IsNames(row)) {
        const bool wins_ties =
            best && ((IsLoose(layout_.separator) && layout_.width > 1) || !FollowsAtOnce(r));
        if (!best || row.distinct + (wins_ties ? 1 : 0) > rows_[*best].distinct) best = r;
        if (HasExpectedNames(row)) break;
      } else if (row.width == layout_.width && profile_.Weigh(row).data > 0 &&
                 (best || !sample_[row.index].text.starts_with("# "))) {
        break;
      }
    }
    return best;
  }

  // 1, and more if questions, units or the like stand under the names.
  size_t RowsInHeader(size_t header) const {
    constexpr size_t kMost = 5;
    const std::set<std::string> missing = MissingKeysOf(options_);
    const auto is_missing = [&](const Value& value) { return missing.contains(value.key); };
    size_t r = header + 1;
    while (!options_.transpose && r < header + kMost && r + 2 < rows_.size() &&
           ShiftOf(rows_[r]) == 0 && std::ranges::none_of(rows_[r].values, is_missing) &&
           SampleProfile(rows_.subspan(r + 1), layout_.width).IsForeign(rows_[r])) {
      ++r;
    }
    return r - header;
  }

  std::vector<std::string> NamesIn(std::string text, size_t shift) const {
    std::vector<std::string_view> cells;
    SplitCells(text, layout_.separator, cells);
    std::vector<std::string> names(shift);
    for (const std::string_view cell : cells) names.push_back(CleanText(cell));
    names.resize(layout_.width);
    return names;
  }

  // The first row gives the names. Where one heading spans several columns, the second row does.
  void TakeHeader(std::span<const SampleRow> header, size_t shift) {
    layout_.header = header.front().index;
    layout_.header_rows = header.size();
    layout_.first_row = header.back().index + 1;
    std::vector<std::string>& names = layout_.names =
        NamesIn(sample_[header.front().index].text, shift);
    const std::vector<std::string> lower =
        NamesIn(header.size() > 1 ? sample_[header[1].index].text : "", 0);
    for (size_t c = 0; c < names.size(); ++c) {
      const bool spans = c + 1 < names.size() && names[c + 1].empty() && !lower[c + 1].empty();
      if ((names[c].empty() || spans) && !lower[c].empty()) names[c] = lower[c];
    }
  }

  // `first` is the first record with cells that is no title.
  void StartWithoutHeader(size_t first, bool may_be_comment) {
    layout_.first_row = first;
    if (may_be_comment && first > 0 && sample_[first - 1].text.starts_with("# ")) {
      // NumPy writes its header as a comment. But in "# children,# pets" the sign is part of a
      // name.
      const std::string& text = sample_[first - 1].text;
      const SampleRow row(0, text.substr(2), layout_.separator);
      const auto has_sign = [](const Value& value) { return value.key.starts_with("# "); };
      if (row.used == layout_.width && IsNames(row)) {
        layout_.header = first - 1;
        layout_.names = NamesIn(text.substr(std::ranges::any_of(row.values, has_sign) ? 0 : 2), 0);
        return;
      }
    }
    // Above it may be rows that look like remarks, and in a tick list rows without any tick.
    for (size_t i = first; i-- > 0;) {
      const std::string& text = sample_[i].text;
      const bool fits =
          WantsEmptyRows(options_) && SampleRow(i, text, layout_.separator).width == layout_.width;
      if (!fits && !IsRemark(text)) return;
      if (layout_.KindOf(text) != LineKind::kRemark) layout_.first_row = i;
    }
  }

  std::span<const Record> sample_;
  std::span<const SampleRow> rows_;
  const ReadOptions& options_;
  TextLayout& layout_;
  SampleProfile profile_;
  size_t used_ = 0;  // The width without the empty columns that trailing separators make.
  std::set<std::string> expected_;
  std::set<std::string> mentioned_;  // The names of columns that the options have or expect.
};

}  // namespace

LineKind TextLayout::KindOf(const std::string& line) const {
  if (!IsRemark(line)) return LineKind::kRow;
  if (!MayBeRow(line) || IsLoose(separator) || width < 2) return LineKind::kRemark;
  SampleRow row(0, line, separator);
  if (row.width < width || row.used > width) return LineKind::kRemark;
  const Value bare = ValueOf(std::exchange(row.values[0], {}).key.substr(1));
  const auto [data, words] = profile.Weigh(row);
  if (data <= words && (row.filled > 1 || !bare.number)) return LineKind::kRemark;
  const bool was_cell = bare.missing() || (profile.Has(0, bare) && !profile.AllDifferent(0));
  return was_cell ? LineKind::kCommentedOut : LineKind::kRow;
}

TextLayout FindLayout(const std::string& source, std::span<const Record> sample,
                      Separator separator, const ReadOptions& options) {
  constexpr size_t kEnoughToJudgeRemarks = 8;
  TextLayout layout{separator, CommonestWidth(RowsOfSample(sample, separator))};
  layout.names.resize(layout.width);
  std::vector<SampleRow> rows = RowsOfSample(sample, separator, kEnoughToJudgeRemarks);
  layout.profile = SampleProfile(rows, layout.width);
  std::erase_if(rows, [&](const SampleRow& row) {
    return layout.KindOf(sample[row.index].text) != LineKind::kRow;
  });
  if (rows.empty()) throw InputError("{} has no rows of data", source);

  HeaderSearch search(sample, rows, options, layout);
  search.Run(source);
  const std::span<const SampleRow> body(
      std::ranges::lower_bound(rows, layout.first_row, {}, &SampleRow::index), rows.end());
  const bool plain_header = layout.header && !IsRemark(sample[*layout.header].text);
  layout.row_names =
      search.profile().StartsWithNames(body) ||
      (plain_header && (layout.names[0].empty() || search.profile().AllDifferent(0)));
  // Where rows have IDs, one without even that only sets others apart.
  const bool has_ids =
      SampleProfile(body, layout.width).AllDifferent(0) &&
      std::ranges::none_of(body, [](const SampleRow& row) { return row.values[0].missing(); });
  layout.keeps_empty_rows = !(options.transpose && layout.row_names) &&
                            (has_ids ? options.keep_blank_rows : WantsEmptyRows(options));
  return layout;
}

}  // namespace boltzlab
