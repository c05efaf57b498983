// What the first rows of a text table usually hold, by which a row of names or a remark stands out.
#ifndef BOLTZLAB_CORE_IO_SAMPLE_PROFILE_H_
#define BOLTZLAB_CORE_IO_SAMPLE_PROFILE_H_

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/io/records.h"
#include "core/io/value.h"

namespace boltzlab {

// The columns whose cells are weighed. More would only take longer.
inline constexpr size_t kWeighedColumns = 200;

struct SampleRow {
  SampleRow(size_t sample_index, std::string text, Separator separator);

  size_t Filled() const;
  size_t Distinct() const;

  size_t index;
  size_t width = 0;
  size_t used = 0;  // Up to the last cell that is not empty.
  std::vector<Value> values;
};

// Titles come first, so the later rows are those to go by.
std::span<const SampleRow> LaterHalf(std::span<const SampleRow> rows);

class SampleProfile {
 public:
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
  bool Recurs(const Value& value) const;
  bool AllDifferent(size_t c) const;
  // Whether the first column holds words that are found nowhere else.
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

#endif  // BOLTZLAB_CORE_IO_SAMPLE_PROFILE_H_
