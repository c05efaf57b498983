// The first records of a text table, and what their columns usually hold. Against that, a row of
// names or a remark stands out.
#ifndef BOLTZLAB_CORE_IO_SAMPLE_H_
#define BOLTZLAB_CORE_IO_SAMPLE_H_

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/records.h"
#include "core/io/value.h"

namespace boltzlab {

// Up to 200 records with cells, and the remarks among them, but no blank lines.
std::vector<Record> ReadSample(Lines& lines);

// By its own looks: a comment after "# ", a Markdown code fence or table rule, or Excel's "sep=".
bool IsRemark(std::string_view line);
// Whether it is a remark that only the table can tell from a row, as "# 10,1,0" is.
bool MayBeRow(std::string_view line);

// The separator that leaves the most cells free of the other separators.
Separator SniffSeparator(std::span<const Record> sample);

// The columns whose cells are weighed. More would only take longer.
inline constexpr size_t kWeighedColumns = 200;

struct SampleRow {
  SampleRow(size_t sample_index, std::string text, Separator separator);

  size_t index;
  size_t width = 0;
  size_t used = 0;  // Up to the last cell that is not empty.
  std::vector<Value> values;
  size_t filled = 0;  // Of the values, those that are not missing.
  size_t distinct = 0;
};

// The records that are neither empty nor remarks. If they are fewer than `enough`, the remarks that
// may be rows join them.
std::vector<SampleRow> RowsOfSample(std::span<const Record> sample, Separator separator,
                                    size_t enough = 1);
// Titles come first, so the later rows are those to go by.
inline std::span<const SampleRow> LaterHalf(std::span<const SampleRow> rows) {
  return rows.subspan(rows.size() / 2);
}
size_t CommonestWidth(std::span<const SampleRow> rows);

class SampleProfile {
 public:
  // How many cells of a row look like data, and how many like names.
  struct Votes {
    size_t data = 0;
    size_t names = 0;
  };

  SampleProfile() = default;
  // Of those rows that have this width.
  SampleProfile(std::span<const SampleRow> rows, size_t width);

  // `shift` is the column under the row's first cell.
  Votes Weigh(const SampleRow& row, size_t shift = 0) const;
  // Whether a row that is not in the profile has only words that its columns could not take.
  bool IsForeign(const SampleRow& row) const;
  bool Has(size_t c, const Value& value) const { return columns_[c].keys.contains(value.key); }
  size_t Uses(const Value& value) const {
    return uses_.contains(value.key) ? uses_.at(value.key) : 0;
  }
  bool AllDifferent(size_t c) const;
  // Whether the first cell of each row is a word that is found nowhere else.
  bool StartsWithNames(std::span<const SampleRow> rows) const;

 private:
  struct Seen {
    std::set<std::string> keys;
    size_t numbers = 0;
    size_t words = 0;
  };

  std::vector<Seen> columns_;
  std::map<std::string, size_t> uses_;
  size_t rows_ = 0;
  size_t truth_words_ = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_SAMPLE_H_
