#include "core/io/frame.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/io/raw_table.h"
#include "core/io/refusal.h"
#include "core/io/vocabulary.h"

namespace boltzlab {
namespace {

using ValueLabels = std::map<double, std::string>;

double AsNumber(double cell) { return cell; }
double AsNumber(uint8_t cell) { return cell; }
double AsNumber(int32_t cell) {
  return cell == std::numeric_limits<int32_t>::min() ? NAN : static_cast<double>(cell);
}

// R's NA is a NaN that ends in 1954. haven writes a letter into the byte above those 32 bits.
bool IsTaggedNa(double number) {
  const auto bits = std::bit_cast<uint64_t>(number);
  return static_cast<uint32_t>(bits) == 1954 && static_cast<uint8_t>(bits >> 32) != 0;
}

// A column's numbers as the text that a file would hold: each as itself, or as its label.
class CellTexts {
 public:
  // The numbers that `labels` has are spelled so. It must outlive this.
  CellTexts(const FrameColumn& column, const ValueLabels& labels)
      : column_(&column), labels_(&labels) {
    for (size_t digit = 0; digit < digits_.size(); ++digit)
      digits_[digit] = Spelled(static_cast<double>(digit));
  }

  double NumberAt(size_t row) const {
    const auto number = [&](const auto* cells) {
      return AsNumber(cells[static_cast<ptrdiff_t>(row) * column_->stride]);
    };
    return std::visit(number, column_->cells);
  }

  // Valid until the next call.
  std::string_view Of(double number) {
    if (number >= 0 && number <= 9 && number == static_cast<int>(number))
      return digits_[static_cast<size_t>(number)];
    return text_ = Spelled(number);
  }

 private:
  std::string Spelled(double number) const {
    if (std::isnan(number)) return IsTaggedNa(number) ? "NA" : "";
    if (IsInAny(column_->missing, number)) return "NA";
    if (const auto found = labels_->find(number); found != labels_->end()) return found->second;
    return column_->categorical ? "" : fmt::format("{}", number);
  }

  const FrameColumn* column_;
  const ValueLabels* labels_;
  std::array<std::string, 10> digits_;
  std::string text_;
};

// Whether the labels are the two answers to a question, and not steps of a scale.
bool IsQuestion(ValueLabels labels, const std::set<double>& numbers) {
  if (labels.size() > 2)
    std::erase_if(labels, [](const auto& label) { return MeansNoAnswer(label.second); });
  const auto place_of = [&](std::string_view key) {
    const auto is_it = [&](const auto& label) { return ValueOf(label.second).key == key; };
    return static_cast<size_t>(std::distance(labels.begin(), std::ranges::find_if(labels, is_it)));
  };
  const size_t no = place_of("no");
  const size_t yes = place_of("yes");
  // No, somewhat and yes are a scale, in either order.
  if (std::max(no, yes) < labels.size()) return std::max(no, yes) == std::min(no, yes) + 1;
  if (labels.size() != 2 ||
      !std::ranges::all_of(numbers, [&](double number) { return labels.contains(number); }))
    return false;
  const auto& [low, low_label] = *labels.begin();
  const auto& [high, high_label] = *labels.rbegin();
  return high - low == 1 || PolarityOf(ValueOf(low_label), ValueOf(high_label)).sure;
}

// Whether a column of numbers is read by the labels of its answers. A threshold needs the numbers.
// `numbers` are the different ones that its cells have, or three of them.
bool ReadsByLabel(const Column& column, const ValueLabels& labels,
                  const std::set<double>& numbers) {
  std::set<std::string> keys;
  for (const auto& [code, label] : labels) keys.insert(ValueOf(label).key);
  if (labels.empty() || keys.size() < labels.size()) return false;
  const std::optional<Coding>& fixed = column.fixed;
  if (!fixed)
    return IsQuestion(labels, numbers) || (!column.tally.threshold() && numbers.size() <= 2);
  if (fixed->threshold) return false;
  // A model that was fitted to the bare numbers has those for its labels.
  const auto in_model = [&](const auto& label) {
    return label.first == ValueOf(BlankIsZero(*fixed) ? "0" : fixed->zero).number ||
           label.first == ValueOf(fixed->one).number;
  };
  return !ValueOf(fixed->one).number ||
         (IsQuestion(labels, numbers) && !std::ranges::all_of(labels, in_model));
}

// For a column of numbers with value labels, decides which spelling is tallied, and makes the other
// its alias. Returns the numbers that are spelled otherwise than as themselves.
ValueLabels SpellingsOf(const Frame& frame, Column& column) {
  const FrameColumn& cells = frame.columns[column.position];
  ValueRules& rules = column.tally.rules;
  const auto is_missing = [&](double number) {
    const auto label = cells.labels.find(number);
    return std::isnan(number) || IsInAny(cells.missing, number) ||
           rules.missing.contains(fmt::format("{}", number)) ||
           (label != cells.labels.end() &&
            (IsMarker(label->second) || rules.missing.contains(KeyOf(label->second))));
  };
  ValueLabels answers = cells.labels;
  std::erase_if(answers, [&](const auto& label) {
    return is_missing(label.first) || CleanText(label.second).empty();
  });
  std::set<double> seen;
  std::set<double> numbers;
  const CellTexts texts(cells, answers);
  for (size_t r = 0; r < frame.rows && numbers.size() < 3; ++r) {
    const double number = texts.NumberAt(r);
    if (!std::isnan(number) && seen.insert(number).second && !is_missing(number))
      numbers.insert(number);
  }
  const bool by_label =
      column.role == Column::Role::kLabels || ReadsByLabel(column, answers, numbers);
  ValueLabels spellings;
  for (const auto& [code, label] : cells.labels) {
    const std::string number = fmt::format("{}", code);
    const bool spelled =
        answers.contains(code) ? by_label : is_missing(code) && !rules.missing.contains(number);
    if (spelled) spellings[code] = label;
    // The labels of a scale are kept apart from those that the options name for other columns.
    if (answers.contains(code) && (by_label || MeansNoAnswer(label)))
      rules.aliases[KeyOf(spelled ? label : number)] = spelled ? number : CleanText(label);
  }
  if (by_label) rules.threshold.reset();
  // Of just two labels, as Accepted and Refused, both may be answers.
  column.screens_aliases = by_label ? answers.size() > 2 : rules.threshold.has_value();
  return spellings;
}

// Tallies up to 64 cells of a column. Returns the low bits of their categories, and which of them
// are missing. All the zeros are counted with the first of them, and so are the ones.
template <class Cell>
std::pair<uint64_t, uint64_t> TallyWord(const Cell* cells, ptrdiff_t stride, size_t count,
                                        Place first, CellTexts& texts, Tally& tally) {
  // One pass for both would be compiled to a branch, which random cells defeat.
  const auto mask_of = [&](Cell value) {
    uint64_t mask = 0;
    for (size_t i = count; i-- > 0;)
      mask = 2 * mask + static_cast<uint64_t>(cells[static_cast<ptrdiff_t>(i) * stride] == value);
    return mask;
  };
  const uint64_t zeros = mask_of(0);
  const uint64_t ones = mask_of(1);
  std::pair<uint64_t, uint64_t> word;
  for (uint64_t left = ~uint64_t{0} >> (64 - count); left != 0;) {
    const int i = std::countr_zero(left);
    const uint64_t bit = uint64_t{1} << i;
    const uint64_t alike = (zeros & bit) != 0 ? zeros : (ones & bit) != 0 ? ones : bit;
    const uint8_t category = tally.Add(texts.Of(AsNumber(cells[i * stride])),
                                       {first.line + i, first.column}, std::popcount(alike));
    word.first |= alike * (category & 1);
    word.second |= category >= Tally::kMissing ? alike : 0;
    left &= ~alike;
  }
  return word;
}

void TallyCells(const Frame& frame, std::map<size_t, CellTexts>& texts, RawTable& table) {
  // A band of rows at a time, which stays in the cache if the frame lies row by row.
  constexpr size_t kBand = 1024;
  const std::span<Column> columns = table.choice.variables;
  Observations& bits = table.cells = {BitMatrix(columns.size(), frame.rows)};
  for (size_t band = 0; band < frame.rows; band += kBand) {
    for (size_t c = 0; c < columns.size(); ++c) {
      const size_t position = columns[c].position;
      const FrameColumn& column = frame.columns[position];
      CellTexts& spelled = texts.at(position);
      for (size_t r = band; r < std::min(band + kBand, frame.rows); r += 64) {
        const auto tally_word = [&](const auto* cells) {
          return TallyWord(cells + static_cast<ptrdiff_t>(r) * column.stride, column.stride,
                           std::min<size_t>(64, frame.rows - r), {r + 1, position + 1}, spelled,
                           columns[c].tally);
        };
        const auto [low, missing] = std::visit(tally_word, column.cells);
        bits.values.mutable_view().row(c)[r / 64] = low;
        if (missing != 0 && bits.complete()) bits.missing = BitMatrix(columns.size(), frame.rows);
        if (missing != 0) bits.missing.mutable_view().row(c)[r / 64] = missing;
      }
    }
  }
  TransposeCells(bits);
}

void CheckUtf8(const std::string& text, const char* what, const Frame& frame, size_t column) {
  if (Utf8Length(text) == text.size()) return;
  RefuseAt(
      fmt::format("{}, column {}", frame.name, column + 1), "bad-encoding",
      fmt::format("{} is not valid UTF-8; name the encoding when the text is read from its file",
                  what));
}

// With its columns chosen, and no cells.
RawTable StartTable(const Frame& frame, const ReadOptions& options) {
  if (options.transpose)
    RefuseReadOption(
        "transpose",
        fmt::format("does not apply to {}, whose columns are its variables", frame.format));
  if (frame.columns.empty()) throw InputError("{} has no columns", frame.name);
  const auto cell_name = [&](Place place, const std::string& column) {
    return fmt::format("{}, row {}, column {}", frame.name, place.line, Quote(column));
  };
  RawTable table{{.name = frame.name, .format = frame.format, .cell_name = cell_name}, options};
  std::vector<std::string> names;
  for (const FrameColumn& column : frame.columns) {
    CheckUtf8(column.name, "its name", frame, names.size());
    names.push_back(CleanText(column.name));
  }
  table.Choose(std::move(names));
  return table;
}

}  // namespace

bool IsInAny(std::span<const MissingRange> ranges, double number) {
  return std::ranges::any_of(ranges, [&](MissingRange range) {
    if (std::isnan(range.low)) return number <= range.high;
    return number >= range.low && (std::isnan(range.high) || number <= range.high);
  });
}

LabelledTable ReadFrame(const Frame& frame, const ReadOptions& options) {
  RawTable table = StartTable(frame, options);
  if (frame.rows == 0) throw InputError("{} has no rows of data", frame.name);
  CheckSize(frame.name, frame.rows, table.choice.variables.size(), options.limits);
  std::map<size_t, CellTexts> texts;  // By position.
  std::vector<ValueLabels> spellings(frame.columns.size());
  for (Column* const chosen : table.choice.All()) {
    Column& column = *chosen;
    const size_t c = column.position;
    const FrameColumn& cells = frame.columns[c];
    for (const auto& [code, label] : cells.labels) CheckUtf8(label, "a label", frame, c);
    if (!cells.categorical && !cells.labels.empty() && column.role != Column::Role::kWeights)
      spellings[c] = SpellingsOf(frame, column);
    texts.try_emplace(c, cells, cells.categorical ? cells.labels : spellings[c]);
  }
  TallyCells(frame, texts, table);
  size_t row = 0;
  const RawTable::CellAt cell_at = [&](size_t c) {
    return std::pair(texts.at(c).Of(texts.at(c).NumberAt(row)), Place{row + 1, c + 1});
  };
  for (; row < frame.rows; ++row) table.AddExtras(row, row + 1, cell_at);

  for (const auto& [option, given] : {std::pair("skip", options.skip > 0),
                                      std::pair("header-rows", options.header_rows.has_value()),
                                      std::pair("sheet", !options.sheet.empty())}) {
    if (given)
      table.diagnostics.push_back(UnusedReadOption(option, "does not apply to " + frame.format));
  }
  return Finished(std::move(table));
}

std::vector<bool> NeededColumns(const Frame& frame, const ReadOptions& options) {
  std::vector<bool> needed(frame.columns.size());
  RawTable table = StartTable(frame, options);
  for (const Column* column : table.choice.All()) needed[column->position] = true;
  return needed;
}

}  // namespace boltzlab
