#include <algorithm>
#include <array>
#include <utility>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/annotations.h"
#include "core/io/builder.h"
#include "core/io/dialect.h"
#include "core/io/footer.h"
#include "core/io/formats.h"
#include "core/io/records.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

// Tabs alone may be a row of empty cells.
bool IsBlankLine(std::string_view text) {
  return text.find_first_not_of(' ') == std::string_view::npos;
}

size_t LineAfter(const Record& record) {
  return record.line + std::ranges::count(record.text, '\n') + 1;
}

std::vector<Record> ReadSample(Lines& lines) {
  constexpr size_t kFewest = 8;
  constexpr size_t kMost = 200;
  constexpr size_t kEnoughBytes = size_t{1} << 20;
  constexpr size_t kMostOtherBytes = size_t{16} << 20;
  const auto is_plain_remark = [](const Record& record) {
    return IsRemark(record.text) && !MayBeRow(record.text);
  };
  std::vector<Record> sample;
  size_t records = 0;
  size_t bytes = 0;
  size_t other_bytes = 0;
  Record record;
  while (records < (bytes < kEnoughBytes ? kMost : kFewest) && other_bytes < kMostOtherBytes &&
         lines.NextRecord(record)) {
    if (IsBlankLine(record.text)) continue;
    // Of a run of remarks only the last can matter, as a header.
    if (!sample.empty() && is_plain_remark(record) && is_plain_remark(sample.back())) {
      sample.pop_back();
    } else if (IsRemark(record.text) ||
               record.text.find_first_not_of(",;\t ") == std::string::npos) {
      other_bytes += sizeof(Record) + record.text.size();
    } else {
      ++records;
      bytes += record.text.size();
    }
    sample.push_back(record);
  }
  return sample;
}

// What differs between a text file and a sheet of a workbook.
struct Medium {
  std::optional<Separator> separator;  // Set for a sheet.
  std::string line_word;
  PlaceName place_name;
};

std::string KindOfText(const Dialect& dialect) {
  constexpr std::string_view kSeparators = "\t;,| ";
  constexpr std::array kNames = {"tabs", "semicolons", "commas", "bars", "spaces"};
  const size_t kind = kSeparators.find(static_cast<char>(dialect.separator));
  if (dialect.width == 1) return "one column";
  return kind < kNames.size() ? fmt::format("separated by {}", kNames[kind]) : "unseparated digits";
}

Provenance Describe(const Medium& medium, const Dialect& dialect, std::span<const Record> sample,
                    const ReadOptions& options) {
  const std::string& line = medium.line_word;
  Provenance provenance{medium.separator ? "a workbook" : KindOfText(dialect), line};
  const size_t start = dialect.header.value_or(dialect.first_row);
  provenance.format +=
      dialect.header ? fmt::format("; header on {} {}", line, sample[start].line) : "; no header";
  if (start > 0)
    provenance.format += fmt::format("; all above {} {} skipped", line, sample[start].line);
  if (dialect.header && dialect.first_row < sample.size() && !options.transpose) {
    provenance.line_below_header = sample[dialect.first_row].line;
  }
  const auto is_number = [](const std::string& name) { return ValueOf(name).number.has_value(); };
  if (dialect.header && !options.header && !options.header_rows &&
      std::ranges::all_of(dialect.names, is_number)) {
    provenance.diagnostics.push_back(
        Warning("numeric-header",
                fmt::format("the numbers on {} {} are taken for names", line, sample[start].line),
                {{"header", "no", "if they are data"}}));
  }
  if (dialect.header_rows > 1 && !options.header_rows) {
    provenance.diagnostics.push_back(
        Warning("header-rows",
                fmt::format("the header is taken to have {} rows, down to {} {}, as their text is "
                            "no value of their columns",
                            dialect.header_rows, line, sample[dialect.first_row - 1].line),
                {{"header-rows", "N", "to say how many it has"}}));
  }
  return provenance;
}

class Body {
 public:
  // Of each record, `observed` are the cells that are read. `next_line` is the one below the
  // header.
  Body(const std::string& source, const Medium& medium, const Dialect& dialect,
       ObservedColumns observed, size_t next_line, const ReadOptions& options)
      : source_(source),
        medium_(medium),
        dialect_(dialect),
        observed_(observed),
        named_(options.transpose && dialect.row_names),
        // Where rows have IDs, one without even that only sets others apart.
        keeps_blank_rows_(!named_ &&
                          (dialect.has_ids ? options.keep_blank_rows : KeepsBlankRows(options))),
        builder_(
            {source, observed.end - observed.first, options.transpose,
             options.transpose ? std::vector<std::string>() : dialect.names, medium.place_name},
            options),
        next_line_(next_line) {}

  void Add(Record& record) {
    if (IsBlankLine(record.text)) return;
    if (keeps_blank_rows_ && dialect_.width == 1) AddBlankLinesAbove(record);
    if (const LineKind kind = dialect_.KindOf(record.text); kind != LineKind::kRow) {
      if (kind == LineKind::kCommentedOut && commented_out_++ == 0)
        first_commented_out_ = record.line;
      return;
    }
    SplitCells(record.text, dialect_.separator, cells_);
    if (std::ranges::all_of(cells_, &std::string_view::empty)) {
      if (cells_.size() < dialect_.width && Trim(record.text).empty()) return;
      ++empty_rows_;
      if (!keeps_blank_rows_) return;
      cells_.resize(dialect_.width);
    }
    while (cells_.size() > dialect_.width && cells_.back().empty()) cells_.pop_back();
    if (cells_.size() != dialect_.width) RefuseRagged(record.line);
    if (MayBeNote(record.line)) {
      notes_.push_back({record.line, std::string(cells_[0])});
      return;
    }
    AddHeldNotes();
    footer_.Add(cells_[0], record.line);
    last_line_ = record.line;
    AddCells(record.line);
  }

  LabelledTable Finish(Provenance provenance) && {
    if (!named_) JudgeFooter(provenance.diagnostics);
    if (empty_rows_ > 0) {
      provenance.format += fmt::format("; {} {}", Count(empty_rows_, "empty row"),
                                       keeps_blank_rows_ ? "kept" : "skipped");
    }
    if (commented_out_ > 0) {
      provenance.diagnostics.push_back(Warning(
          "commented-out", fmt::format("{} with '# ' in front skipped, the first on line {}",
                                       Count(commented_out_, "row"), first_commented_out_)));
    }
    return std::move(builder_).Finish(std::move(provenance));
  }

 private:
  void JudgeFooter(Diagnostics& diagnostics) const {
    if (const std::optional<size_t> line = footer_.summary_line()) {
      throw InputError("{}, {} {}: a row of totals or means is no observation; remove it", source_,
                       medium_.line_word, *line);
    }
    if (notes_.empty()) return;
    diagnostics.push_back(Warning(
        "footnote", fmt::format("what looks like a note under the table is skipped, from {} {} on",
                                medium_.line_word, notes_[0].line)));
  }

  // Words alone, below a gap or with the opening of a note. They are one if no row follows.
  bool MayBeNote(size_t line) const {
    if (named_ || rows_ == 0) return false;
    if (!notes_.empty() && std::ranges::all_of(cells_, &std::string_view::empty)) return true;
    return IsProse(cells_) && !dialect_.profile.Recurs(ValueOf(cells_[0])) &&
           (!notes_.empty() || line > last_line_ + 1 || OpensNote(cells_[0]));
  }

  void AddHeldNotes() {
    if (notes_.empty()) return;
    const std::vector<std::string_view> row =
        std::exchange(cells_, std::vector<std::string_view>(dialect_.width));
    for (const Record& note : notes_) {
      cells_[0] = note.text;
      AddCells(note.line);
    }
    notes_.clear();
    cells_ = row;
  }

  void AddCells(size_t line) {
    ++rows_;
    builder_.Add(std::span(cells_).subspan(observed_.first, observed_.end - observed_.first),
                 {line, observed_.first + 1}, named_ ? cells_[0] : "");
  }

  // In a table of one column, a blank line is an empty cell.
  void AddBlankLinesAbove(const Record& record) {
    cells_.assign(1, "");
    for (; next_line_ < record.line; ++next_line_, ++empty_rows_) AddCells(next_line_);
    next_line_ = LineAfter(record);
  }

  [[noreturn]] void RefuseRagged(size_t line) const {
    Diagnostic ragged{
        .code = "ragged-row",
        .place = medium_.place_name({line, std::min(cells_.size(), dialect_.width) + 1}),
        .message = fmt::format("the line has {}, and the others have {}",
                               Count(cells_.size(), "cell"), dialect_.width)};
    if (rows_ == 0) ragged.remedies = {{"skip", "", "if it is a title"}};
    throw InputError(ragged);
  }

  const std::string& source_;
  const Medium& medium_;
  const Dialect& dialect_;
  ObservedColumns observed_;
  bool named_;  // Whether the first cell of a record is the name of its variable.
  bool keeps_blank_rows_;
  TableBuilder builder_;
  std::vector<std::string_view> cells_;
  size_t next_line_;
  size_t rows_ = 0;
  size_t empty_rows_ = 0;
  size_t commented_out_ = 0;
  size_t first_commented_out_ = 0;
  FooterWatch footer_;
  std::vector<Record> notes_;  // The first cells of the last rows, if those may be notes.
  size_t last_line_ = 0;       // On which the last row began.
};

LabelledTable ReadRecords(Input& input, const Medium& medium, ReadOptions options) {
  Lines lines(input, options.limits.line_bytes);
  while (lines.number() < options.skip && lines.Next()) {
  }
  std::vector<Record> sample = ReadSample(lines);
  if (sample.empty()) throw InputError("{} is empty", input.name());
  const Dialect dialect = SniffDialect(input.name(), sample, medium.separator, options);
  Provenance provenance = Describe(medium, dialect, sample, options);
  const ObservedColumns observed =
      options.transpose ? SetAnnotationsAside(sample, dialect, options, provenance.diagnostics)
                        : ObservedColumns{0, dialect.width};

  const size_t first_line =
      dialect.header ? LineAfter(sample[dialect.first_row - 1]) : sample[dialect.first_row].line;
  Body body(input.name(), medium, dialect, observed, first_line, options);
  for (Record& record : std::span(sample).subspan(dialect.first_row)) body.Add(record);
  for (Record record; lines.NextRecord(record);) body.Add(record);
  return std::move(body).Finish(std::move(provenance));
}

}  // namespace

LabelledTable ReadTextTable(Input& input, const ReadOptions& options) {
  const auto place_name = [&](Place place) {
    return fmt::format("{}, line {}, column {}", input.name(), place.line, place.column);
  };
  return ReadRecords(input, {std::nullopt, "line", place_name}, options);
}

std::vector<TextRow> ReadTextRows(Input input,
                                  const std::function<bool(const std::string&)>& is_name) {
  input = Decoded(std::move(input));
  Lines lines(input, Limits().line_bytes);
  std::vector<Record> sample = ReadSample(lines);
  std::vector<TextRow> rows;
  if (sample.empty()) return rows;
  const Separator separator = SniffSeparator(sample);
  std::vector<std::string_view> cells;
  const auto add = [&](Record& record) {
    const bool remark = IsRemark(record.text) || record.text.starts_with('#');
    SplitCells(record.text, separator, cells);
    if (std::ranges::all_of(cells, &std::string_view::empty)) return;
    TextRow row{record.line};
    for (const std::string_view cell : cells) row.cells.push_back(CleanText(cell));
    if (!remark || is_name(row.cells[0])) rows.push_back(std::move(row));
  };
  for (Record& record : sample) add(record);
  for (Record record; lines.NextRecord(record);) add(record);
  // Separators at either end, as in Markdown, make columns that are empty throughout.
  const auto starts_empty = [](const TextRow& row) { return row.cells[0].empty(); };
  size_t used = 0;
  for (const TextRow& row : rows) used = std::max(used, row.Used());
  const bool padded = std::ranges::all_of(rows, starts_empty);
  for (TextRow& row : rows) {
    row.cells.resize(std::min(row.cells.size(), used));
    if (padded) row.cells.erase(row.cells.begin());
  }
  return rows;
}

LabelledTable ReadSheet(Input& rows, const PlaceName& place_name, const ReadOptions& options) {
  return ReadRecords(rows, {Separator::kComma, "row", place_name}, options);
}

}  // namespace boltzlab
