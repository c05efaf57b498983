// Writes a rectangle of a sheet as CSV, in which line N is row N.
#ifndef BOLTZLAB_SHEETS_SHEET_TEXT_H_
#define BOLTZLAB_SHEETS_SHEET_TEXT_H_

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/records.h"
#include "core/io/tally.h"

namespace boltzlab {

class SheetText {
 public:
  SheetText(const std::string& source, Place first, Place last, size_t most_bytes)
      : source_(source),
        first_(first),
        last_(last),
        most_bytes_(most_bytes),
        at_(first),
        csv_(first.line - 1, '\n'),
        fills_(last.column + 1) {}

  // Gives the text to all cells from `first` to `last`, unless an earlier range hides `first`. The
  // calls must come in the order of their first cells.
  void Fill(Place first, Place last, const std::string& text) {
    WriteUpTo(first);
    if (fills_[first.column].last_line >= first.line) return;
    if (first == last) return Write(CsvCell(text));
    const ColumnFill fill{last.line, std::make_shared<std::string>(CsvCell(text))};
    for (size_t column = first.column; column <= last.column; ++column) fills_[column] = fill;
  }

  std::string Finish() && {
    WriteUpTo({last_.line + 1, first_.column});
    return std::move(csv_);
  }

 private:
  struct ColumnFill {
    size_t last_line = 0;
    std::shared_ptr<const std::string> text;
  };

  void WriteUpTo(Place end) {
    while (at_ < end) {
      const ColumnFill& fill = fills_[at_.column];
      Write(fill.last_line >= at_.line ? *fill.text : std::string_view());
    }
  }

  void Write(std::string_view cell) {
    const bool ends_row = at_.column == last_.column;
    csv_.append(cell) += ends_row ? '\n' : ',';
    at_ = ends_row ? Place{at_.line + 1, first_.column} : Place{at_.line, at_.column + 1};
    if (csv_.size() > most_bytes_) {
      throw InputError("{} has more text than the limit of {}", source_,
                       FormatBytes(static_cast<double>(most_bytes_)));
    }
  }

  const std::string& source_;
  Place first_;
  Place last_;
  size_t most_bytes_;
  Place at_;
  std::string csv_;
  std::vector<ColumnFill> fills_;  // By column.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_SHEETS_SHEET_TEXT_H_
