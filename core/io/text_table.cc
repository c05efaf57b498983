#include <algorithm>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/builder.h"
#include "core/io/dialect.h"
#include "core/io/formats.h"
#include "core/io/records.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

std::vector<Record> ReadSample(Lines& lines) {
  constexpr size_t kFewest = 8;
  constexpr size_t kMost = 200;
  constexpr size_t kEnoughBytes = size_t{1} << 20;
  std::vector<Record> sample;
  size_t records = 0;
  size_t bytes = 0;
  Record record;
  while (records < (bytes < kEnoughBytes ? kMost : kFewest) && lines.NextRecord(record)) {
    if (Trim(record.text).empty()) continue;
    // Of a run of remarks only the last can matter, as a header.
    if (!sample.empty() && IsRemark(record.text) && IsRemark(sample.back().text)) sample.pop_back();
    records += IsRemark(record.text) ? 0 : 1;
    bytes += record.text.size();
    sample.push_back(record);
  }
  return sample;
}

std::string Describe(const Dialect& dialect, std::span<const Record> sample) {
  constexpr std::string_view kSeparators = "\t;,| ";
  constexpr std::array kNames = {"tabs", "semicolons", "commas", "bars", "spaces"};
  const size_t kind = kSeparators.find(static_cast<char>(dialect.separator));
  std::string text =
      kind < kNames.size() ? fmt::format("separated by {}", kNames[kind]) : "unseparated digits";
  if (dialect.width == 1) text = "one column";
  text += dialect.header ? fmt::format("; header on line {}", sample[*dialect.header].line)
                         : "; no header";
  const size_t start = dialect.header.value_or(dialect.first_row);
  if (start > 0) text += fmt::format("; all above line {} skipped", sample[start].line);
  return text;
}

TableShape ShapeOf(const std::string& source, const Dialect& dialect, bool transpose) {
  const auto place_name = [source](Place place) {
    return fmt::format("{}, line {}, column {}", source, place.line, place.column);
  };
  if (!transpose) return {source, dialect.width, false, dialect.names, place_name};
  return {source, dialect.width - (dialect.row_names ? 1 : 0), true, {}, place_name};
}

class Body {
 public:
  Body(const std::string& source, const Dialect& dialect, const ReadOptions& options)
      : source_(source),
        dialect_(dialect),
        named_(options.transpose && dialect.row_names),
        builder_(ShapeOf(source, dialect, options.transpose), options) {}

  void Add(Record& record) {
    if (IsRemark(record.text)) return;
    SplitCells(record.text, dialect_.separator, cells_);
    if (std::ranges::all_of(cells_, &std::string_view::empty)) {
      if (!Trim(record.text).empty()) ++empty_rows_;
      return;
    }
    while (cells_.size() > dialect_.width && cells_.back().empty()) cells_.pop_back();
    if (cells_.size() != dialect_.width) {
      Diagnostic ragged{.code = "ragged-row",
                        .place = fmt::format("{}, line {}, column {}", source_, record.line,
                                             std::min(cells_.size(), dialect_.width) + 1),
                        .message = fmt::format("the line has {}, and the others have {}",
                                               Count(cells_.size(), "cell"), dialect_.width)};
      if (rows_ == 0) ragged.remedies = {{"skip", "", "if it is a title"}};
      throw InputError(ragged);
    }
    ++rows_;
    const std::string first = Folded(std::string(cells_[0].substr(0, 8)));
    if (first == "total" || first == "totals" || first == "sum")
      totals_.push_back({rows_, record.line});
    if (totals_.size() > 2) totals_.pop_back();
    if (named_) {
      builder_.Add(std::span(cells_).subspan(1), {record.line, 2}, cells_[0]);
    } else {
      builder_.Add(cells_, {record.line, 1});
    }
  }

  DataTable Finish(std::string format) && {
    // Under a threshold, sums would pass for ratings.
    if (totals_.size() == 1 && totals_[0].row == rows_ && !named_) {
      throw InputError("{}, line {}: a row of totals is no observation; remove it", source_,
                       totals_[0].line);
    }
    if (empty_rows_ > 0) format += fmt::format("; {} skipped", Count(empty_rows_, "empty row"));
    return std::move(builder_).Finish(format);
  }

 private:
  struct Total {
    size_t row = 0;
    size_t line = 0;
  };

  const std::string& source_;
  const Dialect& dialect_;
  bool named_;  // Whether the first cell of a record is the name of its variable.
  TableBuilder builder_;
  std::vector<std::string_view> cells_;
  size_t rows_ = 0;
  size_t empty_rows_ = 0;
  std::vector<Total> totals_;  // The first two rows that call themselves so.
};

}  // namespace

DataTable ReadTextTable(Input& input, const ReadOptions& options) {
  Lines lines(input, options.limits.line_bytes);
  while (lines.number() < options.skip && lines.Next()) {
  }
  std::vector<Record> sample = ReadSample(lines);
  if (sample.empty()) throw InputError("{} is empty", input.name());
  const Dialect dialect = SniffDialect(sample, options);
  if (dialect.width == 0) throw InputError("{} has no rows of data", input.name());

  Body body(input.name(), dialect, options);
  for (Record& record : std::span(sample).subspan(dialect.first_row)) body.Add(record);
  for (Record record; lines.NextRecord(record);) body.Add(record);
  return std::move(body).Finish(Describe(dialect, sample));
}

}  // namespace boltzlab
