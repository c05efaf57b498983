#include "core/io/frame.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "core/base/check.h"
#include "core/io/draft.h"
#include "core/io/non_answers.h"
#include "core/io/polarity.h"

namespace boltzlab {
namespace {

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
  // A labelled number is missing if `missing_keys` has either of its spellings.
  CellTexts(const FrameColumn& column, std::span<const std::string> missing_keys)
      : column_(column) {
    const auto is_missing = [&](const std::string& text) {
      const Value value = ValueOf(text);
      return std::ranges::count(missing_keys, value.key) > 0 ||
             (value.missing() && !CleanText(text).empty());
    };
    for (const auto& [code, label] : column.labels) {
      if (IsInAny(column.missing, code)) continue;
      if (is_missing(label)) {
        missing_.emplace(code, label);
      } else if (!column.categorical && is_missing(fmt::format("{}", code))) {
        missing_.emplace(code, fmt::format("{}", code));
      } else if (column.categorical || !CleanText(label).empty()) {
        labels_.emplace(code, label);
      }
    }
    Spell(column.categorical);
  }

  // Those of the numbers that are not missing.
  const std::map<double, std::string>& labels() const { return labels_; }
  bool by_label() const { return by_label_; }

  void Spell(bool by_label) {
    by_label_ = by_label;
    for (size_t digit = 0; digit < digits_.size(); ++digit)
      digits_[digit] = Spelled(static_cast<double>(digit));
  }

  double NumberAt(size_t row) const {
    return std::visit(
        [&](const auto* cells) {
          return AsNumber(cells[static_cast<ptrdiff_t>(row) * column_.stride]);
        },
        column_.cells);
  }

  bool Has(double number, size_t rows) const {
    for (size_t r = 0; r < rows; ++r) {
      if (NumberAt(r) == number) return true;
    }
    return false;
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
    if (IsInAny(column_.missing, number)) return "NA";
    if (missing_.contains(number)) return missing_.at(number);
    const auto found = by_label_ ? labels_.find(number) : labels_.end();
    if (found != labels_.end()) return found->second;
    return column_.categorical ? "" : fmt::format("{}", number);
  }

  const FrameColumn& column_;
  std::map<double, std::string> labels_;
  std::map<double, std::string> missing_;  // With the spelling that makes each so.
  bool by_label_ = false;
  std::array<std::string, 10> digits_;
  std::string text_;
};

// The different numbers of a column that are not missing; three if there are more.
std::set<double> FewNumbersIn(CellTexts& texts, size_t rows,
                              std::span<const std::string> missing_keys) {
  std::set<double> seen;
  std::set<double> known;
  for (size_t r = 0; r < rows && known.size() < 3; ++r) {
    const double number = texts.NumberAt(r);
    if (std::isnan(number) || !seen.insert(number).second) continue;
    const Value value = ValueOf(texts.Of(number));
    if (!value.missing() && std::ranges::count(missing_keys, value.key) == 0) known.insert(number);
  }
  return known;
}

// Whether the labels are the two answers to a question, and not steps of a scale.
bool IsQuestion(std::map<double, std::string> labels, const std::set<double>& numbers) {
  if (labels.size() > 2)
    std::erase_if(labels, [](const auto& label) { return MeansNoAnswer(label.second); });
  const auto place_of = [&](std::string_view key) {
    const auto is_it = [&](const auto& label) { return ValueOf(label.second).key == key; };
    return static_cast<size_t>(std::distance(labels.begin(), std::ranges::find_if(labels, is_it)));
  };
  const auto is_labelled = [&](double number) { return labels.contains(number); };
  const size_t no = place_of("no");
  const size_t yes = place_of("yes");
  // No, somewhat and yes are a scale, in either order.
  if (std::max(no, yes) < labels.size()) return std::max(no, yes) == std::min(no, yes) + 1;
  if (labels.size() != 2 || !std::ranges::all_of(numbers, is_labelled)) return false;
  const auto& [low, low_label] = *labels.begin();
  const auto& [high, high_label] = *labels.rbegin();
  return high - low == 1 || PolarityOf(ValueOf(low_label), ValueOf(high_label)).sure;
}

// Whether a column of numbers with labels is read by its labels. A threshold needs the numbers.
bool ReadsByLabel(const ChosenColumn& chosen, bool has_threshold,
                  const std::map<double, std::string>& labels, const std::set<double>& numbers) {
  std::set<std::string> keys;
  for (const auto& [code, label] : labels) keys.insert(ValueOf(label).key);
  if (keys.size() < labels.size()) return false;
  const std::optional<Coding>& fixed = chosen.variable.coding;
  if (!fixed) return IsQuestion(labels, numbers) || (!has_threshold && numbers.size() <= 2);
  if (fixed->threshold) return false;
  // A model that was fitted to the bare numbers has those for its labels.
  const auto in_model = [&](const auto& label) {
    return label.first == ValueOf(BlankIsZero(*fixed) ? "0" : fixed->zero).number ||
           label.first == ValueOf(fixed->one).number;
  };
  return !ValueOf(fixed->one).number ||
         (IsQuestion(labels, numbers) && !std::ranges::all_of(labels, in_model));
}

Column ColumnFor(const ChosenColumn& chosen, const Frame& frame, const TableDraft& draft,
                 CellTexts& texts) {
  std::optional<double> threshold = draft.ThresholdOf(chosen);
  std::map<std::string, double> codes;
  if (!frame.columns[chosen.position].categorical && !texts.labels().empty()) {
    const std::set<double> numbers = FewNumbersIn(texts, frame.rows, chosen.rules.missing_keys);
    texts.Spell(ReadsByLabel(chosen, threshold.has_value(), texts.labels(), numbers));
    if (texts.by_label()) threshold.reset();
    for (const double number : numbers) {
      if (texts.by_label()) codes[ValueOf(texts.Of(number)).key] = number;
    }
  }
  Column column{chosen, Tally(threshold, chosen.rules), codes};
  for (size_t r = 0; draft.wants_sample() && r < frame.rows; r = NextSampledRow(r))
    column.Sample(texts.Of(texts.NumberAt(r)));
  return column;
}

// Those of a column's labels that mean no answer, that some row has, and that its rules do not
// place. Of just two labels, as Accepted and Refused, both may be answers.
std::map<double, std::string> NonAnswersIn(const CellTexts& texts, size_t rows,
                                           const Column& column) {
  const Sides& sides = column.chosen.rules.sides;
  if (texts.by_label() ? texts.labels().size() <= 2 : !column.tally.threshold()) return {};
  std::vector<std::string> placed = sides.zero;
  placed.insert(placed.end(), sides.one.begin(), sides.one.end());
  const std::vector<std::string> keys = KeysOf(placed);
  std::map<double, std::string> found = texts.labels();
  std::erase_if(found, [&](const auto& label) {
    return !MeansNoAnswer(label.second) ||
           std::ranges::count(keys, ValueOf(label.second).key) > 0 ||
           std::ranges::count(keys, fmt::format("{}", label.first)) > 0 ||
           !texts.Has(label.first, rows);
  });
  return found;
}

void RefuseNonAnswers(const Frame& frame, std::span<const CellTexts> texts,
                      std::span<const Column> columns) {
  NonAnswers found;
  std::vector<std::map<double, std::string>> of_column(columns.size());
  const auto has_numbers = [&](size_t c) {
    return !frame.columns[columns[c].chosen.position].categorical;
  };
  for (size_t c = 0; c < columns.size(); ++c) {
    if (!has_numbers(c)) continue;
    const ChosenColumn& chosen = columns[c].chosen;
    of_column[c] = NonAnswersIn(texts[c], frame.rows, columns[c]);
    found.Add(chosen.variable.name, of_column[c]);
  }
  found.Refuse(frame.name, [&](double number) {
    for (size_t c = 0; c < columns.size(); ++c) {
      if (has_numbers(c) && !of_column[c].contains(number) && texts[c].Has(number, frame.rows))
        return true;
    }
    return false;
  });
}

// Up to 64 cells of a column.
struct CellWord {
  uint64_t values = 0;
  uint64_t missing = 0;

  void Set(uint64_t mask, Tally::Cell cell) {
    values |= mask * (static_cast<uint64_t>(cell) & 1);
    missing |= mask * (static_cast<uint64_t>(cell) >> 1);
  }
};

template <class Cell>
CellWord TallyWord(const Cell* cells, ptrdiff_t stride, size_t count, Place first, CellTexts& texts,
                   Tally& tally) {
  // One pass for both would be compiled to a branch, which random cells defeat.
  const auto mask_of = [&](Cell value) {
    uint64_t mask = 0;
    for (size_t i = count; i-- > 0;) {
      mask = 2 * mask + static_cast<uint64_t>(cells[static_cast<ptrdiff_t>(i) * stride] == value);
    }
    return mask;
  };
  const uint64_t zeros = mask_of(0);
  const uint64_t ones = mask_of(1);
  // All the zeros are counted with the first of them, and so are the ones.
  CellWord word;
  for (uint64_t left = ~uint64_t{0} >> (64 - count); left != 0;) {
    const int i = std::countr_zero(left);
    const uint64_t bit = uint64_t{1} << i;
    const uint64_t alike = (zeros & bit) != 0 ? zeros : (ones & bit) != 0 ? ones : bit;
    const std::string_view text = texts.Of(AsNumber(cells[i * stride]));
    word.Set(alike, tally.AddRepeated(text, {first.line + i, first.column}, std::popcount(alike)));
    left &= ~alike;
  }
  return word;
}

Observations TallyCells(const Frame& frame, std::span<CellTexts> texts, std::span<Column> columns) {
  // A band of rows at a time, which stays in the cache if the frame lies row by row.
  constexpr size_t kBand = 1024;
  BitMatrix values(columns.size(), frame.rows);
  BitMatrix missing;
  for (size_t band = 0; band < frame.rows; band += kBand) {
    for (size_t c = 0; c < columns.size(); ++c) {
      const size_t position = columns[c].chosen.position;
      const ptrdiff_t stride = frame.columns[position].stride;
      for (size_t r = band; r < std::min(band + kBand, frame.rows); r += 64) {
        const auto tally_word = [&](const auto* cells) {
          return TallyWord(cells + static_cast<ptrdiff_t>(r) * stride, stride,
                           std::min<size_t>(64, frame.rows - r), {r + 1, position + 1}, texts[c],
                           columns[c].tally);
        };
        const CellWord word = std::visit(tally_word, frame.columns[position].cells);
        values.mutable_view().row(c)[r / 64] = word.values;
        if (word.missing == 0) continue;
        if (missing.rows() == 0) missing = BitMatrix(columns.size(), frame.rows);
        missing.mutable_view().row(c)[r / 64] = word.missing;
      }
    }
  }
  return {TransposedBits(values), TransposedBits(missing)};
}

void AddSideColumns(const Frame& frame, TableDraft& draft) {
  const ColumnChoice& choice = draft.choice();
  if (choice.weights) {
    const size_t position = choice.weights->position;
    CellTexts texts(frame.columns[position], {});
    for (size_t r = 0; r < frame.rows; ++r)
      draft.AddWeight(texts.Of(texts.NumberAt(r)), {r + 1, position + 1});
  }
  for (size_t i = 0; i < choice.labels.size(); ++i) {
    const FrameColumn& column = frame.columns[choice.labels[i].position];
    CellTexts texts(column, column.categorical ? std::span<const std::string>()
                                               : choice.labels[i].rules.missing_keys);
    texts.Spell(true);
    for (size_t r = 0; r < frame.rows; ++r) draft.AddLabel(i, texts.Of(texts.NumberAt(r)));
  }
  for (size_t r = 0; r < frame.rows; ++r) draft.AddRowNumber(r + 1);
}

std::vector<std::string> CleanNames(const Frame& frame) {
  std::vector<std::string> names;
  for (const FrameColumn& column : frame.columns) names.push_back(CleanText(column.name));
  return names;
}

void CheckFrame(const Frame& frame, const ReadOptions& options) {
  if (options.transpose) {
    throw InputError(Diagnostic{
        .code = "bad-option",
        .option = "transpose",
        .message =
            fmt::format("does not apply to {}, whose columns are its variables", frame.format)});
  }
  if (frame.columns.empty()) throw InputError("{} has no columns", frame.name);
  CheckSize(frame.name, 0, frame.columns.size(), options.limits);
}

}  // namespace

bool IsInAny(std::span<const MissingRange> ranges, double number) {
  return std::ranges::any_of(ranges, [&](MissingRange range) {
    if (std::isnan(range.low)) return number <= range.high;
    return number >= range.low && (std::isnan(range.high) || number <= range.high);
  });
}

LabelledTable ReadFrame(const Frame& frame, const ReadOptions& options) {
  CheckFrame(frame, options);
  if (frame.rows == 0) throw InputError("{} has no rows of data", frame.name);
  const auto cell_name = [&](Place place, const std::string& column) {
    return fmt::format("{}, row {}, column {}", frame.name, place.line, Quote(column));
  };
  TableDraft draft(frame.name, cell_name, options);
  const ColumnChoice& choice = draft.Choose(CleanNames(frame));
  CheckSize(frame.name, frame.rows, choice.variables.size(), options.limits);

  std::vector<CellTexts> texts;
  std::vector<Column> columns;
  for (const ChosenColumn& chosen : choice.variables) {
    texts.emplace_back(frame.columns[chosen.position], chosen.rules.missing_keys);
    columns.push_back(ColumnFor(chosen, frame, draft, texts.back()));
  }
  RefuseNonAnswers(frame, texts, columns);
  Observations cells = TallyCells(frame, texts, columns);
  AddSideColumns(frame, draft);

  Provenance provenance{frame.format};
  for (const auto& [option, given] : {std::pair("skip", options.skip > 0),
                                      std::pair("header-rows", options.header_rows.has_value()),
                                      std::pair("sheet", !options.sheet.empty())}) {
    if (given)
      provenance.diagnostics.push_back(UnusedOption(option, "does not apply to " + frame.format));
  }
  return std::move(draft).Finish(columns, std::move(cells), provenance);
}

std::vector<bool> NeededColumns(const Frame& frame, const ReadOptions& options) {
  CheckFrame(frame, options);
  Diagnostics unheard;
  const ColumnChoice choice = ChooseColumns(frame.name, CleanNames(frame), options, unheard);
  std::vector<bool> needed(frame.columns.size());
  for (const ChosenColumn& column : choice.variables) needed[column.position] = true;
  for (const ChosenColumn& column : choice.labels) needed[column.position] = true;
  if (choice.weights) needed[choice.weights->position] = true;
  return needed;
}

}  // namespace boltzlab
