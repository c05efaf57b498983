// Matrix Market, as coordinates or as an array. Entries come in any order, so those that are not
// zero are held until the end.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/builder.h"
#include "core/io/formats.h"
#include "core/io/records.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

struct SparseEntry {
  uint32_t row = 0;  // From 0.
  uint32_t column = 0;
  double value = 0;
};

class Parser {
 public:
  Parser(Input& input, const ReadOptions& options)
      : source_(input.name()), lines_(input, options.limits.line_bytes) {
    text_ = Folded(std::string(lines_.Next().value_or("")));
    SplitCells(text_, Separator::kSpaces, cells_);
    cells_.resize(5);
    sparse_ = cells_[2] == "coordinate";
    pattern_ = cells_[3] == "pattern";
    symmetric_ = cells_[4] == "symmetric";
    if (cells_[1] != "matrix" || !(sparse_ || cells_[2] == "array") ||
        !((pattern_ && sparse_) || cells_[3] == "integer" || cells_[3] == "unsigned-integer" ||
          cells_[3] == "real") ||
        !(symmetric_ || cells_[4] == "general")) {
      Refuse("only general and symmetric matrices of integer, real or pattern entries are read");
    }
    Expect(sparse_ ? 3 : 2);
    constexpr size_t kLargest = size_t{1} << 53;
    rows_ = Whole(0, 1, kLargest);
    columns_ = Whole(1, 1, kLargest);
    CheckSize(source_, options.transpose ? columns_ : rows_, options.transpose ? rows_ : columns_,
              options.limits);
    if (symmetric_ && rows_ != columns_) Refuse("a symmetric matrix must be square");
    count_ = symmetric_ ? rows_ * (rows_ + 1) / 2 : rows_ * columns_;
    if (sparse_) count_ = Whole(2, 0, kLargest);
  }

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }

  std::vector<SparseEntry> Entries() {
    std::vector<SparseEntry> entries;
    SparseEntry entry;
    for (size_t i = 0; i < count_; ++i) {
      Expect((sparse_ ? 2 : 0) + (pattern_ ? 0 : 1));
      if (sparse_) {
        entry.row = Whole(0, 1, rows_) - 1;
        entry.column = Whole(1, 1, columns_) - 1;
      } else if (i > 0 && ++entry.row == rows_) {
        ++entry.column;
        entry.row = symmetric_ ? entry.column : 0;
      }
      entry.value = pattern_ ? 1 : Number(cells_.size() - 1);
      if (entry.value == 0) continue;
      entries.push_back(entry);
      if (symmetric_ && entry.row != entry.column) {
        entries.push_back({entry.column, entry.row, entry.value});
      }
    }
    if (NextLine()) Refuse(fmt::format("more entries than the {} that were announced", count_));
    return entries;
  }

 private:
  [[noreturn]] void Refuse(const std::string& problem) const {
    throw InputError("{}, line {}: {}", source_, lines_.number(), problem);
  }

  bool NextLine() {
    while (const std::optional<std::string_view> line = lines_.Next()) {
      text_ = *line;
      SplitCells(text_, Separator::kSpaces, cells_);
      if (!cells_.empty() && !cells_[0].starts_with('%')) return true;
    }
    return false;
  }

  void Expect(size_t count) {
    if (!NextLine()) Refuse("the Matrix Market file is cut short");
    if (cells_.size() != count) Refuse(fmt::format("expected {}", Count(count, "number")));
  }

  double Number(size_t cell) const {
    const std::optional<double> number = ParseNumber(cells_[cell]);
    if (!number) Refuse(Quote(ToUtf8(cells_[cell])) + " is not a number");
    return *number;
  }

  size_t Whole(size_t cell, size_t least, size_t most) const {
    const double number = Number(cell);
    if (number != std::floor(number) || number < static_cast<double>(least) ||
        number > static_cast<double>(most)) {
      Refuse(fmt::format("{} is not a whole number from {} to {}", number, least, most));
    }
    return static_cast<size_t>(number);
  }

  const std::string& source_;
  Lines lines_;
  std::string text_;
  std::vector<std::string_view> cells_;
  bool sparse_ = false;
  bool pattern_ = false;
  bool symmetric_ = false;
  size_t rows_ = 0;
  size_t columns_ = 0;
  size_t count_ = 0;
};

// Entries of one place, which must be neighbours, add up. Returns how many fewer that leaves.
size_t MergeRepeats(std::vector<SparseEntry>& entries, bool has_threshold) {
  // A list of ones says only where they are, unless a threshold asks how many there are.
  const bool adds = has_threshold || std::ranges::any_of(entries, [](const SparseEntry& entry) {
                      return entry.value != 1;
                    });
  size_t kept = 0;
  for (const SparseEntry entry : entries) {
    if (kept == 0 || entries[kept - 1].row != entry.row ||
        entries[kept - 1].column != entry.column) {
      entries[kept++] = entry;
    } else if (adds) {
      entries[kept - 1].value += entry.value;
    }
  }
  const size_t repeats = entries.size() - kept;
  entries.resize(kept);
  return repeats;
}

}  // namespace

LabelledTable ReadMatrixMarket(Input& input, const ReadOptions& options) {
  Parser parser(input, options);
  std::vector<SparseEntry> entries = parser.Entries();
  size_t rows = parser.rows();
  size_t columns = parser.columns();
  if (options.transpose) {
    std::swap(rows, columns);
    for (SparseEntry& entry : entries) std::swap(entry.row, entry.column);
  }
  const auto place_name = [&](Place place) {
    if (options.transpose) std::swap(place.line, place.column);
    return fmt::format("{}, row {}, column {}", input.name(), place.line, place.column);
  };
  const auto place_of = [](const SparseEntry& entry) {
    return Place{entry.row + size_t{1}, entry.column + size_t{1}};
  };
  std::ranges::sort(entries, {}, place_of);
  const size_t repeats = MergeRepeats(entries, HasThreshold(options));

  TableBuilder builder({input.name(), columns, false, {}, place_name}, options);
  NumberCells cells(columns);
  auto entry = entries.begin();
  for (size_t row = 0; row < rows; ++row) {
    cells.Clear();
    for (; entry != entries.end() && entry->row == row; ++entry) {
      cells.Set(entry->column, entry->value);
    }
    builder.Add(cells.view(), {row + 1, 1});
  }
  return std::move(builder).Finish(
      {repeats == 0 ? "Matrix Market"
                    : fmt::format("Matrix Market; repeated entries merged: {}", repeats)});
}

}  // namespace boltzlab
