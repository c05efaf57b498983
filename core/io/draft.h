// A table that is being read, whether by records from a file or by columns from memory. All that
// follows from the options is decided here, so that every format has the same rules and messages.
#ifndef BOLTZLAB_CORE_IO_DRAFT_H_
#define BOLTZLAB_CORE_IO_DRAFT_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/coding.h"
#include "core/io/read.h"

namespace boltzlab {

// Refuses a table of this many rows and columns if it is past the limits.
void CheckSize(const std::string& source, size_t rows, size_t columns, const Limits& limits);

BitMatrix TransposedBits(const BitMatrix& matrix);

Diagnostic UnusedOption(std::string option, std::string message);

// What only the reader of a format knows.
struct Provenance {
  std::string format;            // What kind of file it was, for the first notice.
  std::string row_word = "row";  // What an observation is in the file.
  size_t line_below_header = 0;
  Diagnostics diagnostics;
};

class TableDraft {
 public:
  // `options` must outlive the draft.
  TableDraft(std::string source, CellName cell_name, const ReadOptions& options);
  TableDraft(const TableDraft&) = delete;
  TableDraft& operator=(const TableDraft&) = delete;

  // Once. `names` has an empty string for a column without one.
  const ColumnChoice& Choose(std::vector<std::string> names);
  const ColumnChoice& choice() const { return choice_; }
  void CheckVariables(size_t count) const;

  std::optional<double> ThresholdOf(const ChosenColumn& column) const;
  // Whether columns need Column::Sample.
  bool wants_sample() const { return wants_sample_; }

  // Each for one row after another, and after Choose.
  void AddWeight(std::string_view text, Place place);
  void AddLabel(size_t which, std::string_view text);
  void AddRowNumber(size_t number);

  // `cells` has the provisional bits of `columns`, which are the chosen variables.
  LabelledTable Finish(std::span<const Column> columns, Observations cells,
                       const Provenance& provenance) &&;

 private:
  void ApplyCodings(std::span<const Column> columns, Observations cells);
  void ApplyWeights(const ChosenColumn& column);
  void ApplyClusters();
  void WarnOfUnmatchedValues(std::span<const Column> columns);

  std::string source_;
  const ReadOptions& options_;
  bool wants_sample_;
  Judging judging_;
  ColumnChoice choice_;
  std::vector<double> weights_;
  DecimalCommas weight_commas_;
  Label doubtful_weight_;  // The first.
  Diagnostics diagnostics_;
  LabelledTable table_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_IO_DRAFT_H_
