// Delimited text: the layout is found in the first records, and then each record that is a row goes
// into the raw table.
#include <algorithm>
#include <array>
#include <utility>

#include "core/base/text.h"
#include "core/io/formats.h"
#include "core/io/layout.h"
#include "core/io/refusal.h"

namespace boltzlab {
namespace {

std::string KindOfText(const TextLayout& layout) {
  constexpr std::string_view kSeparators = "\t;,| ";
  constexpr std::array kNames = {"tabs", "semicolons", "commas", "bars", "spaces"};
  const size_t kind = kSeparators.find(static_cast<char>(layout.separator));
  if (layout.width == 1) return "one column";
  return kind < kNames.size() ? fmt::format("separated by {}", kNames[kind]) : "unseparated digits";
}

void DescribeLayout(const TextLayout& layout, std::span<const Record> sample, RawTable& table) {
  const auto line = [&](size_t index) {
    return fmt::format("{} {}", table.origin.row_word, sample[index].line);
  };
  const size_t start = layout.header.value_or(layout.first_row);
  table.origin.format += layout.header ? "; header on " + line(start) : "; no header";
  if (start > 0) table.origin.format += fmt::format("; all above {} skipped", line(start));
  if (layout.header && layout.first_row < sample.size() && !table.options.transpose)
    table.origin.line_below_header = sample[layout.first_row].line;
  if (table.options.header_rows) return;
  const auto is_number = [](const std::string& name) { return ValueOf(name).number.has_value(); };
  if (layout.header && !table.options.header && std::ranges::all_of(layout.names, is_number)) {
    table.diagnostics.push_back(
        Warning("numeric-header", fmt::format("the numbers on {} are taken for names", line(start)),
                {{"header", "no", "if they are data"}}));
  }
  if (layout.header_rows > 1) {
    table.diagnostics.push_back(
        Warning("header-rows",
                fmt::format("the header is taken to have {} rows, down to {}, as their text is no "
                            "value of their columns",
                            layout.header_rows, line(layout.first_row - 1)),
                {{"header-rows", "N", "to say how many it has"}}));
  }
}

// Returns whether one of the lists had the name.
bool TakeOffLists(const std::string& name, std::vector<std::string>& lists) {
  const auto is_it = [&](const std::string& item) {
    return Folded(std::string(Trim(item))) == Folded(name);
  };
  bool found = std::erase_if(lists, is_it) > 0;
  for (std::string& list : lists) {
    std::vector<std::string> items = Split(list, ',');
    found = std::erase_if(items, is_it) > 0 || found;
    list = Join(items, ",");
  }
  return found;
}

// Where each record is a variable, columns of text at either end describe the variables, as a
// taxonomy does. This gives the first of the other columns, and their end. A column of text that
// `options` drops is taken off that list, and any other gets a warning.
std::pair<size_t, size_t> ObservedColumns(std::span<const Record> sample, const TextLayout& layout,
                                          ReadOptions& options, Diagnostics& diagnostics) {
  constexpr size_t kMostAtEachEnd = 32;
  const std::set<std::string> missing = MissingKeysOf(options);
  std::vector<size_t> plain(layout.width);  // Numbers, and words such as no and yes.
  std::vector<size_t> words(layout.width);
  std::vector<std::string_view> cells;
  const size_t start = layout.row_names ? 1 : 0;
  for (Record row : sample.subspan(layout.first_row)) {
    if (layout.KindOf(row.text) != LineKind::kRow) continue;
    SplitCells(row.text, layout.separator, cells);
    for (size_t c = start; c < std::min(cells.size(), layout.width); ++c) {
      const Value value =
          c <= kMostAtEachEnd || c + kMostAtEachEnd >= layout.width ? ValueOf(cells[c]) : Value();
      if (!value.missing() && !missing.contains(value.key))
        ++(value.number || value.truth() ? plain : words)[c];
    }
  }
  size_t first = start;
  size_t end = layout.width;
  // Among labels that are all words, text does not stand out.
  if (std::ranges::equal(plain, words, std::less_equal())) return {first, end};
  for (size_t c = start; plain[c] == 0; ++c) first = words[c] >= 2 ? c + 1 : first;
  for (size_t c = end - 1; plain[c] == 0; --c) end = words[c] >= 2 ? c : end;
  std::vector<std::string> guessed;
  for (size_t c = start; c < layout.width; ++c) {
    const std::string& name = layout.names[c];
    if ((c < first || c >= end) && (name.empty() || !TakeOffLists(name, options.drop)))
      guessed.push_back(name.empty() ? std::to_string(c + 1) : name);
  }
  if (!guessed.empty()) {
    diagnostics.push_back(Warning(
        "annotation-column",
        fmt::format("the file's column {} holds only text, and is set aside as no observation",
                    QuoteSome(guessed)),
        {{"drop", "", "to say so"}, {"na", "", "if that text means missing"}}));
  }
  return {first, end};
}

// The records below the header. People write totals, means and notes under a table: under a
// threshold a mean would pass for a rating, and in a tick list a note for a row of zeros.
class TableBody {
 public:
  // `observed` is as from ObservedColumns, and `next_line` is the line below the header.
  TableBody(RawTable& table, const TextLayout& layout, std::pair<size_t, size_t> observed,
            size_t next_line)
      : table_(table),
        layout_(layout),
        observed_(std::move(observed)),
        named_(table.options.transpose && layout.row_names),
        next_line_(next_line) {}

  void Add(Record& record) {
    if (record.blank()) return;
    // In a table of one column, a blank line is an empty cell.
    if (layout_.keeps_empty_rows && layout_.width == 1) {
      for (; next_line_ < record.line; ++empty_rows_) AddLoneCell({next_line_++, ""});
      next_line_ = record.line_after();
    }
    const LineKind kind = layout_.KindOf(record.text);
    if (kind == LineKind::kCommentedOut) commented_out_.push_back(record.line);
    if (kind != LineKind::kRow) return;
    SplitCells(record.text, layout_.separator, cells_);
    if (std::ranges::all_of(cells_, &std::string_view::empty)) {
      if (cells_.size() < layout_.width && Trim(record.text).empty()) return;
      ++empty_rows_;
      if (!layout_.keeps_empty_rows) return;
      cells_.resize(layout_.width);
    }
    while (cells_.size() > layout_.width && cells_.back().empty()) cells_.pop_back();
    if (cells_.size() != layout_.width) RefuseRagged(record.line);

    // No note or summary starts with a single letter or digit.
    const std::string start =
        named_ || cells_[0].size() < 2 ? "" : Folded(std::string(cells_[0].substr(0, 12)));
    if (MayBeNote(start, record.line))
      return notes_.push_back({record.line, std::string(cells_[0])});
    for (const Record& note : std::exchange(notes_, {})) AddLoneCell(note);  // They were rows.
    if (start.size() > 2 && IsListed(start, "total,totals,grand total,sum,mean,average,median")) {
      if (summary_words_.empty()) summary_ = {record.line, rows_};
      summary_word_recurs_ = !summary_words_.insert(start).second || summary_word_recurs_;
    }
    last_line_ = record.line;
    AddCells(cells_, record.line);
  }

  void Finish() {
    constexpr size_t kMostSummaries = 4;  // Such as the mean, the SD, the least and the most.
    TableOrigin& origin = table_.origin;
    if (!summary_words_.empty() && !summary_word_recurs_ &&
        rows_ - summary_.second <= kMostSummaries)
      throw InputError("{}, {} {}: a row of totals or means is no observation; remove it",
                       origin.name, origin.row_word, summary_.first);
    if (!notes_.empty()) {
      table_.diagnostics.push_back(
          Warning("footnote",
                  fmt::format("what looks like a note under the table is skipped, from {} {} on",
                              origin.row_word, notes_[0].line)));
    }
    if (!commented_out_.empty()) {
      table_.diagnostics.push_back(Warning(
          "commented-out", fmt::format("{} with '# ' in front skipped, the first on line {}",
                                       Count(commented_out_.size(), "row"), commented_out_[0])));
    }
    if (empty_rows_ > 0)
      origin.format += fmt::format("; {} {}", Count(empty_rows_, "empty row"),
                                   layout_.keeps_empty_rows ? "kept" : "skipped");
  }

 private:
  // Words alone, below a gap or with the opening of a note. They are one if no row follows.
  bool MayBeNote(const std::string& start, size_t line) const {
    if (named_ || rows_ == 0 ||
        !std::ranges::all_of(std::span(cells_).subspan(1), &std::string_view::empty))
      return false;
    if (cells_[0].empty()) return !notes_.empty();
    const bool opens =
        start.starts_with("note") || start.starts_with("source") || start.starts_with('*');
    return cells_.size() > 1 && cells_[0].find(' ') != std::string_view::npos &&
           layout_.profile.Uses(ValueOf(cells_[0])) < 2 &&
           (!notes_.empty() || line > last_line_ + 1 || opens);
  }

  void AddLoneCell(const Record& record) {
    std::vector<std::string_view> cells(layout_.width);
    cells[0] = record.text;
    AddCells(cells, record.line);
  }

  void AddCells(std::span<const std::string_view> cells, size_t line) {
    const auto [first, end] = observed_;
    ++rows_;
    if (!table_.options.transpose) return table_.AddRow(cells, {line, 1});
    table_.AddColumn(named_ ? cells[0] : "", cells.subspan(first, end - first), {line, first + 1});
  }

  [[noreturn]] void RefuseRagged(size_t line) const {
    RefuseAt(table_.CellName({line, std::min(cells_.size(), layout_.width) + 1}, ""), "ragged-row",
             fmt::format("the line has {}, and the others have {}", Count(cells_.size(), "cell"),
                         layout_.width),
             std::vector<Remedy>(rows_ == 0 ? 1 : 0, {"skip", "", "if it is a title"}));
  }

  RawTable& table_;
  const TextLayout& layout_;
  std::pair<size_t, size_t> observed_;
  bool named_;  // Whether the first cell of a record is the name of its variable.
  std::vector<std::string_view> cells_;
  size_t next_line_;
  size_t last_line_ = 0;  // On which the last row began.
  size_t rows_ = 0;
  size_t empty_rows_ = 0;
  std::vector<size_t> commented_out_;  // Their lines.
  std::vector<Record> notes_;          // The first cells of the last rows, if those may be notes.
  std::pair<size_t, size_t> summary_;  // The line and the row of the first word such as "Total".
  std::set<std::string> summary_words_;
  bool summary_word_recurs_ = false;  // Then it is a label.
};

}  // namespace

LabelledTable ReadTextTable(Input& text, const ReadOptions& options, TableOrigin origin) {
  Lines lines(text, options.limits.line_bytes);
  while (lines.number() < options.skip && lines.Next()) {
  }
  std::vector<Record> sample = ReadSample(lines);
  if (sample.empty()) throw InputError("{} is empty", text.name());
  const bool is_sheet = !origin.format.empty();
  const TextLayout layout = FindLayout(
      text.name(), sample, is_sheet ? Separator::kComma : SniffSeparator(sample), options);
  ReadOptions own_options = options;
  RawTable table{
      is_sheet ? std::move(origin) : TableOrigin{text.name(), KindOfText(layout), "line"},
      own_options};
  DescribeLayout(layout, sample, table);
  if (!options.transpose) table.Choose(layout.names);
  TableBody body(
      table, layout,
      options.transpose ? ObservedColumns(sample, layout, own_options, table.diagnostics)
                        : std::pair<size_t, size_t>(),
      layout.header ? sample[layout.first_row - 1].line_after() : sample[layout.first_row].line);
  for (Record& record : std::span(sample).subspan(layout.first_row)) body.Add(record);
  sample = std::vector<Record>();  // Frees its memory.
  for (Record record; lines.NextRecord(record);) body.Add(record);
  body.Finish();
  if (options.transpose) table.ChooseAmongColumns();
  return Finished(std::move(table));
}

}  // namespace boltzlab
