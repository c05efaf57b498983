#include "core/io/dialect.h"

#include <algorithm>
#include <map>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/header_search.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

bool IsLoose(Separator separator) {
  return separator == Separator::kSpaces || separator == Separator::kNone;
}

// Those that are no remarks; or with `hashed`, the last of the remarks that could be rows.
std::vector<SampleRow> RowsOf(std::span<const Record> sample, Separator separator, bool hashed) {
  constexpr size_t kMostHashed = 200;
  std::vector<SampleRow> rows;
  for (size_t i = hashed ? sample.size() - std::min(sample.size(), kMostHashed) : 0;
       i < sample.size(); ++i) {
    if (hashed ? !MayBeRow(sample[i].text) : IsRemark(sample[i].text)) continue;
    if (SampleRow row(i, sample[i].text, separator); row.used > 0) rows.push_back(std::move(row));
  }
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

// Sets the profile by which remarks are judged. If the other rows are too few to go by, those that
// start with '#' join them.
void AdmitHashedRows(std::span<const Record> sample, Dialect& dialect,
                     std::vector<SampleRow>& rows) {
  constexpr size_t kEnough = 8;
  if (rows.size() < kEnough) {
    for (SampleRow& row : RowsOf(sample, dialect.separator, true)) rows.push_back(std::move(row));
    std::ranges::sort(rows, {}, &SampleRow::index);
  }
  dialect.profile = SampleProfile(rows, dialect.width);
  std::erase_if(rows, [&](const SampleRow& row) {
    return dialect.KindOf(sample[row.index].text) != LineKind::kRow;
  });
}

std::vector<std::string> NamesIn(std::string text, const Dialect& dialect, size_t shift) {
  std::vector<std::string_view> cells;
  SplitCells(text, dialect.separator, cells);
  std::vector<std::string> names(shift);
  for (const std::string_view cell : cells) names.push_back(CleanText(cell));
  names.resize(dialect.width);
  return names;
}

// The first row gives the names. Where one heading spans several columns, the second row does.
void TakeHeader(std::span<const Record> sample, std::span<const SampleRow> header, size_t shift,
                Dialect& dialect) {
  dialect.header = header.front().index;
  dialect.header_rows = header.size();
  dialect.first_row = header.back().index + 1;
  dialect.names = NamesIn(sample[header.front().index].text, dialect, shift);
  if (header.size() == 1) return;
  const std::vector<std::string> lower = NamesIn(sample[header[1].index].text, dialect, 0);
  std::vector<std::string>& names = dialect.names;
  for (size_t c = 0; c < names.size(); ++c) {
    const bool spans = c + 1 < names.size() && names[c + 1].empty() && !lower[c + 1].empty();
    if ((names[c].empty() || spans) && !lower[c].empty()) names[c] = lower[c];
  }
}

// NumPy writes its header as a comment.
void TakeCommentAsHeader(const Record& record, size_t index, const HeaderSearch& search,
                         Dialect& dialect) {
  if (!record.text.starts_with("# ")) return;
  const SampleRow row(0, record.text.substr(2), dialect.separator);
  if (row.used != dialect.width || !search.IsNames(row)) return;
  // But in "# children,# pets" the sign belongs to the name.
  const bool in_names = std::ranges::any_of(
      row.values, [](const Value& value) { return value.key.starts_with("# "); });
  dialect.header = index;
  dialect.header_rows = 1;
  dialect.names = NamesIn(record.text.substr(in_names ? 0 : 2), dialect, 0);
}

// Without a header, only lines that cannot be rows of the table are passed over.
size_t FirstBelowTitles(std::span<const SampleRow> rows, const HeaderSearch& search,
                        const Dialect& dialect) {
  return std::ranges::find_if_not(rows.begin(), rows.end() - 1,
                                  [&](const SampleRow& row) {
                                    const bool prose = IsLoose(dialect.separator) &&
                                                       row.width != dialect.width &&
                                                       !row.values[0].number &&
                                                       search.profile().Weigh(row).data == 0;
                                    return prose || search.IsTitle(row);
                                  }) -
         rows.begin();
}

// Where a header of several rows starts. Its first may be a single heading, which looks like a
// title.
size_t StartOfGivenHeader(std::span<const SampleRow> rows, const HeaderSearch& search,
                          const Dialect& dialect, size_t first) {
  const bool heading_above =
      first > 0 && rows[first - 1].width == dialect.width && search.FollowsAtOnce(first);
  return heading_above ? first - 1 : first;
}

// Takes in what lies above the first row without being a title: rows that look like remarks or
// are empty, and in a tick list those that have nothing but an ID.
void ExtendUpwards(std::span<const Record> sample, bool blank_rows, Dialect& dialect) {
  for (size_t i = dialect.first_row; i-- > 0;) {
    const std::string& text = sample[i].text;
    const bool fits = blank_rows && SampleRow(i, text, dialect.separator).width == dialect.width;
    if (!fits && !IsRemark(text)) return;
    if (dialect.KindOf(text) != LineKind::kRemark) dialect.first_row = i;
  }
}

void FindHeader(std::span<const Record> sample, std::span<const SampleRow> rows,
                const HeaderSearch& search, const ReadOptions& options, const std::string& source,
                Dialect& dialect) {
  const bool allowed = options.header != false && options.header_rows != 0;
  const size_t given = options.header_rows.value_or(0);
  const size_t first = FirstBelowTitles(rows, search, dialect);
  std::optional<size_t> header;
  if (given > 0) {
    header = given > 1 ? StartOfGivenHeader(rows, search, dialect, first) : first;
  } else if (allowed) {
    header = search.Find(IsLoose(dialect.separator));
  }
  if (!header && options.header == true && search.ShiftOf(rows[first])) header = first;
  if (!header) {
    dialect.first_row = rows[first].index;
    if (allowed && dialect.first_row > 0) {
      TakeCommentAsHeader(sample[dialect.first_row - 1], dialect.first_row - 1, search, dialect);
    }
    if (!dialect.header) ExtendUpwards(sample, KeepsBlankRows(options), dialect);
    return;
  }
  const std::optional<size_t> shift = search.ShiftOf(rows[*header]);
  if (!shift) {
    throw InputError(
        Diagnostic{.code = "ragged-row",
                   .place = fmt::format("{}, line {}", source, sample[rows[*header].index].line),
                   .message = fmt::format("the header has {}, and the rows have {}",
                                          Count(rows[*header].width, "cell"), dialect.width),
                   .remedies = {{"skip", "", "if it is a title"}}});
  }
  if (given > rows.size() - *header) {
    throw InputError(
        Diagnostic{.code = "bad-option",
                   .option = "header-rows",
                   .message = fmt::format("is {}, but the start of {} has only {}", given, source,
                                          Count(rows.size() - *header, "row"))});
  }
  TakeHeader(sample, rows.subspan(*header, given > 0 ? given : search.RowsInHeader(*header)),
             *shift, dialect);
}

}  // namespace

bool IsRemark(std::string_view line) {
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

bool KeepsBlankRows(const ReadOptions& options) {
  return options.keep_blank_rows || options.blank_is_zero ||
         std::ranges::any_of(options.expected, [](const Variable& variable) {
           return variable.coding && BlankIsZero(*variable.coding);
         });
}

LineKind Dialect::KindOf(const std::string& line) const {
  if (!IsRemark(line)) return LineKind::kRow;
  if (!MayBeRow(line) || IsLoose(separator) || width < 2) return LineKind::kRemark;
  SampleRow row(0, line, separator);
  if (row.width < width || row.used > width) return LineKind::kRemark;
  const Value bare = ValueOf(std::exchange(row.values[0], {}).key.substr(1));
  const auto [data, words] = profile.Weigh(row);
  if (data <= words && (row.Filled() > 0 || !bare.number)) return LineKind::kRemark;
  const bool was_cell = bare.missing() || (profile.Has(0, bare) && !profile.AllDifferent(0));
  return was_cell ? LineKind::kCommentedOut : LineKind::kRow;
}

Separator SniffSeparator(std::span<const Record> sample) {
  const bool hashed = std::ranges::all_of(sample, IsRemark, &Record::text);
  Separator best = Separator::kSpaces;
  size_t most = 0;
  for (const Separator separator :
       {Separator::kTab, Separator::kSemicolon, Separator::kComma, Separator::kBar}) {
    const auto has_it = [&](const Record& record) {
      return record.text.find(static_cast<char>(separator)) != std::string::npos;
    };
    if (std::ranges::none_of(sample, has_it)) continue;
    const std::vector<SampleRow> rows = RowsOf(sample, separator, hashed);
    if (CommonestWidth(rows) < 2) continue;
    size_t clean = 0;
    for (const SampleRow& row : LaterHalf(rows)) {
      clean += std::ranges::count_if(row.values, [](const Value& value) {
        return value.number ||
               (!value.missing() && value.key.find_first_of("\t;,|") == std::string::npos);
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

Dialect SniffDialect(const std::string& source, std::span<const Record> sample,
                     std::optional<Separator> separator, const ReadOptions& options) {
  const bool hashed = std::ranges::all_of(sample, IsRemark, &Record::text);
  Dialect dialect{.separator = separator ? *separator : SniffSeparator(sample)};
  std::vector<SampleRow> rows = RowsOf(sample, dialect.separator, hashed);
  dialect.width = CommonestWidth(rows);
  if (hashed) rows.clear();
  AdmitHashedRows(sample, dialect, rows);
  if (rows.empty()) throw InputError("{} has no rows of data", source);

  const HeaderSearch search(sample, rows, dialect.width, options);
  FindHeader(sample, rows, search, options, source, dialect);
  const auto body = std::ranges::lower_bound(rows, dialect.first_row, {}, &SampleRow::index);
  const bool plain_header = dialect.header && !IsRemark(sample[*dialect.header].text);
  dialect.row_names =
      search.profile().StartsWithNames({body, rows.end()}) ||
      (plain_header && (dialect.names[0].empty() || search.profile().AllDifferent(0)));
  dialect.has_ids =
      SampleProfile({body, rows.end()}, dialect.width).AllDifferent(0) &&
      std::none_of(body, rows.end(), [](const SampleRow& row) { return row.values[0].missing(); });
  return dialect;
}

}  // namespace boltzlab
