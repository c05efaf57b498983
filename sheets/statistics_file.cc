// The files of SPSS and Stata. ReadStat parses them, and their cells become a frame.
#include <readstat.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/io/formats.h"
#include "core/io/frame.h"
#include "core/io/refusal.h"
#include "sheets/office_formats.h"

namespace boltzlab {
namespace {

// Stands for Stata's .a to .z, and for whatever SPSS declares missing.
constexpr double kDeclaredMissing = std::numeric_limits<double>::lowest();

std::string OrEmpty(const char* text) { return text != nullptr ? text : ""; }

bool IsText(readstat_value_t value) {
  return readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING;
}

double NumberOfValue(readstat_value_t value) {
  return readstat_value_type(value) == READSTAT_TYPE_FLOAT ? AsTyped(readstat_float_value(value))
                                                           : readstat_double_value(value);
}

// How a number with some display format becomes days since 1970.
struct DateScale {
  double per_day = 1;
  double epoch = 0;
};

std::optional<DateScale> DateScaleOf(const std::string& format) {
  constexpr double kStataEpoch = -3653;    // 1960.
  constexpr double kSpssEpoch = -141'428;  // The Gregorian calendar's start.
  if (format.starts_with("%td") || format.starts_with("%d")) return DateScale{1, kStataEpoch};
  if (format.starts_with("%tc") || format.starts_with("%tC"))
    return DateScale{86'400'000, kStataEpoch};
  if (format.find("DATE") <= 1 || format.starts_with("YMDHMS"))
    return DateScale{86'400, kSpssEpoch};
  return std::nullopt;
}

struct LabelSet {
  std::map<double, std::string> of_number;
  std::map<std::string, std::string> of_text;
};

struct StoredColumn {
  std::string label_set;
  std::optional<DateScale> date;
  std::vector<MissingRange> missing;  // Of numbers and dates.
  std::vector<double> cells;
  std::map<std::string, double> index_of_text;  // Of text and of dates, `cells` has these.
};

// A labelled scale may be stored as text, such as "1" to "5". Returns whether this one was.
bool TurnIntoNumbers(StoredColumn& column, LabelSet& labels) {
  if (column.index_of_text.size() <= 2) return false;
  std::vector<double> numbers(column.index_of_text.size());
  for (const auto& [text, index] : column.index_of_text) {
    const std::optional<double> number = ValueOf(text).number;
    if (!number) return false;
    numbers[static_cast<size_t>(index)] = *number;
  }
  for (double& cell : column.cells) {
    if (cell >= 0) cell = numbers[static_cast<size_t>(cell)];
  }
  for (const auto& [text, label] : labels.of_text) {
    if (const std::optional<double> number = ValueOf(text).number)
      labels.of_number[*number] = label;
  }
  column.index_of_text.clear();
  return true;
}

// The bytes of a file, as ReadStat wants to move in them.
struct ByteCursor {
  std::string_view bytes;
  size_t at = 0;

  void ServeTo(readstat_parser_t* parser) {
    readstat_set_open_handler(parser, [](const char*, void*) { return 0; });
    readstat_set_close_handler(parser, [](void*) { return 0; });
    readstat_set_update_handler(
        parser, [](auto, readstat_progress_handler, void*, void*) { return READSTAT_OK; });
    readstat_set_read_handler(parser, [](void* out, size_t count, void* self) -> ssize_t {
      auto& cursor = *static_cast<ByteCursor*>(self);
      count = cursor.bytes.copy(static_cast<char*>(out), count, cursor.at);
      cursor.at += count;
      return static_cast<ssize_t>(count);
    });
    readstat_set_seek_handler(
        parser, [](readstat_off_t offset, readstat_io_flags_t from, void* self) -> readstat_off_t {
          auto& cursor = *static_cast<ByteCursor*>(self);
          const size_t base = from == READSTAT_SEEK_SET   ? 0
                              : from == READSTAT_SEEK_CUR ? cursor.at
                                                          : cursor.bytes.size();
          const size_t target = base + static_cast<size_t>(offset);
          if (target > cursor.bytes.size()) return -1;
          return static_cast<readstat_off_t>(cursor.at = target);
        });
    readstat_set_io_ctx(parser, this);
  }
};

// Gathers what ReadStat reports into a frame. Only the columns that are needed keep their cells.
class FrameGatherer {
 public:
  FrameGatherer(Frame frame, const ReadOptions& options, const OfficeLimits& limits)
      : frame_(std::move(frame)), options_(options), limits_(limits) {}

  void ListenTo(readstat_parser_t* parser) {
    readstat_set_metadata_handler(parser, [](readstat_metadata_t* metadata, void* self) {
      return Guarded(self, &FrameGatherer::AddMetadata, metadata);
    });
    readstat_set_variable_handler(
        parser, [](int, readstat_variable_t* variable, const char* label_set, void* self) {
          return Guarded(self, &FrameGatherer::AddVariable, variable, label_set);
        });
    readstat_set_fweight_handler(parser, [](readstat_variable_t* variable, void* self) {
      return Guarded(self, &FrameGatherer::AddWeight, variable);
    });
    readstat_set_value_label_handler(
        parser, [](const char* set, readstat_value_t value, const char* label, void* self) {
          return Guarded(self, &FrameGatherer::AddValueLabel, set, value, label);
        });
    readstat_set_value_handler(
        parser, [](int, readstat_variable_t* variable, readstat_value_t value, void* self) {
          return Guarded(self, &FrameGatherer::AddCell, variable, value);
        });
  }

  LabelledTable Finish(readstat_error_t outcome) && {
    if (error_) std::rethrow_exception(error_);
    if (outcome != READSTAT_OK) Refuse(readstat_error_message(outcome));
    if (frame_.rows < announced_rows_)
      Refuse(fmt::format("it has {} of its {} rows", frame_.rows, announced_rows_));
    std::vector<std::string> without_labels;
    for (size_t c = 0; c < needed_.size(); ++c) {
      if (!needed_[c]) continue;
      if (!stored_[c].label_set.empty() && !label_sets_.contains(stored_[c].label_set)) {
        without_labels.push_back(frame_.columns[c].name);
      }
      if (stored_[c].cells.size() != frame_.rows) Refuse("its last row is not whole");
      Complete(c);
    }
    LabelledTable table = ReadFrame(frame_, options_);
    // An old Stata file has its labels last, and no mark of its end.
    if (!without_labels.empty()) {
      table.data.diagnostics.push_back(
          Warning("lost-labels", "the file lacks the value labels of " + QuoteSome(without_labels) +
                                     ", and may be cut short"));
    }
    if (!weight_name_.empty() && options_.weights.empty()) {
      table.data.diagnostics.push_back(
          Warning("unused-weights",
                  fmt::format("the file weighs its rows by {}, but here all count alike",
                              Quote(weight_name_)),
                  {{"weights", weight_name_, "to weigh them"}}));
    }
    return table;
  }

 private:
  // No exception may pass through the library.
  template <class Method, class... Arguments>
  static int Guarded(void* self, Method method, Arguments... arguments) {
    auto& gatherer = *static_cast<FrameGatherer*>(self);
    try {
      (gatherer.*method)(arguments...);
      return READSTAT_HANDLER_OK;
    } catch (...) {
      gatherer.error_ = std::current_exception();
      return READSTAT_HANDLER_ABORT;
    }
  }

  [[noreturn]] void Refuse(std::string_view reason) const {
    throw InputError("{} is {} that is damaged or cut short: {}", frame_.name, frame_.format,
                     reason);
  }

  // An old Stata file does not name its encoding, so it is UTF-8 unless the options name another.
  std::string Decoded(const std::string& bytes, size_t column) const {
    const std::string& encoding = options_.encoding.empty() ? encoding_ : options_.encoding;
    if (!encoding.empty()) return DecodeText(bytes, encoding);
    if (Utf8Length(bytes) < bytes.size())
      RefuseEncoding(fmt::format("{}, column {}", frame_.name, column + 1), "UTF-8");
    return bytes;
  }

  void AddMetadata(readstat_metadata_t* metadata) {
    announced_rows_ = std::max<int64_t>(0, metadata->row_count);
    encoding_ = OrEmpty(readstat_get_file_encoding(metadata));
  }

  void AddWeight(readstat_variable_t* variable) {
    weight_name_ = Decoded(OrEmpty(readstat_variable_get_name(variable)),
                           readstat_variable_get_index(variable));
  }

  void AddVariable(readstat_variable_t* variable, const char* label_set) {
    FrameColumn column{
        .name = Decoded(OrEmpty(readstat_variable_get_name(variable)), stored_.size()),
        .missing = {{kDeclaredMissing, kDeclaredMissing}}};
    StoredColumn stored{OrEmpty(label_set),
                        DateScaleOf(OrEmpty(readstat_variable_get_format(variable)))};
    const bool text = readstat_variable_get_type_class(variable) == READSTAT_TYPE_CLASS_STRING;
    column.categorical = stored.date || text;
    for (int i = 0; !text && i < readstat_variable_get_missing_ranges_count(variable); ++i) {
      stored.missing.push_back(
          {readstat_double_value(readstat_variable_get_missing_range_lo(variable, i)),
           readstat_double_value(readstat_variable_get_missing_range_hi(variable, i))});
    }
    frame_.columns.push_back(std::move(column));
    stored_.push_back(std::move(stored));
  }

  void AddValueLabel(const char* set, readstat_value_t value, const char* label) {
    LabelSet& labels = label_sets_[OrEmpty(set)];
    if (IsText(value)) {
      labels.of_text[OrEmpty(readstat_string_value(value))] = OrEmpty(label);
    } else if (readstat_value_is_missing(value, nullptr) == 0 &&
               !std::isnan(NumberOfValue(value))) {
      labels.of_number[NumberOfValue(value)] = OrEmpty(label);
    }
  }

  void BeginRow() {
    if (frame_.rows++ == 0) {
      needed_ = NeededColumns(frame_, options_);
      needed_count_ = std::ranges::count(needed_, true);
    }
    const size_t rows = std::max(frame_.rows, announced_rows_);
    if (rows > limits_.passed_cells / needed_.size()) {
      throw InputError("{} has more cells than the limit of {} for its format", frame_.name,
                       limits_.passed_cells);
    }
    if (rows * needed_count_ > limits_.cells) {
      RefuseAt("", "too-large",
               fmt::format("{} has more cells than the limit of {} for its format", frame_.name,
                           limits_.cells),
               {{"columns", "", "to choose some"}});
    }
  }

  void AddCell(readstat_variable_t* variable, readstat_value_t value) {
    const size_t c = readstat_variable_get_index(variable);
    if (c == 0) BeginRow();
    if (c >= needed_.size()) Refuse("a cell belongs to no variable");
    if (needed_[c]) stored_[c].cells.push_back(CellOf(variable, value, stored_[c]));
  }

  double CellOf(readstat_variable_t* variable, readstat_value_t value, StoredColumn& column) {
    if (readstat_value_is_tagged_missing(value) != 0) return kDeclaredMissing;
    if (readstat_value_is_system_missing(value) != 0) return NAN;
    if (IsText(value) ? readstat_value_is_defined_missing(value, variable) != 0
                      : IsInAny(column.missing, NumberOfValue(value))) {
      return kDeclaredMissing;
    }
    if (!IsText(value) && !column.date) return NumberOfValue(value);
    const DateScale date = column.date.value_or(DateScale());
    const std::string text = IsText(value)
                                 ? OrEmpty(readstat_string_value(value))
                                 : DateText(NumberOfValue(value) / date.per_day + date.epoch);
    CheckTextSize(frame_.name, text_bytes_ += text.size(), limits_);
    if (text.empty()) return NAN;
    return column.index_of_text.try_emplace(text, column.index_of_text.size()).first->second;
  }

  void Complete(size_t c) {
    StoredColumn& stored = stored_[c];
    FrameColumn& column = frame_.columns[c];
    const auto set = label_sets_.find(stored.label_set);
    LabelSet labels = set != label_sets_.end() ? set->second : LabelSet();
    column.cells = stored.cells.data();
    if (!labels.of_text.empty() && TurnIntoNumbers(stored, labels)) column.categorical = false;
    for (const auto& [number, label] : labels.of_number) {
      if (!column.categorical && !IsInAny(stored.missing, number))
        column.labels[number] = Decoded(label, c);
    }
    for (const auto& [text, index] : stored.index_of_text) {
      // More than two answers keep their own text.
      const auto found =
          stored.index_of_text.size() <= 2 ? labels.of_text.find(text) : labels.of_text.end();
      column.labels[index] = Decoded(found != labels.of_text.end() ? found->second : text, c);
    }
  }

  Frame frame_;
  const ReadOptions& options_;
  const OfficeLimits& limits_;
  std::vector<StoredColumn> stored_;
  std::vector<bool> needed_;
  size_t needed_count_ = 0;
  std::map<std::string, LabelSet> label_sets_;
  size_t announced_rows_ = 0;
  size_t text_bytes_ = 0;
  std::string encoding_;
  std::string weight_name_;
  std::exception_ptr error_;
};

}  // namespace

LabelledTable ReadStatisticsFile(StatisticsPackage package, const std::string& name,
                                 std::string_view bytes, const ReadOptions& options,
                                 const OfficeLimits& limits) {
  const bool spss = package == StatisticsPackage::kSpss;
  const std::unique_ptr<readstat_parser_t, void (*)(readstat_parser_t*)> parser(
      readstat_parser_init(), readstat_parser_free);
  // ReadStat would give up the whole file at one byte that it cannot decode.
  readstat_set_handler_character_encoding(parser.get(), nullptr);
  // Without a limit, it finds no rows in an uncompressed file whose header does not count them.
  if (spss) readstat_set_row_limit(parser.get(), std::numeric_limits<int>::max());
  ByteCursor cursor{bytes};
  cursor.ServeTo(parser.get());
  FrameGatherer gatherer({name, spss ? "an SPSS file" : "a Stata file"}, options, limits);
  gatherer.ListenTo(parser.get());
  const readstat_error_t outcome =
      (spss ? readstat_parse_sav : readstat_parse_dta)(parser.get(), "", &gatherer);
  return std::move(gatherer).Finish(outcome);
}

}  // namespace boltzlab
