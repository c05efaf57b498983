// One column of a table that is being read, and which of its labels is 1.
#ifndef BOLTZLAB_CORE_IO_COLUMN_H_
#define BOLTZLAB_CORE_IO_COLUMN_H_

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/column_choice.h"
#include "core/io/tally.h"

namespace boltzlab {

struct Column {
  ChosenColumn chosen;  // With a coding if that was fixed beforehand.
  Tally tally;
  // The number behind each label, by its key, where the format keeps both.
  std::map<std::string, double> codes;
  // Those of the rows that NextSampledRow gives, if the table has a threshold. NaN for no number.
  std::vector<double> sampled;

  void Sample(std::string_view text);
  // Whether a person who writes `text` means this label.
  bool IsCalled(const Label& label, const std::string& text) const;
  // The side on which `sides` puts a label. Throws InputError if that is both.
  std::optional<bool> SideOf(const Label& label, const Sides& sides) const;
  // Whether it holds IDs, row names, or text that differs in every row.
  bool IdentifiesRows() const;
  // Whether such a column could as well hold counts or measures for its threshold.
  bool MayBeMeasured() const;
  // Whether it has many IDs that each stand in several rows, by its name or by their pattern.
  bool IdentifiesGroups() const;
  // Whether it has more values than a rating scale.
  bool HasManyValues() const;
};

// From row 0: the first rows, and then ever fewer, which makes 600 of a billion.
inline size_t NextSampledRow(size_t row) { return row + 1 + row / 32; }

using LabelPair = std::array<const Label*, 2>;  // The label for 0, and the label for 1.

struct LabelOrder {
  LabelPair pair;
  bool sure = false;
  bool told = false;  // Whether it comes from `sides`.
};

// By `sides`, or else by what the labels mean, or else by their codes, or else by a guess.
LabelOrder OrderOf(const Column& column, const Label& a, const Label& b, const Sides& sides);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_COLUMN_H_
